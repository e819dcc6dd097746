import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertNear, parseCsv, scratch, tercet, tercetJson } from "../support/tercet.js";

// Sixteen items on a full factorial of four signs, so every sum of squares is known in closed form.
const signs = Array.from({ length: 16 }, (_, i) => [8, 4, 2, 1].map((bit) => (i & bit ? 1 : -1)));
const table = (header, row) => [`item,${header}`, ...signs.map((s, i) => `i${i},${row(s)}`)].join("\n") + "\n";
const files = {
  "embedding.csv": table("dim1", ([a, b, c, d]) => 3 * a + 2 * b + c + a * d),
  "a.csv": table("value", ([a]) => a),
  "b.csv": table("kind", ([, b]) => (b > 0 ? "round" : "square")),
  "given.csv": table("note,ab_1,ad_1,ad_2", ([a, b, , d]) => ["text", a + b, a, d]),
};
const inFolder = (more) => ({ cwd: scratch({ ...files, ...more }) });
const both = ["compare", "embedding.csv", "--with", "a=a.csv", "--with", "b=b.csv#kind"];
const row = (rows, wanted) => rows.find((r) => Object.entries(wanted).every(([key, value]) => r[key] === value));

test("r2, its held-out figure, t and the nested F have their closed forms", async () => {
  const { models, additive, tables } = await tercetJson([...both, "--base", "a"], inFolder());
  assertNear(models.a.r2, 9 / 15, 1e-12);
  assertNear(models.b.r2, 4 / 15, 1e-12);
  assert.equal(models.a.components, 1);
  assert.equal(models.a.accuracy, null);
  assertNear(models.a.held_out_r2, 1 - 6 / 15 / (1 - 2 / 16) ** 2, 1e-12);
  assertNear(additive["base+b"].r2, 13 / 15, 1e-12);
  const nested = row(tables.nested, { model: "base+b" });
  assert.deepEqual([nested.member, nested.df, nested.residual_df], ["b", 1, 13]);
  assertNear(nested.f, 4 / (2 / 13), 1e-9);
  assertNear(Math.abs(row(tables.coefficients, { term: "b_1" }).t), Math.sqrt(26), 1e-9);
  assertNear(tables.r2_differences[0].difference, models.a.held_out_r2 - models.b.held_out_r2, 1e-12);
  // The items' differences in squared residual have variance 104; the leverage 1/8 scales them and widens the error.
  const { difference, high } = tables.r2_differences[0];
  assertNear(high - difference, (2.13145 * Math.sqrt(104 / 15) * (8 / 7) ** 3) / 15, 1e-5);
});

test("given components multiply, and shared variance is told from unique", async () => {
  const args = ["compare", "embedding.csv", "--with", "a=a.csv", "--components", "ab,ad=given.csv"];
  const { models, tables } = await tercetJson([...args, "--base", "a"], inFolder());
  assertNear(models.ad.r2, 10 / 15, 1e-12);
  const ab = row(tables.partition, { model: "base+ab", member: "ab" });
  assertNear(ab.alone, 12.5 / 15, 1e-12);
  assertNear(ab.unique, 4 / 15, 1e-12);
  assertNear(ab.shared, 8.5 / 15, 1e-12);
  assert.equal(row(tables.coefficients, { model: "base+ad", term: "ad_1" }).t, null);
  const plain = await tercetJson([...args, "--interactions", 1], inFolder());
  assertNear(plain.models.ad.r2, 9 / 15, 1e-12);
});

test("adaptive questions are scored only where there are no others", async () => {
  const score = (rows) =>
    tercetJson(
      [...both, "--triplets", "a.txt"],
      inFolder({ "a.txt": `head,winner,loser,sampler\ni0,i9,i2,adaptive\n${rows}` }),
    );
  const mixed = await score("i0,i1,i8,random\n");
  assert.deepEqual([mixed.models.a.accuracy, mixed.adaptive_left_out], [1, 1]);
  assert.equal((await score("")).models.a.accuracy, 0);
});

test("what was fitted is scored on held-out answers, and the models on all", async () => {
  const answers = "head,winner,loser,role\ni0,i1,i8,train\ni0,i9,i2,train\ni0,i1,i2,test\ni15,i14,i0,validation\n";
  const args = [...both, "--triplets", "answers.csv"];
  const result = await tercetJson(args, inFolder({ "answers.csv": answers }));
  assertNear(result.models.a.accuracy, 2.5 / 4, 1e-12);
  assert.equal(row(result.tables.accuracy, { model: "embedding" }).answers, "held out");
  assert.equal(result.embedding.accuracy, 1);
  assert.equal(result.scored_held_out.answers, 1, "a written embedding is fitted to the test answers too");
  assertNear(result.tables.accuracy_differences[0].difference, 0, 1e-12);
  const train = await tercetJson([...args, "--role", "Train", "--drop", "i9"], inFolder({ "answers.csv": answers }));
  assert.deepEqual(train.scored, { answers: 1, questions: 1, unscored: 1 });
  assertNear(train.models.a.accuracy, 1, 1e-12);
});

test("tables, components and distances are saved, and components read back", async () => {
  const options = inFolder();
  const saving = ["-o", "out", "--save-components", "c.csv", "--save-distances", "d.csv"];
  const { status, stdout } = await tercet([...both, ...saving], options);
  assert.equal(status, 0);
  assert.match(stdout, /a +euclidean +rdm +1 +1\.000 +1 +0\.600/);
  assert.ok(readdirSync(path.join(options.cwd, "out")).includes("partition.csv"));
  const pairs = parseCsv(readFileSync(path.join(options.cwd, "d.csv"), "utf8"));
  assert.equal(pairs.length, 120);
  assert.equal(row(pairs, { item_a: "i0", item_b: "i8" }).a, "2");
  const again = await tercetJson(["compare", "embedding.csv", "--components", "b=c.csv"], options);
  assertNear(again.models.b.r2, 4 / 15, 1e-12);
});

test("the number of threads changes nothing", async () => {
  const wave = (i, k) => Math.sin(i * i * k + k);
  const wide = (ks) =>
    `item,${ks.map((k) => `v${k}`)}\n`.concat(
      ...Array.from({ length: 410 }, (_, i) => `i${i},${ks.map((k) => wave(i, k))}\n`),
    );
  const { cwd } = inFolder({ "e.csv": wide([1, 2]), "f.csv": wide([3, 4, 5, 6, 7]) });
  const args = ["compare", "e.csv", "--with", "f=f.csv", "--permutations", 40];
  const run = (threads) => tercetJson(args, { cwd, env: { OMP_NUM_THREADS: threads } });
  assert.deepEqual(await run(1), await run(3));
});

test("mistakes are named, and no input is replaced", async () => {
  const options = inFolder({
    "flat.csv": table("dim1", () => 1),
    "gap.csv": files["given.csv"].replace("i3,text,-2", "i3,text,"),
    "short.csv": files["a.csv"].replace("i3,-1\n", ""),
    "each.csv": table("kind", (s) => `k${s.join("")}`),
    "rows.csv": "head,winner,loser\n0,1,2\n",
  });
  const cases = [
    [["embedding.csv"], 2, /name a model/],
    [["embedding.csv", "--with", "a.csv"], 2, /needs NAME=FILE/],
    [[...both.slice(1), "--with", "a=b.csv"], 2, /names a twice/],
    [[...both.slice(1), "--base", "a,c"], 2, /--base: no .* "c"/],
    [[...both.slice(1), "--route", "pca"], 2, /--route takes/],
    [[...both.slice(1), "--save-components", "b.csv"], 2, /b\.csv would replace a file/],
    [[...both.slice(1), "-o", "a.csv"], 2, /would replace a\.csv/],
    [[...both.slice(1), "--with", "k=each.csv#kind", "-o", "each.csv"], 2, /would replace each\.csv/],
    [[...both.slice(1), "--drop", "i99"], 1, /--drop: .*i99/],
    [[...both.slice(1), "--triplets", "rows.csv"], 1, /add --rows-from/],
    [[...both.slice(1), "--triplets", "rows.csv", "--rows-from", 1], 1, /row numbers: .*"0"/],
    [["flat.csv", "--with", "a=a.csv"], 1, /flat\.csv puts every item in the same place/],
    [["embedding.csv", "--with", "f=flat.csv"], 1, /f: it does not tell any two items apart/],
    [["embedding.csv", "--with", "s=short.csv"], 1, /s: short\.csv: .*"i3"/],
    [["embedding.csv", "--with", "e=each.csv#kind"], 1, /equally far apart/],
    [["embedding.csv", "--components", "ab=gap.csv"], 1, /gap\.csv.*5: ab_1 is missing/],
    [["embedding.csv", "--components", "x=given.csv"], 1, /no column named x_1/],
  ];
  for (const [args, status, message] of cases) {
    const result = await tercet(["compare", ...args], options);
    assert.match(result.stderr, message);
    assert.equal(result.status, status, result.stderr);
  }
  assert.equal(readFileSync(path.join(options.cwd, "b.csv"), "utf8"), files["b.csv"]);
});

test("--pool treats two conditions as one, as in every other command", async () => {
  const folder = inFolder({ "two.csv": "head,winner,loser,condition\ni0,i1,i15,shape\ni15,i14,i0,use\n" });
  const args = [...both, "--triplets", "two.csv"];
  assert.match((await tercet(args, folder)).stderr, /give --pool/);
  assert.equal((await tercetJson([...args, "--pool"], folder)).scored.answers, 2);
});

test("an item on which the held-out r2 hangs is named", async () => {
  const far = table("value", ([a, b, c, d]) => (a + b + c + d === 4 ? 500 : a));
  const folder = inFolder({ "far.csv": far });
  const args = ["compare", "embedding.csv", "--with", "a=a.csv", "--with", "far=far.csv", "--route", "features"];
  const { captions, models } = await tercetJson(args, folder);
  assert.ok(models.far.held_out_r2 < -10);
  assert.match(captions.models.notes, /^far's held-out r2 hangs on one item: i15 .*\n$/);
  assert.equal((await tercetJson([...args, "--drop", "i15"], folder)).captions.models.notes, "");
});
