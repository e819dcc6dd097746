// The commands that read judgments.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { answers, csv, rules, space } from "../../support/simulated.js";
import { scratch } from "../../support/tercet.js";
import { shapes, study } from "./inputs.js";
import { once, runRaces } from "./race.js";

const words = (text) => text.split(" ");

/** The study's triplets as if everybody answered at once, with further cells from the numbers of person and trial. */
const triplets = (header, cells) =>
  once((shape) => {
    const [first, ...rows] = readFileSync(path.join(study(shape), "triplets.csv"), "utf8")
      .trimEnd()
      .split("\n");
    const { people, triplets: each } = shapes[shape];
    const wider = rows.map((_, i) => {
      const [person, trial] = [i % people, Math.floor(i / people)];
      return `${rows[person * each + trial]},${cells(person, trial)}`;
    });
    return scratch({ "triplets.csv": csv(`${first},${header}`, wider) });
  });
const conditions = triplets("condition", (person) => (person % 3 ? "shape" : "use"));
const samplers = triplets("role,sampler", (_, trial) =>
  trial % 10 ? `train,${trial % 2 ? "adaptive" : "random"}` : "test,random",
);

const oddOneOut = once((shape) => {
  const { items, people, triplets: each, name } = shapes[shape];
  const points = space(items, 3, 11).map((point) => point.map(Math.abs));
  const rows = answers(points, people * each, { rule: rules.dot, oddOneOut: true });
  return scratch({
    "odd.csv": csv(
      "kept_1,kept_2,odd",
      rows.map((row) => row.map(name)),
    ),
  });
});

/** Two models of 512 features, of which the first three are the true map and the rest fade as a network's do. */
const models = once((shape) => {
  const { items, name } = shapes[shape];
  const header = ["item", ...Array.from({ length: 512 }, (_, k) => `unit${k}`)];
  const truth = space(items, 3, 11);
  for (const seed of [1, 2]) {
    const rows = space(items, 512, seed).map((row, i) => [
      name(i),
      row.map((value, k) => ((truth[i][k] ?? 0) + value / Math.sqrt(k + 1)).toPrecision(7)),
    ]);
    writeFileSync(path.join(study(shape), `model${seed}.csv`), csv(header, rows));
  }
  return study(shape);
});

const FIT = "fit triplets.csv -o out/map.csv";
const GIVEN = `${FIT} --model ckl --dims 3 --penalty 0.03`;
const COMPARE = "compare truth.csv --with a=model1.csv --with b=model2.csv --triplets triplets.csv -o out";

const races = [
  ["`convert`", "pandas", "convert triplets.csv -o out/plain.csv", "convert"],
  ["`inspect`", "pandas", "inspect triplets.csv", "inspect", { figure: ({ items }) => items }],
  ["`score`", "pandas, NumPy", "score truth.csv triplets.csv", "score", { figure: ({ interval }) => interval[1] }],
  ["`screen`, triplets", "pandas, cblearn", "screen triplets.csv -o out/people.csv", "screen"],
  ["`screen`, pairs", "pandas", "screen pairs.csv -o out/people.csv", "screen_pairs"],
  ["`rank`", "pandas, choix", "rank pairs.csv -o out/quality.csv", "rank"],
  ["`fit --dims 3`", "cblearn, one start", GIVEN, "fit"],
  ["`fit`, choosing everything", "cblearn", FIT, "choose"],
  ["`fit --grid`", "cblearn", `${FIT} --grid --model ckl,ste --dims 2-4`, "choose"],
  ["`fit --ellipses`", "cblearn", `${GIVEN} --ellipses out/ellipses.csv`, "ellipses"],
  ["`fit --split-half`", "cblearn", `${GIVEN} --split-half`, "split_half"],
  ["`fit --learning-curve`", "cblearn", `${GIVEN} --learning-curve out/curve.csv`, "learning_curve"],
  ["`fit --participants`", "cblearn", `${GIVEN} --participants out/people.csv`, "participants"],
  [
    "`fit --model spose --starts 1`",
    "SciPy",
    "fit odd.csv --model spose --dims 5 --penalty 0.001 --starts 1 -o out/map.csv",
    "spose",
    { folder: oddOneOut },
  ],
  ["`forecast`, triplets", "cblearn", "forecast triplets.csv --dims 3", "forecast"],
  ["`forecast`, pairs", "pandas, choix", "forecast pairs.csv", "reliability_curve"],
  [
    "`contrast --permutations 99`",
    "cblearn",
    "contrast triplets.csv --dims 3 --permutations 99 -o out/shifts.csv",
    "contrast",
    { folder: conditions },
  ],
  ["`samplers`", "cblearn", "samplers triplets.csv --dims 3", "samplers", { folder: samplers }],
  ["`compare`", "pandas, SciPy", COMPARE, "compare", { folder: models, figure: ({ models }) => models.a.r2 }],
  [
    "`compare --permutations 0`",
    "pandas, SciPy",
    `${COMPARE} --permutations 0`,
    "compare",
    { folder: models, job: ["compare", 0] },
  ],
  [
    "`plan`",
    "cblearn, random sampling only",
    "",
    "plan",
    {
      shapes: ["small", "many items"],
      folder: () => scratch(),
      args: (shape) => ["plan", "--items", shape === "small" ? 30 : shapes[shape].items, "--dims", 2],
      job: (shape) => ["plan", shape === "small" ? 30 : 64],
    },
  ],
].map(([feature, peer, command, job, rest]) => ({
  feature,
  peer,
  args: words(command),
  job: [job],
  shapes: Object.keys(shapes),
  folder: study,
  ...rest,
}));

export default (bench) => runRaces(bench, { script: "judgments" }, races);
