import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { categoryStudy, sortByRule } from "../support/category.js";
import { ruleByHand } from "../support/exclusions.js";
import { bar } from "../support/pictures.js";
import { analyse, contentsOf } from "../support/report.js";
import { serve, wordStudy } from "../support/server.js";
import { binary, scratch, tercet, tercetJson } from "../support/tercet.js";
import { unpack } from "../support/unpack.js";

const HOSTILE = "</script><script>alert(1)</script><!--";
const study = (prompt) => `name: s
title: "${HOSTILE}"
items: words.csv
tasks:
  - { type: triplet, trials: 8, validation: 2, prompt: "${prompt}" }
  - { type: pair, name: taste, trials: 6 }
`;
const ids = ["5f3a9c0e1b2d4e6f8a7b9c0d", "anna@example.org", "7", "test"];

async function report(data, ...options) {
  const file = path.join(scratch(), "report.html");
  const summary = await tercetJson(["report", "--data", data, "-o", file, ...options]);
  return { summary, html: readFileSync(file, "utf8"), ...contentsOf(file), file };
}

test("a report tells what happened, names nobody, and agrees with the bundle", async (t) => {
  const file = wordStudy(study("First wording?"), 6);
  let server = await serve(t, [file]);
  const { data } = server;
  assert.match((await tercet(["report", file, "--data", data])).stderr, /no answers from real participants yet/);
  const respond = (rt_ms) => (trial) => ({ choice: trial.left.id < trial.right.id ? "left" : "right", rt_ms });
  await server.play("s", ids[0], respond(2000));
  await server.play("s", ids[1], respond(400));
  await server.stop();
  writeFileSync(file, study("Second wording?"));
  server = await serve(t, [file], { data });
  await server.play("s", ids[2], respond(3000));
  await server.play("s", "by-hand-99", respond(2500));
  await ruleByHand(server, "s", "by-hand-99", "excluded", `same person as ${ids[0].toUpperCase()}`);
  await server.enrol("s", { participant: "only-looked-42" });
  const early = await analyse(server, "s", ["rank", "@responses"]);
  const { token } = await server.enrol("s", { participant: ids[3] });
  await server.answer(token, [{ n: 1, choice: "left", rt_ms: 5000 }]);
  const late = await analyse(server, "s", ["regress", "@responses", "rt_ms ~ factor(participant)"]);
  assert.ok(JSON.stringify(early.result).includes(ids[0]) && JSON.stringify(late.result).includes(ids[1]));

  const made = await report(data, file, "--with-reasons");
  const methods = made.summary.methods.join(" ");
  for (const expected of [
    /from 5 participants, who came through a plain link, (on|from) \d+ [A-Z][a-z]+ 20\d\d.*; 4 finished\./,
    /leave out 1 visitor who gave no answer/,
    /1 was excluded by an experimenter’s decision and 1 for a mean response time under 1500 ms, which left 3\./,
    /The experimenter’s reason was “same person as p\d”\. .* include 1 who had not finished/,
    /3 retained participants chose .* “(First|Second) wording\?” or “(First|Second) wording\?”/,
    /each did 1 to 10 trials \(median 10\), with a median response time of 3,000 ms/,
    /In the pair task “taste”, 2 retained participants .* 12 ordinary answers\. The ordinary trials were drawn at random/,
    /too few for cross-validation, so defaults gave the penalty.* seed 1/,
  ])
    assert.match(methods, expected);
  assert.doesNotMatch(methods, /consent|attention|adaptively|imported|simulated|counterbalanced|folds/i);
  assert.deepEqual(
    made.references.map((text) => text.split(",")[0]),
    ["Bradley", "Jensen", "Mukherjee", "Tamuz"],
  );

  for (const id of [ids[0], ids[1], ids[0].toUpperCase(), "only-looked-42", data])
    assert.ok(!made.html.includes(id), id);
  for (const { participant } of made.analyses[0].result.raters) assert.match(participant, /^p\d$/);
  assert.ok(Object.keys(made.analyses[1].result.terms).some((term) => /participant.*p\d/.test(term)));
  assert.ok(!made.html.includes("<script>alert"));
  assert.equal(made.title, HOSTILE);
  assert.deepEqual(made.summary.analyses, [
    { id: early.id, stale: true },
    { id: late.id, stale: false },
  ]);

  const zip = path.join(scratch(), "s.zip");
  await tercetJson(["export", "--data", data, "-o", zip]);
  const options = { cwd: unpack(zip), env: { ...process.env, PATH: `${path.dirname(binary)}:${process.env.PATH}` } };
  assert.deepEqual(
    made.results.map(({ command }) => command),
    ["screen", "fit", "screen", "rank"],
  );
  for (const { line, result } of made.results)
    assert.deepEqual(JSON.parse(execFileSync("sh", ["-c", line], { ...options, stdio: "pipe" })), result);

  await server.stop();
  const chosen = await report(data, "s", "--analyses", late.id.slice(0, 8));
  assert.ok(!chosen.html.includes("same person"));
  assert.deepEqual(chosen.summary.analyses, [{ id: late.id, stale: false }]);
  assert.match(
    (await tercet(["report", "--data", data, "--analyses", "zz", "-o", made.file])).stderr,
    /starts with "zz"/,
  );
  assert.match((await tercet(["report", "--data", data, "-o", file])).stderr, /not an earlier report/);
  assert.equal(readFileSync(file, "utf8"), study("Second wording?"));
});

test("a report of a category task has its pictures, unless they are not wanted", async (t) => {
  const yaml = "tasks:\n  - { type: category, name: learn, items: taught, trials: 12, block: 6, exposure_ms: 300 }\n";
  const server = await serve(t, [categoryStudy(yaml)]);
  await Promise.all(["a", "b"].map((name) => sortByRule(server, name)));
  const made = await report(server.data);
  assert.match(
    made.summary.methods.join(" "),
    /“angular” and “round”.* for 300 ms\. Feedback was given.*in the 2 retained/,
  );
  assert.doesNotMatch(made.summary.methods.join(" "), /order of tasks/, "only the categories' sides differ");
  assert.equal(made.results[0].result.rules[0].participants, 2);
  assert.equal(Object.keys(made.pictures).length, 12);
  assert.deepEqual((await report(server.data, "--no-pictures")).pictures, {});
});

test("--plot holds the command's result and the pictures of its items, and replaces no input", async () => {
  const cwd = scratch({
    "pairs.csv": "participant,winner,loser\nanna,a,b\nanna,b,c\nben,a,c\nben,c,b\n",
    "images/a.gif": bar(250, 125, [10, 10, 50, 50]),
    "images/b.gif": bar(8, 8, [1, 1, 2, 2]),
    "images/unused.gif": bar(8, 8, [2, 2, 2, 2]),
  });
  const rank = (...options) => tercet(["rank", "pairs.csv", ...options], { cwd });
  const printed = await tercetJson(["rank", "pairs.csv", "--plot", "my plot.html", "--items", "images"], { cwd });
  const { results, pictures } = contentsOf(path.join(cwd, "my plot.html"));
  assert.deepEqual(results[0].result.ranking, printed.ranking);
  assert.equal(results[0].line, "tercet rank pairs.csv --plot 'my plot.html' --items images --json");
  assert.doesNotMatch(JSON.stringify(results), /anna|"ben"/);
  assert.deepEqual(Object.keys(pictures), ["a", "b"]);
  const png = Buffer.from(pictures.a.replace("data:image/png;base64,", ""), "base64");
  assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [192, 96]);

  assert.match((await rank("--plot", "pairs.csv")).stderr, /would replace a file/);
  assert.match((await rank("--plot", "x.html", "-o", "-")).stderr, /--plot needs -o with a file/);
  assert.match((await rank("--plot", "x.html", "--items", "absent")).stderr, /--items absent: /);
  assert.match((await rank("--items", "images")).stderr, /for --plot/);
  assert.ok(!existsSync(path.join(cwd, "x.html")));
});
