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

const FEEDS = {
  changes: { query: ROLLS, variables: { since: 0 }, namesIn: rollsIn },
  events: {
    query: `subscription ($after: String) { events(after: $after, types: ["exchange.rolled"]) { id text } }`,
    variables: { after: "0" },
    namesIn: ({ events }) => [events.text[0]],
  },
};

function socket(table, line) {
  const options = { connectionParams: bearer(table.token), webSocketImpl: WebSocket };
  return ws.createClient({ url: line.url.replace("http", "ws"), ...options });
}

function eventSource(address, table) {
  return new EventSource(address, {
    fetch: (address, options) =>
      fetch(address, { ...options, headers: { ...options.headers, ...bearer(table.token) } }),
  });
}

describe("across a dropped line", { concurrency: true }, () => {
  for (const [feed, { query, variables, namesIn }] of Object.entries(FEEDS)) {
    const tell = (heard) => ({ data }) => heard.add(...namesIn(data));
    const follow = (client, heard) =>
      resuming(client).subscribe({ query, variables }, { next: tell(heard), error: assert.ifError, complete() {} });

    test(`${feed} by graphql-ws`, (context) =>
      hearsEachRollOnce(context, (table, line, heard) => follow(socket(table, line), heard)));

    test(`${feed} by graphql-sse`, (context) =>
      hearsEachRollOnce(context, (table, line, heard) =>
        follow(sse.createClient({ url: line.url, headers: bearer(table.token) }), heard),
      ));

    test(`${feed} by Apollo Client`, (context) =>
      hearsEachRollOnce(context, (table, line, heard) => {
        const link = new GraphQLWsLink(resuming(socket(table, line)));
        const following = new ApolloClient({ cache: new InMemoryCache(), link })
          .subscribe({ query: gql(query), variables })
          .subscribe(tell(heard));
        return () => following.unsubscribe();
      }));

    test(`${feed} by urql`, (context) =>
      hearsEachRollOnce(context, (table, line, heard) => {
        const client = resuming(socket(table, line));
        const forwardSubscription = (request) => ({
          subscribe: (sink) => ({ unsubscribe: client.subscribe(request, sink) }),
        });
        return new urql.Client({ url, exchanges: [urql.subscriptionExchange({ forwardSubscription })] })
          .subscription(query, variables)
          .subscribe(tell(heard)).unsubscribe;
      }));

    test(`${feed} by EventSource, with Last-Event-ID alone`, (context) =>
      hearsEachRollOnce(context, (table, line, heard) => {
        const search = new URLSearchParams({ query, variables: JSON.stringify(variables) });
        const source = eventSource(`${line.url}?${search}`, table);
        source.addEventListener("next", ({ data }) => tell(heard)(JSON.parse(data)));
        return () => source.close();
      }));
  }

  test("REST's events by EventSource", (context) =>
    hearsEachRollOnce(context, (table, line, heard) => {
      const source = eventSource(`${line.origin}/v1/campaigns/${table.id}/events?type=exchange.rolled`, table);
      source.onmessage = ({ data }) => heard.add(JSON.parse(data).text[0]);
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
