// Durable answers per second, with refits running, beside the empty replies per second of one nginx worker
// under the same client and requests. LOAD_SECONDS sets the length of each run.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { startNginx } from "../support/nginx.js";
import { cpuSeconds, memoryMb, untilIdle } from "../support/processes.js";
import { serve } from "../support/server.js";
import { binary, tercetJson } from "../support/tercet.js";

const connections = 256;
const seconds = Number(process.env.LOAD_SECONDS ?? 10);
const targets = { ratio: 0.2, adaptive: 0.8, idleMb: 50 };
const build = path.dirname(binary);
const TMPFS = 0x01021994;

async function load({ port, pid }, ...mode) {
  const before = cpuSeconds({ pid });
  const client = path.join(build, "tests/bench/load_client");
  const { stdout } = await promisify(execFile)(client, [port, "load", connections, seconds, ...mode].map(String));
  return { ...JSON.parse(stdout), serverCpuSeconds: cpuSeconds({ pid }) - before };
}

async function measureNginx() {
  const nginx = await startNginx('return 200 "";');
  return load(nginx, "empty").finally(nginx.stop);
}

async function measureTercet(folder, sampler) {
  assert.notEqual(statfsSync(folder).type, TMPFS, `${folder} is in memory, where syncing costs nothing`);
  const { study } = await tercetJson(["init", path.join(folder, "load")]);
  const tasks = `[{type: triplet, trials: 180, validation: 20, sampler: ${sampler}},
    {type: pair, trials: 50, sampler: ${sampler}}]`;
  writeFileSync(study, `name: load\nitems: images/\ntasks: ${tasks}\n`);
  const server = await serve({ after() {} }, [study], { data: path.join(folder, "data") });
  try {
    await sleep(500);
    const idleBefore = memoryMb(server, "VmRSS");
    let running = true;
    const finished = load(server).finally(() => (running = false));
    const losses = new Set();
    async function watchFits() {
      for (; running; await sleep(200)) {
        const { questions } = await server.admin("/api/studies/load/status");
        const loss = questions.find(({ type }) => type === "triplet")?.loss;
        if (running && loss) losses.add(loss);
      }
    }
    const [result] = await Promise.all([finished, watchFits()]);

    const endedAt = performance.now();
    const status = await server.settled("load");
    const catchUpSeconds = (performance.now() - endedAt) / 1000;
    assert.equal(status.answers, result.answers, "stored and acknowledged answers differ");
    assert.ok(losses.size > 0, "no refit finished during the load");
    await untilIdle(server);
    return {
      ...result,
      refits: losses.size,
      adaptive: status.questions.reduce((sum, { adaptive }) => sum + adaptive, 0),
      catchUpSeconds,
      accuracy: status.questions.find(({ type }) => type === "triplet").test_accuracy,
      memory: { idleBefore, peak: memoryMb(server, "VmHWM"), idleAfter: memoryMb(server, "VmRSS") },
    };
  } finally {
    await server.stop();
  }
}

function measureInNewFolder(sampler) {
  const folder = mkdtempSync(path.join(build, "load-"));
  return measureTercet(folder, sampler).finally(() => rmSync(folder, { recursive: true }));
}

const whole = (number) => Math.round(number).toLocaleString("en-US");
const verdict = (met) => (met ? "met" : "MISSED");
const details = (run) =>
  `latency ${run.p50_ms} ms median, ${run.p99_ms} at 99%, ${run.p999_ms} at 99.9%, ${run.max_ms} at most\n` +
  `    cores busy: server ${(run.serverCpuSeconds / run.seconds).toFixed(2)}, ` +
  `client ${(run.cpu_seconds / run.seconds).toFixed(2)}`;

console.log(`Load: whole participants on ${connections} connections for ${seconds} s, one answer to a request`);
const nginxBefore = await measureNginx();
const [run, steered] = [await measureInNewFolder("random"), await measureInNewFolder("adaptive")];
// Other work on the machine that slowed nginx would flatter the ratio, so its better run counts.
const replyRate = (result) => result.replies / result.seconds;
const [nginx] = [nginxBefore, await measureNginx()].sort((a, b) => replyRate(b) - replyRate(a));
const emptyRate = replyRate(nginx);
console.log(`  nginx, one worker, best of before and after: ${whole(emptyRate)} empty replies/s
    ${details(nginx)}`);

const rate = run.answers / run.seconds;
const ratio = rate / emptyRate;
const { idleBefore, peak, idleAfter } = run.memory;
console.log(`  Tercet: ${whole(rate)} durable answers/s
    ${details(run)}
    ${whole(run.answers)} answers from ${whole(run.participants)} participants acknowledged, and as many stored
    ${run.refits} refits seen during the load; caught up ${run.catchUpSeconds.toFixed(1)} s after it, \
with held-out accuracy ${run.accuracy.toFixed(3)}
  Ratio: ${ratio.toFixed(3)} (target ${targets.ratio} or more: ${verdict(ratio >= targets.ratio)})
  Memory: ${whole(idleBefore)} MB idle before, ${whole(peak)} MB at the peak, ${whole(idleAfter)} MB idle after \
(target under ${targets.idleMb} MB idle: ${verdict(Math.max(idleBefore, idleAfter) < targets.idleMb)})`);

const kept = steered.answers / steered.seconds / rate;
console.log(`  With adaptive sampling: ${whole(kept * rate)} durable answers/s, \
${whole((100 * steered.adaptive) / steered.answers)}% of them adaptive
    ${details(steered)}
  Share of the rate kept: ${kept.toFixed(2)} (target ${targets.adaptive} or more: ${verdict(kept >= targets.adaptive)})`);
