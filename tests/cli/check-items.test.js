import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";

import { big, bytes, wav } from "../support/clips.js";
import { bar } from "../support/pictures.js";
import { needs, reference, scratch, tercet, tercetJson } from "../support/tercet.js";

const crc = (data) => gzipSync(data).subarray(-8, -4).reverse();
const chunk = (name, body) => bytes(big(body.length), name, body, crc(bytes(name, body)));

/** A grey PNG of `paper` with one pixel of `ink`. Only `rows` of it are written. */
function png(width, height, ink, { paper = 255, rows = height, level = 1, noisy = false } = {}) {
  const pixels = noisy ? randomBytes((width + 1) * rows) : Buffer.alloc((width + 1) * rows, paper);
  for (let y = 0; y < rows; y++) pixels[y * (width + 1)] = 0;
  pixels[2] = ink;
  return bytes(
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", bytes(big(width), big(height), big(8, 1), big(0))),
    chunk("IDAT", deflateSync(pixels, { level })),
    chunk("IEND", ""),
  );
}

const studyOf = (items) => `name: s\nitems: ${items}\ntasks:\n  - type: triplet\n    trials: 1\n`;
const series = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`ok${i}.png`, make(i)]));
const ordinary = series(24, (i) => png(200 + i, 200, i));
const listed = ({ findings }) => findings.map(({ kind, item }) => `${kind} ${item}`);

function study(files) {
  const within = Object.entries(files).map(([name, contents]) => [`images/${name}`, contents]);
  return `${scratch({ "study.yaml": studyOf("images"), ...Object.fromEntries(within) })}/study.yaml`;
}

test("every unreadable file is named in one run, with the notes", async () => {
  const file = study({
    ...ordinary,
    "a-cut.png": png(200, 200, 90).subarray(0, 80),
    "b-rows-missing.png": png(200, 200, 91, { rows: 100 }),
    "c-empty.jpg": "",
    "d-scan.tif": "II*",
    "e-vast.png": png(20000, 20000, 0, { rows: 1 }),
    "white.png": png(200, 200, 255),
  });
  const [summary, json] = await Promise.all([tercet(["check", file]), tercet(["check", file, "--json"])]);
  assert.deepEqual([summary.status, json.status], [1, 1]);
  const result = JSON.parse(json.stdout);
  assert.deepEqual(listed(result), [
    ...["a-cut.png", "b-rows-missing.png", "c-empty.jpg", "d-scan.tif", "e-vast.png"].map(
      (name) => `unreadable ${name}`,
    ),
    "blank white.png",
  ]);
  for (const { kind, message } of result.findings)
    assert.ok(summary[kind === "unreadable" ? "stderr" : "stdout"].includes(message), message);
  assert.match(summary.stderr, /5 files cannot be shown/);
});

test("doubtful files are notes", async () => {
  const file = study({
    ...ordinary,
    "same-bytes.png": ordinary["ok0.png"],
    "same-pixels.png": png(201, 200, 1, { level: 0 }),
    "grey.png": png(200, 200, 128, { paper: 128 }),
    "noise.png": png(1500, 1500, 0, { noisy: true }),
    "poster.png": png(4100, 4100, 0),
    "icon.png": png(16, 16, 0),
    "strip.png": png(210, 100, 0),
    "tall.svg": `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 3"/>`,
    "tone.wav": wav(440),
  });
  assert.deepEqual(listed(await tercetJson(["check", file])), [
    "duplicate same-bytes.png",
    "duplicate same-pixels.png",
    "blank grey.png",
    "heavy noise.png",
    "large poster.png",
    "small icon.png",
    "odd_size noise.png",
    "odd_shape strip.png",
    "odd_shape tall.svg",
  ]);
  const { stdout } = await tercet(["check", file]);
  assert.equal(stdout.match(/same-bytes.png is the same as ok0.png/g).length, 1);
});

test("patches of colour and evenly varied sizes raise no alarm", async () => {
  for (const make of [(i) => png(99, 99, 20 * i, { paper: 20 * i }), (i) => png(100 + 40 * i, 300, i)])
    assert.deepEqual(listed(await tercetJson(["check", study(series(10, make))])), []);
});

test("a picture saved in greys and in colours is a duplicate", async () => {
  const file = study({ ...ordinary, "with-palette.gif": bar(200, 200, [1, 0, 1, 1]) });
  assert.deepEqual(listed(await tercetJson(["check", file])), ["duplicate with-palette.gif"]);
});

test("a ZIP's files are named by their paths", async () => {
  const folder = scratch({
    "study.yaml": studyOf("set.zip"),
    "my set/a/1.png": png(99, 99, 1),
    "my set/b/1.png": png(99, 99, 2),
    "my set/b/cafe\u0301 1.png": png(99, 99, 1, { level: 0 }),
    "my set/.DS_Store": "x",
    "__MACOSX/my set/a/._1.png": "x",
  });
  execFileSync("zip", ["-qr", "set.zip", "my set", "__MACOSX"], { cwd: folder });
  assert.deepEqual((await tercetJson(["check", `${folder}/study.yaml`])).findings, [
    {
      kind: "duplicate",
      source: "set.zip",
      item: "my set/b/caf\u00e9 1.png",
      message: "my set/b/caf\u00e9 1.png has the same pixels as my set/a/1.png.",
    },
  ]);
});

for (const images of ["data/shapes/images", "data/sketches/images"])
  test(`${images} raises no alarm`, needs(images), async () => {
    const folder = scratch({ "study.yaml": studyOf(reference(images)) });
    assert.deepEqual(listed(await tercetJson(["check", `${folder}/study.yaml`])), []);
  });
