// A roll, laid out as it is compared: highest against highest, until the streak stops.

import { h } from "../dom.js";

const MARKS = { TIE: "tie", ACTOR: "+1", OPPOSITION: "+1", STOP: "stop" };

/** A side that has run dry shows an empty place. */
export const die = (face, party = "actor") =>
  h("span.die", {
    class: party,
    "data-face": face ?? 0,
    role: "img",
    "aria-label": face ?? "no die",
  });

export function pairedDice({ actor, opposition, pairs }) {
  const length = Math.max(actor.faces.length, opposition.faces.length, pairs.length);
  if (!length) return null;
  const pair = (_, index) => {
    const verdict = pairs[index]?.verdict;
    return h(
      "li",
      { "data-verdict": verdict ?? "UNCOUNTED", "--order": index },
      !actor.concealed && die(actor.faces[index], "actor"),
      h("span.mark", MARKS[verdict]),
      !opposition.concealed && die(opposition.faces[index], "opposition"),
    );
  };
  return h(
    "div.roll",
    h(
      "div.sides",
      [actor, opposition].map(
        (hand, index) =>
          !hand.concealed && h("span", { class: index ? "opposition" : "actor" }, hand.name),
      ),
    ),
    h("ol.pairs", { "aria-label": "The dice, in pairs" }, Array.from({ length }, pair)),
  );
}
