import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { canMount, smallDisk } from "../support/disk.js";
import { adminToken, eventually, serve, wordStudy } from "../support/server.js";
import { binary, scratch, tercet, tercetJson } from "../support/tercet.js";

const ROUNDS = Number(process.env.KILL_ROUNDS ?? 4);
const DISK_MB = Number(process.env.DISK_MB ?? 3);
const yaml = `
name: s
items: words.csv
tasks:
  - {type: triplet, trials: 40, validation: 5, sampler: adaptive}
  - {type: pair, trials: 10, sampler: {adaptive: 50, random: 50}}
`;
const shown = (trial) => [trial.head?.text ?? "", trial.left.text, trial.right.text].join();
const choiceOf = (n) => (n % 3 ? "left" : "right");

/** Participants who answer until the server fails, and remember all that they were told. */
function crowd(size) {
  const sent = new Map();
  const acknowledged = new Set();
  const seats = Array.from({ length: size }, (_, seat) => ({ seat, visits: 0 }));

  function remember(person, state) {
    for (const trial of state.trials) {
      const key = `${person.id} ${trial.n}`;
      assert.equal(sent.get(key) ?? shown(trial), shown(trial), "a trial changed after it was sent");
      sent.set(key, shown(trial));
    }
    Object.assign(person, state);
  }

  async function step(server, person) {
    if (!person.trials?.length) {
      person.id = `p${person.seat}-${person.visits}`;
      remember(person, await server.enrol("s", { participant: person.id }));
      person.visits++;
    }
    const { n } = person.trials[0];
    remember(person, await server.answer(person.token, [{ n, choice: choiceOf(n), rt_ms: 2000 }]));
    acknowledged.add(`${person.id} ${n}`);
  }

  return {
    acknowledged,
    /** Resolves with each participant's first failure. */
    run: (server) =>
      Promise.all(
        seats.map(async (person) => {
          try {
            for (;;) await step(server, person);
          } catch (failure) {
            assert.doesNotMatch(failure.message, /trial changed/);
            return failure;
          }
        }),
      ),
    stepAll: (server, count = size) => Promise.all(seats.slice(0, count).map((person) => step(server, person))),
    /** Returns the number of stored answers that were never acknowledged. */
    async verify(server) {
      const rows = await server.csv("/api/studies/s/responses.csv");
      const stored = new Set(rows.map((row) => `${row.participant} ${row.n}`));
      assert.equal(stored.size, rows.length, "an answer is there twice");
      for (const key of acknowledged) assert.ok(stored.has(key), `${key} is lost`);
      for (const row of rows) {
        assert.equal([row.head, row.left, row.right].join(), sent.get(`${row.participant} ${row.n}`));
        assert.equal(row.winner, row[choiceOf(row.n)]);
      }
      assert.equal((await server.admin("/api/studies/s/status")).answers, rows.length);
      return rows.length - acknowledged.size;
    },
  };
}

test("kill -9 under load loses no acknowledged answer and changes no trial", async (t) => {
  const study = wordStudy(yaml, 10);
  const people = crowd(140);
  let server = await serve(t, [study]);
  for (let i = 0; i < 30; i++) await people.stepAll(server, 20); // the sampler's random start
  for (let round = 0; round < ROUNDS; round++) {
    await server.settled("s");
    const before = people.acknowledged.size;
    const running = people.run(server);
    await eventually(() => people.acknowledged.size > before + 300);
    await sleep(Math.random() * 100);
    await server.stop("SIGKILL");
    await running;
    server = await serve(t, [study], { data: server.data });
    await people.verify(server);
  }
  await people.stepAll(server); // with the tokens and trials from before the kill
  assert.equal(await people.verify(server), 0);
  const rows = await server.csv("/api/studies/s/responses.csv");
  assert.ok(rows.filter(({ task, sampler }) => task === "triplet" && sampler === "adaptive").length > 200);
  assert.equal(execFileSync("sqlite3", [path.join(server.data, "tercet.db"), "PRAGMA integrity_check"]) + "", "ok\n");
});

test("SIGTERM under load answers what it has stored", async (t) => {
  const people = crowd(40);
  const server = await serve(t, [wordStudy(yaml)]);
  const running = people.run(server);
  await eventually(() => people.acknowledged.size > 200);
  await server.stop();
  await running;
  assert.equal(await people.verify(await serve(t, [], { data: server.data })), 0);
});

test("when the disk takes no more, answers get 503 and /healthz turns red until it does", async (t) => {
  const people = crowd(20);
  const server = await serve(t, [wordStudy(yaml)]);
  const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  assert.equal((await server.request("GET", "/healthz")).status, 200);
  limitFiles(1_500_000);
  for (const failure of await people.run(server)) assert.equal(failure.actual, 503, failure.message);
  assert.equal((await server.request("GET", "/healthz")).status, 503);
  assert.equal(await people.verify(server), 0);

  limitFiles("unlimited");
  await people.stepAll(server);
  assert.equal(await people.verify(server), 0);
});

test("a disk that really fills loses nothing, and can still be backed up", { skip: !canMount }, async (t) => {
  const server = await serve(t, [wordStudy(yaml)], smallDisk(DISK_MB));
  const { data } = server;
  const ballast = `/proc/${server.pid}/root${data}/ballast`;
  writeFileSync(ballast, Buffer.alloc(DISK_MB * 2 ** 20 - Math.max(1_600_000, DISK_MB * 2 ** 18)));
  const people = crowd(20);
  for (const failure of await people.run(server)) assert.equal(failure.actual, 503, failure.message);
  assert.equal((await server.request("GET", "/healthz")).status, 503);
  assert.match((await server.request("GET", "/metrics", { token: adminToken })).text, /^tercet_storage_ok 0$/m);
  assert.match(server.stderr(), /disk is full/);

  const file = path.join(scratch(), "backup.zip");
  const enter = [`--target=${server.pid}`, "--user", "--mount", "--preserve-credentials"];
  execFileSync("nsenter", [...enter, binary, "backup", "--data", data, "-o", file]);
  const restored = scratch();
  await tercetJson(["restore", file, "--data", restored]);
  assert.equal(await people.verify(await serve(t, [], { data: restored })), 0);

  rmSync(ballast); // which leaves room for the export, too
  await people.stepAll(server);
  assert.equal(await people.verify(server), 0);
});

test("a backup taken under load has every answer that was acknowledged before it", async (t) => {
  const people = crowd(10);
  const server = await serve(t, [wordStudy(yaml)]);
  const running = people.run(server);
  await eventually(() => people.acknowledged.size > 100);
  const before = [...people.acknowledged];
  const { file } = await tercetJson(["backup", "--data", server.data, "-o", scratch()]);
  await server.stop();
  await running;
  const data = scratch();
  await tercetJson(["restore", file, "--data", data]);
  people.acknowledged.clear();
  for (const key of before) people.acknowledged.add(key);
  await people.verify(await serve(t, [], { data }));
});

test("a second server on one data folder is refused, and so is a newer database", async (t) => {
  const server = await serve(t, [wordStudy(yaml)]);
  const second = () => tercet(["serve", "--data", server.data, "--port", 0]);
  assert.match((await second()).stderr, /another server is already using/);
  await server.stop();
  const database = path.join(server.data, "tercet.db");
  execFileSync("sqlite3", [database, "PRAGMA user_version = 99"]);
  const before = readFileSync(database);
  const { status, stderr } = await second();
  assert.equal(status, 1);
  assert.match(stderr, /a newer Tercet wrote this database/);
  assert.ok(before.equals(readFileSync(database)));
});
