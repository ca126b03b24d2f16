// Everyone's sheets, and the way in to making another.

import { button, card, chip, group, quiet, row } from "../controls.js";
import { h } from "../dom.js";
import { byId, form } from "../forms.js";
import { printable } from "../pictures.js";
import { act } from "../session.js";
import { isGuide, isMine, mayAct, mayDirect, mayGuide, state, update } from "../state.js";
import { draftView } from "./draft.js";
import { gearCard } from "./gear.js";

const NEW = { id: "new", name: "+ New character" };

export function charactersView() {
  const { characters, drafts } = state.campaign;
  const sheets = [...characters, ...drafts.filter(mayDirect), ...(mayAct() ? [NEW] : [])];
  const usual = state.me.player && mayAct() ? (sheets.find(isMine) ?? NEW) : sheets[0];
  const open = sheets.find(({ id }) => id === state.sheet) ?? usual;
  if (!open) return quiet("Nobody has a character yet.");
  const isDraft = (sheet) => drafts.includes(sheet);
  return [
    sheetPicker(sheets, open, (sheet) => isDraft(sheet) && h("small", " draft")),
    open === NEW && starting(),
    isDraft(open) && draftView(open.id),
    characters.includes(open) && finished(open),
  ];
}

export const sheetPicker = (sheets, open, remark) =>
  group(
    "Sheets",
    sheets.map((sheet) =>
      chip(
        [sheet.name ?? "Unnamed", remark?.(sheet)],
        sheet === open,
        () => update({ sheet: sheet.id }),
        { key: sheet.id },
      ),
    ),
  );

// A player's sheet is a handout, whoever prints it. The Guide's own characters are for the Guide.
export function sheetOf({ id, name, player }) {
  const copy = isGuide() && !player ? "?copy=guide" : "";
  return printable(`${name}'s sheet`, `/characters/${id}/sheet.html${copy}`);
}

const finished = (character) =>
  h(
    "div",
    { key: character.id, class: mayDirect(character) && "play" },
    sheetOf(character),
    mayDirect(character) &&
      h("aside.stack", gearCard(character), mayGuide() && directing(character)),
  );

function starting() {
  const start = async (mutation, type, values) => {
    const made = await act(mutation, values, `... on ${type} { id }`);
    if (made) update({ sheet: made.id });
    return made;
  };
  return card(
    "A new character",
    quiet(
      "Choose a kith, cultures, praxes and a career one step at a time, or let the dice do it.",
    ),
    form(
      "new-character",
      (f) => [
        f.text("name", "Name", { placeholder: "This can wait", wide: true }),
        f.submit(
          "Make one step by step",
          button("Make one at random", async () => {
            if (await start("createRandomCharacter", "Character", f.values)) f.clear();
          }),
        ),
      ],
      (values) => start("startDraft", "Draft", values),
    ),
  );
}

function directing({ id, player, threat, hidden, outOfPlay }) {
  const seats = [[null, "The Guide"], ...byId(state.campaign.players)];
  return card(
    "For the Guide",
    form(
      `seat-${id}`,
      (f) => [f.select("player", "Played by", seats, player), f.submit("Hand over")],
      (values) => act("assignCharacter", { id, ...values }),
    ),
    threat != null &&
      form(
        `threat-${id}`,
        (f) => [
          f.number("threat", "Threat", { initial: threat, min: 0, required: true }),
          f.submit("Set the threat"),
        ],
        (values) => act("updateCharacter", { id, ...values }),
      ),
    row(
      button(hidden ? "Show the table" : "Hide from the table", () =>
        act("updateCharacter", { id, hidden: !hidden }),
      ),
      outOfPlay && button("Bring back", () => act("bringBack", { character: id })),
    ),
  );
}
