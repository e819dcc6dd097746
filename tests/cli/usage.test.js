// What all commands have in common.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { wordStudy } from "../support/server.js";
import { answers, csv, space } from "../support/simulated.js";
import { parseCsv, scratch, tercet, tercetJson } from "../support/tercet.js";

test("no command has an option twice, and all write their help alike", async () => {
  const listed = async (...words) => (await tercet([...words, "--help"])).stdout.match(/(?<=^ {2})[a-z]+(?= +[A-Z])/gm);
  const parts = (await listed("relations")).map((part) => ["relations", part]);
  const commands = [...(await listed()).map((name) => [name]), ...parts];
  assert.ok(commands.length > 35);
  for (const words of commands) {
    const { stdout: help } = await tercet([...words, "--help"]);
    const options = help.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
    assert.deepEqual(options, [...new Set(options)], words.join(" "));
    assert.doesNotMatch(help, /\bFOLDER\b| \([\d.]+\)$/m, "a folder is DIR, and a default is (default: X)");
  }
});

test("a misspelt command or option gets the nearest one", async () => {
  for (const [args, message] of [
    [["analyze"], /no command "analyze"; did you mean "analyse"/],
    [["fit", "a.csv", "--dim=2"], /no option --dim; did you mean "--dims"/],
    [["export", "a", "--study", "b"], /STUDY or --study, not both/],
    [["rank", "a.csv", "-o", "ranking.xlsx"], /written as CSV/],
  ]) {
    const { status, stderr } = await tercet(args, { cwd: scratch() });
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
  assert.equal((await tercet(["help", "fit"])).stdout, (await tercet(["fit", "--help"])).stdout);
});

test("a stored study is named in the same way to every command", async () => {
  const study = wordStudy("name: small\nitems: words.csv\ntasks:\n  - {type: triplet, trials: 5}\n");
  const options = { env: { TERCET_DATA: path.join(scratch(), "data") }, cwd: scratch() };
  await tercetJson(["simulate", study, "--participants", 1, "--data", options.env.TERCET_DATA]);
  assert.equal((await tercetJson(["simulate", "small", "--participants", 2], options)).answers, 10);
  assert.match((await tercet(["export", "small"], options)).stderr, /--simulated exports the rehearsal/);
  for (const command of [["export"], ["report"], ["plan"], ["simulate"], ["links", "--url", "http://127.0.0.1"]])
    for (const words of [["smal"], ["--study", "smal"]])
      assert.match((await tercet([...command, ...words], options)).stderr, /no study .*"smal"/, command[0]);
});

test("--drop gives what a file without that item's answers gives", async () => {
  const rows = answers(space(8, 2), 400).map((row) => row.map((i) => `i${i}.png`));
  const files = (name, header, all) => ({
    [`${name}.csv`]: csv(header, all),
    [`${name}-less.csv`]: csv(
      header,
      all.filter((row) => !row.includes("i3.png")),
    ),
  });
  const pairs = rows.map((row) => row.slice(1));
  const cwd = scratch({ ...files("rank", "winner,loser", pairs), ...files("fit", "head,winner,loser", rows) });
  for (const [command, figure, ...more] of [
    ["rank", "prior_sd"],
    ["fit", "loss", "--dims=2", "--penalty=0.1"],
  ]) {
    const wanted = await tercetJson([command, `${command}-less.csv`, ...more], { cwd });
    const got = await tercetJson([command, `${command}.csv`, "--drop", "i3", ...more, "-o", "out.csv"], { cwd });
    assert.ok(got.dropped_rows > 50);
    assert.ok(Math.abs(got[figure] - wanted[figure]) < 1e-4, `${got[figure]} is not ${wanted[figure]}`);
    const items = parseCsv(readFileSync(path.join(cwd, "out.csv"), "utf8")).map(({ item }) => item);
    assert.deepEqual([items.length, items.includes("i3.png")], [7, false]);
  }
  assert.match((await tercet(["fit", "fit.csv", "--drop", "i33"], { cwd })).stderr, /--drop: .*i33/);
});
