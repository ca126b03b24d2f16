// Drawing the map, and pointing at places on it.

import { button, quiet } from "../controls.js";
import { form } from "../forms.js";
import { act } from "../session.js";
import { state } from "../state.js";
import { spoken } from "../words.js";

export const drawingMap = () =>
  form(
    "map",
    (f) => [
      f.number("regions", "Regions", { initial: 5, min: 1, required: true }),
      f.text("water", "Their sea or lake", { placeholder: "the Cold Mere" }),
      quiet(
        "The players fill a blank map as they make characters. A random world comes with a party.",
      ),
      f.submit(
        "Draw a blank map",
        button("Make a random world", () =>
          act("createRandomWorld", { regions: f.values.regions }),
        ),
      ),
    ],
    (values) => act("drawMap", values),
  );

export function startingSite() {
  const { regions, startingSite: start } = state.campaign;
  if (!regions.length) return quiet("Draw the map first.");
  return form(
    "starting-site",
    (f) => [
      regionField(f, start?.region),
      siteField(f, start?.marker),
      f.submit(start ? "Move the starting site" : "Begin play here"),
    ],
    (site) => act("setStartingSite", { site }),
  );
}

/** By default, the first region that is still blank. */
export function regionField(f, initial) {
  const { regions } = state.campaign;
  const options = regions.map(({ id, name }, index) => [id, name ?? `Blank region ${index + 1}`]);
  return f.select("region", "Region", options, initial ?? regions.find(({ name }) => !name)?.id);
}

export function siteField(f, initial) {
  const { sites } = state.campaign.regions.find(({ id }) => id === f.values.region);
  const options = sites.map(({ marker, name }) => [marker, name ?? `The ${spoken(marker)}`]);
  return f.select("marker", "Site", options, initial);
}
