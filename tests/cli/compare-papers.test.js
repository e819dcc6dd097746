// The figures of Mukherjee and Rogers and of Jensen et al., as recomputed from their data.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import {
  assertNear,
  binary,
  needs,
  parseCsv,
  reference,
  root,
  sanitized,
  scratch,
  tercetJson,
} from "../support/tercet.js";

const NETWORKS = ["alexnet", "vgg19", "vit", "clip"];
const BASES = { shapes: ["hu", "high", "low", "overlap"], sketches: ["parts", "hu", "category", "high", "low"] };
const readCsv = (file) => parseCsv(readFileSync(file, "utf8"));
const row = (rows, wanted) =>
  rows.find((r) => Object.entries(wanted).every(([key, value]) => `${r[key]}` === `${value}`));

/** A study's files, and a check of a figure, or of one member of it, within its own tolerance. */
function open(study) {
  const file = (name) => reference(`data/${study}/${name}`);
  const expected = JSON.parse(readFileSync(file("expected.json"), "utf8"));
  function check(got, key, member) {
    const { value, tolerance, definition } = expected[key];
    const want = member === undefined ? value : value[member];
    const allowed = definition.includes("relative") ? tolerance * Math.abs(want) : tolerance;
    assert.ok(Math.abs(got - want) <= allowed, `${key} ${member ?? ""}: ${got} is not ${want}`);
  }
  const answers =
    study === "shapes"
      ? ["--triplets", file("responses.csv")]
      : ["--triplets", file("triplets_train.csv"), "--rows-from", 0];
  const compare = (embedding, ...options) => tercetJson(["compare", embedding, "--permutations", 0, ...options]);
  const networks = (metric) =>
    NETWORKS.flatMap((name) => ["--with", `${name}=${metric}:${file(`features/${name}.npy`)}`]);
  return { file, expected, check, answers, compare, networks };
}

function checkFigure6(check, key, found) {
  check(found.accuracy, key, "accuracy");
  check(found.binomial_half_width, key, "half_width");
  check(found.high - found.accuracy, key, "half_width_by_triplet");
}

for (const [study, base] of Object.entries(BASES)) {
  const present = needs(`data/${study}/expected.json`);
  const train = study === "shapes" ? ["--role", "train"] : [];

  test(`${study}: the regressions on the published components`, present, async () => {
    const { file, expected, check, answers, compare } = open(study);
    const published = file("published_components.csv");
    const targets = readFileSync(published, "utf8").replace(/^((?:[^,\n]*,){2}[^,\n]*).*$/gm, "$1");
    const networks = [...NETWORKS, "resnet18"];
    const { models, tables } = await compare(
      path.join(scratch({ "targets.csv": targets }), "targets.csv"),
      ...["--axes", "given", "--components", `${[...base, ...networks]}=${published}`, "--base", base, ...answers],
    );
    for (const name of base) check(models[name].r2, `r2_${name}`);
    for (const name of networks) check(models[name].r2, "r2_rdm_components", name);
    for (const name in models) check(models[name].r2_leave_one_out, "r2_leave_one_out", name);
    for (const dim of [1, 2]) {
      check(row(tables.additive_dimensions, { model: "base", dim }).r2, "additive_base_r2", dim - 1);
      for (const name of networks) {
        const found = row(tables.nested, { member: name, dim });
        const columns = { F: "f", df1: "df", df2: "residual_df", p: "p", delta_r2: "delta_r2" };
        for (const [key, column] of Object.entries(columns)) check(found[column], `nested_${name}_${dim}`, key);
        check(found.delta_adjusted_r2, `nested_${name}_${dim}`, "delta_adj_r2");
      }
      const key = `abs_t_clip_model_${dim}`;
      for (const term in expected[key].value)
        check(Math.abs(row(tables.coefficients, { model: "base+clip", dim, term }).t), key, term);
    }
    if (study !== "shapes") return;
    checkFigure6(check, "fig6_embedding", row(tables.accuracy, { model: "embedding" }));
    for (const name of networks)
      checkFigure6(
        check,
        `fig6_combined_${name}`,
        row(tables.accuracy, { model: `base+${name}`, distances: "fitted" }),
      );
  });

  test(`${study}: matrices, components and r2 from the images and features`, present, async () => {
    const { file, expected, check, answers, compare, networks } = open(study);
    const sources = {
      hu: `hu-page:${file("images")}`,
      hu_ink: `hu:${file("images")}`,
      high: `high:${file("images")}`,
      low: `low:${file("images")}`,
      ...(study === "shapes"
        ? { overlap: `overlap:${file("filled")}` }
        : { category: file("items.csv#category"), parts: file("parts_z.csv"), here: `parts:${file("parts.csv")}` }),
    };
    const saved = path.join(scratch(), "components.csv");
    const { models } = await compare(
      file("embedding.csv"),
      ...Object.entries(sources).flatMap(([name, source]) => ["--with", `${name}=${source}`]),
      ...[...networks("cosine"), ...answers, ...train, "--base", base, "--save-components", saved],
    );
    for (const name of base) check(models[name].r2, "r2_from_raw_inputs", name);
    check(models.hu_ink.r2, "r2_hu_ink");
    if (models.here) check(models.here.r2, "r2_parts_standardised_here");
    for (const name of NETWORKS) check(models[name].variance_kept, "rdm_variance_3_components", name);
    for (const name in expected.train_accuracy_rdm.value) check(models[name].accuracy, "train_accuracy_rdm", name);

    const [ours, theirs] = [saved, file("published_components.csv")].map(readCsv);
    const dot = (column, other) => Math.abs(ours.reduce((sum, item, i) => sum + item[column] * other[i][column], 0));
    for (const name in expected.components_match_published.value)
      check(Math.min(...[1, 2, 3].map((k) => dot(`${name}_${k}`, theirs))), "components_match_published", name);
    for (const k of [0, 1]) check(Math.sqrt(dot(`embedding_${k + 1}`, ours)), "human_singular_values", k);
  });

  test(`${study}: the networks by their principal components and Euclidean distances`, present, async () => {
    const { file, check, answers, compare, networks } = open(study);
    const embedding = file("embedding.csv");
    const cosine = await compare(embedding, ...networks("cosine"), "--route", "features", ...answers);
    const { models, tables } = await compare(embedding, ...networks("euclidean"), ...answers);
    const heldOut = (rows, model) => row(rows, { model, answers: "held out" });
    for (const name of NETWORKS) {
      check(cosine.models[name].r2, `r2_feature_pca_${name}`);
      check(models[name].accuracy, `${study === "shapes" ? "all_rows" : "train"}_accuracy_euclidean`, name);
      if (study !== "shapes") continue;
      checkFigure6(check, `fig6_${name}`, heldOut(tables.accuracy, name));
      check(heldOut(cosine.tables.accuracy, name).accuracy, "validation_accuracy_cosine", name);
    }
  });
}

const slow = sanitized ? { skip: "the tests above cover the same code" } : needs("data/shapes/expected.json");
test("one command gives Tables 1 to 3 and the figures", slow, async () => {
  const out = scratch();
  const env = { ...process.env, TERCET: binary };
  await promisify(execFile)(path.join(root, "scripts/mukherjee-rogers"), [reference("data"), out], { env });
  const found = (name, wanted) => row(readCsv(path.join(out, `${name}.csv`)), wanted);
  for (const [study, base] of Object.entries(BASES)) {
    const { expected, check } = open(study);
    for (const model of base) check(found(`${study}/printed/models`, { model }).r2, `r2_${model}`);
    check(found(`${study}/printed-networks/models`, { model: "clip" }).r2, "r2_feature_pca_clip");
    check(found(`${study}/default/models`, { model: "hu" }).r2, "r2_hu_ink");
    const { f } = found(`${study}/printed/nested`, { member: "resnet18", dim: 1 });
    assertNear(Number(f), expected.nested_resnet18_1.value.F, 0.005);
  }
  for (const model of BASES.shapes)
    checkFigure6(open("shapes").check, `fig6_${model}`, found("shapes/printed/accuracy", { model }));
});

test(
  "figures: neighbours, distance correlations, scaling and Table 1",
  needs("data/figures/expected.json"),
  async () => {
    const { file, expected, check, compare } = open("figures");
    const scores = readCsv(file("quality_published.csv")).map(({ item, score }) => `${item},${score}\n`);
    const quality = path.join(scratch({ "quality.csv": `item,score\n${scores.join("")}` }), "quality.csv");
    const { items, models, tables } = await compare(
      file("embedding.csv"),
      ...["--drop", "DAM072_P_DAPedit", "--axes", "given", "--dims", 2, "--route", "mds"],
      ...["--with", `five=euclidean:${file("embedding_5d.csv")}`, "--with", `quality=${quality}`],
    );
    check(models.five.distance_r, "distance_correlation_2d_5d");
    check(models.quality.distance_r, "distance_correlation_embedding_quality");
    const { nearest_a_in_b: there, nearest_b_in_a: back } = row(tables.distances, { b: "five" });
    [there, back].forEach((share, k) => assertNear(share * items, expected.knn_overlap_2d_5d.value[k], 1e-9));
    for (const k of [0, 1]) {
      check(models.five.eigenvalues[k], "classical_mds_eigenvalues_5d", k);
      check(row(tables.dimensions, { model: "five", dim: k + 1 }).r2, "cross_space_r2", k);
      check(row(tables.reverse, { model: "five", component: k + 1 }).r2, "cross_space_r2", k + 2);
    }
    check(row(tables.reverse, { model: "quality" }).adjusted_r2, "quality_on_embedding", "adj_r2");
  },
);
