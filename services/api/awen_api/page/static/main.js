// The frame of the page: its heading, its tabs and its notices. Start reading here.

import { recall, remember } from "./address.js";
import { button, quiet } from "./controls.js";
import { isolatedPlainly } from "./direction.js";
import { h, render } from "./dom.js";
import { join, leave, offerToChangeSeats, redeem } from "./session.js";
import { isEdge, mayGuide, onChange, state, update } from "./state.js";
import { catalogView } from "./views/catalog.js";
import { charactersView } from "./views/characters.js";
import { edgeView } from "./views/edge.js";
import { awaitsMe } from "./views/exchange.js";
import { guideView } from "./views/guide.js";
import { devicesView } from "./views/invitations.js";
import { joinView } from "./views/join.js";
import { oddsView } from "./views/odds.js";
import { latestRoll, playView } from "./views/play.js";
import { powerPlaysView } from "./views/power-plays.js";
import { worldView } from "./views/world.js";

const TABS = {
  join: { label: "Join", draw: joinView },
  table: { label: "Table", draw: playView },
  characters: { label: "Characters", draw: charactersView },
  sheets: { label: "Sheets", draw: edgeView },
  world: { label: "World", draw: worldView },
  plays: { label: "Power plays", draw: powerPlaysView },
  guide: { label: "Guide", draw: guideView },
  odds: { label: "Odds", draw: oddsView },
  catalog: { label: "Catalog", draw: catalogView },
  devices: { label: "Devices", draw: devicesView },
};

function offered() {
  if (!state.token) return ["join", "odds", "catalog"];
  if (!state.campaign) return [];
  const guide = mayGuide() ? ["guide"] : [];
  if (isEdge()) return ["sheets", "world", ...guide, "devices"];
  const plays = mayGuide() || state.campaign.powerPlays.length ? ["plays"] : [];
  return ["table", "characters", "world", ...plays, ...guide, "odds", "catalog", "devices"];
}

function page() {
  const tabs = offered();
  const open = tabs.includes(state.view) ? state.view : tabs[0];
  return [
    h(
      "header",
      heading(),
      h(
        "nav",
        { "aria-label": "Views" },
        tabs.map((id) => tab(id, open)),
      ),
    ),
    h("div.notices", { role: "alert" }, state.notice && notice(state.notice)),
    h("main", { key: `view-${open}` }, open ? TABS[open].draw() : quiet("Finding the table…")),
    h("p.unseen", { "aria-live": "polite" }, state.campaign && latestRoll()),
  ];
}

function heading() {
  const { me, campaign, token, live } = state;
  return h(
    "div.masthead",
    h("img", { src: "page/icon.svg", alt: "" }),
    h("h1", campaign?.name ?? "Awen"),
    token &&
      h(
        "div.seat",
        me && h("span.who", me.name),
        h("span.line", { role: "status", class: live && "live" }, live ? "Live" : "Connecting…"),
        button("Leave", offerToLeave, { class: "plain" }),
      ),
  );
}

function offerToLeave() {
  const offer = button("Leave the table", () => leave());
  update({ notice: { text: "You will need your link to come back.", offer } });
}

function tab(id, open) {
  const calling = id === "table" && state.campaign.openExchanges.some(awaitsMe);
  return button(
    [TABS[id].label, calling && h("span.calling", { title: "The table is waiting for you" })],
    () => update({ view: id, notice: null }),
    { key: id, "aria-current": id === open ? "page" : null },
  );
}

const notice = ({ text, refused, offer }) =>
  h(
    "div.notice",
    { class: refused && "refused" },
    h("p", text),
    offer,
    button("Dismiss", () => update({ notice: null }), { class: "plain" }),
  );

function arrive() {
  const { token, invite, view } = recall();
  if (token && token !== state.token) join(token, view);
  else update({ view });
  if (invite) (token ? offerToChangeSeats : redeem)(invite, view);
}

onChange(() => {
  remember(state);
  document.title = state.campaign ? `${isolatedPlainly(state.campaign.name)} · Awen` : "Awen";
  render(document.getElementById("page"), page());
});
addEventListener("hashchange", arrive);
addEventListener("keydown", ({ key }) => key === "Escape" && update({ notice: null }));
arrive();
