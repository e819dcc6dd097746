import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { childrenStudy, joined, steps } from "../support/children.js";
import { assertNear, needs, parseCsv, reference, scratch, tercet, tercetJson } from "../support/tercet.js";

const cwd = childrenStudy(400);
const children = (...args) => tercetJson(["regress", ...joined, ...args, "--repeats", 2], { cwd });
const regress = (files, ...args) => tercetJson(["regress", ...args], { cwd: scratch(files) });
const assertClose = (got, want) => assertNear(got, want, 1e-8 * Math.abs(want));

async function assertRefused(folder, args, message) {
  const { status, stdout, stderr } = await tercet(["regress", ...args], { cwd: folder });
  assert.notEqual(status, 0, args.join(" "));
  assert.equal(stdout, "");
  assert.match(stderr, message);
}

test("the published quality on the published embedding", needs("data/figures/expected.json"), async () => {
  const file = (name) => reference(`data/figures/${name}`);
  const expected = JSON.parse(readFileSync(file("expected.json")));
  const tables = [file("embedding.csv"), file("quality_published.csv")];
  const fit = await regress({}, ...tables, "score ~ dim1 + dim2", "score ~ dim1 * dim2");
  assertNear(fit.r2, expected.quality_on_embedding.value.r2, 1e-6);
  assertNear(fit.adjusted_r2, expected.quality_on_embedding.value.adj_r2, 1e-6);
  assertNear(fit.tables.tests[0].f, expected.quality_on_embedding_interaction_F.value, 1e-3);
  assert.deepEqual(
    fit.tables.unmatched.map((row) => row.name),
    ["DAM072_P_DAPedit"],
  );
});

// The figures of the next three tests are statsmodels', from tests/peers/regress.check.js.
test("least squares on joined tables with gaps", async () => {
  const fit = await children("grip ~ age * gender", "grip ~ (age + gender + medium + checklist)^2");
  assert.deepEqual([fit.n, fit.rows_incomplete, fit.group], [348, 52, "child"]);
  const term = fit.terms["gendermale:mediumstylus"];
  assertClose(term.estimate, 0.661341643485739);
  assertClose(term.se, 0.6355120887019783);
  assertClose(term.p, 0.29879590513544224);
  assertClose(fit.f, 87.05911323253068);
  assertClose(fit.held_out_r2, 0.760913016333935);
  assertClose(fit.tables.tests[0].f, 1.171578099679521);
  assertClose(fit.tables.tests[0].p, 0.3056549380545911);
});

test("logistic regression, with a child's drawings held out together", async () => {
  const fit = await children("gender ~ log(age) * quality", "gender ~ log(age) * quality * h.x * h.y", "--predictions");
  assert.equal(fit.event, "male");
  assertClose(fit.terms["quality:h.x:h.y"].estimate, 8.358345259337801);
  assertClose(fit.terms["quality:h.x:h.y"].se, 4.908374147415387);
  assertClose(fit.in_sample_auc, 0.758008717913236);
  assertClose(fit.held_out_auc, 0.7012986914320605);
  assertClose(fit.tables.tests[0].p, 1.021632025682816e-10);
  const places = fit.tables.predictions.map(({ item, repeat, fold }) => [item.split("_")[0], repeat, fold].join());
  assert.equal(new Set(places).size, 2 * fit.groups);
});

test("a ladder chooses again in each hold-out", async () => {
  const fit = await children("log(age) ~ gender", ...steps);
  assert.equal(fit.formula, "log(age) ~ gender * quality * h.x * h.y");
  assertClose(fit.r2, 0.6487520643158207);
  assertClose(fit.held_out_r2, 0.5822899579746161);
  assert.equal(fit.tables.tests.map(({ base, full }) => `${base}${full}`).join(), "12,13,24,34,35,36,57,67");
  assertClose((await children("gender ~ log(age)", ...steps)).held_out_auc, 0.7125287972949815);
});

test("terms have R's names, order and coding", async () => {
  for (const [terms, names] of [
    ["age * grip * h.x - age:grip:h.x", "(Intercept) age grip h.x age:grip age:h.x grip:h.x"],
    ["age:gender + gender", "(Intercept) gendermale age:genderfemale age:gendermale"],
    ["0 + gender + medium", "genderfemale gendermale mediumpaper mediumstylus"],
    ["I(age^2)+log(`grip`+9)+I(age>5) - 1", "I(age^2) log(grip + 9) I(age > 5)FALSE I(age > 5)TRUE"],
  ])
    assert.equal(Object.keys((await children(`checklist ~ ${terms}`)).terms).join(" "), names);
});

test("holding out single rows gives Allen's PRESS", async () => {
  // The line through four points has residuals -0.3, 0.9, -0.9, 0.3 and leverages 0.7, 0.3, 0.3, 0.7.
  const fit = await regress(
    { "t.csv": "My notes\n\nx;test score\n1;1\n2;3,0\n3;2\n4;4\n5;NA\n" },
    "t.csv",
    "`test score` ~ x",
  );
  assertClose(fit.terms.x.estimate, 0.8);
  assertClose(fit.held_out_r2, 1 - (2 + 2 * (0.9 / 0.7) ** 2) / 5);
  assert.deepEqual(fit.tables.missing, [{ variable: "`test score`", rows: 1 }]);
});

test("--where selects rows as R's subset does", async () => {
  const files = { "t.csv": "y,x,g\n1,1,a\n3,2,a\n2,3,None\n4,4,None\n9,5,c\n7,,a\n8,-1,a\n" };
  const fit = await regress(files, "t.csv", "y ~ x", "--where", 'g %in% c("a", "None") & !(x < 0)');
  assert.deepEqual([fit.n, fit.rows_deselected, fit.rows_incomplete], [4, 2, 1]);
  assertClose(fit.terms.x.estimate, 0.8);
});

test("collinearity and separation are reported", async () => {
  const twin = await children("checklist ~ h.x + I(2 * h.x) + h.y");
  assert.deepEqual(twin.aliased, ["I(2 * h.x)"]);
  assert.match(twin.notes[0], /collinear.*I\(2 \* h\.x\)/);
  for (const rows of ["0,1\n0,2\n0,3\n1,4\n1,5\n1,6", "0,0\n1,0\n0,0\n1,0\n1,1\n1,1"]) {
    const fit = await regress({ "t.csv": `y,x\n${rows}\n` }, "t.csv", "y ~ x");
    assert.deepEqual([fit.separated, fit.terms.x.p], [true, null]);
    assert.ok(fit.terms.x.estimate > 0 && fit.terms.x.estimate < 10);
  }
});

test("what would give a wrong number is refused", async () => {
  const folder = scratch({
    "t.csv": "item,y,x,age,sex\na,1,0,5,F\nb,3,2,6 y,f\nc,2,3,7,M\nd,5,1,8,M\n",
    "dots.csv": "item,g\na,boy\nb,boy.\nc,girl\nd,girl\n",
    "other.csv": "item,x\na,4\nb,5\nc,1\nd,0\n",
    "twice.csv": "item,z\na,1\na,2\n",
    "twins.csv": "item,z\np/a.png,1\nq/a.png,2\n",
  });
  for (const [args, message] of [
    [["y ~ age"], /line 3: age is "6 y"/],
    [["y ~ sex"], /both "f" and "F"/],
    [["y ~ log(x)"], /log\(x\) has no finite value for line 2 of t.csv, item a/],
    [["y ~ x^2"], /write I\(x\^2\)/],
    [["y ~ (x"], /closing bracket/],
    [["y ~ aeg"], /did you mean "age"/],
    [["y ~ x", "y ~ I(x^2) + I(x^3)"], /not nested/],
    [["other.csv", "y ~ x"], /several columns are named "x"/],
    [["dots.csv", "y ~ g"], /both "boy" and "boy\."/],
    [["twice.csv", "y ~ z"], /lines 2 and 3 both have the item "a"/],
    [["twins.csv", "y ~ z"], /several names come to "a"/],
    [["y ~ x", "-o", "t.csv"], /would replace/],
  ])
    await assertRefused(folder, ["t.csv", ...args], message);
});

test("-o writes every table", async () => {
  const folder = scratch();
  const fit = await children("grip ~ age", "-o", folder);
  assert.deepEqual(readdirSync(folder), ["missing.csv", "models.csv", "terms.csv", "tests.csv", "unmatched.csv"]);
  assertClose(Number(parseCsv(readFileSync(path.join(folder, "terms.csv"), "utf8"))[1].p), fit.terms.age.p);
});

test("raters agree as SciPy and statsmodels say", async () => {
  const two = await tercetJson(["raters", "checklist.csv", "--where", 'rater != "cy"'], { cwd });
  assertClose(two.r, 0.7799354917410859);
  assertClose(two.tables.pairs[0].low, 0.7383482262163712);
  assertClose(two.tables.features[1].kappa, 0.6299722479185939);
  const three = await tercetJson(["raters", "checklist.csv"], { cwd });
  assertClose(three.icc, 0.7824321679154899);
  assertClose(three.tables.features[1].kappa, 0.6633249164562448);
});

test("raters scores a study's checklist without its excluded rows", async () => {
  const header = "participant,task_name,condition,excluded,item,head,arms,total";
  const rows = ["p,t,,FALSE,a.png,1,1,2", "q,t,,FALSE,a.png,1,,1", "r,t,,TRUE,a.png,0,0,0", "p,t,,FALSE,b.png,0,0,0"];
  const folder = scratch({ "checklist.csv": [header, ...rows].join("\n") });
  await tercetJson(["raters", "checklist.csv", "-o", "scores.csv"], { cwd: folder });
  const scores = parseCsv(readFileSync(path.join(folder, "scores.csv"), "utf8"));
  assert.deepEqual(
    scores.map((row) => `${row.item} ${row.checklist} ${row.raters}`),
    ["a.png 1.5 2", "b.png 0 1"],
  );
});

test("raters reads a typed checklist, but not one rater spelt two ways", async () => {
  const typed = "Item;Rater;Head;Arms;Remarks\na;Ann;x;x;faint\na;Bo;X;;\nb;Ann;;;\nb;Bo;;;torn\n";
  const { agreement, tables } = await tercetJson(["raters", "-"], { input: typed });
  assert.deepEqual([agreement, tables.scores[0].checklist], [0.75, 1.5]);
  assert.match((await tercet(["raters", "-"], { input: `${typed}c;ann;x;;\n` })).stderr, /both "Ann" and "ann"/);
});

test("a condition cannot miss rows by their spelling, or by a chain of comparisons", async () => {
  const media = ["paper", "Paper", "finger"];
  const rows = Array.from({ length: 12 }, (_, i) => `i${i},${(i * i) % 7},${i},${media[i % 3]}`);
  const files = { "t.csv": ["item,y,x,medium", ...rows].join("\n") };
  for (const [condition, message] of [
    ['medium == "paper"', /compared with "paper", but is "Paper" for line 3/],
    ['"Finger" != medium', /compared with "Finger", but is "finger"/],
    ['medium %in% c("finger", "Paper")', /spell them alike/],
    ["2 < x < 9", /& between comparisons/],
  ])
    await assertRefused(scratch(files), ["t.csv", "y ~ x", "--where", condition], message);
  for (const [condition, left] of [
    ['factor(medium) == "paper"', 8],
    ['medium != "finger"', 4],
    ["2 < x & x < 9", 6],
  ])
    assert.equal((await regress(files, "t.csv", "y ~ x", "--where", condition)).rows_deselected, left);
});

test("a table of one column is read, with its header at the top", async () => {
  const cwd = scratch({ "y.csv": "y\n1\n2\n4\n5\n", "bare.csv": "1\nNA\n2\n4\n" });
  const fit = await tercetJson(["regress", "y.csv", "y ~ 1", "--folds", 2], { cwd });
  assertNear(fit.terms["(Intercept)"].estimate, 3, 1e-12);
  await assertRefused(cwd, ["bare.csv", "y ~ 1"], /no header with a name for each column/);
});

test("a level that no row has, an array and a table that cannot be joined are explained", async () => {
  const cwd = scratch({
    "t.csv":
      "item,y,medium,Child ID\na.png,1,paper,1\nb.png,3,paper,1\nc.png,2,pen,2\nd.png,5,finger,2\ne.png,4,paper,3\n",
    "files.csv": "Filename,z\na.jpg,1\nb.jpg,2\nc.jpg,4\n",
    "children.csv": "Child ID,Age (months)\n1,50\n2,60\n3,70\n",
    "x.npy": "",
  });
  for (const [args, message] of [
    [["y ~ 1", "--where", 'medium != "papre"'], /medium is never "papre"; did you mean "paper"/],
    [["y ~ 1", "--where", 'medium %in% c("paper", "ink")'], /never "ink"; use one of paper, pen, finger/],
    [['y ~ I("papre" == medium)'], /never "papre"/],
    [["x.npy", "y ~ 1"], /x\.npy is an array/],
    [["children.csv", "files.csv", "y ~ z"], /files\.csv has no column `item`; rename "Filename"/],
    [["children.csv", "y ~ 1"], /--by 'Child ID'/],
    [["children.csv", "--by", "Child ID", "y ~ Age"], /did you mean "Age \(months\)"/],
    [["y ~ 1", "-o", "table.xlsx"], /written as CSV/],
  ])
    await assertRefused(cwd, ["t.csv", ...args], message);
  const rows = async (...conditions) =>
    (await tercetJson(["regress", "t.csv", "y ~ 1", "--folds", 2, ...conditions.map((c) => `--where=${c}`)], { cwd }))
      .n;
  assert.equal(await rows("y < 5", 'medium != "finger"'), 4, "a level counts though an earlier condition removed it");
  assert.equal(await rows('factor(medium) != "ink"'), 5);
});

test("a row of totals or means is refused, but an item can be called total", async () => {
  const rows = "item,x,y\na,1,2\nb,2,5\nc,4,6\nd,7,9.5\n";
  for (const foot of ["Total,14,22.5", "\nMEAN:,3.5,5.63\nSD,2.6,3.1"])
    await assertRefused(scratch({ "t.csv": `${rows}${foot}\n` }), ["t.csv", "y ~ x"], /t.csv: line [67]: .* sums up/);
  assert.equal((await regress({ "t.csv": `${rows}total,14,3\n` }, "t.csv", "y ~ x")).n, 5);
});
