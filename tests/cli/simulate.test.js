import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { listen } from "../support/proxy.js";
import { adminToken, eventually, serve, wordStudy } from "../support/server.js";
import { assertNear, binary, parseCsv, scratch, tercet, tercetJson } from "../support/tercet.js";

const asAdmin = { env: { TERCET_ADMIN_TOKEN: adminToken } };
const smallStudy = () => wordStudy("name: small\nitems: words.csv\ntasks:\n  - {type: triplet, trials: 30}\n");

/** Procrustes r² in the plane, by complex numbers: |Σ a·b̄|² / (Σ|a|² Σ|b|²), or the same with b mirrored. */
function planarR2(first, second) {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const centred = (rows, key) => {
    const values = first.map(({ item }) => Number(rows.find((row) => row.item === item)[key]));
    return values.map((value) => value - sum(values) / values.length);
  };
  const dot = (a, b) => sum(a.map((value, i) => value * b[i]));
  const [x, y, u, v] = [first, second].flatMap((rows) => [centred(rows, "dim1"), centred(rows, "dim2")]);
  const shared = (flip) => (dot(x, u) + flip * dot(y, v)) ** 2 + (dot(y, u) - flip * dot(x, v)) ** 2;
  return Math.max(shared(1), shared(-1)) / ((dot(x, x) + dot(y, y)) * (dot(u, u) + dot(v, v)));
}

test("with 60 participants at once, the live embedding recovers the true space", async (t) => {
  const { study } = await tercetJson(["init", path.join(scratch(), "creatures")]);
  const server = await serve(t, [study]);
  const truth = path.join(scratch(), "truth.csv");
  const result = await tercetJson(["simulate", study, "--url", server.url, "-o", truth], asAdmin);
  assert.equal(result.participants, 60);
  assert.equal(result.answers, 60 * 258);
  assert.ok(result.procrustes_r2 >= 0.9, `r² is ${result.procrustes_r2}`);
  assert.ok(result.quality_correlation > 0.9, `the rank correlation is ${result.quality_correlation}`);
  assert.ok(result.guessers > 0);
  assertNear(result.excluded, result.guessers, 2);
  assertNear(result.test_accuracy, 0.79, 0.07);
  assertNear(result.agreement, 0.8, 0.15);

  const embedding = await server.csv("/api/studies/creatures/embedding.csv?pool=simulated");
  assertNear(planarR2(parseCsv(readFileSync(truth, "utf8")), embedding), result.procrustes_r2, 0.005);
});

test("a rehearsal replaces the last one and leaves real participants alone", async (t) => {
  const study = smallStudy();
  const server = await serve(t, [study]);
  await server.play("small", "simulated-1");
  await tercetJson(["simulate", study, "--data", server.data, "--participants", 5]);
  await tercetJson(["simulate", study, "--data", server.data, "--participants", 3, "--seed", 2]);
  const { pools } = await server.admin("/api/studies/small/status");
  assert.deepEqual([pools.real.answers, pools.real.participants], [30, 1]);
  assert.deepEqual([pools.simulated.answers, pools.simulated.participants], [90, 3]);
});

test("without a server, --data keeps the rehearsal, and nothing is kept otherwise", async (t) => {
  const study = smallStudy();
  const [data, temporary] = [scratch(), scratch()];
  const { stdout } = await tercet(["simulate", study, "--participants", 300], { env: { TMPDIR: temporary } });
  assert.match(stdout, /300 simulated participants gave 9000 answers[^]*0\.9\d\d {2}Procrustes/);
  assert.deepEqual(readdirSync(temporary), []);

  await tercetJson(["simulate", study, "--participants", 4, "--data", data]);
  const server = await serve(t, [study], { data });
  assert.equal((await server.admin("/api/studies/small/status?pool=simulated")).answers, 120);
});

test("the seed fixes the true space, and --truth reads it back", async () => {
  const study = smallStudy();
  async function truthOf(...options) {
    const file = path.join(scratch(), "truth.csv");
    await tercetJson(["simulate", study, "--participants", 1, "-o", file, ...options]);
    return readFileSync(file, "utf8");
  }
  const first = await truthOf("--dims", 3, "--seed", 7);
  assert.match(first, /^item,dim1,dim2,dim3,quality\n/);
  assert.equal(await truthOf("--dims", 3, "--seed", 7), first);
  assert.notEqual(await truthOf("--dims", 3, "--seed", 8), first);
  assert.equal(await truthOf("--truth", path.join(scratch({ "t.csv": first }), "t.csv")), first);
});

test("mistakes are named, and cost no earlier rehearsal", async (t) => {
  const study = smallStudy();
  const server = await serve(t, [study]);
  await tercetJson(["simulate", study, "--url", `${server.url}/`, "--participants", 2], asAdmin);
  const partial = path.join(scratch({ "t.csv": "item,dim1\nw0,1\n" }), "t.csv");
  const other = wordStudy("name: other\nitems: words.csv\ntasks:\n  - {type: pair, trials: 3}\n");
  for (const [args, token, wantedStatus, message] of [
    [[study], "", 2, /needs TERCET_ADMIN_TOKEN/],
    [[study], "not-the-token-of-this-server", 1, /refused the admin token/],
    [[study, "--participants", 0], adminToken, 2, /--participants must be/],
    [[study, "--truth", partial], adminToken, 1, /t\.csv: .*"w1"/],
    [[other], adminToken, 1, /404/],
  ]) {
    const env = { TERCET_ADMIN_TOKEN: token };
    const { status, stderr } = await tercet(["simulate", ...args, "--url", server.url], { env });
    assert.equal(status, wantedStatus, stderr);
    assert.match(stderr, message);
  }
  assert.equal((await server.admin("/api/studies/small/status?pool=simulated")).answers, 60);
});

test("an address without a scheme does not show the token to a proxy", async (t) => {
  const study = smallStudy();
  const server = await serve(t, [study]);
  const seen = [];
  const proxy = await listen(t, (request, reply) => reply.end(void seen.push(request.headers.authorization)));
  const env = { ...asAdmin.env, http_proxy: proxy.url, https_proxy: proxy.url, no_proxy: "", NO_PROXY: "" };
  const run = (url) => tercet(["simulate", study, "--participants", 2, "--url", url], { env });
  assert.equal((await run(new URL(server.url).host)).status, 0);
  assert.equal((await run("lab.test")).status, 1);
  assert.deepEqual(seen, []);
});

test("the demo starts with a map of a rehearsal, and rehearses only once", async (t) => {
  const data = path.join(scratch(), "demo");
  async function visit() {
    const child = spawn(binary, ["demo", "--data", data, "--port", "0", "--json"], {
      env: { ...process.env, ...asAdmin.env },
    });
    const closed = once(child, "close");
    t.after(() => child.kill("SIGKILL"));
    let stdout = "";
    child.stdout.on("data", (chunk) => (stdout += chunk));
    await eventually(() => stdout.includes("\n") || child.exitCode !== null, 60_000);
    const get = (resource) =>
      fetch(`${JSON.parse(stdout).url}/api/studies/demo/${resource}`, {
        headers: { authorization: `Bearer ${adminToken}` },
      });
    await eventually(async () => (await (await get("embedding?pool=simulated")).json()).items.length === 40);
    assert.equal((await (await get("status")).json()).answers, 0);
    const participants = await (await get("participants.csv?pool=simulated")).text();
    child.kill();
    assert.deepEqual(await closed, [0, null]);
    return participants;
  }
  assert.equal(await visit(), await visit());
});

test("a rehearsal that is interrupted or killed leaves no temporary files", async () => {
  for (const signal of ["SIGINT", "SIGKILL"]) {
    const folder = scratch();
    const env = { ...process.env, TMPDIR: folder };
    const child = spawn(binary, ["simulate", smallStudy(), "--participants", "100000"], { env, stdio: "ignore" });
    const ended = once(child, "exit");
    try {
      await eventually(() => readdirSync(folder, { recursive: true }).some((name) => name.endsWith("tercet.db")));
    } finally {
      child.kill(signal);
    }
    assert.equal((await ended)[1], signal);
    await eventually(() => readdirSync(folder).length === 0);
  }
});
