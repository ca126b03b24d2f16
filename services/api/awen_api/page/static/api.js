// The page's requests, which all go through the JavaScript client that is served at /client.js.

import { Awen } from "../client.js";
import { noteNames } from "./direction.js";

/** Someone is watching, so a request gives up within a few seconds. */
export const client = (token) =>
  new Awen({ url: new URL(".", document.baseURI), token, retries: 4, maxRetryAfter: 3_000 });

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

export const query = async (token, document, variables) =>
  noteNames(await client(token).query(document, variables));

/** Run a mutation: mutate(token, "startDraft", {name: "Hel"}, "... on Draft { id }"). */
export async function mutate(token, name, input, selection = "") {
  const document = `
    mutation ($input: ${name[0].toUpperCase()}${name.slice(1)}Input!) {
      result: ${name}(input: $input) { __typename ${selection} ... on Problem { code message } }
    }`;
  return noteNames(await client(token).mutate(document, { input })).result;
}
