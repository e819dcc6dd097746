// The server with many connections, and over many requests. It talks to loopback only.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { memoryMb, untilIdle } from "../support/processes.js";
import { adminToken, eventually, serve, wordStudy } from "../support/server.js";
import { dial } from "../support/sockets.js";
import { binary } from "../support/tercet.js";

const CONNECTED = Number(process.env.CONNECTED ?? 10_000);
const STALLED = Number(process.env.STALLED ?? 1000);
const REQUESTS = Number(process.env.REQUESTS ?? 10_000_000);
const build = path.dirname(binary);

/** Its data folder is beside the binary, since the temporary folder may be in memory. */
async function start(t, trials, args) {
  const data = mkdtempSync(path.join(build, "soak-"));
  const study = wordStudy(`{name: s, items: words.csv, tasks: [{type: triplet, trials: ${trials}}]}`, 40);
  const server = await serve({ after() {} }, [study], { data, args });
  t.after(() => server.stop().finally(() => rmSync(data, { recursive: true })));
  return server;
}

async function connections(server) {
  const { text } = await server.request("GET", "/metrics", { token: adminToken });
  return Number(text.match(/^tercet_connections (\d+)/m)[1]);
}

/** Posts on one connection of its own, which stays open. */
function browser(t, server) {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  return async (route, body, token = "") => {
    const options = { agent, method: "POST", headers: { authorization: `Bearer ${token}` } };
    const reply = await new Promise((resolve, reject) =>
      http
        .request(server.url + route, options, resolve)
        .on("error", reject)
        .end(JSON.stringify(body)),
    );
    const state = await json(reply);
    assert.equal(reply.statusCode, 200, state.error);
    return state;
  };
}

test(`${CONNECTED} participants connected at once all finish, in under 200 MB`, async (t) => {
  const trials = 10;
  const server = await start(t, trials, ["--idle-seconds", 600]);
  const people = [];
  while (people.length < CONNECTED) {
    const wave = Array.from({ length: Math.min(500, CONNECTED - people.length) }, () => browser(t, server));
    const enrol = async (post) => ({ post, ...(await post("/api/studies/s/participants", {})) });
    people.push(...(await Promise.all(wave.map(enrol))));
  }
  assert.ok((await connections(server)) > CONNECTED);
  await Promise.all(
    people.map(async ({ post, token }) => {
      for (let n = 1; n <= trials; n++) {
        const { done } = await post("/api/answers", { answers: [{ n, choice: "left", rt_ms: 2000 }] }, token);
        assert.equal(done, n === trials);
      }
    }),
  );
  assert.equal((await server.settled("s")).answers, CONNECTED * trials);
  t.diagnostic(`${memoryMb(server, "VmHWM")} MB at the peak`);
  assert.ok(memoryMb(server, "VmHWM") < 200);
});

test(`${STALLED} stalled connections do not hold up the others`, async (t) => {
  const server = await start(t, 10);
  async function medianVisitMs(round) {
    const times = [];
    for (let i = 0; i < 51; i++) {
      const began = performance.now();
      await server.play("s", `${round}-${i}`);
      times.push(performance.now() - began);
    }
    return times.sort((a, b) => a - b)[25];
  }
  const alone = await medianVisitMs("alone");
  const beginnings = ["", "GET /heal", "POST /api/answers HTTP/1.1\r\nHost: x\r\nContent-Length: 999\r\n\r\n{"];
  const stalled = [];
  t.after(() => stalled.forEach(({ socket }) => socket.destroy()));
  for (let i = 0; i < STALLED; i++) stalled.push(await dial(server, beginnings[i % beginnings.length]));
  await eventually(async () => (await connections(server)) > STALLED);
  const beside = await medianVisitMs("beside");
  t.diagnostic(`a visit of two requests takes ${alone.toFixed(1)} ms alone, and ${beside.toFixed(1)} ms beside them`);
  assert.ok(beside < alone + 50);
});

test(`memory is flat over ${REQUESTS} requests`, async (t) => {
  const server = await start(t, 200);
  const client = path.join(build, "tests/bench/load_client");
  const seconds = Math.ceil(REQUESTS / 1_000_000);
  const levels = [];
  let requests = 0;
  let answers = 0;
  for (const share of [0.1, 0.4, 0.7, 1]) {
    while (requests < share * REQUESTS) {
      const run = JSON.parse((await promisify(execFile)(client, [server.port, "s", "256", String(seconds)])).stdout);
      requests += run.replies;
      answers += run.answers;
    }
    await eventually(async () => (await server.admin("/api/studies/s/status")).fit.answers === answers, 1_800_000);
    await sleep(answers / 250); // until the live fit has let go of its copy of the answers
    await untilIdle(server);
    levels.push(memoryMb(server, "VmRSS"));
  }
  t.diagnostic(`${requests} requests; at rest ${levels.join(", ")} MB; at the peak ${memoryMb(server, "VmHWM")}`);
  assert.ok(levels.at(-1) < levels[0] + 16);
});
