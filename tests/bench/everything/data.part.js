// The commands that make, serve and look after studies and data folders. Each time is that of the whole process.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

import { binary, scratch, tercet } from "../../support/tercet.js";
import { peerPython } from "../peers.js";
import { shapes } from "./inputs.js";
import { argon2, bestOf, eraseParticipant, exportTable, importTriplets, python, seconds, shell } from "./lab-peers.js";
import { copyOfData, lab, labs, secrets, start, untilCurrent, wants } from "./labs.js";

const [ANSWERS, ITEMS, IMAGES, STUDIES] = ["many answers", "many items", "large images", "many studies"];

const run = (cwd, words, input) =>
  seconds(async () => {
    const { status, stderr } = await tercet(words, { cwd, input, env: secrets });
    assert.equal(status, 0, stderr);
  });
const script = (line) => (at) => seconds(() => shell(line, at.out));

/** Until the first reply. */
async function serving(cwd, ...words) {
  const options = { cwd, env: { ...process.env, ...secrets }, stdio: ["ignore", "pipe", "ignore"] };
  let child;
  const took = await seconds(async () => {
    child = spawn(binary, [...words, "--port", "0", "--json"], options);
    const [line] = await once(child.stdout, "readable").then(() => [String(child.stdout.read())]);
    assert.ok((await fetch(`${line.match(/"url": ?"(.*?)"/)[1]}/healthz`)).ok);
  });
  child.kill();
  await once(child, "close");
  return took;
}

async function catchUp({ data }) {
  let server;
  const took = await seconds(async () => untilCurrent((server = await start(data))));
  await server.stop();
  return took;
}

/** Makes a file that lasts for all of a lab's rows. */
async function given(at, name, make) {
  const file = path.join(at.kept, name);
  if (!existsSync(file)) await make(file);
  return file;
}

const backup = (at) => given(at, "backup.zip", (file) => run(at.out, ["backup", "--data", at.data, "-o", file]));
const bundle = (at) => given(at, "bundle.zip", (file) => run(at.out, ["export", "s", "--data", at.data, "-o", file]));
const images = (at) => given(at, "images.zip", (file) => shell(`zip -qr0 '${file}' .`, `${at.folder}/images`));
const people = (at) => Array.from({ length: at.people }, (_, i) => `p${i}\n`).join("");

/** For those who change it. */
function spareDatabase(at) {
  copyFileSync(path.join(at.data, "tercet.db"), path.join(at.out, "tercet.db"));
  return path.join(at.out, "tercet.db");
}

const inSpare = (words) => (at) => (spareDatabase(at), run(at.folder, [...words(at), "--data", at.out]));
const inData =
  (...words) =>
  (at) =>
    run(at.out, [...words, "--data", at.data]);
const withSpare = (work) => (at) => {
  const database = spareDatabase(at);
  return seconds(() => work(database, at));
};

const DECODE = `import cv2, pathlib, sys, time
from concurrent.futures import ThreadPoolExecutor
began = time.perf_counter()
files = [str(file) for file in pathlib.Path(sys.argv[1]).rglob("*") if file.is_file()]
assert all(ThreadPoolExecutor().map(lambda file: cv2.imread(file).size, files))
print(time.perf_counter() - began)`;

const starting = { baseline: "`tercet --version`", time: (at) => run(at.out, ["--version"]) };
const reading = (what, name) => ({
  baseline: `reading ${what}`,
  time: (at) => script(`find '${at.folder}/${name}' -type f -exec cat {} + >/dev/null`)(at),
});
const [readingImages, readingDatabase] = [reading("the images", "images"), reading("the database", "data/tercet.db")];
const shellImport = withSpare((database, at) => importTriplets(database, `${at.folder}/triplets.csv`));
const shellExport = (at) => seconds(() => exportTable(`${at.data}/tercet.db`, "responses", `${at.out}/responses.csv`));

// Each with its large shapes, what it does, and what stands beside it.
const ROWS = [
  [
    "`serve`, until it answers",
    [ANSWERS, ITEMS, STUDIES],
    (at) => serving(at.out, "serve", "--data", at.data),
    starting,
  ],
  ["`serve`, until all results are current", [ANSWERS, ITEMS, STUDIES], catchUp, readingDatabase],
  [
    "`serve STUDY`, unchanged",
    [ITEMS, IMAGES],
    (at) => serving(at.folder, "serve", "s.yaml", "--data", at.data),
    readingImages,
  ],
  [
    "`serve STUDY`, new",
    [ITEMS, IMAGES],
    (at) => serving(at.folder, "serve", "s.yaml", "--data", at.out),
    { baseline: "copying the images", time: (at) => script(`cp -r '${at.folder}/images' .; sync -f .`)(at) },
  ],
  ["`init`", [ITEMS, IMAGES], (at) => run(at.out, ["init", "new", "--items", `${at.folder}/images`]), readingImages],
  [
    "`check`",
    [ITEMS, IMAGES],
    (at) => run(at.folder, ["check", "s.yaml"]),
    { peer: "OpenCV, decoding alone", time: (at) => python(peerPython(), DECODE, `${at.folder}/images`) },
  ],
  [
    "`edit`",
    [ITEMS, IMAGES],
    async (at) => {
      writeFileSync(`${at.out}/new.yaml`, "name: new\nitems: images/\ntasks: [{type: triplet, trials: 9}]");
      const zip = await images(at);
      return inSpare(() => ["edit", "--file", `${at.out}/new.yaml`, "--zip", zip, "--into", "images/"])(at);
    },
    { baseline: "unzip", time: async (at) => script(`unzip -q '${await images(at)}'; sync -f .`)(at) },
  ],
  [
    "`links`",
    [ANSWERS],
    (at) => inData("links", "linked", "--url", "https://lab.example", "--count", at.people, "-o", "links.csv")(at),
    starting,
  ],
  ["`pay`", [ANSWERS], (at) => run(at.out, ["pay", "s", "-", "--data", at.data, "-o", "lists"], people(at)), starting],
  [
    "`simulate`",
    [ITEMS],
    (at) => run(at.folder, ["simulate", "s.yaml", "--participants", at.people]),
    { baseline: "storing as many answers", time: shellImport },
  ],
  [
    "`analyse -- screen`",
    [ANSWERS, ITEMS],
    (at) => run(at.out, ["analyse", "--data", at.data, "--study=s", "--task=triplet", "--", "screen", "@responses"]),
    { baseline: "`screen` of a file", time: (at) => run(at.folder, ["screen", "triplets.csv"]) },
  ],
  [
    "`import`",
    [ANSWERS, ITEMS],
    inSpare(() => ["import", "triplets.csv", "--study", "new"]),
    { peer: "sqlite3", time: shellImport },
  ],
  ["`export`", [ANSWERS, ITEMS], inData("export", "s", "-o", "responses.csv"), { peer: "sqlite3", time: shellExport }],
  [
    "`export` of a bundle, with its fits",
    [ANSWERS, ITEMS],
    (at) => inData("export", "s", "-o", path.join(at.kept, "bundle.zip"))(at),
    {
      baseline: "sqlite3 and zip",
      time: async (at) => (await shellExport(at)) + (await script("zip -q3 bundle responses.csv")(at)),
    },
  ],
  [
    "`import` of a bundle",
    [ANSWERS, ITEMS],
    async (at) => run(at.out, ["import", await bundle(at), "--data", "."]),
    { baseline: "unzip", time: async (at) => script(`unzip -q '${await bundle(at)}'`)(at) },
  ],
  [
    "`report`",
    [ANSWERS, ITEMS, IMAGES],
    inData("report", "s"),
    { baseline: "`fit` of a file", time: (at) => run(at.folder, ["fit", "triplets.csv", "-o", `${at.out}/map.csv`]) },
  ],
  [
    "`backup`",
    [ANSWERS, ITEMS, IMAGES],
    (at) => inData("backup", "-o", path.join(at.kept, "backup.zip"))(at),
    {
      peer: "sqlite3 and zip",
      time: (at) =>
        script(`sqlite3 '${at.data}/tercet.db' "VACUUM INTO 'tercet.db'"; sqlite3 tercet.db 'PRAGMA quick_check'
          zip -q1 backup tercet.db; zip -qr0 backup '${at.data}/media'; sync backup.zip`)(at),
    },
  ],
  [
    "`restore`",
    [ANSWERS, ITEMS, IMAGES],
    async (at) => run(at.out, ["restore", await backup(at), "--data", "new"]),
    {
      peer: "unzip and sqlite3",
      time: async (at) =>
        script(`unzip -q '${await backup(at)}'; sqlite3 tercet.db 'PRAGMA quick_check'; sync -f .`)(at),
    },
  ],
  [
    "`erase`",
    [ANSWERS, STUDIES],
    inSpare(() => ["erase", "p3", "--study", "s", "--yes"]),
    { peer: "sqlite3", time: withSpare((database) => eraseParticipant(database, "p3")) },
  ],
  [
    "`password`",
    [ANSWERS],
    (at) => run(at.out, ["password", "--data", at.data], "a long password\n"),
    { baseline: "one Argon2 hash", time: argon2 },
  ],
];

/** Each try gets an empty folder, `out`. */
function best(time, at) {
  return bestOf(async () => {
    const out = scratch();
    const took = await time({ ...at, out });
    rmSync(out, { recursive: true });
    return took;
  });
}

async function timeDemo(bench) {
  const feature = "`demo`";
  if (!bench.wants(feature)) return;
  const folder = scratch();
  const beside = { feature, theirs: await best(starting.time), baseline: starting.baseline };
  bench.record({ ...beside, shape: "its first run", ours: await serving(folder, "demo") });
  bench.record({ ...beside, shape: "small", ours: await bestOf(() => serving(folder, "demo")) });
}

export default async function (bench) {
  await bench.attempt("`demo`", () => timeDemo(bench));
  for (const [shape, { judgments }] of Object.entries(labs)) {
    const wanted = ROWS.filter(wants(bench, shape));
    if (wanted.length === 0) continue;
    const data = await copyOfData(shape);
    const at = { folder: await lab(shape), data, kept: scratch(), people: shapes[judgments].people };
    for (const [feature, , ours, { time, ...label }] of wanted)
      await bench.attempt(`${feature}, ${shape}`, async () =>
        bench.record({ feature, shape, ours: await best(ours, at), theirs: await best(time, at), ...label }),
      );
    for (const folder of [data, at.kept]) rmSync(folder, { recursive: true });
  }
}
