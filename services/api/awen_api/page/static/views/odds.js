// The odds calculator, which needs no token.

import { askGraph } from "../asking.js";
import { card, quiet, warning } from "../controls.js";
import { h } from "../dom.js";
import { form } from "../forms.js";
import { picture } from "../pictures.js";
import { percent } from "../words.js";

const ODDS = `
  query ($actor: SideSpecInput!, $opposition: SideSpecInput!) {
    odds(actor: $actor, opposition: $opposition) { win mean }
  }`;

const PLACE_DICE = [[null, "None"], 1, 2, 3, 4, 5, 6];

export const oddsView = () =>
  form("odds", (f) =>
    h(
      "div.halves.wide",
      side(f, "The actor", "actor", 4),
      side(f, "The opposition", "opposition", 3),
      answer(spec(f.values, "actor"), spec(f.values, "opposition")),
      chart("The chance to win, for 1 to 8 dice a side", "v1/odds-table.svg?dice=1-8&against=1-8"),
    ),
  );

const side = (f, title, party, initial) =>
  card(
    title,
    h(
      "div.fields.narrow",
      f.number(`${party}Dice`, "Dice", { initial, min: 0, max: 100 }),
      f.select(`${party}Place`, "Place die", PLACE_DICE),
      f.number(`${party}Boost`, "Boost", { initial: 0, min: 0, max: 100 }),
      f.text(`${party}Helpers`, "Helpers' dice", { placeholder: "such as 2, 1" }),
    ),
  );

const spec = (values, party) => ({
  dice: values[`${party}Dice`] ?? 0,
  place: values[`${party}Place`],
  boost: values[`${party}Boost`] ?? 0,
  helpers: values[`${party}Helpers`]?.match(/\d+/g)?.map(Number) ?? [],
});

function answer(actor, opposition) {
  const { value, error } = askGraph("odds", ODDS, { actor, opposition });
  if (error) return warning(error.message);
  return h(
    "div",
    chart("The chance of each number of successes", `/odds.svg?${chartQuery(actor, opposition)}`),
    h("div.unseen", value && oddsBar(value.odds, "The actor wins")),
  );
}

const chart = (alt, path) =>
  h(
    "div.stack",
    picture(alt, path),
    h("a", { href: `v1${path}`, target: "_blank" }, "A link to this chart"),
  );

function chartQuery(actor, opposition) {
  const extras = ({ place, boost, helpers }, prefix) =>
    [["place", place], ["boost", boost], ...helpers.map((dice) => ["helpers", dice])]
      .filter(([, value]) => value)
      .map(([name, value]) => [prefix + name, value]);
  return new URLSearchParams([
    ["dice", actor.dice],
    ["against", opposition.dice],
    ...extras(actor, ""),
    ...extras(opposition, "against_"),
  ]);
}

export const oddsBar = ({ win, mean }, whoWins) =>
  h(
    "div.odds",
    { role: "status" },
    h("p", whoWins, " ", h("strong", percent(win)), " of the time"),
    quiet(`${mean.toFixed(1)} successes on average`),
    h("div.bar", h("div", { "--share": win })),
  );
