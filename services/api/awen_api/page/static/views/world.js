// The map and the web of factions.

import { quiet } from "../controls.js";
import { h } from "../dom.js";
import { picture } from "../pictures.js";
import { state } from "../state.js";

export function worldView() {
  const { id, premise, regions, factions } = state.campaign;
  const drawing = (alt, file) =>
    h("div.panorama", { tabindex: 0 }, picture(alt, `/campaigns/${id}/${file}`));
  return [
    premise && h("p.action", premise),
    regions.length ? drawing("The map", "map.svg") : quiet("The map has yet to be drawn."),
    factions.length
      ? drawing("Who opposes whom", "factions.svg")
      : quiet("No faction is known yet."),
  ];
}
