import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { enlist } from "../support/accounts.js";
import { ruleByHand } from "../support/exclusions.js";
import { adminToken, eventually, serve, wordStudy } from "../support/server.js";
import { parseCsv, scratch, tercetJson } from "../support/tercet.js";
import { unpack } from "../support/unpack.js";

const study = () =>
  wordStudy("name: s\nitems: words.csv\ntasks: [{ type: pair, trials: 4 }, { type: triplet, trials: 6 }]");
const hasty = () => ({ choice: "left", rt_ms: 400 });
const excludedIn = (rows) => [...new Set(rows.filter((row) => row.excluded === "TRUE").map((row) => row.participant))];

test("a decision by hand reaches results, exports, payment, bundles and analyses, and can be undone", async (t) => {
  const server = await serve(t, [study()]);
  const post = async (route, body) =>
    (await server.request("POST", `/api/studies/s/${route}`, { token: adminToken, body })).body;
  const { exit } = await server.play("s", "alice");
  await server.play("s", "bruno");
  await server.play("s", "quick", hasty);
  const used = ({ questions }) => questions.map((question) => question.used);
  const before = await server.settled("s");
  assert.deepEqual(used(before), [8, 12]);
  await post("analyses", { command: ["screen", "@responses"], task: "triplet" });
  const stale = async () => (await server.admin("/api/studies/s/analyses")).analyses[0].stale;
  assert.equal(await stale(), false);

  assert.deepEqual(used(await ruleByHand(server, "s", "alice", "excluded", " alice is a lab member ")), [4, 6]);
  assert.equal(await stale(), true);
  assert.deepEqual(used(await ruleByHand(server, "s", "quick", "kept", "an expert")), [8, 12]);
  assert.deepEqual(excludedIn(await server.csv("/api/studies/s/responses.csv")), ["alice"]);
  assert.deepEqual(
    (await server.csv("/api/studies/s/participants.csv")).map((row) => [row.by_hand, row.exclusion_reason]),
    [
      ["excluded", "by hand: alice is a lab member"],
      ["", ""],
      ["kept", ""],
    ],
  );
  const { people } = await post("payment", { list: `alice,${exit.code}` });
  assert.match(String(people.find((row) => row.participant === "alice").notes), /excluded from analysis/);

  const { id } = await post("analyses", { command: ["screen", "@responses"], task: "triplet" });
  const { result } = await eventually(async () => {
    const job = await server.admin(`/api/jobs/${id}`);
    assert.equal(job.error, null);
    return job.result && job;
  });
  assert.deepEqual([result.participants, result.excluded], [3, 1]);

  const bundle = path.join(scratch(), "bundle.zip");
  await tercetJson(["export", "s", "--data", server.data, "-o", bundle]);
  const shared = parseCsv(readFileSync(path.join(unpack(bundle), "participants.csv"), "utf8"));
  assert.deepEqual(shared.map((row) => `${row.excluded} ${row.by_hand} ${row.exclusion_reason}`).sort(), [
    "FALSE  ",
    "FALSE kept ",
    "TRUE excluded by hand",
  ]);
  assert.equal((await tercetJson(["import", bundle, "--data", scratch()])).excluded, 1);

  const report = path.join(scratch(), "report.html");
  await tercetJson(["report", "s", "--data", server.data, "-o", report]);
  assert.match(
    readFileSync(report, "utf8"),
    /1 was excluded by an experimenter’s decision.*chose to keep 1 participant/,
  );
  assert.doesNotMatch(readFileSync(report, "utf8"), /\balice\b/);

  await ruleByHand(server, "s", "alice", null);
  assert.equal((await ruleByHand(server, "s", "quick", null)).screening, before.screening);
  assert.deepEqual(excludedIn(await server.csv("/api/studies/s/responses.csv")), ["quick"]);
});

test("only owners decide, with a reason, and each decision is logged", async (t) => {
  const server = await serve(t, [study()]);
  await server.play("s", "quick", hasty);
  const [owner, reader] = [await enlist(server, "Ada", { s: "owner" }), await enlist(server, "Ben", { s: "reader" })];
  const body = { participant: "quick", by_hand: "kept", reason: "an expert" };
  const status = async (who, change) =>
    (await who.call("POST", "/api/studies/s/rulings", { ...body, ...change })).status;
  assert.equal(await status(reader), 403);
  assert.equal(await status(owner, { participant: "nobody" }), 404);
  for (const change of [
    { reason: " " },
    { reason: "x".repeat(501) },
    { by_hand: "yes" },
    { by_hand: undefined },
    { participant: 7 },
  ])
    assert.equal(await status(owner, change), 400);
  assert.equal(await status(owner), 200);
  assert.equal(await status(owner, { by_hand: null, reason: "" }), 200);

  const page = await reader.ok("GET", "/api/studies/s/participant?participant=quick");
  assert.deepEqual(
    page.rulings.map(({ who, by_hand, reason }) => [who, by_hand, reason]),
    [
      ["Ada", null, null],
      ["Ada", "kept", "an expert"],
    ],
  );
  assert.deepEqual(
    [page.presence, page.excluded, page.answers.length, page.answers[9].rt_ms],
    ["finished", true, 10, 400],
  );
  const { changes } = await reader.ok("GET", "/api/studies/s/changes");
  assert.deepEqual([changes[1].who, changes[1].detail], ["Ada", "kept a real participant"]);
});

test("keeping somebody whom an imported file excluded brings their rows back", async (t) => {
  const rows = "participant,winner,loser,excluded\nin,a,b,FALSE\nin,b,c,TRUE\nout,a,c,TRUE\nout,c,b,TRUE\n";
  const data = scratch();
  await tercetJson(["import", path.join(scratch({ "old.csv": rows }), "old.csv"), "--data", data, "--study", "old"]);
  const server = await serve(t, [], { data });
  assert.equal((await server.settled("old")).questions[0].used, 1);
  await ruleByHand(server, "old", "in", "kept", "fine");
  assert.equal((await ruleByHand(server, "old", "out", "kept", "fine")).questions[0].used, 3);
  assert.deepEqual(
    (await server.csv("/api/studies/old/responses.csv")).map((row) => row.excluded),
    ["FALSE", "TRUE", "FALSE", "FALSE"],
  );
  assert.equal((await ruleByHand(server, "old", "out", null)).questions[0].used, 1);
});

test("a large study's ranking obeys an exclusion that was made just before", async (t) => {
  const rows = "ann,a,b\n".repeat(100_000) + "bob,b,a\n".repeat(7);
  const data = scratch({ "pairs.csv": `participant,winner,loser\n${rows}` });
  await tercetJson(["import", path.join(data, "pairs.csv"), "--study", "s", "--data", data]);
  const server = await serve(t, [], { data });
  const shown = async () => (await server.csv("/api/studies/s/quality.csv"))[0].shown;
  assert.equal(await shown(), "100007");
  const body = { participant: "bob", by_hand: "excluded", reason: "He said that he guessed." };
  await server.request("POST", "/api/studies/s/rulings", { token: adminToken, body });
  assert.equal(await shown(), "100000");
});
