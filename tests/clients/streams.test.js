// Subscribers whose line drops hear every roll once.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";
import { ApolloClient, gql, InMemoryCache } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import * as urql from "@urql/core";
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

/** The function that the manual gives. */
const manual = readFileSync(new URL("../../docs/clients.md", import.meta.url), "utf8");
const resuming = new Function(`return ${manual.match(/^function resuming.*?^}/ms)[0]}`)();

const FROM_THE_START = { since: 0 };

function follow(client, heard) {
  const sink = { next: ({ data }) => heard.add(...rollsIn(data)), error: assert.ifError, complete() {} };
  return resuming(client).subscribe({ query: ROLLS, variables: FROM_THE_START }, sink);
}

function socket(table, line) {
  const options = { connectionParams: bearer(table.token), webSocketImpl: WebSocket };
  return ws.createClient({ url: line.url.replace("http", "ws"), ...options });
}

describe("across a dropped line", { concurrency: true }, () => {
  test("graphql-ws", (context) =>
    hearsEachRollOnce(context, (table, line, heard) => follow(socket(table, line), heard)));

  test("graphql-sse", (context) =>
    hearsEachRollOnce(context, (table, line, heard) =>
      follow(sse.createClient({ url: line.url, headers: bearer(table.token) }), heard),
    ));

  test("Apollo Client", (context) =>
    hearsEachRollOnce(context, (table, line, heard) => {
      const link = new GraphQLWsLink(resuming(socket(table, line)));
      const following = new ApolloClient({ cache: new InMemoryCache(), link })
        .subscribe({ query: gql(ROLLS), variables: FROM_THE_START })
        .subscribe(({ data }) => heard.add(...rollsIn(data)));
      return () => following.unsubscribe();
    }));

  test("urql", (context) =>
    hearsEachRollOnce(context, (table, line, heard) => {
      const client = resuming(socket(table, line));
      const forwardSubscription = (request) => ({
        subscribe: (sink) => ({ unsubscribe: client.subscribe(request, sink) }),
      });
      return new urql.Client({ url, exchanges: [urql.subscriptionExchange({ forwardSubscription })] })
        .subscription(ROLLS, FROM_THE_START)
        .subscribe(({ data }) => heard.add(...rollsIn(data))).unsubscribe;
    }));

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

  test("a program with generated types", (context) =>
    hearsEachRollOnce(context, async (table, line, heard) => {
      const seat = { name: "Plugin", role: "PLAYER" };
      const { secret, player } = await table.run("issueToken", seat, "... on IssuedToken { secret player }");
      await table.run("assignCharacter", { id: table.hero, player });
      const plugin = spawn(process.execPath, ["--import", "tsx", "plugin.ts"], {
        cwd: new URL("codegen", import.meta.url),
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
