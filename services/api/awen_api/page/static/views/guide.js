// Setting the table: invitations, the map, and the rules of creation.

import { joinLink } from "../address.js";
import { query } from "../api.js";
import { ask, askGraph } from "../asking.js";
import { button, card, chip, group, quiet, row, toggled } from "../controls.js";
import { h } from "../dom.js";
import { form } from "../forms.js";
import { act } from "../session.js";
import { isEdge, state, update } from "../state.js";
import { spoken } from "../words.js";
import { drawingMap, startingSite } from "./map-making.js";

export const guideView = () =>
  h(
    "div.halves",
    h(
      "div.stack",
      invitations(),
      card(
        "Your own link",
        quiet("Keep it safe and to yourself. It is your way back in once this tab is closed."),
        link("The Guide's link", state.token, "password"),
      ),
    ),
    !isEdge() &&
      h(
        "div.stack",
        state.campaign.regions.length
          ? card("Where play begins", startingSite())
          : card("Draw the map", drawingMap()),
        creation(),
      ),
  );

/** The service keeps only hashes, so a link can be shown only by the page that issued it. */
const secrets = new Map();
let tokenChanges = 0;

async function changeTokens(...mutation) {
  const result = await act(...mutation);
  if (result?.secret) secrets.set(result.id, result.secret);
  tokenChanges++;
  update();
  return result;
}

function invitations() {
  const load = () => query(state.token, "{ tokens { id name role } }");
  const tokens = ask("tokens", tokenChanges, load).value?.tokens ?? [];
  const guests = tokens.filter(({ role }) => role !== "GUIDE");
  const seats = [
    [null, "A new player"],
    ["SPECTATOR", "A spectator"],
    ...state.campaign.players.map(({ id, name }) => [id, `${name}'s seat`]),
  ];
  return card(
    "Invitations",
    form(
      "invite",
      (f) => [
        f.text("name", "Their name", { required: true }),
        f.select("seat", "Joining as", seats),
        f.submit("Make a join link"),
      ],
      invite,
    ),
    guests.length > 0 && h("ul.list", guests.map(guest)),
  );
}

function invite({ name, seat }) {
  const place = seat === "SPECTATOR" ? { role: seat } : { role: "PLAYER", player: seat };
  return changeTokens("issueToken", { name, ...place }, "... on IssuedToken { id secret }");
}

const guest = ({ id, name, role }) =>
  h(
    "li",
    { key: id },
    row(
      h("b", name),
      h("small", spoken(role)),
      button("Revoke", () => changeTokens("revokeToken", { id }), {
        class: "plain end",
        "aria-label": `Revoke ${name}'s link`,
      }),
    ),
    secrets.has(id) && [
      link(`${name}'s link`, secrets.get(id), "text"),
      quiet("Send it now. It cannot be shown again."),
    ],
  );

const link = (label, token, type) =>
  h(
    "div.link",
    h("input", { type, readonly: true, value: joinLink(token), "aria-label": label }),
    button("Copy", (control) => copy(joinLink(token), control.previousSibling)),
  );

/** Frames and plain HTTP have no clipboard, so there the link is selected for the user to copy. */
async function copy(text, field) {
  try {
    await navigator.clipboard.writeText(text);
    update({ notice: { text: "The link is copied." } });
  } catch {
    field.type = "text";
    field.select();
    update({ notice: { text: "The link is selected. Copy it from there." } });
  }
}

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
