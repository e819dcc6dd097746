import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, linkSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { bar, tinyVit } from "../support/pictures.js";
import { answers, csv } from "../support/simulated.js";
import { assertNear, binary, parseCsv, scratch, tercet, tercetJson } from "../support/tercet.js";

const weights = tinyVit();

function workshop(files) {
  const cwd = scratch({ "w.safetensors": weights, ...files });
  const options = { cwd, env: { TERCET_CACHE: path.join(cwd, "cache"), HF_HUB_OFFLINE: "1", HF_HUB_CACHE: cwd } };
  const words = ["features", "images", "--kind", "vit", "--weights", "w.safetensors"];
  const text = (name) => readFileSync(path.join(cwd, name), "utf8");
  return {
    cwd,
    options,
    words,
    text,
    features: (...more) => tercetJson([...words, ...more], options),
    rows: (name) => parseCsv(text(name)).map((row) => Object.values(row).slice(1).map(Number)),
  };
}

test("a layer's values are in PyTorch's order, pooled as asked, and saved with how they were made", async () => {
  const { features, rows, text } = workshop({
    "images/corner.gif": bar(32, 32, [16, 0, 16, 16]),
    "images/wide.gif": bar(32, 16, [0, 0, 32, 16]),
  });
  const near = (got, want) => want.forEach((value, i) => assertNear(got[i], value, 1e-5));
  const layers = ["--layer", "patch_embed.proj,blocks.0"];
  const result = await features(...layers, "--pooling", "none", "-o", "all.csv");
  assert.deepEqual(
    result.layers.map(({ file, shape }) => `${file} ${shape}`),
    ["all.patch_embed.proj.csv 64,2,2", "all.blocks.0.csv 5,64"],
  );
  const [corner, padded] = rows("all.patch_embed.proj.csv");
  near(corner, [1, -1, 1, 1, 1, -1, 1, 1]);
  near(padded, [0, 0, 0, 0]);

  await features(...layers, "--framing", "stretch", "-o", "few.csv");
  near(rows("few.patch_embed.proj.csv")[0], [0.5, 0.5, 0.5]);
  near(rows("few.patch_embed.proj.csv")[1], [-1, -1, -1]);
  near(rows("few.blocks.0.csv")[0], rows("all.blocks.0.csv")[0].slice(0, 64));
  const about = JSON.parse(text("few.blocks.0.csv.json"));
  assert.deepEqual([about.model, about.layer, about.pooling], ["w.safetensors", "blocks.0", "class"]);
  assert.equal(about.preprocessing, "stretch 32 nearest, mean 0.5 0.5 0.5, sd 0.5 0.5 0.5");
  assert.match(about.sha256, /^[0-9a-f]{64}$/);

  const every = await features("--layer", "every", "--framing", "stretch", "--no-cache", "-o", "each.csv");
  assert.equal(every.layers.length, 1 + 2 * 7 + 2);
  near(rows("each.blocks.0.csv")[1], rows("few.blocks.0.csv")[1]);
});

test("the cache goes by the contents of the image and the weights, the framing and the layer", async () => {
  const { cwd, features, text } = workshop({
    "images/a.gif": bar(32, 32, [1, 2, 9, 9]),
    "images/b.gif": bar(32, 20, [9, 2, 9, 9]),
  });
  const cached = async (...more) => (await features("-o", "x.csv", ...more)).cached;
  assert.equal(await cached("--no-cache"), 0);
  assert.ok(!existsSync(path.join(cwd, "cache/activations")));
  const fresh = text("x.csv");
  assert.deepEqual([await cached(), await cached(), text("x.csv")], [0, 2, fresh]);
  assert.deepEqual([await cached("--framing", "crop"), await cached("--layer", "all")], [0, 0]);
  assert.deepEqual(
    [await cached("--layer", "blocks.1"), await cached("--layer", "blocks.1", "--pooling", "mean")],
    [2, 0],
  );

  renameSync(path.join(cwd, "images/b.gif"), path.join(cwd, "images/c.gif"));
  writeFileSync(path.join(cwd, "images/a.gif"), bar(32, 32, [1, 2, 9, 20]));
  assert.equal(await cached(), 1);
  const [before, after] = [fresh, text("x.csv")].map((table) => table.split("\n").map((line) => line.slice(1)));
  assert.deepEqual([before[1] === after[1], before[2] === after[2]], [false, true]);
  writeFileSync(path.join(cwd, "w.safetensors"), tinyVit(2));
  assert.equal(await cached(), 0);
});

test("compare runs a network in one step, and its curve is what each saved layer gives", async () => {
  const points = Array.from({ length: 20 }, (_, i) => [i % 5, Math.floor(i / 5)]);
  const { options, features } = workshop({
    ...Object.fromEntries(points.map(([x, y], i) => [`images/${i}.gif`, bar(32, 32, [0, 0, 4 + 6 * x, 4 + 6 * y])])),
    "map.csv": csv(
      "item,dim1,dim2",
      points.map((point, i) => [i, ...point]),
    ),
    "answers.csv": csv("head,winner,loser", answers(points, 300)),
  });
  const compare = (...more) =>
    tercetJson(["compare", "map.csv", "--triplets", "answers.csv", "--permutations", 0, ...more], options);
  await features("--layer", "all", "--no-cache", "-o", "x.npy");
  const networks = ["--with", "vit=images", "--with", "early=vit:images", "--weights", "w.safetensors"];
  const saved = ["--with", "saved=x.blocks.0.npy", "--layer", "early=blocks.0"];
  const { models, tables } = await compare(...networks, ...saved, "--centre");
  assert.deepEqual(
    models.vit.layers.map(({ layer }) => layer),
    ["blocks.0", "blocks.1", "fc_norm"],
  );
  for (const figure of ["r2", "held_out_r2", "distance_r", "accuracy"]) {
    assertNear(models.vit.layers[0][figure], models.saved[figure], 1e-6);
    assertNear(models.early[figure], models.saved[figure], 1e-6);
    assertNear(models.vit.layers[2][figure], models.vit[figure], 1e-12);
  }
  assert.deepEqual(models.saved.network, models.early.network);
  assert.equal(tables.layers.length, 6);

  const plain = await compare(...networks, "--layer", "blocks.0", "--no-curve");
  assert.equal(plain.tables.layers, undefined);
  assert.ok(Math.abs(plain.models.vit.distance_r - models.saved.distance_r) > 1e-3);
});

test("mistakes are named, and leave no file", async () => {
  const { cwd, options, words } = workshop({
    "images/a.gif": bar(32, 32, [1, 2, 9, 9]),
    "images/b.gif": bar(32, 32, [1, 2, 9, 9]).subarray(0, 600),
  });
  const other = (kind, ...more) => ["features", "images", "--kind", kind, ...more];
  const cases = [
    [words, /images: b\.gif is damaged/],
    [[...words, "--layer", "block.1"], /no layer "block.1"; did you mean "blocks.1"/],
    [[...words, "--pooling", "max"], /--pooling takes mean, class or none/],
    [[...words, "--pooling", "class", "--layer", "patch_embed.proj"], /has no class token/],
    [other("resnet18", "--weights", "w.safetensors"), /not weights of resnet18/],
    [other("resnet18"), /tercet models pull resnet18/],
    [other("hu", "--layer", "all"), /--layer is for networks/],
  ];
  for (const [line, message] of cases) assert.match((await tercet([...line, "-o", "x.npy"], options)).stderr, message);
  assert.deepEqual(readdirSync(cwd).sort(), ["cache", "images", "w.safetensors"]);
});

test("Ctrl-C leaves no output", async () => {
  const { cwd, options, words } = workshop({ "images/a.gif": bar(250, 250, [1, 2, 9, 9]) });
  for (let i = 0; i < 2000; i++) linkSync(path.join(cwd, "images/a.gif"), path.join(cwd, `images/${i}.gif`));
  const child = spawn(binary, [...words, "-o", "x.npy"], { cwd, env: { ...process.env, ...options.env } });
  const closed = once(child, "close");
  while (!existsSync(path.join(cwd, "cache/activations")) && child.exitCode === null) await setTimeout(2);
  child.kill("SIGINT");
  assert.deepEqual(await closed, [null, "SIGINT"]);
  assert.deepEqual(readdirSync(cwd).sort(), ["cache", "images", "w.safetensors"]);
});
