// Before there is a token: joining a table, or starting one.

import { couldBeToken, entryIn } from "../address.js";
import { mutate } from "../api.js";
import { card, quiet } from "../controls.js";
import { h } from "../dom.js";
import { form } from "../forms.js";
import { attempt, join, redeem } from "../session.js";
import { die } from "./dice.js";

export const joinView = () => [
  h(
    "div.welcome",
    h(
      "div.row",
      { "aria-hidden": true },
      [6, 5, 3].map((face) => die(face)),
    ),
    h("h2", "Call your traits. Roll the dice."),
    quiet("Sheets, maps and live rolls for your table. The odds and the catalog are open to all."),
  ),
  h(
    "div.halves",
    card(
      "Join a table",
      quiet("Open the link that your Guide sent you, or type its code here."),
      joining(),
    ),
    card("Start a campaign", quiet("You will be its Guide."), founding()),
  ),
];

const joining = () =>
  form(
    "join",
    (f) => [
      f.text("link", "Code, link or token", { required: true, wide: true, spellcheck: "false" }),
      f.submit("Join the table"),
    ],
    ({ link = "" }) => {
      const { token, invite } = entryIn(link);
      if (invite) return redeem(invite);
      join(token ?? "");
      return true;
    },
  );

const founding = () =>
  form(
    "found",
    (f) => [
      f.text("name", "Campaign name", { required: true }),
      f.text("key", "Admin key", { type: "password", required: true }),
      f.text("premise", "Premise", { wide: true }),
      quiet("The server said where its admin key is when it started. This page does not keep it."),
      f.submit("Start the campaign"),
    ],
    (values) => attempt(() => found(values)),
  );

async function found({ key = "", ...campaign }) {
  if (!couldBeToken(key)) throw new Error("That is not the admin key.");
  const made = await mutate(key, "createCampaign", campaign, "... on NewCampaign { guideToken }");
  join(made.guideToken, "guide");
  return made;
}
