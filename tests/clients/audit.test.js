// The audit of the GraphQL over HTTP specification.
import assert from "node:assert/strict";
import { test } from "node:test";
import { auditServer } from "graphql-http";
import { url } from "./table.js";

test("the audit has no error, warning or notice", async () => {
  const results = await auditServer({ url });
  const faults = results.filter(({ status }) => status !== "ok");
  assert.deepEqual(faults.map(({ name, reason }) => `${name}: ${reason}`), []);
  assert.ok(results.length > 50);
});
