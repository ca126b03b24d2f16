// Subscribers whose line drops hear every roll once.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";
import { EventSource } from "eventsource";
import * as sse from "graphql-sse";
import * as ws from "graphql-ws";
import WebSocket from "ws";
import { bearer, Heard, newTable, ROLLS, rollsIn, unreliableLine, url } from "./table.js";

/** Roll A, drop the line, roll B, let the client reconnect by itself, and roll C. */
async function hearsEachRollOnce(context, listen) {
  const [table, line, heard] = [await newTable(), await unreliableLine(context), new Heard()];
  context.after(await listen(table, line, heard));
  await table.roll("A");
  await heard.until((rolls) => rolls.includes("A"));
  await line.dropDuring(() => table.roll("B"));
  await heard.until((rolls) => rolls.includes("B"));
  await table.roll("C");
  await heard.until((rolls) => rolls.includes("C"));
  assert.deepEqual(heard.items, ["A", "B", "C"]);
}

/** Both libraries send the same `variables` object again when they reconnect. */
function follow(client, heard) {
  const variables = { since: 0 };
  const next = ({ data }) => {
    Object.assign(variables, { since: data.changes.revision, after: data.changes.cursor });
    heard.add(...rollsIn(data));
  };
  return client.subscribe({ query: ROLLS, variables }, { next, error: assert.ifError, complete() {} });
}

describe("across a dropped line", { concurrency: true }, () => {
  test("graphql-ws", (context) =>
    hearsEachRollOnce(context, (table, line, heard) => {
      const options = { connectionParams: bearer(table.token), webSocketImpl: WebSocket };
      return follow(ws.createClient({ url: line.url.replace("http", "ws"), ...options }), heard);
    }));

  test("graphql-sse", (context) =>
    hearsEachRollOnce(context, (table, line, heard) =>
      follow(sse.createClient({ url: line.url, headers: bearer(table.token) }), heard),
    ));

  test("EventSource, by Last-Event-ID alone", (context) =>
    hearsEachRollOnce(context, (table, line, heard) => {
      const query = new URLSearchParams({ query: ROLLS, variables: '{"since": 0}' });
      const source = new EventSource(`${line.url}?${query}`, {
        fetch: (address, options) =>
          fetch(address, { ...options, headers: { ...options.headers, ...bearer(table.token) } }),
      });
      source.addEventListener("next", ({ data }) => heard.add(...rollsIn(JSON.parse(data).data)));
      return () => source.close();
    }));

  test("the example plugin", (context) =>
    hearsEachRollOnce(context, async (table, line, heard) => {
      const seat = { name: "Plugin", role: "PLAYER" };
      const { secret, player } = await table.run("issueToken", seat, "... on IssuedToken { secret player }");
      await table.run("assignCharacter", { id: table.hero, player });
      const plugin = spawn(process.execPath, ["--import", "tsx", "plugin.ts", "--stay"], {
        cwd: new URL("../../examples/plugin", import.meta.url),
        env: { ...process.env, AWEN_URL: line.origin, AWEN_TOKEN: secret },
        stdio: ["ignore", "pipe", "inherit"],
      });
      const printed = new Heard();
      createInterface(plugin.stdout).on("line", (text) => {
        printed.add(text);
        heard.add(...(text.match(/^[ABC](?= shows)/) ?? []));
      });
      await printed.until((lines) => lines.length);
      return () => plugin.kill();
    }));
});

test("graphql-sse runs a query and a mutation too", async () => {
  const { token, hero } = await newTable();
  const client = sse.createClient({ url, headers: bearer(token) });
  const replies = [];
  for (const query of [
    `mutation { updateCharacter(input: {id: "${hero}", name: "Askr"}) { __typename } }`,
    `{ character(id: "${hero}") { name } }`,
  ]) {
    for await (const { data } of client.iterate({ query })) replies.push(data);
  }
  assert.deepEqual(replies, [
    { updateCharacter: { __typename: "Character" } },
    { character: { name: "Askr" } },
  ]);
});
