// Apollo Client and urql, each with its normalised cache and no settings for it.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, test } from "node:test";
import { ApolloClient, ApolloLink, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import * as urql from "@urql/core";
import { cacheExchange as graphcache } from "@urql/exchange-graphcache";
import { persistedExchange } from "@urql/exchange-persisted";
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { bearer, Heard, newTable, ROLLS, rollsIn, url } from "./table.js";

const SHEET = "query ($id: ID!) { character(id: $id) { id name wealth traits { name rating } } }";
const PAY = `mutation ($id: ID!, $by: Int!) {
  adjustWealth(input: {character: $id, by: $by}) { ... on Character { id wealth } }
}`;
const SYNC = "{ campaign { id changes(since: 0) { changes { id kind } } } }";
const HISTORY = "{ campaign { id history(last: 3) { nodes { touched { entityId after } } } } }";
const NAMES = `{ campaign { id changes(since: 0) { changes { id entity {
  ... on Character { id name } ... on Region { id name }
} } } } }`;

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

// Each gives `query` (from the server), `cached` (from the cache alone) and `mutate`.
function apollo(session, links = []) {
  const http = new HttpLink({ uri: url, fetch: session.fetch });
  const client = new ApolloClient({ cache: new InMemoryCache(), link: ApolloLink.from([...links, http]) });
  return {
    query: async (text, variables) =>
      (await client.query({ query: gql(text), variables, fetchPolicy: "network-only" })).data,
    cached: async (text, variables) => client.readQuery({ query: gql(text), variables }),
    mutate: (text, variables) => client.mutate({ mutation: gql(text), variables }),
  };
}

function urqlWith(session, exchanges) {
  const client = new urql.Client({ url, exchanges: [...exchanges, urql.fetchExchange], fetch: session.fetch });
  async function dataOf(operation) {
    const { data, error } = await operation;
    if (error) throw error;
    return data;
  }
  return {
    query: (text, variables) => dataOf(client.query(text, variables, { requestPolicy: "network-only" })),
    cached: (text, variables) => dataOf(client.query(text, variables, { requestPolicy: "cache-only" })),
    mutate: (text, variables) => dataOf(client.mutation(text, variables)),
  };
}

/** Adds a token to each request, and records what was sent. */
function sessionOf(token) {
  const session = { token, sent: [] };
  session.fetch = (address, options) => {
    const hasQuery = /[?&]query=|"query":/.test(`${address}${options.body}`);
    session.sent.push(`${options.method} ${hasQuery ? "query" : "hash"}`);
    return fetch(address, { ...options, headers: { ...options.headers, ...bearer(session.token) } });
  };
  return session;
}

const NORMALISED = {
  "Apollo Client": (session) => apollo(session),
  "urql with Graphcache": (session) => urqlWith(session, [graphcache()]),
};

for (const [name, connect] of Object.entries(NORMALISED)) {
  describe(name, () => {
    async function fromCache(table, query) {
      const client = connect(sessionOf(table.token));
      await client.query(query);
      return (await client.cached(query)).campaign;
    }

    test("a mutation's reply updates a sheet in the cache", async () => {
      const { token, hero: id } = await newTable();
      const client = connect(sessionOf(token));
      const before = (await client.query(SHEET, { id })).character.wealth;
      await client.mutate(PAY, { id, by: 7 });
      assert.equal((await client.cached(SHEET, { id })).character.wealth, before + 7);
    });

    test("a character and its story are different changes", async () => {
      const table = await newTable();
      const question = { trait: "Jotunn", key: "home", text: "Where is home?" };
      await table.run("answerQuestion", { character: table.hero, ...question, answer: "Far" });
      const { changes } = (await fromCache(table, SYNC)).changes;
      const kinds = changes.filter(({ id }) => id === table.hero).map(({ kind }) => kind);
      assert.deepEqual(kinds.sort(), ["character", "story"]);
    });

    test("each entry of the history keeps its own wealth", async () => {
      const table = await newTable();
      const wealths = [];
      for (const by of [1, 10, 100]) {
        const input = { character: table.hero, by };
        wealths.push((await table.run("adjustWealth", input, "... on Character { wealth }")).wealth);
      }
      const { history } = await fromCache(table, HISTORY);
      assert.deepEqual(history.nodes.map(({ touched }) => touched[0].after.wealth), wealths);
    });

    test("two campaigns in one cache keep their own scenes", async () => {
      const tables = { Harbour: await newTable(), Glacier: await newTable() };
      const session = sessionOf();
      const client = connect(session);
      const scenes = {};
      for (const [name, table] of Object.entries(tables)) {
        await table.run("setScene", { name, present: [] });
        session.token = table.token;
        scenes[name] = `{ ${name}: campaign(id: "${table.id}") { id scene { id name } } }`;
        await client.query(scenes[name]);
      }
      for (const name in tables) assert.equal((await client.cached(scenes[name]))[name].scene.name, name);
    });

    test("fragments on the members of a union can be combined", async () => {
      const { changes } = await fromCache(await newTable(), NAMES);
      assert.deepEqual(changes.changes.flatMap(({ entity }) => entity.name ?? []), ["Ask"]);
    });

    test("an error in a query arrives as a GraphQL error", async () => {
      await assert.rejects(connect(sessionOf("")).query("{ nothing }"), /Cannot query field 'nothing'/);
    });
  });
}

test("urql with its defaults reads by GET, and sees a mutation applied once", async () => {
  const { token, hero: id } = await newTable();
  const session = sessionOf(token);
  const client = urqlWith(session, [urql.cacheExchange]);
  const before = (await client.query(SHEET, { id })).character.wealth;
  assert.equal((await client.mutate(PAY, { id, by: 7 })).adjustWealth.wealth, before + 7);
  assert.deepEqual(session.sent, ["GET query", "POST query"]);
});

const PERSISTING = {
  "Apollo Client by POST": [(s) => apollo(s, [new PersistedQueryLink({ sha256 })]), "POST", "POST"],
  "Apollo Client by GET": [
    (s) => apollo(s, [new PersistedQueryLink({ sha256, useGETForHashedQueries: true })]),
    "GET",
    "POST",
  ],
  urql: [(s) => urqlWith(s, [persistedExchange()]), "GET", "GET"],
};

for (const [name, [connect, byHash, inFull]] of Object.entries(PERSISTING)) {
  test(`${name} sends a query once, and then only its hash`, async () => {
    const table = await newTable();
    const session = sessionOf(table.token);
    const client = connect(session);
    const wealth = async () => (await client.query(SHEET, { id: table.hero })).character.wealth;
    const before = await wealth();
    await table.run("adjustWealth", { character: table.hero, by: 7 });
    assert.equal(await wealth(), before + 7);
    assert.deepEqual(session.sent, [`${byHash} hash`, `${inFull} query`, `${byHash} hash`]);
  });
}

async function hearsARoll(table, subscribe) {
  const heard = new Heard();
  const subscription = subscribe(({ data }) => heard.add(data));
  await heard.until((events) => events.length);
  await table.roll("Embla");
  await heard.until((events) => events.flatMap(rollsIn).length);
  subscription.unsubscribe();
  assert.deepEqual(heard.items.flatMap(rollsIn), ["Embla"]);
}

test("Apollo Client subscribes through graphql-ws", async () => {
  const table = await newTable();
  const socket = createClient({
    url: url.replace("http", "ws"),
    connectionParams: bearer(table.token),
    webSocketImpl: WebSocket,
  });
  const client = new ApolloClient({ cache: new InMemoryCache(), link: new GraphQLWsLink(socket) });
  await hearsARoll(table, (next) => client.subscribe({ query: gql(ROLLS) }).subscribe(next));
});

test("urql subscribes over server-sent events", async () => {
  const table = await newTable();
  const client = new urql.Client({
    url,
    exchanges: [graphcache(), urql.fetchExchange],
    fetchOptions: { headers: bearer(table.token) },
    fetchSubscriptions: true,
  });
  await hearsARoll(table, (next) => client.subscription(ROLLS, {}).subscribe(next));
});
