// One side of an open exchange: what it holds and, for whoever plays it, what it can add.

import {
  button,
  chip,
  disclosure,
  group,
  primary,
  quiet,
  rated,
  row,
  tag,
  toggled,
} from "../controls.js";
import { h } from "../dom.js";
import { act } from "../session.js";
import { characterOf, isGuide, mayAct, mayGuide, state } from "../state.js";
import { dice, gearEffect, spoken } from "../words.js";
import { responding } from "./declaring.js";

export const handOf = (exchange, side) => exchange[side.toLowerCase()];

/** Lowest first, since each call needs a rating above the dice already in hand. */
export const inCallingOrder = (calls) => calls.toSorted((a, b) => a.rating - b.rating);

/** The Guide can act for anyone, but a player's character is not the Guide's own side. */
export function isMySide(exchange, { side, controlled }) {
  const { character, family } = handOf(exchange, side);
  return mayAct() && (isGuide() ? Boolean(family) || !characterOf(character)?.player : controlled);
}

export function handPanel(exchange, side) {
  const hand = handOf(exchange, side);
  const turn = exchange.turns.find((each) => each.side === side);
  const mine = turn && isMySide(exchange, turn);
  const unanswered = turn?.may.includes("RESPOND_TO_EXCHANGE");
  const name = unanswered && !hand.character ? "The opposition" : hand.name;
  const controls = () => (unanswered ? responding(exchange) : choices(exchange, turn));
  return h(
    "section.hand",
    { class: side.toLowerCase(), "aria-label": `${name}'s hand` },
    row(h("h3", name), hand.ready && tag("Ready"), !unanswered && pool(hand)),
    side === "OPPOSITION" && hand.action && h("p.action", hand.action),
    !unanswered && stakes(hand.stakes),
    mine
      ? controls()
      : [
          unanswered ? quiet("Waiting for a response…") : held(exchange, side),
          turn && mayGuide() && disclosure(`Act for ${name}`, controls()),
        ],
  );
}

const pool = ({ concealed, dice: count }) =>
  h("span.pool", concealed ? "Secret dice" : dice(count));

const stakes = ({ outcome, injury }) =>
  outcome !== "YES_OR_NO" && quiet(`On a win: ${spoken(outcome)}`, injury && ` (${injury.name})`);

/** Someone else's hand. The Guide can rule a call out. */
function held(exchange, side) {
  const hand = handOf(exchange, side);
  const strike = (call) =>
    button("×", () => act("strikeCall", { exchange: exchange.id, side, call: callName(call) }), {
      class: "plain",
      "aria-label": `Rule out ${call.name}`,
      title: "Rule it out",
    });
  return [
    row(hand.calls.map((call) => h("span.chip.held", rated(call), mayGuide() && strike(call)))),
    extras(hand),
  ];
}

function extras({ place, boost, help }) {
  const lines = [
    place && `${place.source} places a ${place.amount}.`,
    boost && `${boost.source} adds ${boost.amount} to a win.`,
    ...help.map(({ name }) => `${name} helps.`),
  ].filter(Boolean);
  return lines.length > 0 && quiet(lines.join(" "));
}

function choices(exchange, { side, may, available }) {
  const hand = handOf(exchange, side);
  const at = { exchange: exchange.id, side };
  const gear = may.includes("USE_GEAR") ? gearChips(at, hand) : [];
  const help = may.includes("TAKE_HELP") ? helpChips(at, hand) : [];
  const callable = (call) => callChip(at, hand, call);
  const waits = may.includes("READY_HAND") && !hand.ready && !may.includes("ROLL_DICE");
  return [
    available.length > 0 && [
      quiet("Tap what applies. Each call adds a die."),
      group("Traits", available.filter(isTrait).map(callable)),
      group("Other calls", available.filter((call) => !isTrait(call)).map(callable)),
    ],
    gear.length + help.length > 0 && group("Gear and help", gear, help),
    extras(hand),
    waits && row(primary("Ready", () => act("readyHand", at))),
  ];
}

/** A change that builds on the hand as it stands after any taps that are still on their way. */
const revise = (mutation, at, change) =>
  act(mutation, () => {
    const exchange = state.campaign.openExchanges.find(({ id }) => id === at.exchange);
    if (!exchange) throw new Error("That exchange is over.");
    return { ...at, ...change(handOf(exchange, at.side)) };
  });

const isTrait = ({ source }) => source === "TRAIT";
const callName = (call) => (isTrait(call) ? call.name : `${call.name} ${call.rating}`);

function callChip(at, hand, call) {
  const isThis = (other) => other.name === call.name && other.rating === call.rating;
  const toggle = ({ calls }) => ({
    calls: inCallingOrder(toggled(calls, calls.find(isThis) ?? call)).map(callName),
  });
  const title = characterOf(hand.character)?.traits.find(isThis)?.applies;
  const press = () => revise("callTraits", at, toggle);
  return chip(rated(call), hand.calls.some(isThis), press, { title, "data-source": call.source });
}

const gearOf = (hand) => characterOf(hand.character)?.gear ?? [];
const gearLabel = (gear) => [gear.name, " ", h("small", gearEffect(gear))];
const SLOTS = { PLACE_DIE: "place", BOOST: "boost" };

const gearChips = (at, hand) =>
  gearOf(hand)
    .filter(({ effect }) => effect in SLOTS)
    .map((gear) => {
      const slot = SLOTS[gear.effect];
      const toggle = (now) => ({
        place: now.place?.gear,
        boost: now.boost?.gear,
        [slot]: now[slot]?.gear === gear.id ? null : gear.id,
      });
      return chip(gearLabel(gear), hand[slot]?.gear === gear.id, () =>
        revise("useGear", at, toggle),
      );
    });

function helpChips(at, hand) {
  const assistants = gearOf(hand)
    .filter(({ effect }) => effect === "ASSISTANT")
    .map((gear) => ({ name: gear.name, label: gearLabel(gear), request: { gear: gear.id } }));
  const allies = state.campaign.characters
    .filter(({ id, setAside }) => id !== hand.character && setAside?.faces.length)
    .map(({ id, name }) => ({ name, label: `${name}'s help`, request: { ally: id } }));
  const offers = [...assistants, ...allies];
  const taken = ({ help }) =>
    offers.filter((offer) => help.some(({ name }) => name === offer.name));
  return offers.map((offer) => {
    const toggle = (now) => ({ help: toggled(taken(now), offer).map(({ request }) => request) });
    return chip(offer.label, taken(hand).includes(offer), () => revise("takeHelp", at, toggle));
  });
}
