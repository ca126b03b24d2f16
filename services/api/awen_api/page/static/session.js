// A seat at the table: joining it, keeping up with it, and changing it.

import { couldBeToken } from "./address.js";
import { mutate, pause, query, Refusal } from "./api.js";
import { listen } from "./live.js";
import { RULESET, TABLE } from "./queries.js";
import { AT_THE_DOOR, state, update } from "./state.js";

const NO_SEAT = "That link opens no table. It may have been revoked: ask your Guide for a new one.";

let seat = new AbortController();

export function join(token, view = null) {
  if (!couldBeToken(token)) return leave(NO_SEAT);
  leave();
  update({ token, view });
  refresh();
  listen(token, {
    signal: seat.signal,
    heard() {
      update({ live: true });
      refresh();
    },
    lost() {
      update({ live: false });
      refresh(); // Finds out whether it was the token that ended.
    },
  });
}

export function leave(why) {
  seat.abort();
  seat = new AbortController();
  update({ ...AT_THE_DOOR, notice: why && { text: why, refused: true } });
}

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
    if (["UNAUTHENTICATED", "FORBIDDEN", "NOT_FOUND"].includes(error.code)) return leave(NO_SEAT);
    if (error instanceof Refusal) refuse(error);
    if (state.live) pause(2_000).then(refresh);
  }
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
