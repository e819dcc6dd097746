// Adaptive against random sampling, in studies simulated through the real sampler. Both get the same final fit.
// Arguments pick sections: savings, published, harm, pairs, speed. SEEDS=40 runs more seeds than 10.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync } from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { binary, reference, scratch } from "../support/tercet.js";

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 10) }, (_, i) => i + 1);
const BASELINE = 200; // random answers for each item
const TEST_SHARE = 0.1;
// Candidates per CPU-second, as stated for SALMON's scorer on these cores; it is not run here.
const SALMON = { 90: 160000, 1000: 15000 };

const program = path.join(path.dirname(binary), "tests/bench/adaptive_study");
const folder = scratch();

async function study(flags, perItem) {
  const { stdout } = await promisify(execFile)(program, [...flags, ...perItem].map(String), {
    cwd: mkdtempSync(path.join(folder, "study")),
    env: { ...process.env, OMP_NUM_THREADS: "1" },
  });
  return JSON.parse(stdout);
}

async function bySeed(work) {
  const waiting = [...SEEDS];
  const results = [];
  const lane = async () => {
    while (waiting.length) results.push(await work(["--seed", waiting.shift()]));
  };
  await Promise.all(Array.from({ length: availableParallelism() }, lane));
  return results;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return mean([sorted[sorted.length >> 1], sorted[(sorted.length - 1) >> 1]]);
}
function standardError(values) {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

/** Where a curve reaches the target for good, between its points; infinite if it does not. */
function needed(perItem, values, target) {
  const last = values.findLastIndex((value) => value < target);
  if (last < 0) return perItem[0];
  if (last === values.length - 1) return Infinity;
  const share = (target - values[last]) / (values[last + 1] - values[last]);
  return perItem[last] + share * (perItem[last + 1] - perItem[last]);
}

const times = (value) => `${value.toFixed(2)}x`;
const against = (value, goal) => times(value) + (goal ? ` (${value >= goal ? "meets" : "MISSES"} ${goal})` : "");
const range = (values) => `${Math.min(...values).toFixed(1)} to ${Math.max(...values).toFixed(1)}`;
const say = (name, ...cells) => console.log(`  ${name.padEnd(38)} ${cells.join("; ")}`);

async function saving(name, flags, perItem, goal, goalWithTests) {
  const savings = await bySeed(async (seed) => {
    const [random] = await study([...flags, ...seed], [BASELINE]);
    const curve = await study([...flags, ...seed, "--adaptive"], perItem);
    return (
      BASELINE /
      needed(
        perItem,
        curve.map((point) => point.accuracy),
        random.accuracy,
      )
    );
  });
  // With test trials: the random study has its own among its answers and fits them, while the adaptive one pays
  // for them on top and is given no credit. They are a tenth of its trials, or as many as the random study has.
  const answers = BASELINE / median(savings);
  say(
    name,
    against(median(savings), goal),
    `seeds ${range(savings)}`,
    `with test trials ${against(BASELINE / (answers / (1 - TEST_SHARE)), goalWithTests)}`,
    `with equally many ${times(BASELINE / (answers + TEST_SHARE * BASELINE))}`,
  );
}

const LARGE = ["--items", 300, "--dims", 5];

async function savings() {
  console.log(`Saving on random sampling's ${BASELINE} answers per item, with a fit in the true dimensions`);
  await saving("90 items, 2-D", [], [28, 32, 36, 40, 44, 50, 60], 5, 4);
  await saving("90 items, 1-D", ["--dims", 1], [15, 20, 25, 30, 40, 50], 2.5, 2);
  await saving("300 items, 5-D", LARGE, [85, 100, 115], 2);
  await saving("2-D, a varied crowd", ["--people", "crowd"], [35, 42, 50, 60, 75]);
  await saving("2-D, people who go by differences", ["--people", "differences"], [55, 70, 85, 100, 120]);
  await saving("2-D, odd one out", ["--kind", "odd_one_out"], [35, 42, 50, 60, 75]);
}

async function published() {
  console.log("The same, fitted by `tercet fit` with no options");
  const command = ["--tercet", binary];
  await saving("90 items, 2-D", command, [33, 40, 50, 65], 5, 4);
  await saving("90 items, 1-D", [...command, "--dims", 1], [20, 30, 50], 2.5, 2);
}

async function harm() {
  console.log("Accuracy of adaptive less that of random sampling, in points, with its standard error");
  const figures = path.resolve(reference("data/figures/embedding_5d.csv"));
  const perItem = [10, 20, 40, 60]; // the last is past the longest random start
  const cases = {
    "6 tight clusters": ["--clusters", 6],
    "truth 5-D, sampler told 2-D": ["--dims", 5, "--sampler-dims", 2],
    "truth 5-D, final fit 2-D": ["--dims", 5, "--fit-dims", 2],
    "truth 2-D, sampler told 5-D": ["--sampler-dims", 5],
    "a fifth of the people guess": ["--guessers", 0.2],
    "people half as acute": ["--acuity", 0.5],
    "by differences, ceiling 0.65": ["--people", "differences", "--acuity", 0.35],
    "by differences, ceiling 0.72": ["--people", "differences", "--acuity", 0.6],
    ...(existsSync(figures) ? { "the figure drawings' 5-D map": ["--truth", figures] } : {}),
  };
  for (const [name, flags] of Object.entries(cases)) {
    const runs = await bySeed(async (seed) => {
      const random = await study([...flags, ...seed], perItem);
      const adaptive = await study([...flags, ...seed, "--adaptive"], perItem);
      return adaptive.map((point, i) => 100 * (point.accuracy - random[i].accuracy));
    });
    say(
      name,
      ...perItem.map((answers, i) => {
        const leads = runs.map((run) => run[i]);
        const worse = mean(leads) < -2 * standardError(leads) ? " WORSE" : "";
        return `${answers} per item ${mean(leads).toFixed(2)} ± ${standardError(leads).toFixed(2)}${worse}`;
      }),
    );
  }
  if (!existsSync(figures)) console.log("  skipped the figure drawings: no reference data");
}

/**
 * The most that any sampler can save on random pairs, for many normal scores and small errors. The loss of rank
 * correlation is the mean of f² × variance, where f is the density at an item's score. An item in n pairs has a
 * variance of at least 1 / (n × the information in an exact tie), and the best n is in proportion to f. Under random
 * pairs, Bradley-Terry's score goes by the item's wins.
 */
function pairBound(acuity) {
  const ATTENTIVE = 0.8586;
  const STEP = 0.02;
  const density = (z) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  const grid = Array.from({ length: 501 }, (_, i) => (i - 250) * STEP);
  const expected = (of) => grid.reduce((sum, x) => sum + STEP * density(x) * of(x), 0);
  const randomVariance = (x) => {
    let normal = 1; // Φ of the item's lead over each rival in turn
    const noise = expected((rival) => {
      const half = (acuity * STEP * density(acuity * (x - rival))) / 2;
      normal -= 2 * half;
      return 0.25 - (ATTENTIVE * (normal + half - 0.5)) ** 2;
    });
    return noise / expected((rival) => ATTENTIVE * density(acuity * (x - rival))) ** 2;
  };
  const tie = 4 * (ATTENTIVE * density(0)) ** 2;
  return (tie * expected((x) => density(x) ** 2 * randomVariance(x))) / expected(density) ** 2;
}

async function pairs() {
  console.log("Saving on random pairs, to a rank correlation of 0.98 among 90 items");
  for (const acuity of [1, 2.3, 4]) {
    const perItem = Array.from({ length: 17 }, (_, i) => Math.round((120 / acuity) * 1.17 ** (i - 15)));
    const ratios = await bySeed(async (seed) => {
      const reach = async (sampler, points) => {
        const curve = await study(["--kind", "pair", "--acuity", acuity, ...seed, ...sampler], points);
        return needed(
          points,
          curve.map((point) => point.correlation),
          0.98,
        );
      };
      return (
        (await reach(
          [],
          perItem.map((n) => 2 * n),
        )) / (await reach(["--adaptive"], perItem))
      );
    });
    say(
      `scores' SD ${acuity} times the noise's`,
      against(median(ratios), 2),
      `seeds ${range(ratios)}`,
      `at most ${times(pairBound(acuity))}`,
    );
  }
}

async function speed() {
  console.log("Candidates proposed, scored and picked per CPU-second, and a whole step, at 40 answers per item in 2-D");
  for (const items of [90, 1000, 2000]) {
    const { candidates, search, step } = await study(["--items", items, "--time"], [40]);
    const rate = candidates / search;
    say(
      `${items} items`,
      `${(rate / 1e6).toFixed(2)} million`,
      `step ${(1000 * step).toFixed(0)} ms`,
      ...(SALMON[items] ? [`${against(rate / SALMON[items], 20)} SALMON's stated rate`] : []),
    );
  }
  const [random, more] = await study(["--items", 2000, "--seed", 1], [40, BASELINE]);
  const [adaptive] = await study(["--items", 2000, "--seed", 1, "--adaptive"], [40]);
  say(
    "2000 items, accuracy (one seed)",
    `adaptive ${adaptive.accuracy.toFixed(4)}`,
    `random ${random.accuracy.toFixed(4)}`,
    `random at ${BASELINE} per item ${more.accuracy.toFixed(4)}`,
  );
}

const wanted = process.argv.slice(2);
for (const section of [savings, published, harm, pairs, speed])
  if (!wanted.length || wanted.includes(section.name)) await section();
