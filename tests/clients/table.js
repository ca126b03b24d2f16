// What the tests share. They need a server, in AWEN_URL, and its admin key, in AWEN_ADMIN_KEY.
import { once } from "node:events";
import { connect, createServer } from "node:net";

export const url = `${process.env.AWEN_URL}/graphql`;

export const bearer = (token) => ({ Authorization: `Bearer ${token}` });

export async function mutate(token, name, input, selection = "__typename") {
  const query = `mutation ($input: ${name[0].toUpperCase()}${name.slice(1)}Input!) {
    result: ${name}(input: $input) { ${selection} ... on Problem { message } }
  }`;
  const headers = { ...bearer(token), "Content-Type": "application/json" };
  const body = JSON.stringify({ query, variables: { input } });
  const { data, errors } = await (await fetch(url, { method: "POST", headers, body })).json();
  if (errors || data.result.message) throw new Error(JSON.stringify(errors ?? data));
  return data.result;
}

/** A new campaign, with its Guide's `token`. `roll` adds a character of some name, who rolls. */
export async function newTable(name = "The Salt Road") {
  const key = process.env.AWEN_ADMIN_KEY;
  const made = await mutate(key, "createCampaign", { name }, "... on NewCampaign { campaign guideToken }");
  const run = (...request) => mutate(made.guideToken, ...request);
  const add = async (name) => {
    const input = { seed: 1, name, kith: "Jotunn" };
    return (await run("createRandomCharacter", input, "... on Character { id }")).id;
  };
  const roll = async (name) => run("rollExchange", { character: await add(name), calls: [], threat: 1 });
  return { id: made.campaign, token: made.guideToken, hero: await add("Ask"), run, roll };
}

/** Things that arrive one at a time. `until` waits for a condition on all that have. */
export class Heard {
  items = [];
  #wake = () => {};

  add = (...items) => {
    this.items.push(...items);
    this.#wake();
  };

  async until(isDone) {
    while (!isDone(this.items)) await new Promise((wake) => (this.#wake = wake));
  }
}

/** A way to the server that can be cut. While it is down, new connections are kept waiting. */
export async function unreliableLine(test) {
  const { hostname, port } = new URL(url);
  const sockets = new Set();
  let mended = Promise.resolve();
  const cut = () => sockets.forEach((socket) => socket.destroy());
  const keep = (socket) => (sockets.add(socket), socket.on("error", () => {}));
  const relay = createServer(async (near) => {
    keep(near);
    await mended;
    near.pipe(keep(connect(port, hostname))).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  test.after(() => (relay.close(), cut()));
  const origin = `http://127.0.0.1:${relay.address().port}`;
  return {
    origin,
    url: `${origin}/graphql`,
    dropDuring(work) {
      cut();
      return (mended = work());
    },
  };
}

export const ROLLS = `subscription ($since: Int, $after: String) {
  changes(since: $since, after: $after) {
    revision cursor changes { id entity { ... on Exchange { id actor { name } } } }
  }
}`;

export const rollsIn = ({ changes }) => changes.changes.flatMap(({ entity }) => entity?.actor?.name ?? []);
