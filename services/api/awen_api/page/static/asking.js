// Things that a view asks for as it is drawn, such as odds and pictures.

import { query } from "./api.js";
import { CATALOG } from "./queries.js";
import { state, update } from "./state.js";

let slots = new Map();
let asker = null;

/**
 * The latest {value, error} in a slot. `load` runs when the question changes, and on reconnecting.
 * It is given the old value, which stays on show until the new one comes.
 */
export function ask(name, question, load) {
  if (asker !== state.token) [slots, asker] = [new Map(), state.token];
  const slot = slots.get(name) ?? slots.set(name, {}).get(name);
  const asked = JSON.stringify([question, state.live]);
  if (slot.asked !== asked && !slot.loading) {
    Object.assign(slot, { asked, loading: true });
    load(slot.value)
      .then((value) => Object.assign(slot, { value, error: null, loading: false }))
      .catch((error) => Object.assign(slot, { error, loading: false }))
      .then(() => update());
  }
  return slot;
}

/** A query, which is asked again whenever the table changes. */
export function askGraph(name, document, variables) {
  const question = [document, variables, state.campaign?.revision];
  return ask(name, question, () => query(state.token, document, variables));
}

/** The campaign's catalog with its homebrew, or the book's. Undefined until it has arrived. */
export function catalog() {
  const { token, campaign } = state;
  const selection = campaign ? "campaign { catalog { ...Catalog } }" : "catalog { ...Catalog }";
  const load = () => query(token, `{ ${selection} } ${CATALOG}`);
  const { value } = ask("catalog", [selection, campaign?.homebrew.revision], load);
  return (value?.campaign ?? value)?.catalog;
}
