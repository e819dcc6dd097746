import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import {
  addFiles,
  keptFiles,
  openTab,
  outcomeOf,
  runComparison,
  runFit,
  runFormula,
  tableIn,
} from "../support/analyse.js";
import { assertAccessible, assertFitsWidth, openDashboard, phone, press, useBrowser } from "../support/browser.js";
import { bar, tinyVit } from "../support/pictures.js";
import { adminToken, serve } from "../support/server.js";
import { answers, csv, space } from "../support/simulated.js";
import { binary, parseCsv, scratch, tercetJson } from "../support/tercet.js";

const newPage = useBrowser();
const points = space(16, 2);
const name = (i) => `bar${i}.gif`;

/** A study of bars, whose triplets follow `points`, and whose pairs go to the item that lies further right. */
async function answered(t) {
  const triplets = answers(points, 1200).map((row) => row.map(name));
  const pairs = answers(points, 300).map(([a, b]) => (points[a][0] > points[b][0] ? [a, b] : [b, a]).map(name));
  const folder = scratch({
    ...Object.fromEntries(
      points.map((_, i) => [`images/${name(i)}`, bar(16, 16, [0, 0, 2 + (i % 4) * 3, 2 + (i >> 2) * 3])]),
    ),
    "study.yaml": "name: s\nitems: images\ntasks: [{ type: triplet, trials: 2 }, { type: pair, trials: 1 }]\n",
    "triplets.csv": csv("head,winner,loser", triplets),
    "pairs.csv": csv("winner,loser", pairs),
  });
  const cache = scratch();
  const env = { HF_HUB_OFFLINE: "1", HF_HUB_CACHE: cache, TORCH_HOME: cache, TERCET_CACHE: cache };
  const server = await serve(t, [path.join(folder, "study.yaml")], { env });
  await tercetJson(["import", "triplets.csv", "pairs.csv", "--study", "s", "--data", server.data], { cwd: folder });
  await server.settled("s");
  return server;
}

async function download(page, link) {
  const [file] = await Promise.all([page.waitForEvent("download"), link.click()]);
  return [file.suggestedFilename(), readFileSync(await file.path())];
}

test("files are checked and kept, a comparison finds the true model, and its command gives the same", async (t) => {
  const [server, page] = await Promise.all([answered(t), newPage()]);
  await openDashboard(page, server, "s", "analyse");
  const table = (header, cells) =>
    csv(
      header,
      points.map((point, i) => [`bar${i}`, ...cells(point, i)]),
    );
  await addFiles(page, {
    "true places.csv": table("item,dim1,dim2", (point) => point),
    "kinds.csv": `${table("item,kind", (_, i) => ["ab"[i % 2]])}stray,a\n`,
    "broken.csv": "head,winner,loser\na,b,c\na,b\n",
    "mine.safetensors": tinyVit(),
  });
  await keptFiles(page).getByText("broken.csv: line 3").waitFor();
  await keptFiles(page).getByText("Has 1 item that the study lacks: stray.").waitFor();

  const result = await runComparison(page, ["true_places.csv", "kind", "mine.safetensors"]);
  await result.getByText("true_places explains the map best").waitFor();
  for (const title of ["Predicting the answers", "Layer by layer", "What each component contributes"])
    await result.getByRole("heading", { name: title }).waitFor();
  await assertAccessible(page);
  const figure = result.getByRole("figure").filter({ hasText: "Variance explained" });
  const [, data] = await download(page, figure.getByRole("button", { name: "CSV" }));
  const [best] = parseCsv(String(data));
  assert.ok(best.model === "true_places" && best.r2 > 0.8, String(data));
  assert.equal((await tableIn(result, "Each model alone"))[0]["R²"], Number(best.r2).toFixed(3));

  const again = await runComparison(page, ["true_places.csv"]);
  await again.getByText("The command, and its files").click();
  const inputs = [];
  for (const link of await again.locator(".actions", { hasText: "It reads" }).getByRole("link").all())
    inputs.push(await download(page, link));
  const script = `tercet() { "${binary}" "$@"; }\n${await again.locator(".command code").textContent()}`;
  const { stdout } = await promisify(execFile)("sh", ["-ec", script], { cwd: scratch(Object.fromEntries(inputs)) });
  assert.match(stdout, new RegExp(`true_places +euclidean .* ${Number(best.r2).toFixed(3)} `));
});

test("a formula joins the tables that it names, and a result goes stale and is run again", async (t) => {
  const [server, page] = await Promise.all([answered(t), newPage(phone)]);
  // The server stays offline, so the downloads that the page announces fail at once.
  await page.route("**/api/networks", async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), offline: false } }),
  );
  await openDashboard(page, server, "s", "analyse");
  await page.getByText("first downloads 1,817 MB").waitFor();
  const failed = await outcomeOf(page, () => press(page, "Which network explains my participants?"), "failed");
  assert.match(await failed.textContent(), /cannot download alexnet.*add them under “Your files”/);

  await addFiles(page, {
    "drawings.csv": csv(
      "item,child",
      points.map((_, i) => [name(i), `c${i}`]),
    ),
    "children.csv": csv(
      "child,age in years",
      points.map(([x], i) => [`c${i}`, 6 + x]),
    ),
  });
  const regression = await runFormula(page, "`age in years` ~ score");
  const [, slope] = await tableIn(regression, "Coefficients, with 95% intervals");
  assert.ok(slope.Term === "score" && slope.Estimate > 0 && slope.p === "< 0.001", JSON.stringify(slope));
  await assertFitsWidth(page);

  await openTab(page, "Ranking");
  const ranking = await outcomeOf(page, () => press(page, "Rank the items"));
  await ranking.getByText("16 items, ranked from 300 pairs").waitFor();

  const fit = await runFit(page);
  await fit.getByText("16 items in 2 dimensions, from 1,200 answers").waitFor();
  await server.play("s", "late");
  await fit.getByText("3 answers came in after this was run").waitFor();
  const fresh = await outcomeOf(page, () => fit.getByRole("button", { name: "Run again" }).click());
  await fresh.getByText("from 1,202 answers").waitFor();
  await assertFitsWidth(page);
});

test("a withdrawn item stays in a fit unless it is left out", async (t) => {
  const [server, page] = await Promise.all([answered(t), newPage()]);
  await server.request("POST", "/api/studies/s/withdrawn", { token: adminToken, body: { items: { [name(3)]: true } } });
  await server.settled("s");
  await openDashboard(page, server, "s", "analyse");
  await page.getByLabel("Leave out withdrawn items").check();
  assert.match(await (await runFit(page)).textContent(), /without withdrawn items/);
  const [{ id }] = (await server.admin("/api/studies/s/analyses")).analyses;
  const onMap = ({ item }) => item === name(3);
  const { map } = (await server.admin(`/api/jobs/${id}`)).result;
  assert.deepEqual([map.length, map.some(onMap)], [15, false]);
  assert.equal((await server.admin("/api/studies/s/embedding")).items.find(onMap).withdrawn, true);
});
