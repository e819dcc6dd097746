import assert from "node:assert/strict";
import { test } from "node:test";

import { tinyVit } from "../support/pictures.js";
import { scratch, tercet, tercetJson } from "../support/tercet.js";

const wide = (cell) =>
  [
    ["item", ...Array.from({ length: 120 }, (_, k) => `v${k}`)],
    ["a", ...Array(120).fill(1)],
    ["b", ...Array(119).fill(2), cell],
  ].join("\n");
const cwd = scratch({
  "study.csv": "item\nart/a.png\nart/b.png\nart/c.png\n",
  "ages.csv": "Ages\n\nItem;age;kind\na;3,5;x\nb;;y\nd;5;x\n",
  "wide.csv": wide(3),
  "holed.csv": wide("3x"),
  "old.csv": "winner,loser\na,b\nb,c\n",
  "short.csv": "head,winner,loser\na,b,c\na,b\n",
  "mine.safetensors": tinyVit(),
});
const inspect = (file) => tercetJson(["inspect", file, "--items", "study.csv"], { cwd });

test("inspect tells kinds of file apart, and names the items that do not match", async () => {
  const [table, features, old, weights] = await Promise.all(
    ["ages.csv", "wide.csv", "old.csv", "mine.safetensors"].map(inspect),
  );
  assert.deepEqual([table.holds, table.lacking, table.unknown], ["table", ["art/c.png"], ["d"]]);
  assert.deepEqual(table.columns, [
    { name: "age", numbers: true, values: 2, missing: 1, fault: null },
    { name: "kind", numbers: false, values: 2, missing: 0, fault: null },
  ]);
  assert.deepEqual([features.holds, features.width], ["features", 120]);
  assert.deepEqual([old.holds, old.rows, old.questions[0].type, old.lacking], ["judgments", 2, "pair", []]);
  assert.deepEqual(weights, { holds: "weights", kind: "vit", model: null });
});

test("broken features and judgments do not pass for tables", async () => {
  assert.match((await tercet(["inspect", "holed.csv"], { cwd })).stderr, /holed.csv: line 3: .*3x/);
  assert.match((await tercet(["inspect", "short.csv"], { cwd })).stderr, /short.csv: line 3/);
});

test("cells that look alike keep their own values, in their own columns", async () => {
  const rows = Array.from({ length: 9000 }, (_, i) => {
    const repeated = i % 3 ? "none" : 7;
    return `${i},${1000 + (i % 5000)} and one ending,${repeated},${i === 8000 ? "some" : repeated}`;
  });
  const folder = scratch({ "alike.csv": ["item,long,gaps,words", ...rows].join("\n") });
  const { items, columns } = await tercetJson(["inspect", "alike.csv"], { cwd: folder });
  assert.equal(items, 9000);
  assert.deepEqual(
    columns.map(({ numbers, values, missing }) => [numbers, values, missing]),
    [
      [false, 5000, 0],
      [true, 1, 6000],
      [false, 3, 0],
    ],
  );
});
