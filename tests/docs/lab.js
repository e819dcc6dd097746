// The files that the manual's commands name, as small as will do.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

import { writeRandomResnet } from "../support/resnet.js";
import { answers, csv, uniform } from "../support/simulated.js";
import { parseCsv, scratch, tercetJson } from "../support/tercet.js";
import { zip } from "../support/zip.js";
import { takePart } from "./people.js";

const SHAPES = `name: shapes
items: images/
tasks:
  - {type: triplet, trials: 80, validation: 10}
  - {type: pair, trials: 30}
  - {type: checklist, trials: 6, features: [eyes, nose, tail]}
`;

/** Tables about the items of `truth`. */
function tables(truth) {
  const next = uniform(2);
  const each = (header, cells) =>
    csv(
      header,
      truth.map((row, i) => [row.item, ...cells(row, i)]),
    );
  const points = truth.map(({ dim1, dim2 }) => [3 * dim1, 3 * dim2]);
  const named = (count, options) => answers(points, count, options).map((row) => row.map((i) => truth[i].item));
  const bare = (rows) =>
    csv(
      "",
      rows.map(([head, winner, loser]) => [winner, loser, head]),
    );
  const plain = (seed) =>
    csv(
      "participant,head,winner,loser",
      named(1500, { seed }).map((row, i) => [`q${i % 12}`, ...row]),
    );
  const children = Array.from({ length: 200 }, (_, i) => i);
  const many = (header, cells) =>
    csv(
      header,
      children.map((i) => [`drawing${i}`, ...cells(i)]),
    );
  const trials = Array.from({ length: 1200 }, (_, i) => [i % 8, Math.floor(i / 8) + 1]);
  return {
    "items.csv": each("item,category,family", (_, i) => [`kind${i % 3}`, `family${i % 4}`]),
    "ages.csv": each("item,age", () => [4 + 5 * next()]),
    "parts.csv": each("item,a,b,c,d", () => [next(), next(), next(), next()]),
    "scores.csv": each("item,checklist", () => [12 * next()]),
    "drawings.csv": many("item,child", (i) => [`c${i}`]),
    "measured.csv": many("item,child,checklist,quality", (i) => [`c${i}`, next(), next()]),
    "children.csv": csv(
      "child,age,gender",
      children.map((i) => [`c${i}`, 4 + 5 * next(), i % 2 ? "girl" : "boy"]),
    ),
    "many-scores.csv": many("item,checklist", () => [next()]),
    "many-qualities.csv": many("item,score", () => [next()]),
    "human.csv": many("item,dim1,dim2", () => [next(), next()]),
    "machine.csv": many("item,dim1,dim2", () => [next(), next()]),
    "mixed.csv": csv(
      "participant,task,role,sampler,head,winner,loser",
      named(3000).map((row, i) => [
        i % 12,
        "triplet",
        i % 10 ? "train" : "test",
        i > 300 && i % 2 ? "adaptive" : "random",
        ...row,
      ]),
    ),
    "odd.csv": csv("", named(1500, { oddOneOut: true })),
    "bare.csv": bare(named(50)),
    "train.csv": bare(named(1500)),
    "test.csv": bare(named(200, { seed: 3 })),
    "rows.csv": bare(answers(points, 200)),
    "old.csv": plain(4),
    "new_responses.csv": plain(5),
    "pilot.csv": plain(6),
    "pairs.csv": csv(
      "winner,loser",
      named(300).map((row) => row.slice(1)),
    ),
    "conditions.csv": csv(
      "participant,condition,head,winner,loser",
      named(1200).map((row, i) => [i % 12, i % 2 ? "shape" : "use", ...row]),
    ),
    "category.csv": csv(
      "participant,task_name,trial,feedback,correct",
      trials.map(([who, n]) => [who, "learning", n, true, next() < 0.5 + n / 300]),
    ),
    "jspsych-data/a.csv": csv(
      "trial_category,stimulus,choices,response",
      named(600).map(([head, ...options]) => ["random", head, `"[""${options.join('"",""')}""]"`, 0]),
    ),
    "export.csv": "Participant id\np1\np2\nnobody\n",
    "prolific_export.csv": "Participant id,Status\np1,AWAITING REVIEW\n",
  };
}

/** Resolves with a folder that holds them all. Its study `shapes` has 20 real participants. */
export async function makeLab(t) {
  const example = path.join(scratch(), "example");
  await tercetJson(["init", example]);
  const truth = path.join(example, "truth.csv");
  const cwd = scratch({
    ...tables(parseCsv(readFileSync(truth, "utf8"))),
    "shapes/study.yaml": SHAPES,
    "words/study.yaml": "{name: words, items: [acorn, basalt, cedar, dune], tasks: [{type: pair, trials: 3}]}",
    "study.yaml": "{name: letters, items: [a, b, c, d, e, f, g, h], tasks: [{type: triplet, trials: 20}]}",
    "single-use.yaml": "{name: shapes, platform: lab, items: [a, b, c], tasks: [{type: pair, trials: 3}]}",
    "init.yaml": "samplers: {Random: {}}\ntercet: {name: birds}\n",
  });
  const at = (name) => path.join(cwd, name);
  const run = (line) => tercetJson(line.split(" "), { cwd });
  const images = path.join(example, "images");
  for (const name of ["images", "drawings", "scans", "shapes/images"]) cpSync(images, at(name), { recursive: true });
  for (const name of ["targets", "drawings", "scans"]) writeFileSync(at(`${name}.zip`), zip(images));
  cpSync(example, at("my-study"), { recursive: true });
  writeRandomResnet(at("tuned.safetensors"));

  await run("relations generate sides --count 2 -o more");
  rmSync(at("more/labels.csv"));
  writeFileSync(at("more.zip"), zip(at("more")));
  await run("simulate single-use.yaml --participants 1 --data single-use-data");
  await run("simulate shapes --participants 1 --data my-data");
  await takePart(t, at("my-data"), "shapes", truth, 20);
  await tercetJson(["password", "ada", "--administrator", "--data", "my-data"], { cwd, input: "an earlier password" });
  await run("export --data my-data -o .");
  await run("backup --data my-data -o backup.zip");
  await run("features images --kind hu -o hu.csv");
  await run("features parts.csv --kind parts -o clip.npy");
  cpSync(at("my-data"), at("tercet-data"), { recursive: true });
  return cwd;
}

/** Where one name means different files in different commands: [command, the name, the lab's file for it]. */
const STAND_INS = [
  [/^tercet contrast/, "responses.csv", "conditions.csv"],
  [/^tercet samplers/, "responses.csv", "mixed.csv"],
  [/--by child/, "scores.csv", "many-scores.csv"],
  [/--by child/, "quality.csv", "many-qualities.csv"],
  [/--by child/, "embedding.csv", "human.csv"],
  [/'checklist, quality'/, "drawings.csv", "measured.csv"],
  [/--rows-from/, "test.csv", "rows.csv"],
  [/^tercet links/, "tercet-data", "single-use-data"],
];

/** Copies into `cwd` what `command` reads and no earlier command has written. */
export function supply(lab, cwd, command) {
  const read = command.replace(/ (-o|init) \S+/g, "").split(/[\s=:#]+/);
  const names = ["tercet-data", ...read.map((word) => word.split("/")[0])];
  if (names.includes("clip.npy")) names.push("clip.rows.csv");
  if (names.includes("init.yaml")) names.push("targets.zip");
  for (const name of names.filter((each) => each && existsSync(path.join(lab, each)))) {
    const standIn = STAND_INS.find(([pattern, meant]) => meant === name && pattern.test(command))?.[2];
    if (standIn || !existsSync(path.join(cwd, name)))
      cpSync(path.join(lab, standIn ?? name), path.join(cwd, name), { recursive: true });
  }
}
