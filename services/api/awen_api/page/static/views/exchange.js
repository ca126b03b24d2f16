// One exchange, from its declaration to its dice and their account.

import { button, primary, quiet, row, tag, warning } from "../controls.js";
import { h } from "../dom.js";
import { act } from "../session.js";
import { isGuide, mayAct, mayGuide } from "../state.js";
import { successes } from "../words.js";
import { pairedDice } from "./dice.js";
import { handOf, handPanel, isMySide } from "./hand.js";
import { oddsBar } from "./odds.js";
import { placing } from "./placing.js";

export function exchangeCard(exchange) {
  const { id, actor, opposition, stage, winner, hidden } = exchange;
  const unopposed = stage === "RESPONDING" && !opposition.character;
  const foe = opposition.character ? opposition.name : opposition.name.replace(/^The /, "the ");
  const title = unopposed ? `${actor.name} acts` : `${actor.name} against ${foe}`;
  const props = { key: id, "aria-label": title, "data-stage": stage };
  return h(
    "article.card.exchange",
    { ...props, class: awaitsMe(exchange) && "awaiting" },
    row(h("h2", title), hidden && tag("Hidden"), stage === "UNDONE" && tag("Undone")),
    actor.action && h("p.action", actor.action),
    winner ? rolled(exchange) : unrolled(exchange),
  );
}

export const awaitsMe = (exchange) =>
  (exchange.turns ?? []).some(
    (turn) =>
      isMySide(exchange, turn) &&
      (!handOf(exchange, turn.side).ready || turn.may.includes("ROLL_DICE") || exchange.winner),
  );

export function outcome(exchange) {
  const margin = exchange.successes == null ? "" : ` with ${successes(exchange.successes)}`;
  return `${handOf(exchange, exchange.winner).name} wins${margin}`;
}

function unrolled(exchange) {
  const { id, actor, odds, obstacle, stage, turns, warnings } = exchange;
  const mine = turns.filter(({ controlled }) => controlled && mayAct());
  const mayRoll = mine.some(({ may }) => may.includes("ROLL_DICE"));
  const mayCancel = mayGuide() || mine.some(({ side }) => side === "ACTOR");
  const roll = () => act("rollDice", { exchange: id });
  return h(
    "div.stack",
    { key: "unrolled" },
    h("div.hands", handPanel(exchange, "ACTOR"), handPanel(exchange, "OPPOSITION")),
    obstacle && warning(obstacle),
    odds && oddsBar(odds, `${actor.name} wins`),
    warnings?.map(({ text }) => warning(text)),
    row(
      mayRoll && primary("Roll the dice", roll),
      !mayRoll && mayGuide() && stage === "CALLING" && button("Roll without waiting", roll),
      mayCancel && button("Call it off", () => act("cancelExchange", { exchange: id })),
    ),
  );
}

function rolled(exchange) {
  const { winner, account, stage, turns } = exchange;
  const mayPlace = mayAct() && (isGuide() || turns?.some(({ controlled }) => controlled));
  const waiting = `Waiting for ${handOf(exchange, winner).name} to spend the successes.`;
  return h(
    "div.stack",
    { key: "rolled" },
    h(
      "div.result",
      h(
        "div.stack",
        pairedDice(exchange),
        h("p.outcome", { class: winner.toLowerCase() }, outcome(exchange)),
      ),
      h(
        "ul.account",
        account.map((sentence) => h("li", sentence)),
      ),
    ),
    stage === "ALLOCATING" && (mayPlace ? placing(exchange) : quiet(waiting)),
  );
}
