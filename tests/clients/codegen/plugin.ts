// A plugin made of graphql-ws and GraphQL Code Generator alone. It rolls once, and then prints
// everyone's rolls, even if the line drops. streams.test.js runs it.
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import type {
  EventsSubscription,
  EventsSubscriptionVariables,
  TypedDocumentString,
} from "./generated/graphql.js";
import { graphql } from "./generated/index.js";

const client = createClient({
  url: `${process.env.AWEN_URL ?? "http://127.0.0.1:8000"}/graphql`.replace(/^http/, "ws"),
  connectionParams: { Authorization: `Bearer ${process.env.AWEN_TOKEN}` },
  webSocketImpl: WebSocket, // A browser needs no such line.
});

async function ask<Data, Variables extends Record<string, unknown>>(
  document: TypedDocumentString<Data, Variables>,
  variables?: Variables,
) {
  for await (const { data, errors } of client.iterate<Data>({ query: `${document}`, variables })) {
    if (errors || !data) throw new Error(errors?.[0].message);
    return data;
  }
  throw new Error("There was no reply.");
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
  subscription Events($since: Int, $after: String) {
    changes(since: $since, after: $after) {
      revision cursor changes { entity { __typename ... on Exchange { stage account } } }
    }
  }
`);

const { me, campaign } = await ask(Table);
const hero = campaign!.characters.find((character) => character.player === me!.player)!;

const roll = { character: hero.id, calls: [hero.traits[0].name], key: crypto.randomUUID() };
const { rollExchange } = await ask(Roll, roll);
if (rollExchange.__typename === "Problem") throw new Error(rollExchange.message);

// Starting from the revision that was read means that nothing since then is missed. When graphql-ws
// reconnects it sends this same object again, so keeping it up to date means that nothing repeats.
const place: EventsSubscriptionVariables = { since: campaign!.revision };
client.subscribe<EventsSubscription>(
  { query: `${Events}`, variables: place },
  {
    next({ data, errors }) {
      if (errors || !data) return fail(errors);
      const { revision, cursor, changes } = data.changes;
      Object.assign(place, { since: revision, after: cursor });
      for (const { entity } of changes) {
        if (entity?.__typename !== "Exchange" || entity.stage !== "DONE") continue;
        console.log(entity.account.join("\n"));
      }
    },
    error: fail,
    complete() {},
  },
);

function fail(reason: unknown) {
  console.error(reason);
  process.exit(1);
}
