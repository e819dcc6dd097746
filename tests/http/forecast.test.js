// The live forecast, and the rule that closes a study.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { adminToken, eventually, serve, wordStudy } from "../support/server.js";
import { scratch, tercetJson } from "../support/tercet.js";

const place = ({ id }) => Number(id.slice(1));
const toward = (left, right) => ({ choice: left < right ? "left" : "right", rt_ms: 2000 });
const attentive = ({ head, left, right }) =>
  head
    ? toward(Math.abs(place(head) - place(left)), Math.abs(place(head) - place(right)))
    : toward(place(left), place(right));
const study = (tasks, rest = "") => wordStudy(`name: s\nitems: words.csv\nfit: {dims: 1}\ntasks: [${tasks}]\n${rest}`);
const statusWhen = (server, holds) =>
  eventually(async () => {
    const status = await server.admin("/api/studies/s/status");
    return holds(status) && status;
  });
const isFull = async (server, participant) => (await server.enrol("s", { participant })).total === 0;

test("a study closes at its target and minimum, stays closed, and stays open once reopened", async (t) => {
  const file = study("{type: triplet, trials: 150, stop_at: 0.8}", "participants: {minimum: 3}\nsalmon_api: on");
  let server = await serve(t, [file]);
  await server.enrol("s", { participant: "slow" });
  for (const name of ["a", "b"]) await server.play("s", name, attentive);
  await server.play("s", "hasty", (trial) => ({ ...attentive(trial), rt_ms: 300 }));
  const early = await statusWhen(server, ({ forecasts }) => forecasts[0]?.answers > 280);
  assert.ok(early.forecasts[0].reached && early.forecasts[0].ceiling.value > 0.9);
  assert.equal(early.stopping.closed, false, "only two participants are kept");

  await server.play("s", "c", attentive);
  const { stopping } = await statusWhen(server, (status) => status.stopping.closed);
  assert.equal(stopping.reason[0].kept, 3);
  assert.ok(stopping.reason[0].share.value >= 0.8);
  assert.ok(await isFull(server, "late"));
  const body = { head: 0, left: 1, right: 2, winner: 1, sampler: "Random", puid: "stranger", response_time: 2 };
  assert.match((await server.request("POST", "/salmon/s/answer", { body })).text, /not open to new/);
  assert.equal((await server.play("s", "slow", attentive)).answered, 150);

  await server.stop("SIGKILL");
  server = await serve(t, [file], { data: server.data });
  assert.ok(await isFull(server, "later"));
  assert.deepEqual((await server.admin("/api/studies/s/status")).stopping, stopping);

  assert.equal((await server.request("DELETE", "/api/studies/s/closing")).status, 401);
  await server.request("DELETE", "/api/studies/s/closing", { token: adminToken });
  await server.play("s", "late", attentive);
  const reopened = await statusWhen(server, ({ forecasts }) => forecasts[0]?.answers > 700);
  assert.ok(!reopened.stopping.closed && reopened.stopping.reopened_at);
  assert.ok(!(await isFull(server, "later")));

  await server.stop();
  writeFileSync(file, readFileSync(file, "utf8").replace("0.8", "0.85"));
  server = await serve(t, [file], { data: server.data });
  assert.equal((await statusWhen(server, (status) => status.stopping.closed)).state, "closed");
  await server.request("PUT", "/api/studies/s/state", { token: adminToken, body: { state: "open" } });
  assert.ok(!(await isFull(server, "last")));
});

test("one task short of its target keeps a study open, and is told how many more people it needs", async (t) => {
  const tasks = "{type: triplet, trials: 100, stop_at: 0.6}, {type: pair, trials: 20, stop_at: 0.99}";
  const server = await serve(t, [study(tasks, "participants: {minimum: 1}")]);
  for (const name of ["a", "b"]) await server.play("s", name, attentive);
  const { forecasts } = await statusWhen(server, (status) => status.forecasts[1]?.answers > 37);
  const [map, ranking] = forecasts;
  assert.deepEqual([map.reached, ranking.reached, ranking.measure], [true, false, "reliability"]);
  assert.equal(ranking.more_participants.value, Math.ceil((ranking.answers_needed.value - ranking.answers) / 20));
  assert.ok(!(await isFull(server, "c")));
});

/** Answers about 20 items in a narrow strip, too few for cross-validation to find its width. */
function strip() {
  let state = 4;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const points = Array.from({ length: 20 }, (_, i) => [i, 7 * uniform()]);
  const rows = ["head,winner,loser"];
  while (rows.length <= 450) {
    const [head, a, b] = [0, 1, 2].map(() => Math.floor(20 * uniform()));
    const [toA, toB] = [a, b].map((item) => Math.hypot(...points[item].map((x, k) => x - points[head][k])));
    if (new Set([head, a, b]).size < 3) continue;
    rows.push(uniform() < 0.07 + 0.86 / (1 + (toA / toB) ** 4) ? `w${head},w${a},w${b}` : `w${head},w${b},w${a}`);
  }
  return path.join(scratch({ "strip.csv": rows.join("\n") }), "strip.csv");
}

test("with the dimension left open, a target is not reached while one more dimension would raise the ceiling", async (t) => {
  const yaml =
    "{name: s, seed: 1, items: words.csv, fit: {dims: auto}, tasks: [{type: triplet, trials: 50, stop_at: 0.95}]}";
  const server = await serve(t, [wordStudy(yaml, 20)]);
  await tercetJson(["import", strip(), "--study", "s", "--data", server.data]);
  const [live] = (await statusWhen(server, ({ forecasts }) => forecasts[0]?.share)).forecasts;
  assert.deepEqual([live.fit_dims, live.dims, live.reached], [1, 2, false]);
});

test("the server plans a stored study as a job", async (t) => {
  const server = await serve(t, [study("{type: pair, trials: 10}")]);
  const post = (body) => server.request("POST", "/api/studies/s/plan", { token: adminToken, body });
  assert.equal((await post({ pilot: "answers.csv" })).status, 400);
  const { id } = (await post({ target: 0.7, pay: 2 })).body;
  const job = await eventually(async () => {
    const now = await server.admin(`/api/jobs/${id}`);
    return !["queued", "running"].includes(now.state) && now;
  });
  assert.equal(job.state, "done", job.log);
  assert.equal(job.result.random.cost, 2 * job.result.random.participants);
  assert.equal((await server.csv(`/api/jobs/${id}/file`))[0].sampler, "random");
});
