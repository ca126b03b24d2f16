// The service's own client: commands, reads and GraphQL, over a line that fails.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { Awen, AwenError } from "../../services/api/awen_api/page/client/client.js";
import { answer, loseReply, neverAnswer, relay, stopAfter } from "./relay.js";
import { newTable } from "./table.js";

const url = process.env.AWEN_URL;
const factions = async (awen) =>
  (await awen.get("/campaigns/{id}/factions")).nodes.map(({ name }) => name);

describe("requests", { concurrency: true }, () => {
  test("commands and reads", async () => {
    const { id, token, hero } = await newTable();
    const awen = new Awen({ url: `${url}/`, token: ` ${token}\n` });
    assert.equal((await awen.me()).campaign, id);
    const roll = await awen.command("rollExchange", { character: hero, calls: [], threat: 1 });
    assert.equal((await awen.get("/exchanges/{id}", { id: roll.id })).actor.name, "Ask");
    const found = await awen.get("/campaigns/{id}/characters", { name: "ask", player: null });
    assert.equal(found.nodes[0].id, hero);
    assert.match(await awen.get("/characters/{id}/sheet.html", { id: hero }), /Ask/);
    const question = { roll: { character: hero, calls: ["Jotunn"] }, against: { threat: 1 } };
    assert.equal((await awen.post("/advice/odds", question)).win, 0.5);
    assert.ok((await new Awen({ url }).get("/catalog")).kiths.length);
  });

  test("a refusal has a code, a message and options, and is not sent again", async (context) => {
    const [{ token, hero }, line] = [await newTable(), await relay(context)];
    const awen = line.client(token);
    const error = await awen
      .command("rollExchange", { character: hero, calls: ["Sailor"], threat: 1 })
      .catch((error) => error);
    assert.ok(error instanceof AwenError);
    assert.deepEqual([error.status, line.sent.length], [422, 1]);
    assert.match(error.message, /Sailor/);
    assert.ok(error.options.includes("Jotunn"));
    const roll = `mutation ($id: ID!) {
      rollExchange(input: {character: $id, calls: ["Sailor"], threat: 1}) {
        __typename ... on Problem { code message options }
      }
    }`;
    const { code, message, options } = error;
    await assert.rejects(awen.mutate(roll, { id: hero }), { code, message, options });
    await assert.rejects(awen.command("rollExchang"), { code: "NOT_FOUND" });
    await assert.rejects(awen.query("{ campaign { nome } }"), { code: "INVALID_INPUT" });
    await assert.rejects(awen.mutate("mutation {"), { code: "INVALID_INPUT" });
    await assert.rejects(awen.query(""), { code: "INVALID_INPUT" });
    const stale = awen.command("updateCharacter", { id: hero, name: "A" }, { expectedRevision: 1 });
    await assert.rejects(stale, { code: "CONFLICT" });
    for (const stranger of [line.client(), line.client("awen_unknown")]) {
      await assert.rejects(factions(stranger), { code: "UNAUTHENTICATED" });
    }
  });

  test("what cannot be sent is refused at once", async () => {
    const invalid = { code: "INVALID_INPUT" };
    for (const settings of [undefined, { url: "localhost:8000" }, { url, token: "awen_…" }]) {
      assert.throws(() => new Awen(settings), invalid);
    }
    const awen = new Awen({ url });
    assert.throws(() => awen.actingFor(undefined), invalid);
    await assert.rejects(awen.get("/characters/{id}"), invalid);
    await assert.rejects(awen.get("catalog"), invalid);
    await assert.rejects(awen.query({ kind: "Document" }), invalid);
  });

  for (const [name, fault] of Object.entries({
    "a lost reply": loseReply,
    "half a reply": stopAfter('"name"'),
    "a reply that stalls": stopAfter('"name"', () => {}),
    "no answer": neverAnswer,
    502: answer(502),
    503: answer(503, { "Content-Type": "application/json" }, "not JSON"),
    504: answer(504),
  })) {
    test(`a command is made once in spite of ${name}`, async (context) => {
      const [{ token }, line] = [await newTable(), await relay(context, /commands/)];
      const awen = line.client(token, { timeout: 2000 });
      line.faults.push(fault);
      assert.equal((await awen.command("createFaction", { name: "Watch" })).name, "Watch");
      assert.deepEqual(await factions(awen), ["Watch"]);
      assert.ok(line.sent.length > 1);
      assert.equal(new Set(line.sent.map(({ headers }) => headers["idempotency-key"])).size, 1);
    });
  }

  const MADE = "{ __typename }";
  for (const [document, variables, expected] of [
    [`mutation { createFaction(input: {name: "A"}) ${MADE} }`, undefined, ["A"]],
    [`mutation mutation($n:String!){createFaction(input:{name:$n})${MADE}}`, { n: "A" }, ["A"]],
    [
      `# mutation (input: {
      mutation Two {
        a: createFaction(input: {name: "idempotencyKey: (\\"#"}) ${MADE}
        ... @include(if: true) { b: createFaction(input: {name: """) } "B" !"""}) ${MADE} }
      }`,
      undefined,
      ['idempotencyKey: ("#', ') } "B" !'],
    ],
    [
      `fragment F on Mutation { createFaction(input: {name: "A"}) ${MADE} }
      mutation ($input: Boolean = true) { ...F createFaction(input: {name: "A"}) @include(if: $input) ${MADE} }`,
      undefined,
      ["A"],
    ],
    [
      `mutation ($key: String) { createFaction(input: {name: "A"}, idempotencyKey: $key) ${MADE} }`,
      { key: null },
      ["A"],
    ],
    [`mutation { createFaction(idempotencyKey: "k", input: {name: "A"}) ${MADE} }`, {}, ["A"]],
  ]) {
    test(`a lost reply does not repeat ${document}`, async (context) => {
      const [{ token }, line] = [await newTable(), await relay(context, /mutation/)];
      const awen = line.client(token);
      line.faults.push(loseReply);
      const results = Object.values(await awen.mutate(document, variables));
      assert.deepEqual(results, Array(expected.length).fill({ __typename: "Faction" }));
      assert.deepEqual([await factions(awen), line.sent.length], [expected, 2]);
    });
  }

  test("an invitation is redeemed in spite of a lost reply", async (context) => {
    const [{ token }, line] = [await newTable(), await relay(context, /redeem/)];
    const invited = { name: "North", role: "player" };
    const { code } = await line.client(token).command("createInvitation", invited);
    line.faults.push(loseReply);
    const joined = await line.client().redeem(code.toLowerCase());
    assert.equal((await line.client(joined.token).me()).name, "North");
    await assert.rejects(line.client().redeem(code), { code: "NOT_FOUND" });
  });

  test("a bot acts for a seat, by its id or its name", async () => {
    const guide = new Awen({ url, token: (await newTable()).token });
    const seat = await guide.command("addPlayer", { name: "שרה 100%" });
    const wanted = { name: "Bot", role: "spectator", acts_for: [seat.id] };
    const bot = new Awen({ url, token: (await guide.command("issueToken", wanted)).secret });
    for (const name of [seat.id, seat.name]) {
      assert.equal((await bot.actingFor(name).me()).player, seat.id);
    }
    assert.equal((await bot.me()).player, null);
  });

  test("each call has a key of its own", async () => {
    const awen = new Awen({ url, token: (await newTable()).token });
    for (const _ of [1, 2]) {
      await awen.command("endTime", { span: "day" });
      await awen.mutate("mutation { endTime(input: {span: DAY}) { __typename } }");
    }
    assert.equal((await awen.get("/campaigns/{id}/scene")).day, 5);
  });

  test("a change that was given up can be sent again with its key", async (context) => {
    const [{ token }, line] = [await newTable(), await relay(context)];
    const awen = line.client(token, { retries: 1 });
    line.faults.push(loseReply, loseReply);
    const found = (options) => awen.command("createFaction", { name: "Watch" }, options);
    const { code, idempotencyKey } = await found().catch((error) => error);
    assert.deepEqual([code, line.sent.length], ["UNREACHABLE", 2]);
    await found({ idempotencyKey });
    assert.deepEqual(await factions(awen), ["Watch"]);
  });

  test("a rate limit is waited out, unless the wait is too long", async (context) => {
    const [{ token }, line] = [await newTable(), await relay(context)];
    let sentDuringTheWait;
    line.faults.push(async (response) => {
      setTimeout(() => (sentDuringTheWait = line.sent.length - 1), 1000);
      return answer(429, { "Retry-After": "1" })(response);
    });
    await line.client(token).me();
    assert.equal(sentDuringTheWait, 0);
    line.faults.push(answer(429, { "Retry-After": "600" }));
    await assert.rejects(line.client(token).me(), { code: "RATE_LIMITED", retryAfter: 600 });
  });

  test("another site's reply is named as such", async (context) => {
    const line = await relay(context);
    line.faults.push(answer(200), answer(404));
    for (const status of [200, 404]) {
      await assert.rejects(line.client().get("/catalog"), { code: "BAD_REPLY", status });
    }
  });

  test("a signal ends a request, and a wait between its tries", async (context) => {
    const line = await relay(context);
    for (const fault of [neverAnswer, answer(429, { "Retry-After": "20" })]) {
      line.faults.push(fault);
      const signal = AbortSignal.timeout(500);
      await assert.rejects(line.client().get("/catalog", {}, { signal }), { name: "TimeoutError" });
    }
  });
});
