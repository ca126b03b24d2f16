// All that the page knows. Views read it, and are drawn again whenever it changes.

export const AT_THE_DOOR = Object.freeze({
  token: null,
  /** Who the token is, and the campaign as they see it. */
  me: null,
  campaign: null,
  /** Whether changes are arriving as they happen. */
  live: false,
  /** What is open: the tab, the kind of move, the sheet, its step of creation, the power play. */
  view: null,
  move: null,
  sheet: null,
  task: null,
  play: null,
  /** The job that holds the latest drafts of a power play. */
  job: null,
  /** The latest thing to tell the user: {text, refused, offer}. */
  notice: null,
});

export const state = { ...AT_THE_DOOR };

const changes = new EventTarget();

export function update(fields = {}) {
  Object.assign(state, fields);
  changes.dispatchEvent(new Event("change"));
}

export const onChange = (listener) => changes.addEventListener("change", listener);

export const isGuide = () => state.me.role === "GUIDE";
export const isEdge = () => state.campaign.ruleset === "EDGE";
export const mayAct = () => state.me.role !== "SPECTATOR" && !state.me.readOnly;
export const mayGuide = () => isGuide() && mayAct();

/** Whether a character or draft is the viewer's own. The Guide's are those with no seat. */
export const isMine = (sheet) => mayAct() && sheet.player === state.me.player;
export const mayDirect = (sheet) => mayGuide() || isMine(sheet);

export const characterOf = (id) => state.campaign.characters.find((each) => each.id === id);
export const playerOf = (sheet) => state.campaign.players.find(({ id }) => id === sheet.player);
