// How often the 95% intervals of `tercet rank` cover the truth, and how often raters are flagged.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { binary } from "../support/tercet.js";
import { studiesToRun } from "./seeds.js";

const { count: SETS, checked } = studiesToRun(400);

// Items, raters, answers of each, the SD of the scores, the SD of a rater's own view, and the variant.
const designs = {
  sparse: [305, 12, 167, 2.5, 0, "plain"],
  "sparse, raters differ": [305, 12, 167, 2.5, 0.6, "plain"],
  "sparse, even scores": [305, 12, 167, 2, 0.3, "even"],
  "very sparse": [200, 20, 30, 1.5, 0, "plain"],
  "ring of neighbours": [60, 20, 60, 1, 0.6, "neighbours"],
  "many short sessions": [60, 500, 10, 2, 0, "plain"],
  "many items": [1200, 60, 150, 1.5, 0.6, "plain"],
  dense: [10, 10, 135, 1, 0, "plain"],
  "dense, raters differ": [10, 10, 135, 1, 0.6, "plain"],
  "dense, raters differ, no ids": [10, 10, 135, 1, 0.6, "anonymous"],
  "dense, four raters": [10, 4, 135, 1, 0.6, "plain"],
  "dense, two camps": [10, 20, 135, 1, 0.4, "camps"],
  "dense, skewed scores": [20, 20, 190, 1, 0.3, "skewed"],
  "dense, no prior": [10, 20, 135, 0.7, 0.6, "no-prior"],
};

// Where the method's assumptions fail. These are reported, not checked.
const limits = {
  "sparse, skewed scores": [305, 12, 167, 2, 0, "skewed"],
  "two answers an item": [2000, 50, 40, 1.5, 0, "plain"],
  "dense, raters differ a little, no ids": [10, 10, 135, 1, 0.3, "anonymous"],
  "dense, raters differ, no ids, shuffled": [10, 10, 135, 1, 0.6, "shuffled"],
};

const program = path.join(path.dirname(binary), "tests/peers/rank_coverage");
function measure(design) {
  const [score, thurstone, side, alarm, caught] = JSON.parse(execFileSync(program, [SETS, ...design].map(String)));
  return { coverage: { score, thurstone, side }, alarm, caught };
}

const measured = Object.entries({ ...designs, ...limits }).map(([name, design]) => ({ name, ...measure(design) }));
console.log(`Percent covered, and percent of sets with a flagged rater, over ${SETS} simulated sets`);
console.table(Object.fromEntries(measured.map(({ name, coverage, alarm }) => [name, { ...coverage, flagged: alarm }])));
for (const answers of [50, 100]) {
  const { caught, alarm } = measure([60, 40, answers, 1.5, 0, "guessers"]);
  console.log(`With ${answers} answers each, ${caught}% of guessers are flagged, and another in ${alarm}% of sets`);
}
for (const { name, coverage } of measured.filter(({ name }) => checked && name in designs))
  for (const scale of ["score", "thurstone"])
    assert.ok(coverage[scale] >= 92 && coverage[scale] <= 98, `${name}: ${scale} covers ${coverage[scale]}%`);
