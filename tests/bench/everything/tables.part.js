// The commands that read other tables.
import { jobFor } from "../../peers/regress_peer.js";
import { childrenStudy, joined, steps } from "../../support/children.js";
import { csv, space, uniform } from "../../support/simulated.js";
import { binary, scratch, tercetJson } from "../../support/tercet.js";
import { once, runRaces } from "./race.js";

const numbers = (count) => [...Array(count).keys()];

const children = once((shape) => childrenStudy(shape === "small" ? 64 : 20_000));
const regress = (name, key, ...model) => ({
  feature: `\`regress\`, ${name}`,
  peer: "pandas, statsmodels",
  shapes: ["small", "many items"],
  folder: children,
  args: ["regress", ...joined, ...model],
  job: async (_, cwd) => {
    const job = jobFor(model, await tercetJson(["regress", ...joined, ...model, "--predictions"], { cwd }));
    return ["regress", job, key];
  },
  figure: (result) => result[key],
  within: 1e-5,
});

/** Items, and the raters of each. */
const CHECKLISTS = { small: [64, 3], "many items": [20_000, 3], "many raters": [500, 200] };
const FEATURES = numbers(17).map((k) => `feature${k}`);
const checklist = once((shape) => {
  const [items, raters] = CHECKLISTS[shape];
  const next = uniform(1);
  const rows = space(items, 1).flatMap(([skill], item) =>
    numbers(raters).map((rater) => [`rater ${rater}`, `${item}.png`, FEATURES.map(() => +(skill > 4 * next() - 2))]),
  );
  return scratch({ "checklist.csv": csv(["rater", "item", ...FEATURES], rows) });
});

/** 150 trials with feedback, and two phases of 25 without. */
const category = once((shape) => {
  const next = uniform(1);
  const trials = [
    ...numbers(150).map((k) => `learning,${k + 1},TRUE`),
    ...["new", "large"].flatMap((phase) => numbers(25).map((k) => `${phase},${k + 1},FALSE`)),
  ];
  const rows = numbers(shape === "small" ? 50 : 5000).flatMap((person) =>
    trials.map((trial, k) => `p${person},${trial},${next() < 0.5 + k / 500 ? "TRUE" : "FALSE"}`),
  );
  return scratch({ "category.csv": csv("participant,task_name,trial,feedback,correct", rows) });
});

const parts = once((shape) => {
  const next = uniform(1);
  const columns = numbers(48).map((k) => `part${k}`);
  const items = numbers(shape === "small" ? 64 : 20_000).map((item) => `${item}.png`);
  const table = (header, cells) =>
    csv(
      ["item", ...header],
      items.map((item) => [item, cells()]),
    );
  return scratch({
    "parts.csv": table(columns, () => columns.map(() => Math.floor(5 * next()))),
    "category.csv": table(["category"], () => `family ${Math.floor(30 * next())}`),
  });
});
const fromTable = { peer: "pandas", shapes: ["small", "many items"], folder: parts };

const races = [
  regress("least squares", "held_out_r2", "log(age) ~ gender * quality", "log(age) ~ gender * quality * h.x * h.y"),
  regress("logistic", "held_out_auc", "gender ~ log(age) + quality + h.x * h.y"),
  regress("a ladder", "held_out_r2", "log(age) ~ gender", ...steps.slice(0, -1), "h.x, m.x"),
  {
    feature: "`raters`",
    peer: "pandas, statsmodels",
    shapes: Object.keys(CHECKLISTS),
    folder: checklist,
    args: ["raters", "checklist.csv", "-o", "out/scores.csv"],
    job: ["raters"],
    figure: ({ icc }) => icc,
  },
  {
    feature: "`categories`",
    peer: "pandas, SciPy",
    shapes: ["small", "many answers"],
    folder: category,
    args: ["categories", "category.csv", "-o", "out"],
    job: ["categories"],
    figure: ({ tables }) => tables.accuracy[0].t,
  },
  ...["parts", "category"].map((kind) => ({
    ...fromTable,
    feature: `\`features --kind ${kind}\``,
    args: ["features", `${kind}.csv`, "--kind", kind, "-o", "out/features.csv"],
    job: [kind],
  })),
  { ...fromTable, feature: "`inspect`, a table", args: ["inspect", "parts.csv"], job: ["inspect"] },
  {
    feature: "`models list`",
    baseline: "`tercet --version`",
    shapes: ["small", "many files"],
    folder: (shape) =>
      scratch(Object.fromEntries(numbers(shape === "small" ? 1 : 2000).map((k) => [`models/${k}.weights`, ""]))),
    env: (_, cwd) => ({ TERCET_CACHE: cwd }),
    args: ["models", "list"],
    job: ["run", binary, "--version"],
  },
];

export default (bench) => runRaces(bench, { script: "tables" }, races);
