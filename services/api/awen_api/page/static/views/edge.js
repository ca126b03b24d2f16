// A campaign of Edge, whose sheets this page shows but does not play.

import { quiet, warning } from "../controls.js";
import { isMine, state } from "../state.js";
import { sheetOf, sheetPicker } from "./characters.js";

export function edgeView() {
  const sheets = state.campaign.edgeCharacters;
  const open = sheets.find(({ id }) => id === state.sheet) ?? sheets.find(isMine) ?? sheets[0];
  return [
    warning(
      "This campaign plays Edge. The page keeps its sheets and map up to date, but it does not " +
        "make Edge characters, roll, or track harm and clocks. Those need another client of the API.",
    ),
    open ? [sheetPicker(sheets, open), sheetOf(open)] : quiet("Nobody has a character yet."),
  ];
}
