// The catalog: kiths, cultures and the rest, with a search across all of them.

import { catalog } from "../asking.js";
import { quiet, tag } from "../controls.js";
import { h } from "../dom.js";
import { form } from "../forms.js";
import { capitalised, spoken } from "../words.js";

const SECTIONS = ["kiths", "cultures", "affinities", "praxes", "vocations", "boons", "injuries"];

export function catalogView() {
  if (!catalog()) return quiet("Opening the book…");
  const sections = SECTIONS.map((section) => [section, capitalised(section)]);
  return form("catalog", (f) => [
    f.text("search", "Search", { type: "search", wide: true, placeholder: "A name, or any word" }),
    f.picks("sections", "Section", sections, { most: 1 }),
    results(f.values),
  ]);
}

const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase();

function results({ search = "", sections }) {
  const matches = (entry) => folded(Object.values(entry).join(" ")).includes(folded(search));
  const found = (sections.length ? sections : SECTIONS)
    .map((section) => [section, catalog()[section].filter(matches)])
    .filter(([, entries]) => entries.length);
  if (!found.length) return quiet(`Nothing here mentions “${search}”.`);
  return found.map(([section, entries]) =>
    h(
      "section.stack.wide",
      { key: section },
      h("h2", capitalised(section)),
      h("div.tiles", entries.map(entryCard)),
    ),
  );
}

/** The entry for a trait or an affinity, whichever section it is in. */
export const entryNamed = (name) =>
  SECTIONS.flatMap((section) => catalog()?.[section] ?? []).find((entry) => entry.name === name);

export function entryCard({ name, description, applies, boon, kith, affinity, category, type }) {
  const family = kith ?? affinity ?? category ?? (type && spoken(type));
  return h(
    "article.card.entry",
    { key: name },
    h("div.row", h("h3", name), family && tag(family), boon && tag(`Boon: ${boon}`)),
    description && h("p", description),
    applies && quiet(applies),
  );
}
