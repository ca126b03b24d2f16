// A seat at the table: joining it, keeping up with it, and changing it.

import { couldBeToken } from "./address.js";
import { client, mutate, pause, query } from "./api.js";
import { button } from "./controls.js";
import { RULESET, TABLE } from "./queries.js";
import { AT_THE_DOOR, state, update } from "./state.js";

const NO_SEAT = "That link opens no table. It may have been revoked: ask your Guide for a new one.";
const SHUT_OUT = ["UNAUTHENTICATED", "FORBIDDEN", "NOT_FOUND"];
const OUT_OF_REACH = ["UNREACHABLE", "TIMEOUT", "UNAVAILABLE"];

export function join(token, view = null) {
  if (!couldBeToken(token)) return leave(NO_SEAT);
  leave();
  update({ token, view });
  refresh();
  follow();
}

/** If the reply to a code is lost, only the same key can get its token again. */
const keys = new Map();

/** Join with an invitation's code. If it is refused, any seat that the page has is kept. */
export async function redeem(code, view) {
  try {
    join((await client().redeem(code, { idempotencyKey: keys.get(code) })).token, view);
    const offer = button("Show it", () => update({ view: "devices", notice: null }));
    update({ notice: { text: "You have joined. To come back later, keep your own link.", offer } });
    return true;
  } catch (error) {
    keys.set(code, error.idempotencyKey);
    const mayPass = [...OUT_OF_REACH, "RATE_LIMITED"].includes(error.code);
    const offer = mayPass && button("Try again", () => redeem(code, view));
    update({ notice: { text: error.message, refused: true, offer } });
  }
}

/** A code works once, and this tab's token may be kept nowhere else, so it asks first. */
export function offerToChangeSeats(code, view) {
  const text = "This tab is already at a table. Using the invitation signs it out of that seat.";
  update({ notice: { text, offer: button("Use the invitation", () => redeem(code, view)) } });
}

export function leave(why) {
  following.abort();
  update({ ...AT_THE_DOOR, notice: why && { text: why, refused: true } });
}

let following = new AbortController();

/**
 * Read the table again after each change, and after each reconnection. A hidden tab lets go of its
 * stream, since over HTTP/1.1 a browser has only six connections to a host for all its tabs.
 */
async function follow() {
  following.abort();
  const { signal } = (following = new AbortController());
  const onStatus = (status) => {
    if (status === "closed") return;
    update({ live: status === "live" });
    if (state.live) refresh();
  };
  while (state.token && !document.hidden && !signal.aborted) {
    try {
      const pages = client(state.token).changes({ since: "now", signal, onStatus });
      for await (const { changes } of pages) if (changes.length) refresh();
    } catch (error) {
      fail(error);
      update({ live: false });
      await pause(5_000);
    }
  }
}

document.addEventListener("visibilitychange", follow);

let reading = Promise.resolve();
let waiting = null;

/** Read the table again. One read runs at a time, and a burst of changes shares the next. */
function refresh() {
  waiting ??= reading = reading.finally(() => {
    waiting = null;
    return state.token && read(state.token);
  });
  return waiting;
}

async function read(token) {
  try {
    const { ruleset } = state.campaign ?? (await query(token, RULESET)).campaign;
    const table = await query(token, TABLE, { awen: ruleset === "AWEN" });
    if (token === state.token) update(table);
  } catch (error) {
    if (token !== state.token) return;
    fail(error);
    if (state.live) pause(2_000).then(refresh);
  }
}

/** The heading already says when the server is out of reach. */
function fail(error) {
  if (SHUT_OUT.includes(error.code)) leave(NO_SEAT);
  else if (!OUT_OF_REACH.includes(error.code)) refuse(error);
}

const refuse = (error) => update({ notice: { text: error.message, refused: true } });

let acting = Promise.resolve();

/**
 * Change the table, and give the result, or nothing if it was refused.
 * Changes go one at a time. An `input` that depends on the change before can be a function.
 */
export function act(name, input, selection) {
  const { token } = state;
  acting = acting.then(async () => {
    const fields = () => (typeof input === "function" ? input() : input);
    const result = await attempt(async () => mutate(token, name, await fields(), selection));
    await refresh();
    return result;
  });
  return acting;
}

/** Do something that may be refused, and show the reason if it is. */
export async function attempt(work) {
  update({ notice: null });
  try {
    return await work();
  } catch (error) {
    refuse(error);
  }
}
