// A whole run of the benchmark is long, so one failure must not lose the other timings.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";

import { byGap, incomplete } from "../bench/everything/table.js";
import { root } from "../support/tercet.js";

test("the benchmark goes on after a part fails, and lists the failures", () => {
  const env = { ...process.env, PARTS: "missing,absent", PUBLISH: "" };
  const { status, stderr } = spawnSync(process.execPath, [path.join(root, "tests/bench/everything.bench.js")], { env });
  assert.equal(status, 1);
  assert.match(String(stderr), /The table is incomplete:\nmissing: .*\nabsent: /);
});

test("a feature with only one of its times keeps its row, and is named", () => {
  const timing = (feature, shape, theirs) => ({ feature, shape, ours: 2, theirs, peer: "R" });
  const timings = [timing("a", "small", 8), timing("a", "wide", 6), timing("a", "long", 4), timing("b", "small", 2)];
  const { a, b } = byGap(timings);
  assert.deepEqual([a.Ratio, a["Its ratio"], a["Its shape"]], ["4", "2", "long"]);
  assert.deepEqual([b.Small, b.Large], ["2 s", "not timed"]);
  assert.deepEqual(incomplete(timings), ["b"]);
});
