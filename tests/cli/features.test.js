import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { bar } from "../support/pictures.js";
import { assertNear, parseCsv, scratch, tercet, tercetJson } from "../support/tercet.js";

const scans = () =>
  scratch({
    "scans/a<b>.gif": bar(40, 20, [2, 4, 10, 4]),
    "scans/more/b.gif": bar(30, 40, [9, 21, 4, 10]),
    "scans/notes.txt": "Room 4",
  });

test("features writes item and a column for each value, or a .npy with its rows", async () => {
  const cwd = scans();
  const result = await tercetJson(["features", "scans", "--kind", "hu", "-o", "hu.csv"], { cwd });
  assert.deepEqual(result.notes, ["Skipped notes.txt: it is not an image."]);
  const rows = parseCsv(readFileSync(path.join(cwd, "hu.csv"), "utf8"));
  assert.deepEqual(
    rows.map((row) => row.item),
    ["a<b>.gif", "more/b.gif"],
  );
  for (const row of rows) assertNear(Number(row.hu_h1), (99 + 15) / 480, 1e-12);

  // The second invariant of a bar is the square of the difference between its two variances.
  await tercetJson(["features", "scans", "--kind", "hu-root", "-o", "roots.csv"], { cwd });
  for (const row of parseCsv(readFileSync(path.join(cwd, "roots.csv"), "utf8")))
    assertNear(Number(row.hu_root_h2), (99 - 15) / 480, 1e-12);

  await tercetJson(["features", "scans", "--kind", "hu", "-o", "hu.npy"], { cwd });
  const npy = readFileSync(path.join(cwd, "hu.npy"));
  assert.match(npy.toString("latin1", 10, 128), /^{'descr': '<f8', 'fortran_order': False, 'shape': \(2, 7\), } +\n$/);
  assert.equal(npy.readDoubleLE(128 + 7 * 8), Number(rows[1].hu_h1));
  assert.equal(readFileSync(path.join(cwd, "hu.rows.csv"), "utf8"), "item,kind\na<b>.gif,hu\nmore/b.gif,hu\n");
});

test("clean gives pages one size and centres their ink, so that they can be compared", async () => {
  const cwd = scans();
  const before = await tercet(["features", "scans", "--kind", "pixels", "-o", "p.csv"], { cwd });
  assert.match(before.stderr, /more\/b.gif is 30 x 40 but a<b>.gif is 40 x 20.*tercet clean/);
  assert.ok(!existsSync(path.join(cwd, "p.csv")));

  const { sheet } = await tercetJson(["clean", "scans", "--size", 20, "-o", "drawings"], { cwd });
  assert.match(readFileSync(sheet, "utf8"), /a&lt;b&gt;.gif.*\n.*more\/b.gif/);
  await tercetJson(["features", "drawings", "--kind", "pixels", "-o", "p.csv"], { cwd });
  const [first] = parseCsv(readFileSync(path.join(cwd, "p.csv"), "utf8"));
  const middle = [7, 8, 9, 10, 11, 12, 13, 14].map((x) => first[`pixels_px${9 * 20 + x}`]);
  assert.deepEqual(middle.map((value) => Number(value).toFixed(1)).join(" "), "1.0 0.5 0.0 0.0 0.0 0.0 0.5 1.0");
});

test("mistakes are named, and nothing is overwritten or half written", async () => {
  const cwd = scans();
  writeFileSync(path.join(cwd, "scans/z.tif"), "II*\0");
  writeFileSync(path.join(cwd, "items.csv"), "item,family\na,x\n");
  for (const [args, message] of [
    [["features", "scans", "--kind", "fourier", "-o", "f.csv"], /--kind must be one of hu, /],
    [["features", "scans", "--kind", "hu", "-o", "f.npy"], /scans: z.tif /],
    [["features", "items.csv#family", "--kind", "category", "-o", "items.csv"], /would overwrite/],
    [["clean", "scans", "-o", "out"], /scans: z.tif /],
    [["clean", "scans", "-o", "scans/out"], /must be outside/],
    [["clean", "scans/more", "-o", "scans"], /is not empty/],
    [["clean", "scans", "--crop", "50", "-o", "out"], /must leave some of the page/],
  ]) {
    const { status, stderr } = await tercet(args, { cwd });
    assert.notEqual(status, 0);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(cwd), ["items.csv", "scans"]);
});

test("embeddings and columns of numbers are models by their distances, unless they may be codes", async () => {
  const table = (header, row) => [`item,${header}`, ...Array.from({ length: 12 }, (_, i) => `i${i},${row(i)}`)];
  const cwd = scratch({
    "plane.csv": table("dim1,dim2", (i) => [i + 1, (i * i) % 5]).join("\n"),
    "line.csv": table("dim1", (i) => i).join("\n"),
    "rank.csv": table("shown,chosen,score", (i) => [20, i % 3, i / 4]).join("\n"),
    "items.csv": table("category,size", (i) => [i % 2, i / 4]).join("\n"),
  });
  const model = async (embedding, source) =>
    (await tercetJson(["compare", embedding, "--with", `m=${source}`], { cwd })).models.m;
  assertNear((await model("plane.csv", "plane.csv")).distance_r, 1, 1e-12);
  for (const source of ["rank.csv#score", "items.csv#size"])
    assertNear((await model("line.csv", source)).distance_r, 1, 1e-12);
  assert.equal((await model("line.csv", "category:rank.csv#chosen")).components, 2);
  assert.equal((await model("line.csv", "items.csv#category")).components, 1);
  for (const [source, message] of [
    ["rank.csv", /name a column, as in rank.csv#score/],
    ["rank.csv#chosen", /euclidean:rank.csv#chosen or category:rank.csv#chosen/],
  ])
    assert.match((await tercet(["compare", "line.csv", "--with", `m=${source}`], { cwd })).stderr, message);
});
