// tercet screen, fit and rank.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertNear, needs, parseCsv, reference, scratch, tercet, tercetJson } from "../support/tercet.js";

const read = (file) => readFileSync(file, "utf8");
const csv = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row}\n`).join("");
const file = (rows) => path.join(scratch({ "answers.csv": csv(rows) }), "answers.csv");
const output = () => path.join(scratch(), "out.csv");
const swapped = (row) => ({ ...row, winner: row.loser, loser: row.winner });

/** Triplets of 16 items on a 4 x 4 grid, a tenth of them answered wrongly. `more(i)` adds columns. */
function simulate(count, seed, more = () => ({})) {
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const distance = (a, b) => Math.hypot((a % 4) - (b % 4), (a >> 2) - (b >> 2));
  const rows = [];
  while (rows.length < count) {
    const [head, a, b] = [below(16), below(16), below(16)];
    if (head === a || head === b || distance(head, a) >= distance(head, b)) continue;
    const row = { head: `i${head}`, winner: `i${a}`, loser: `i${b}`, ...more(rows.length) };
    rows.push(below(10) ? row : swapped(row));
  }
  return rows;
}

/** One participant for each mean time, with 20 triplets each. */
const timed = (times, more = () => ({})) =>
  simulate(20 * times.length, 1, (i) => {
    const who = i % times.length;
    return { participant: `p${who}`, rt_ms: times[who], ...more(who, i) };
  });

async function embedding(args) {
  const { status, stdout, stderr } = await tercet(["fit", ...args, "--starts", 3, "-o", "-"]);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function refused(args, status, message) {
  const result = await tercet(args);
  assert.equal(result.status, status, result.stderr);
  assert.match(result.stderr, message);
}

test("the response-time rule drops fast participants, and says what other thresholds would", async () => {
  const answers = file(timed([900, 1400, 1500, 1900, 3000, ""]));
  const out = output();
  const result = await tercetJson(["screen", answers, "-o", out]);
  assert.deepEqual([result.participants, result.excluded, result.train, result.agreement], [6, 2, 80, null]);
  assert.deepEqual(result.nearby_thresholds.map(Object.values), [
    [1000, 1],
    [1250, 1],
    [1750, 3],
    [2000, 4],
  ]);
  const second = parseCsv(read(out))[1];
  assert.deepEqual(
    [second.participant, second.answers, second.mean_rt_ms, second.excluded],
    ["p1", "20", "1400", "TRUE"],
  );
  assert.match((await tercet(["screen", answers])).stdout, /2 dropped .* under 1500 ms \(1 at 1000 ms/);
  assert.equal((await tercetJson(["fit", answers])).train, 80);
  assert.equal((await tercetJson(["screen", answers, "--min-mean-rt-ms", 0])).excluded, 0);
});

test("the default stops rather than drop more than half", async () => {
  const answers = file(timed([900, 1000, 3000]));
  await refused(["fit", answers], 1, /would drop 2 of 3 participants.*--min-mean-rt-ms/);
  assert.equal((await tercetJson(["screen", answers, "--min-mean-rt-ms", 1500])).excluded, 2);
  assert.equal((await tercetJson(["screen", file(timed([900, 3000]))])).excluded, 1);
  await refused(["fit", answers, "--min-mean-rt-ms", 9000], 1, /none of these 60 triplets is left/);
});

test("an excluded column replaces the default rule, and a typed threshold adds to it", async () => {
  const answers = file(timed([900, 900, 3000, 3000], (who) => ({ excluded: who === 3 })));
  assert.equal((await tercetJson(["screen", answers])).excluded, 1);
  assert.equal((await tercetJson(["screen", answers, "--min-mean-rt-ms", 0])).excluded, 1);
  assert.equal((await tercetJson(["screen", answers, "--min-mean-rt-ms", 1000])).excluded, 3);
});

test("pairs have no threshold unless one is set", async () => {
  const answers = file([
    { participant: "quick", winner: "a", loser: "b", rt_ms: 300 },
    { participant: "quick", winner: "a", loser: "c", rt_ms: 300 },
    { participant: "slow", winner: "b", loser: "a", rt_ms: 900 },
    { participant: "slow", winner: "a", loser: "c", rt_ms: 900 },
  ]);
  const { stdout } = await tercet(["rank", answers, "-o", "-"]);
  assert.match(stdout, /^item,shown,chosen,quality_rank,score,.*\na,4,3,0.75,.*\nb,2,1,0.5,.*\nc,2,0,0,.*\n$/);
  assert.equal((await tercetJson(["rank", answers, "--min-mean-rt-ms", 500])).pairs, 2);
  assert.equal((await tercetJson(["screen", answers])).excluded, 0);
  await refused(["fit", answers], 1, /no triplets here; `tercet rank`/);
});

test("different questions are pooled only on request", async () => {
  const answers = file(simulate(90, 1, (i) => ({ task: i % 3 ? "shape" : "size", condition: i < 60 ? "A" : "B" })));
  await refused(["fit", answers], 1, /4 different questions[^]*--task "size" --condition "B"/);
  await refused(["screen", answers, "--task", "size"], 1, /2 different questions/);
  await refused(["screen", answers, "--task", "colour"], 1, /choose from:[^]*"shape"/);
  assert.equal((await tercetJson(["fit", answers, "--task", "size", "--condition", "B"])).train, 10);
  assert.equal((await tercetJson(["screen", answers, "--task", "shape", "--pool"])).train, 60);
  assert.equal((await tercetJson(["screen", answers, "--pool"])).train, 90);
});

test("a participant's mean time covers all their triplet tasks", async () => {
  const rows = simulate(20, 1, (i) => ({
    participant: "p",
    task: i % 2 ? "quick" : "slow",
    rt_ms: i % 2 ? 500 : 4000,
  }));
  assert.equal((await tercetJson(["screen", file(rows), "--task", "quick"])).train, 10);
});

test("fit predicts a test file, whose items are matched by name and which changes nothing", async () => {
  const [train, rows] = [file(simulate(2000, 1)), simulate(1000, 2)];
  const tested = file([{ head: "unknown", winner: "i1", loser: "i2" }, ...rows]);
  const result = await tercetJson(["fit", train, "--test", tested]);
  assert.equal(result.converged, true);
  assert.deepEqual([result.test, result.test_unscored], [1000, 1]);
  assertNear(result.test_accuracy, 0.9, 0.04);
  assert.equal(await embedding([train, "--test", tested]), await embedding([train]));
  await refused(["fit", train, tested, "--test", tested], 2, /is fitted too/);
  await refused(["fit", train, "--test", file([{ head: "x", winner: "y", loser: "z" }])], 1, /--test .*"x"/);
});

test("held-out rows are scored unseen and then fitted; validation rows are never fitted", async () => {
  const as = (role, rows) => rows.map((row) => ({ ...row, role }));
  // These outnumber and contradict the training rows, so a fit that had seen them would predict them well.
  const [train, contrary] = [as("train", simulate(600, 1)), simulate(2000, 2).map(swapped)];
  const held = file([...train, ...as("test", contrary)]);
  const result = await tercetJson(["fit", held]);
  assert.deepEqual([result.train, result.test, result.fitted], [600, 2000, 2600]);
  assert.ok(result.test_accuracy < 0.25);
  assert.deepEqual(result.choice, (await tercetJson(["fit", file(train)])).choice);
  const [pooled, given] = [file([...train, ...as("train", contrary)]), ["--dims", 2, "--penalty", 0.03]];
  assert.equal(await embedding([held, ...given]), await embedding([pooled, ...given]));

  const validated = file([...train, ...as("validation", contrary)]);
  assert.equal((await tercetJson(["fit", validated])).validation_accuracy, result.test_accuracy);
  assert.equal(await embedding([validated]), await embedding([file(train)]));
});

test("the embedding is the same for any thread count and row order", async () => {
  const rows = simulate(500, 3);
  const alone = await embedding([file(rows), "--dims", 3, "--threads", 1]);
  assert.equal(await embedding([file(rows.reverse()), "--dims", 3, "--threads", 3]), alone);
  assert.match(alone, /^item,dim1,dim2,dim3\ni0,/);
  assert.equal(parseCsv(alone).length, 16);
});

test("an item in no fitted triplet is named", async () => {
  const rows = simulate(100, 1, () => ({ role: "train" }));
  rows.push({ head: "lonely", winner: "i1", loser: "i2", role: "validation" });
  assert.deepEqual((await tercetJson(["fit", file(rows)])).unplaced_items, ["lonely"]);
});

test("a map that the penalty has shrunk to a point is refused", async () => {
  await refused(["fit", file(simulate(500, 1)), "--penalty", 500], 1, /all items fall on one point/);
});

test("wrong options are usage errors, and the input is never overwritten", async () => {
  const answers = file(simulate(20, 1));
  const before = read(answers);
  for (const [option, value] of [
    ["--dims", 0],
    ["--starts", 0],
    ["--penalty", "nan"],
    ["--model", "x"],
    ["--min-mean-rt-ms", "1.5s"],
    ["--min-mean-rt-ms", "1.5"],
  ])
    await refused(["fit", answers, option, value], 2, new RegExp(option));
  await refused(["fit", answers, "-o", answers], 2, /would replace the judgments/);
  await refused(["fit", answers, "-o", "-", "--json"], 2, /--json needs -o/);
  assert.equal(read(answers), before);
});

const expected = (set) => JSON.parse(read(reference(`data/${set}/expected.json`)));

test("screen reproduces the shapes study", needs("data/shapes/responses.csv"), async () => {
  const out = output();
  const result = await tercetJson(["screen", reference("data/shapes/responses.csv"), "-o", out]);
  assert.deepEqual([result.participants, result.excluded, result.train, result.validation], [49, 11, 6787, 722]);
  const want = expected("shapes");
  for (const key of ["agreement", "agreement_pooled", "agreement_leave_one_out"])
    assertNear(result[key], want[key].value, 1e-6);
  const excluded = parseCsv(read(out)).filter((row) => row.excluded === "TRUE");
  assert.deepEqual(
    excluded.map((row) => row.participant),
    want.excluded_ids.value,
  );
});

test("fit reaches the known minimum of the figure drawings", needs("data/figures/triplets_train.csv"), async () => {
  const [train, tested] = ["train", "test"].map((part) => reference(`data/figures/triplets_${part}.csv`));
  const options = ["--columns", "winner,loser,head", "--dims", 2, "--penalty", 0.03];
  const result = await tercetJson(["fit", train, "--test", tested, ...options]);
  const want = expected("figures");
  assertNear(result.objective, want["refit_2d_lambda_0.03_objective"].value, 2e-4);
  assertNear(result.test_accuracy, want["refit_2d_lambda_0.03_test_accuracy"].value, 0.008);
  assert.deepEqual([result.train, result.test, result.converged], [28559, 3273, true]);
});

test("rank reproduces the tallies of the figure drawings", needs("data/figures/pairs.csv"), async () => {
  const out = output();
  const result = await tercetJson(["rank", reference("data/figures/pairs.csv"), "-o", out]);
  assert.deepEqual([result.pairs, result.items, result.participants, result.excluded], [2004, 305, 12, 0]);
  const [want, rows] = [expected("figures"), parseCsv(read(out))];
  for (const [label, counts] of Object.entries(want.pair_shown_chosen.value)) {
    const { shown, chosen } = rows.find((row) => path.parse(row.item).name === label);
    assert.deepEqual([shown, chosen].map(Number), counts);
  }
  assertNear(rows.reduce((sum, row) => sum + Number(row.quality_rank), 0) / 305, want.pair_score_mean.value, 1e-6);
});
