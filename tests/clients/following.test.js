// The service's own client: following events and changes, over a line that fails.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { answer, loseReply, neverAnswer, relay, stopAfter, trickle } from "./relay.js";
import { Heard, newTable } from "./table.js";

const types = ["exchange.rolled"];
const roller = ({ text }) => text.match(/Bjørn \d/)[0].at(-1);

/** A table, and a client whose streams pass through `line.faults`. */
async function setUp(context, settings) {
  const [table, line] = [await newTable(), await relay(context, /event-stream/)];
  const roll = async (...numbers) => {
    for (const number of numbers) await table.roll(`Bjørn ${number}`);
  };
  return { table, line, roll, awen: line.client(table.token, settings) };
}

/** Read a stream in the background, until the test ends or `stop` is called. */
function listen(context, open) {
  const [heard, statuses, controller] = [new Heard(), new Heard(), new AbortController()];
  const options = { signal: controller.signal, onStatus: (status) => statuses.add(status) };
  const ended = (async () => {
    for await (const item of open(options)) heard.add(item);
  })();
  const stop = () => (controller.abort(), ended);
  context.after(() => controller.abort());
  const until = (heard, isDone) => Promise.race([heard.until(isDone), ended]);
  return {
    items: heard.items,
    statuses: statuses.items,
    until: (isDone) => until(heard, isDone),
    reaches: (status) => until(statuses, (all) => all.at(-1) === status),
    ended,
    stop,
  };
}

describe("events", { concurrency: true }, () => {
  for (const [name, faults] of Object.entries({
    "a cut within an event": [stopAfter("Bjørn 2")],
    "a cut just before an event's end": [stopAfter("null}\n")],
    "a stream that is ended cleanly": [stopAfter("Bjørn 2", (response) => response.end())],
    "a stream that falls silent": [stopAfter("Bjørn 2", () => {})],
    "no answer": [neverAnswer, loseReply],
    "a proxy whose server has gone": [stopAfter("Bjørn 2"), answer(404), answer(502), answer(200)],
    "bytes that come one by one": [trickle],
  })) {
    test(`each comes once and in order, in spite of ${name}`, async (context) => {
      const { awen, line, roll } = await setUp(context, { streamTimeout: 2000 });
      await roll(1, 2, 3);
      line.faults.push(...faults);
      const feed = listen(context, (options) => awen.events({ types, ...options }));
      await feed.until((events) => events.length >= 3);
      await roll(4);
      await feed.until((events) => events.length >= 4);
      assert.deepEqual(feed.items.map(roller), ["1", "2", "3", "4"]);
      assert.deepEqual(line.faults, []);
    });
  }

  test("a drop before the first event loses nothing since now", async (context) => {
    const { awen, line, roll } = await setUp(context);
    await roll(1);
    const feed = listen(context, (options) => awen.events({ types, after: "now", ...options }));
    await feed.reaches("live");
    line.faults.push((response) => roll(2).then(() => response.destroy()));
    line.cut();
    await feed.until((events) => events.length);
    await feed.stop();
    assert.deepEqual(feed.items.map(roller), ["2"]);
    assert.deepEqual(feed.statuses, ["connecting", "live", "reconnecting", "live", "closed"]);
  });

  test("the spectator's view leaves out the Guide's hidden rolls", async (context) => {
    const { awen, table, roll } = await setUp(context);
    await awen.command("rollExchange", {
      character: table.hero,
      calls: [],
      threat: 1,
      hidden: true,
    });
    await roll(1);
    const first = async (view) => {
      for await (const { text } of awen.events({ types, view })) return text;
    };
    assert.match(await first(), /Ask/);
    assert.match(await first("spectator"), /Bjørn 1/);
  });

  test("a saved id resumes them, and a signal stops those that have arrived", async (context) => {
    const { awen, roll } = await setUp(context);
    await roll(1, 2, 3);
    const [controller, heard] = [new AbortController(), []];
    for await (const event of awen.events({ types, signal: controller.signal })) {
      heard.push(event);
      controller.abort();
    }
    for await (const event of awen.events({ types, after: heard.at(-1).id })) {
      if (heard.push(event) === 3) break;
    }
    assert.deepEqual(heard.map(roller), ["1", "2", "3"]);
  });

  test("a slow reader is not taken for a silent server", async (context) => {
    const { awen, line, roll } = await setUp(context, { streamTimeout: 2000 });
    await roll(1);
    for await (const event of awen.events({ types })) {
      if (roller(event) === "2") break;
      await Promise.all([roll(2), sleep(2500)]);
    }
    assert.equal(line.sent.length, 1);
  });

  test("a mistake is thrown, and not tried again", async (context) => {
    const { awen, line } = await setUp(context);
    await assert.rejects(awen.events({ types: ["exchange.roled"] }).next(), /exchange\.rolled/);
    await assert.rejects(awen.events({ after: "soon" }).next(), { code: "INVALID_INPUT" });
    await assert.rejects(awen.changes({ kinds: ["hero"] }).next(), { code: "INVALID_INPUT" });
    line.faults.push(answer(404));
    await assert.rejects(awen.events().next(), { code: "BAD_REPLY" });
  });
});

for (const what of ["events", "changes"]) {
  test(`${what} stop for good when the token is revoked`, async (context) => {
    const { awen, line } = await setUp(context);
    const { id, secret } = await awen.command("issueToken", { name: "Bot", role: "spectator" });
    const feed = listen(context, (options) => line.client(secret)[what](options));
    await feed.reaches("live");
    const refused = assert.rejects(feed.ended, { code: "UNAUTHENTICATED" });
    await awen.command("revokeToken", { id });
    await refused;
    assert.equal(feed.statuses.at(-1), "closed");
  });
}

describe("changes", { concurrency: true }, () => {
  function copyFrom(pages, copy = {}) {
    for (const { reset, changes } of pages) {
      if (reset) copy = {};
      for (const { kind, id, removed, data } of changes) {
        if (removed) delete copy[`${kind} ${id}`];
        else copy[`${kind} ${id}`] = data;
      }
    }
    return copy;
  }

  const names = (pages) => pages.flatMap(({ changes }) => changes.map(({ data }) => data?.name));

  test("a copy matches REST's after a cut within a page", async (context) => {
    const { awen, line } = await setUp(context);
    const gone = await awen.command("createFaction", { name: "Gone" });
    line.faults.push(stopAfter("Watch"));
    const feed = listen(context, (options) => awen.changes(options));
    await feed.reaches("live");
    await awen.command("createFaction", { name: "Watch" });
    await awen.command("endTime", { span: "day" });
    await awen.command("deleteFaction", { id: gone.id });
    const whole = await awen.get("/campaigns/{id}/changes", { since: 0 });
    await feed.until((pages) => pages.at(-1)?.revision === whole.revision);
    assert.deepEqual(copyFrom(feed.items), copyFrom([whole]));
    assert.equal(names(feed.items).filter((name) => name === "Watch").length, 1);
  });

  test("a drop before the first change loses nothing since now", async (context) => {
    const { awen, line, roll } = await setUp(context);
    const wanted = { since: "now", kinds: ["character"] };
    const feed = listen(context, (options) => awen.changes({ ...wanted, ...options }));
    await feed.reaches("live");
    line.faults.push((response) => roll(1).then(() => response.destroy()));
    line.cut();
    await feed.until((pages) => names(pages).length);
    assert.deepEqual([...new Set(names(feed.items))], ["Bjørn 1"]);
  });

  test("a revision that the server has lost starts the copy again", async (context) => {
    const { awen } = await setUp(context);
    const { value: page } = await awen.changes({ since: 10 ** 6 }).next();
    const whole = await awen.get("/campaigns/{id}/changes", { since: 0 });
    assert.deepEqual(copyFrom([page], { "note lost": {} }), copyFrom([whole]));
  });

  test("the last of many pages says so, even if it is empty", async (context) => {
    const { awen, table } = await setUp(context);
    for (let count = 0; count < 520; count++) {
      await table.run("updateCampaign", { premise: `${count}` });
    }
    const pages = [];
    for await (const page of awen.changes({ since: 1, kinds: ["character"] })) {
      pages.push(page);
      if (!page.more) break;
    }
    assert.deepEqual([pages.length > 1, names(pages)], [true, ["Ask"]]);
  });
});
