// Setting the table: invitations, the map, and the rules of creation.

import { query } from "../api.js";
import { askGraph } from "../asking.js";
import { card, chip, group, quiet, toggled } from "../controls.js";
import { h } from "../dom.js";
import { act } from "../session.js";
import { isEdge, state } from "../state.js";
import { invitations, ownLink } from "./invitations.js";
import { drawingMap, startingSite } from "./map-making.js";

export const guideView = () =>
  h(
    "div.halves",
    h("div.stack", invitations(), ownLink("The Guide's link")),
    !isEdge() &&
      h(
        "div.stack",
        state.campaign.regions.length
          ? card("Where play begins", startingSite())
          : card("Draw the map", drawingMap()),
        creation(),
      ),
  );

const PROGRESS = "{ campaign { creation { waived waitingOn { name task { prompt } } } } }";

const TABLE_RULES = {
  KITHS_IN_PLAY: "Only kiths in play",
  AFFINITIES_IN_PLAY: "Only affinities in play",
  CULTURES_PLACED: "Cultures on the map",
  REGIONS_OCCUPIED: "Every region occupied",
  SHARED_EXPERIENCE: "Shared experiences",
  STARTING_SITE: "A starting site",
};

function creation() {
  const progress = askGraph("progress", PROGRESS).value?.campaign.creation;
  if (!progress) return null;
  const { waived, waitingOn } = progress;
  const waiver = ([rule, label]) =>
    chip(label, waived.includes(rule), () => waive(rule), { class: "chip waiver" });
  return card(
    "Making characters",
    waitingOn.length
      ? h(
          "ul.list",
          waitingOn.map(({ name, task }) => h("li", h("b", name), quiet(task.prompt))),
        )
      : quiet("Nobody is being waited on."),
    h("h3.label", "Tap a table rule to waive it"),
    group("Waived rules", Object.entries(TABLE_RULES).map(waiver)),
  );
}

const waive = (rule) =>
  act("waiveRules", async () => {
    const { campaign } = await query(state.token, PROGRESS);
    return { rules: toggled(campaign.creation.waived, rule) };
  });
