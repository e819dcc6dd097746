import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { adminToken, serve, wordStudy } from "../support/server.js";
import { assertNear, parseCsv, scratch, tercetJson } from "../support/tercet.js";

const yaml = `
name: s
items: words.csv
tasks:
  - {type: triplet, trials: 90, validation: 10}
  - {type: pair, trials: 30}
`;

/** The words lie on a line in the order of their numbers, and a higher one is better. */
function truthful(trial) {
  const at = (item) => Number(item.text.slice(1)) ** 1.1;
  const cost = (item) => (trial.head ? Math.abs(at(item) - at(trial.head)) : -at(item));
  return { choice: cost(trial.left) < cost(trial.right) ? "left" : "right", rt_ms: trial.head ? 2000 : 100 };
}
const hasty = () => ({ choice: "left", rt_ms: 1499 });
const playAll = (server, prefix, count) =>
  Promise.all(Array.from({ length: count }, (_, i) => server.play("s", prefix + i, truthful)));
const pointsOf = async (server) => (await server.admin("/api/studies/s/embedding")).items.map((item) => item.at);

test("live results follow the answers, leave out the hasty, and agree with the commands", async (t) => {
  const study = wordStudy(yaml);
  let server = await serve(t, [study]);
  assert.deepEqual(await server.csv("/api/studies/s/embedding.csv"), []);
  await playAll(server, "p", 8);
  await server.play("s", "hasty", hasty);
  const status = await server.settled("s");
  const [triplets, pairs] = status.questions;
  assert.deepEqual([status.answers, status.participants, status.finished, status.excluded], [1170, 9, 9, 1]);
  assert.deepEqual([triplets.train + triplets.test, triplets.validation, triplets.agreement], [720, 80, 1]);
  assert.ok(triplets.test_accuracy > 0.8 && triplets.converged);
  assert.equal(pairs.used, 240);
  const [newest] = (await server.admin("/api/studies/s/participants?limit=1")).participants;
  assert.equal(newest.exclusion_reason, "mean response time 1499 ms is under 1500 ms");

  const out = scratch();
  await tercetJson(["export", "s", "--data", server.data, "-o", out]);
  assert.deepEqual(readdirSync(out), ["embedding.csv", "participants.csv", "quality.csv", "responses.csv"]);
  const read = (name) => parseCsv(readFileSync(path.join(out, name), "utf8"));
  for (const name of readdirSync(out)) assert.deepEqual(read(name), await server.csv(`/api/studies/s/${name}`), name);

  const responses = read("responses.csv");
  const kept = responses.filter((row) => row.task === "pair" && row.participant !== "hasty");
  for (const { item, shown, chosen, quality_rank } of read("quality.csv")) {
    assert.equal(+shown, kept.filter((row) => row.left === item || row.right === item).length);
    assert.equal(+chosen, kept.filter((row) => row.winner === item).length);
    assertNear(+quality_rank, chosen / shown, 1e-9);
  }
  const at = new Map(read("embedding.csv").map((row) => [row.item, [row.dim1, row.dim2]]));
  const distance = (a, b) => Math.hypot(at.get(a)[0] - at.get(b)[0], at.get(a)[1] - at.get(b)[1]);
  const held = responses.filter((row) => row.role === "test" && row.excluded === "FALSE");
  const right = held.filter((row) => distance(row.head, row.winner) < distance(row.head, row.loser));
  assertNear(triplets.test_accuracy, right.length / held.length, 1e-9);
  const screened = await tercetJson(["screen", path.join(out, "responses.csv"), "--task", "triplet"]);
  assert.deepEqual([screened.excluded, screened.train, screened.agreement], [1, triplets.train, 1]);

  await server.stop();
  writeFileSync(study, `${yaml}exclude: {min_mean_rt_ms: 0}`);
  server = await serve(t, [study], { data: server.data });
  const relaxed = await server.settled("s");
  assert.deepEqual([relaxed.excluded, relaxed.questions[1].used], [0, 270]);
});

test("the map does not jump as answers arrive, nor at a restart", async (t) => {
  const server = await serve(t, [wordStudy(yaml)]);
  await playAll(server, "p", 10);
  await server.settled("s");
  const before = await pointsOf(server);
  await server.play("s", "hasty", hasty);
  await server.settled("s");
  assert.deepEqual(await pointsOf(server), before, "answers that are left out cause no refit");

  await playAll(server, "q", 5);
  await server.settled("s");
  const after = await pointsOf(server);
  const moved = Math.hypot(...after.flat().map((value, i) => value - before.flat()[i]));
  assert.ok(moved > 0 && moved < 0.4 * Math.hypot(...before.flat()), `moved by ${moved}`);

  await server.stop();
  const restarted = await serve(t, [], { data: server.data });
  await restarted.settled("s");
  assert.deepEqual(await pointsOf(restarted), after);
});

test("two tasks of one type are never pooled", async (t) => {
  const tasks = "[{type: pair, name: neat, trials: 4}, {type: pair, name: funny, trials: 7}]";
  const server = await serve(t, [wordStudy(`{name: s, items: words.csv, tasks: ${tasks}}`)]);
  await server.play("s", "p");
  const refusal = async (route) => (await server.request("GET", `/api/studies/s/${route}`, { token: adminToken })).body;
  assert.match((await refusal("quality.csv")).error, /choose one task, such as "neat" or "funny"/);
  assert.match((await refusal("quality.csv?task=fuuny")).error, /did you mean "funny"/);
  const rows = await server.csv("/api/studies/s/quality.csv?task=funny");
  assert.equal(
    rows.reduce((sum, row) => sum + +row.chosen, 0),
    7,
  );
  assert.equal((await server.csv("/api/studies/s/responses.csv?task=neat")).length, 4);

  const { files } = await tercetJson(["export", "--data", server.data, "-o", scratch()]);
  assert.deepEqual(
    files.map((file) => path.basename(file)),
    ["responses.csv", "participants.csv", "quality-neat.csv", "quality-funny.csv"],
  );
});

test("removing a rehearsal leaves the real answers that lie among it", async (t) => {
  const study = wordStudy("name: s\nitems: words.csv\ntasks: [{ type: pair, trials: 2 }]");
  const server = await serve(t, [study]);
  await server.play("s", "ann");
  await tercetJson(["simulate", study, "--data", server.data, "--participants", 70]);
  await server.play("s", "bob");
  await server.request("DELETE", "/api/studies/s/simulated", { token: adminToken });
  const left = async (pool) =>
    (await server.csv(`/api/studies/s/responses.csv?pool=${pool}`)).map((row) => row.participant);
  assert.deepEqual([await left("real"), await left("simulated")], [["ann", "ann", "bob", "bob"], []]);
  assert.equal((await server.admin("/api/studies/s/status")).pools.simulated.participants, 0);
});
