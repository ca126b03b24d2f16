// Requests to the service. The token travels only in the Authorization header.

import { noteName } from "./direction.js";

const ATTEMPTS = 5;

/** The service said no. Its message is fit to show to a player. */
export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** No answer came, so a change may or may not have been made. */
export class Unreachable extends Error {
  message = "The table cannot be reached just now. Try again in a moment.";
}

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** The body of a reply, as text. */
export async function request(token, path, options = {}) {
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const signal = AbortSignal.timeout(20_000);
  const [reply, body] = await fetch(path, { ...options, headers, signal, credentials: "omit" })
    .then(async (reply) => [reply, await reply.text()])
    .catch(() => Promise.reject(new Unreachable()));
  if (reply.status >= 500) throw new Unreachable();
  if (reply.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    const { code, detail } = JSON.parse(body);
    throw new Refusal({ code: code?.toUpperCase(), message: detail });
  }
  return body;
}

export async function query(token, document, variables = {}) {
  const reply = await request(token, "graphql", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ query: document, variables }),
  });
  const { data, errors: [error] = [] } = JSON.parse(reply, noteName);
  if (error) throw new Refusal({ code: error.extensions?.code, message: error.message });
  return data;
}

/**
 * Run a mutation: mutate(token, "startDraft", {name: "Hel"}, "... on Draft { id }").
 * Every attempt carries the same idempotency key, so a lost reply never rolls the dice twice.
 */
export async function mutate(token, name, input, selection = "") {
  const document = `
    mutation ($input: ${name[0].toUpperCase()}${name.slice(1)}Input!, $key: String) {
      result: ${name}(input: $input, idempotencyKey: $key) {
        __typename ${selection} ... on Problem { code message }
      }
    }`;
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const { result } = await persistently(() => query(token, document, { input, key }));
  if (result.__typename === "Problem") throw new Refusal(result);
  return result;
}

async function persistently(send) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof Unreachable) || attempt === ATTEMPTS) throw error;
      await pause(250 * 2 ** attempt);
    }
  }
}
