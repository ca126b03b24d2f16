// A user's program, compiled strictly against the packed client, and then run.
import { Awen, AwenError, type CampaignEvent, type Change, type CommandInput } from "awen-client";

const awen = new Awen({ url: process.env.AWEN_URL!, token: process.env.AWEN_TOKEN });

/** What GraphQL Code Generator writes in its "string" mode. */
class TypedDocumentString<Data, Variables> extends String {
  declare __apiType?: (variables: Variables) => Data;
}

type Found = { __typename: "Faction"; name: string } | { __typename: "Problem"; message: string };
const Found = new TypedDocumentString<{ createFaction: Found }, { name: string }>(`
  mutation ($name: String!) {
    createFaction(input: { name: $name }) {
      __typename ... on Faction { name } ... on Problem { message }
    }
  }`);
const NAME = "{ campaign { name } }";

const hero = await awen.command("createRandomCharacter", { seed: 1, name: "Ask", kith: "Jotunn" });
const roll: CommandInput<"rollExchange"> = { character: hero.id, calls: ["Jotunn"], threat: 1 };
const said: string[] = [
  (await awen.me()).role,
  (await awen.command("rollExchange", roll)).stage,
  (await awen.get("/characters/{id}", { id: hero.id })).name,
  (await awen.get("/campaigns/{id}/characters", { name: "ask" })).nodes[0]!.name,
  (await awen.mutate(Found, { name: "The Watch" })).createFaction.name,
  (await awen.query<{ campaign: { name: string } }>(NAME)).campaign.name,
  (await awen.query(NAME)).campaign.name,
];
for await (const event of awen.events({ types: ["exchange.rolled", "waiting.*"] })) {
  if (event.type !== "exchange.rolled") continue;
  said.push((event satisfies CampaignEvent).type);
  break;
}
for await (const { changes } of awen.changes({ kinds: ["character"] })) {
  said.push(...changes.map((change: Change<"character">) => change.data!.name));
  break;
}
await awen
  .redeem("AAAAA-AAAAA")
  .catch((error) => error instanceof AwenError && said.push(error.code));
console.log(JSON.stringify(said));

export async function mistakes(error: AwenError) {
  // @ts-expect-error There is no such command.
  await awen.command("rollExchang", roll);
  // @ts-expect-error A threat is a number.
  await awen.command("rollExchange", { ...roll, threat: "high" });
  // @ts-expect-error There is no such field.
  await awen.command("createFaction", { name: "The Watch", colour: "red" });
  // @ts-expect-error It needs an input.
  await awen.command("createFaction");
  // @ts-expect-error A faction has no stage.
  (await awen.command("createFaction", { name: "The Watch" })).stage;
  // @ts-expect-error There is no such route.
  await awen.get("/heroes");
  // @ts-expect-error It needs an id.
  await awen.get("/characters/{id}");
  // @ts-expect-error There is no such filter.
  await awen.get("/campaigns/{id}/characters", { kith: "Jotunn" });
  // @ts-expect-error A picture is text.
  (await awen.get("/campaigns/{id}/map.svg")) satisfies number;
  // @ts-expect-error It needs a roll.
  await awen.post("/advice/odds", {});
  // @ts-expect-error It needs its variables.
  await awen.mutate(Found);
  // @ts-expect-error A name is text.
  await awen.mutate(Found, { name: 7 });
  // @ts-expect-error There is no such view.
  awen.events({ view: "player" });
  // @ts-expect-error There is no such kind.
  awen.changes({ kinds: ["hero"] });
  // @ts-expect-error It is called `token`.
  (await awen.redeem("")).secret;
  // @ts-expect-error Codes are in capitals.
  error.code === "conflict";
}
