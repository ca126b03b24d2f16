// A plugin in miniature: it listens to the table, rolls once, and prints the roll as it arrives.
//   npm install && npm run types && AWEN_TOKEN=... npm start
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import type { TypedDocumentString } from "./generated/graphql.js";
import { graphql } from "./generated/index.js";

const client = createClient({
  url: `${process.env.AWEN_URL ?? "http://127.0.0.1:8000"}/graphql`.replace(/^http/, "ws"),
  connectionParams: { Authorization: `Bearer ${process.env.AWEN_TOKEN}` },
  webSocketImpl: WebSocket, // A browser needs no such line.
});

async function* results<Data, Variables extends Record<string, unknown>>(
  document: TypedDocumentString<Data, Variables>,
  variables?: Variables,
) {
  for await (const { data, errors } of client.iterate<Data>({ query: `${document}`, variables })) {
    if (errors || !data) throw new Error(errors?.[0].message);
    yield data;
  }
}

const Table = graphql(`
  query Table {
    me { player }
    campaign { revision characters { id player traits { name } } }
  }
`);
const Roll = graphql(`
  mutation Roll($character: ID!, $calls: [String!]!, $key: String) {
    rollExchange(input: { character: $character, calls: $calls, threat: 2 }, idempotencyKey: $key) {
      __typename
      ... on Problem { message }
    }
  }
`);
const Events = graphql(`
  subscription Events($since: Int) {
    changes(since: $since) { changes { entity { __typename ... on Exchange { account } } } }
  }
`);

const { me, campaign } = (await results(Table).next()).value!;
const hero = campaign!.characters.find((character) => character.player === me!.player)!;

const roll = { character: hero.id, calls: [hero.traits[0].name], key: crypto.randomUUID() };
const { rollExchange } = (await results(Roll, roll).next()).value!;
if (rollExchange.__typename === "Problem") throw new Error(rollExchange.message);

// Starting from the revision that was read means that nothing since then is missed.
listening: for await (const { changes } of results(Events, { since: campaign!.revision })) {
  for (const { entity } of changes.changes) {
    if (entity?.__typename === "Exchange") {
      console.log(entity.account.join("\n"));
      break listening;
    }
  }
}
await client.dispose();
