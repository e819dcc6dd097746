import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { runComparison, runFit, tableIn } from "../support/analyse.js";
import {
  assertAccessible,
  assertFitsWidth,
  goToStage,
  openDashboard,
  phone,
  press,
  useBrowser,
} from "../support/browser.js";
import { categoryStudy, sortByRule } from "../support/category.js";
import { excludeByHand } from "../support/collect.js";
import { bar } from "../support/pictures.js";
import { analyse, chapter, contentsOf, openFile, saved } from "../support/report.js";
import { serve } from "../support/server.js";
import { changeSettings, makeStudy, openStudy, rehearse } from "../support/setup.js";
import { assertNear, needs, parseCsv, reference, scratch, tercetJson } from "../support/tercet.js";
import { zip } from "../support/zip.js";

const newPage = useBrowser();
const shapes = (name) => reference(`data/shapes/${name}`);

const drawnItem = (_, i) => [`bar ${i}.gif`, bar(32, 32, [2 + (i % 3), 2, 3 + i, 4 + ((7 * i) % 20)])];

async function downloadReport(page) {
  await press(page, "Make the report");
  return saved(page.getByRole("link", { name: /-report\.html$/ }));
}

test("a ZIP of images becomes a report, all in the dashboard", async (t) => {
  const server = await serve(t, []);
  const page = await newPage();
  await openDashboard(page, server, "");
  const drawn = !existsSync(shapes("images"));
  const items = drawn ? 16 : 64;
  await makeStudy(page, {
    name: "shapes",
    zip: zip(drawn ? Object.fromEntries(Array.from({ length: items }, drawnItem)) : shapes("images")),
  });
  await changeSettings(page, { Title: "<img src=x onerror=alert(1)> shapes" });
  assert.match(await openStudy(page), /\/s\/shapes$/);
  await goToStage(page, "Publish");
  await page.getByText("Nothing to publish yet").waitFor();
  await rehearse(page, 20);

  await page.goto(`${server.dashboard}#study=shapes&stage=analyse&pool=simulated`);
  await runFit(page);
  const participant = await excludeByHand(page, "fell asleep");
  await goToStage(page, "Analyse");
  await runComparison(page, ["Hu moments", "Low frequencies"]);
  const status = await server.settled("shapes", "?pool=simulated");

  await goToStage(page, "Publish");
  const stale = page.getByRole("checkbox", { name: /Stale$/ });
  assert.equal(await stale.isChecked(), false);
  await stale.check();
  const reasons = page.getByRole("checkbox", { name: /reasons typed/ });
  assert.equal(await reasons.isChecked(), false);
  await reasons.check();
  const file = await downloadReport(page);
  await assertAccessible(page);
  assert.equal(path.basename(file), "shapes-simulated-report.html");
  for (const secret of [participant, server.data]) assert.ok(!readFileSync(file, "utf8").includes(secret), secret);

  await openFile(page, file);
  assert.equal(await page.locator("h1").textContent(), "<img src=x onerror=alert(1)> shapes (simulated data)");
  const methods = await chapter(page, "Methods").textContent();
  assert.match(methods, /from 20 simulated participants/);
  assert.match(
    methods,
    new RegExp(`1 was excluded by an experimenter’s decision.*which left ${20 - status.excluded}\\.`),
  );
  assert.match(methods, /“fell asleep”.*regressed on the components of each of the models “hu” and “low”/s);
  await chapter(page, /\(stale\)$/)
    .getByText("Stale: the data have changed")
    .waitFor();
  const models = await tableIn(chapter(page, /^Comparison/), "Each model alone");
  assert.deepEqual(models.map((row) => row.Model).sort(), ["Hu moments", "Low frequencies"]);
  assert.equal(await page.locator(".result .head:not(:has(.badge))").count(), 0);

  const map = chapter(page, "Similarity map: triplet").locator("figure").first();
  const download = async (name) => readFileSync(await saved(map.getByRole("button", { name })));
  const svg = String(await download("as SVG"));
  assert.equal(svg.match(/href="data:image\/(png|jpeg)/g).length, items);
  assert.match(svg, /Simulated data/);
  assert.equal((await download("as PNG")).toString("latin1", 1, 4), "PNG");
  const rows = parseCsv(String(await download("as CSV")));
  assert.equal(rows.filter(({ pool }) => pool === "simulated").length, items);
});

test(
  "the paper's counts and tables are in the report of its answers",
  needs("data/shapes/expected.json"),
  async (t) => {
    const expected = JSON.parse(readFileSync(shapes("expected.json"), "utf8"));
    const yaml = `name: shapes\nitems: ${shapes("images")}\ntasks: [{ type: triplet, trials: 180 }]\n`;
    const server = await serve(t, [path.join(scratch({ "study.yaml": yaml }), "study.yaml")]);
    const page = await newPage();
    await openDashboard(page, server, "");
    await page.getByText("Import answers from elsewhere").click();
    await page.getByLabel("Judgment files, or a bundle").setInputFiles(shapes("responses.csv"));
    await page.getByLabel("Study name").fill("shapes");
    await press(page, "Import");
    await page.getByRole("status").getByRole("link", { name: "shapes" }).click();

    // The paper's tables rest on its authors' own map and components.
    const components = readFileSync(shapes("published_components.csv"), "utf8");
    const files = {
      "map.csv": components.replace(/^((?:[^,\n]*,){2}[^,\n]*).*$/gm, "$1"),
      "components.csv": components,
    };
    const command = ["compare", "map.csv", "--axes", "given", "--with", "hu=hu-page:@items", "--permutations", "99"];
    command.push("--components", "high,low,overlap,clip=components.csv", "--base", "hu,high,low,overlap");
    await analyse(server, "shapes", [...command, "--triplets", "@responses", "--role", "validation"], files);

    await goToStage(page, "Publish");
    const file = await downloadReport(page);
    for (const id of expected.excluded_ids.value) assert.ok(!readFileSync(file, "utf8").includes(`"${id}"`), id);
    await openFile(page, file);
    const shown = (key) => expected[key].value.toLocaleString("en");
    const methods = await chapter(page, "Methods").textContent();
    for (const text of [
      `Of the ${shown("participants")} participants, ${shown("participants_excluded")} were excluded for a mean response ` +
        `time under 1500 ms, which left ${shown("participants_kept")}.`,
      `${shown("train_rows")} training and ${shown("validation_rows")} validation answers`,
      `${shown("items")} items were embedded in 2 dimensions with the crowd kernel model`,
    ])
      assert.ok(methods.includes(text), `${text} is not in ${methods}`);
    assert.doesNotMatch(methods, /prompt|simulated|at random/);

    /** Within half of the last digit that is shown. */
    const near = (text, value) => {
      const unit = 10 ** -text.match(/\.(\d+)/)[1].length / (text.endsWith("%") ? 100 : 1);
      assertNear(parseFloat(text) / (text.endsWith("%") ? 100 : 1), value, 0.51 * unit);
    };
    const [agreement] = await tableIn(page, "Agreement on validation questions");
    assert.equal(agreement.Questions, shown("validation_triplets"));
    near(agreement.Agreement, expected.agreement.value);
    near(agreement["Leave one out"], expected.agreement_leave_one_out.value);
    near(agreement["Best possible"], expected.agreement_pooled.value);
    assert.equal((await tableIn(page, "Excluded participants")).length, expected.participants_excluded.value);
    const fit = contentsOf(file).results[1].result;
    assertNear(fit.validation_accuracy, expected.penalised_validation_accuracy.value, 0.03);

    const models = await tableIn(page, "Each model alone");
    const model = (title) => models.find((row) => row.Model === title);
    const titles = { hu: "Hu moments", high: "High frequencies", low: "Low frequencies", overlap: "Overlap" };
    for (const [name, title] of Object.entries(titles)) near(model(title)["R²"], expected[`r2_${name}`].value);
    near(model("Hu moments").Accuracy, expected.fig6_hu.value.accuracy);
    const nested = await tableIn(page, "What each model adds to the others");
    for (const dim of [1, 2]) {
      const row = nested.find(({ Member, Dimension }) => Member === "CLIP" && Dimension === String(dim));
      near(row.F, expected[`nested_clip_${dim}`].value.F);
    }
    await assertAccessible(page);
  },
);

test("--plot draws a ranking of words, also on a phone", async () => {
  const cwd = scratch({ "pairs.csv": "winner,loser\n<b>tea,milk\nmilk,rum\n<b>tea,rum\nrum,milk\n" });
  await tercetJson(["rank", "pairs.csv", "--plot", "plot.html"], { cwd });
  const page = await openFile(await newPage(phone), path.join(cwd, "plot.html"));
  assert.equal((await tableIn(page, "Items"))[0].Item, "<b>tea");
  await page.getByRole("button", { name: "Download as SVG" }).waitFor();
  await assertFitsWidth(page);
});

test("a saved network is drawn beside the people who learned its categories", async (t) => {
  const server = await serve(t, [categoryStudy("tasks: [{ type: category, items: taught, trials: 12, block: 6 }]\n")]);
  await Promise.all(["a", "b"].map((name) => sortByRule(server, name)));
  const sets = [{ set: "validation", n: 60, accuracy: 0.9, low: 0.8, high: 0.95 }];
  const network = {
    model: "resnet50",
    transfer: "restricted",
    preset: "paper",
    labels: ["round", "angular"],
    tables: { sets },
  };
  await analyse(server, "s", ["categories", "--network", "network.json"], { "network.json": JSON.stringify(network) });
  const { file } = await tercetJson(["report", "--data", server.data, "-o", path.join(scratch(), "report.html")]);
  const page = await openFile(await newPage(), file);
  const figure = await chapter(page, "People and networks").locator("figure").textContent();
  assert.match(figure, /resnet50, restricted.*Of 2 participants who finished/s);
});
