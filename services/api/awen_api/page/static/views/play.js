// The table in play: what is being rolled, what has been, and who is there.

import { button, card, disclosure, primary, quiet, row } from "../controls.js";
import { h } from "../dom.js";
import { isGuide, isMine, mayAct, state, update } from "../state.js";
import { declaring } from "./declaring.js";
import { exchangeCard, outcome } from "./exchange.js";
import { quickRoll } from "./quick-roll.js";
import { companyCard, sceneCard } from "./scene.js";

const ROLLS_ON_SHOW = 2;

export function playView() {
  const { openExchanges, exchanges } = state.campaign;
  const isOpen = ({ id }) => openExchanges.some((open) => open.id === id);
  const past = newestFirst(exchanges.nodes.filter((each) => each.winner && !isOpen(each)));
  const [recent, earlier] = [past.slice(0, ROLLS_ON_SHOW), past.slice(ROLLS_ON_SHOW)];
  const shown = [...openExchanges, ...recent];
  return h(
    "div.play",
    h(
      "div.stack.rolls",
      mayAct() && moves(),
      shown.map(exchangeCard),
      !shown.length && h("p.empty", "No dice yet. Everyone's rolls arrive here as they happen."),
      earlier.length > 0 && disclosure("Earlier rolls", earlier.map(exchangeCard)),
    ),
    h("aside.stack", sceneCard(), companyCard()),
  );
}

const newestFirst = (exchanges) => exchanges.toSorted((a, b) => b.revision - a.revision);

/** For screen readers, on whichever tab is open. */
export function latestRoll() {
  const [latest] = newestFirst(state.campaign.exchanges.nodes.filter(({ winner }) => winner));
  return latest && outcome(latest);
}

const MOVES = { "Declare an action": declaring, "Quick roll": quickRoll };

function moves() {
  if (!isGuide() && !state.campaign.characters.some(isMine)) {
    return card(
      "Take your seat",
      quiet("You have no character yet. Make one, or ask the Guide to hand you one."),
      row(primary("Make a character", () => update({ view: "characters" }))),
    );
  }
  const { move } = state;
  const choose = (name) => update({ move: name });
  const opener = (name) =>
    button(name, () => choose(move === name ? null : name), { "aria-expanded": move === name });
  return h(
    "section.card.moves",
    { "aria-label": "Your move" },
    row(h("h2", "Your move"), Object.keys(MOVES).map(opener)),
    move && MOVES[move](() => choose(null)),
  );
}
