import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { copyFileSync, cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { twoConditions } from "../support/conditions.js";
import { writeRandomResnet } from "../support/resnet.js";
import { space } from "../support/simulated.js";
import { parseCsv, sanitized, scratch, tercet } from "../support/tercet.js";

const points = space(10, 2);
const answers = readFileSync(twoConditions([points, points], { people: 6, trials: 60 }), "utf8");
const FIT = "fit answers.csv --condition a --starts 2";
const HALVES = `${FIT} --dims 2 --penalty 0.03 --split-half`;

/** A folder with the answers, and functions that run a command line there. */
function machine() {
  const cwd = scratch({ "answers.csv": answers });
  const env = { TERCET_CACHE: path.join(scratch(), "cache"), HF_HUB_OFFLINE: "1", OMP_WAIT_POLICY: "passive" };
  const attempt = (line, more) => tercet(line.split(" "), { cwd, env: { ...env, ...more } });
  const run = async (line, more) => {
    const { status, stdout, stderr } = await attempt(line, more);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  const refuses = async (line, status, message) => {
    const result = await attempt(line);
    assert.match(result.stderr, message);
    assert.equal(result.status, status);
  };
  const files = (folder = "") =>
    readdirSync(path.join(cwd, folder), { withFileTypes: true })
      .filter(({ name }) => name !== "shards" && !name.endsWith(".html")) // a page says when it was made
      .flatMap((entry) => {
        const name = path.join(folder, entry.name);
        return entry.isDirectory() ? files(name) : [[name, hash(readFileSync(path.join(cwd, name)))]];
      });
  return { run, refuses, files, at: (name) => path.join(cwd, name) };
}

const hash = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Writes a shard file with a change, and a checksum that fits it. */
function rewrite(file, bytes, change) {
  const body = Buffer.from(change(bytes.toString("latin1", 0, bytes.length - 64)), "latin1");
  writeFileSync(file, Buffer.concat([body, Buffer.from(hash(body))]));
}

/** Expects the summary and every file to be as on one machine, and the pieces to be dealt evenly. */
async function assertSameWhenSharded(line, count, { prepare = false } = {}) {
  const [alone, cluster] = [machine(), machine()];
  const summary = await alone.run(line);
  if (prepare) await cluster.run(`${line} --prepare`);
  const parts = [];
  for (let k = count; k > 0; k--)
    parts.push(JSON.parse(await cluster.run(`${line} --shard ${k}/${count} --json`, { OMP_NUM_THREADS: "1" })));
  assert.equal(
    parts.reduce((sum, { done }) => sum + done, 0),
    parts[0].pieces,
  );
  for (const { done, pieces } of parts) assert.ok(Math.abs(done - pieces / count) < 1);
  if (!line.startsWith("relations")) assert.equal(cluster.files().length, 1, "a shard writes no result");
  assert.equal(await cluster.run(`${line} --merge`), summary);
  assert.deepEqual(cluster.files(), alone.files());
  return cluster;
}

test("a fit's refits merge to the bytes of one machine", async () => {
  const refits = "--ellipses e.csv --replicates 20 --split-half --learning-curve c.csv --participants p.csv";
  await assertSameWhenSharded(`${FIT} --model ste --dims 2 ${refits} -o map.csv --json-file fit.json`, 3);
});

test("shards go on from the search that was prepared", async () => {
  const line = `${FIT} --model ckl --split-half -o map.csv --plot fit.html`;
  const cluster = await assertSameWhenSharded(line, 2, { prepare: true });
  // A fit that no search would give shows that it is read, and not made again.
  const prepared = cluster.at("shards/prepared");
  rewrite(prepared, readFileSync(prepared), (text) => `${text.slice(0, -8)}\x07${"\0".repeat(6)}\x01`);
  await cluster.run(`${line} --shard 2/2`);
  await cluster.refuses(`${line} --merge`, 1, /1-of-2.shard and shards\/2-of-2.shard started from different fits/);
});

test("a grid merges to the bytes of one machine, and finds the true dimension", async () => {
  const line = `${FIT} --grid --model ste,ckl --dims 1-2,4 -o map.csv --json-file fit.json`;
  const cluster = await assertSameWhenSharded(line, 3);
  const { dims, choice } = JSON.parse(readFileSync(cluster.at("fit.json"), "utf8"));
  assert.equal(dims, 2);
  assert.deepEqual(
    choice.by_dims.map((row) => row.dims),
    [1, 2, 4],
  );
  assert.equal(choice.by_model.length, 2);
});

test("a grid's cell scores as that setting does alone, and its best penalty is kept", async () => {
  const { run } = machine();
  const choice = async (options) => JSON.parse(await run(`${FIT} --model ste --dims 2 --json ${options}`));
  const [alone, cell] = [await choice("--seed 1"), await choice("--grid")];
  assert.deepEqual([cell.penalty, cell.choice.loss], [alone.penalty, alone.choice.loss]);
  assert.equal((await choice(`--grid --penalty 500,${alone.penalty},100`)).penalty, alone.penalty);
});

test("permutations, and fewer pieces than shards, merge to the bytes of one machine", async () => {
  await assertSameWhenSharded("contrast answers.csv --dims 2 --permutations 19 -o s.csv --json-file c.json", 3);
  await assertSameWhenSharded(`${FIT} --grid --model ckl --dims 2`, 2); // one has nothing to do
});

test("trainings merge to the bytes of one machine", { skip: sanitized && "too slow there" }, async () => {
  const weights = path.join(scratch(), "random.safetensors");
  writeRandomResnet(weights);
  const network = `--model resnet18 --weights ${weights} --size 32 --count 12 --batch 4 --epochs 1`;
  const line = `relations train sides ${network} --seed 3 --rate 0.01,0.001 -o runs`;
  const cluster = await assertSameWhenSharded(line, 2);
  const rows = parseCsv(readFileSync(cluster.at("runs/runs.csv"), "utf8"));
  assert.deepEqual(
    rows.map(({ run }) => run),
    ["resnet18-restricted-rate0.001-seed3", "resnet18-restricted-rate0.01-seed3"],
  );
  for (const { run, rate, seed, accuracy } of rows) {
    const { settings, validation } = JSON.parse(readFileSync(cluster.at(`runs/${run}/training.json`), "utf8"));
    assert.deepEqual([settings.rate, settings.seed], [Number(rate), Number(seed)]);
    assert.ok(Math.abs(validation.accuracy - accuracy) < 1e-6);
  }
  await cluster.refuses(`${line} --epochs 2 --merge`, 1, /1-of-2.shard: .* --epochs 1\b.* has --epochs 2/);
  await cluster.refuses(`${line} -o other --merge`, 1, /other\/resnet18-.*weights.safetensors is missing/);
  await cluster.refuses(`relations train sides ${network} -o run --shard 1/2`, 2, /this is one; add --seeds/);
});

test("a merge names the shard that is missing, repeated, cut short, damaged or foreign", async () => {
  const { run, refuses, files, at } = machine();
  for (const k of [1, 2, 3]) await run(`${HALVES} --shard ${k}/3 --shard-folder good`);
  const second = at("shards/2-of-3.shard");
  const bytes = readFileSync(at("good/2-of-3.shard"));
  writeFileSync(at("fewer.csv"), answers.replace(/\n.*/, ""));
  const cases = [
    [() => rmSync(second), /shards lacks shard 2 of 3/],
    [() => rmSync(at("shards"), { recursive: true }), /no .shard files in the folder shards/],
    [() => copyFileSync(second, at("shards/copy.shard")), /2-of-3.shard and shards\/copy.shard are both shard 2/],
    [() => writeFileSync(second, ""), /2-of-3.shard: it is cut short/],
    [() => writeFileSync(second, bytes.subarray(0, -1)), /2-of-3.shard: it is cut short/],
    [
      () => writeFileSync(second, Buffer.from(bytes).fill(7, bytes.length - 72, bytes.length - 64)),
      /2-of-3.shard: it is damaged/,
    ],
    [
      () => rewrite(second, bytes, (text) => text.replace(/"tercet": "[^"]*"/, '"tercet": "9.9"')),
      /2-of-3.shard: .* Tercet 9.9/,
    ],
    [
      () => run(`${HALVES} --shard 2/3 --seed 5`),
      /2-of-3.shard: it was made with --seed 5, and this command has --seed 1/,
    ],
    [() => run(`${HALVES} --shard 2/3 --learning-curve c.csv`), /2-of-3.shard: .* has no --learning-curve/],
    [() => run(`${HALVES.replace("answers", "fewer")} --shard 2/3`), /2-of-3.shard: it was made from other input/],
    [() => run(`${HALVES} --shard 2/4`), /1-of-3.shard is one of 3 shards, and shards\/2-of-4.shard one of 4/],
  ];
  const before = files();
  for (const [spoil, message] of cases) {
    rmSync(at("shards"), { recursive: true, force: true });
    cpSync(at("good"), at("shards"), { recursive: true });
    await spoil();
    await refuses(`${HALVES} --merge -o map.csv`, 1, message);
  }
  assert.equal(files().length, before.length, "nothing was written");
  await run(`${HALVES} --prepare --seed 5`);
  await refuses(`${HALVES} --shard 1/3`, 1, /shards\/prepared: it was made with --seed 5/);
});

test("what cannot be sharded, and a wrong list, are refused", async () => {
  const { refuses } = machine();
  for (const shard of ["0/3", "4/3", "2", "1/0", "a/b", "1/2/3"])
    await refuses(`${HALVES} --shard ${shard}`, 2, /K from 1 to N/);
  await refuses(`${HALVES} --shard 1/2 --merge`, 2, /give one of/);
  await refuses(`${HALVES} --shard-folder x`, 2, /give one of/);
  await refuses(`${FIT} --shard 1/2`, 2, /nothing for shards to share.*add --grid/);
  await refuses(`${FIT} --grid --split-half --shard 1/2`, 2, /--split-half must wait for the choice/);
  await refuses(`${FIT} --penalty 0,03`, 2, /a list needs --grid/);
  await refuses(`${FIT} --grid --penalty 0.1,1`, 2, /needs a --model/);
  await refuses(`${FIT} --grid --dims 1-3,2`, 2, /has 2 twice/);
  await refuses(`${FIT} --grid --dims 5-2`, 2, /whole numbers such as/);
  await refuses(`${FIT} --grid --dims 1-999`, 2, /from 1 to 128/);
});
