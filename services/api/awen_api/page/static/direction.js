// Giving each piece of users' text its own direction, so that Hebrew or Arabic reads as typed.
// The service's sentences are plain text, so the names in them are found by knowing the names.

const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}\u200f\u202b\u202e\u2067]/u;
const NAMING_FIELDS = ["name", "family", "source", "trait", "location", "instigators", "target"];
const QUOTED = '(?<=(?:^|\\s)["“])[^"“”]+(?=["”])';

const hasRightToLeft = (text) => typeof text === "string" && RIGHT_TO_LEFT.test(text);

const names = new Set();
let cutter = cutterFor(names);

/** Note the right-to-left names anywhere in a reply, and give the reply. */
export function noteNames(value, field) {
  if (value && typeof value === "object") {
    for (const [name, inner] of Object.entries(value)) noteNames(inner, name);
  } else if (NAMING_FIELDS.includes(field) && hasRightToLeft(value) && !names.has(value)) {
    cutter = cutterFor(names.add(value));
  }
  return value;
}

/** A text set apart from its neighbours by `apart`, as are the names and quotations within it. */
export function isolated(text, apart) {
  if (!hasRightToLeft(text)) return text;
  if (names.has(text)) return apart([text]);
  return apart(text.split(cutter).map((piece, position) => (position % 2 ? apart([piece]) : piece)));
}

/** The same with Unicode's marks, for where there can be no markup. */
export const isolatedPlainly = (text) => isolated(text, (parts) => `\u2068${parts.join("")}\u2069`);

function cutterFor(names) {
  const spellings = [...names]
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  const choices = [...spellings, QUOTED].join("|");
  return new RegExp(`(?<![\\p{L}\\p{M}])(${choices})(?![\\p{L}\\p{M}])`, "u");
}
