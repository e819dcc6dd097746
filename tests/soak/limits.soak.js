// Each limit of the server in docs/limits.md, just past it and far past it, under a cap on memory. After each, the
// server must still store answers. It talks to loopback only.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { childrenOf, memoryMb } from "../support/processes.js";
import { adminToken, eventually, serve, wordStudy } from "../support/server.js";
import { dial, HEALTH } from "../support/sockets.js";
import { archive, MIB, packed, plain, png, repeated } from "./oversize.js";

const KIB = 1024;
const CAP_MIB = 1024;
const QUICK_MS = 3000;
const STUDY = "{name: s, items: words.csv, tasks: [{type: triplet, trials: 3}]}";
const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function limit(name, check, args = []) {
  test(name, { timeout: 120_000 }, async (t) => {
    const wrapper = ["prlimit", `--data=${CAP_MIB * MIB}`, "--core=0"];
    const server = await serve(t, [wordStudy(STUDY)], { wrapper, args });
    await check(server);
    await server.play("s", "afterwards");
    const rows = await server.csv("/api/studies/s/responses.csv");
    assert.equal(rows.filter(({ participant }) => participant === "afterwards").length, 3);
    t.diagnostic(`at most ${memoryMb(server, "VmHWM")} MiB`);
  });
}

async function assertRefused(pending, status, reason) {
  const began = Date.now();
  const reply = await pending;
  assert.match(
    reply.text ? `HTTP/1.1 ${reply.status} ${reply.text}` : reply,
    new RegExp(`^HTTP/1.1 ${status}[^]*${reason}`),
  );
  assert.ok(Date.now() - began < QUICK_MS, `it took ${Date.now() - began} ms`);
}

const head = (route, ...lines) => [`${route} HTTP/1.1`, "Host: x", "Connection: close", ...lines, "", ""].join("\r\n");
const send = async (...call) => (await dial(...call)).reply;
const post = (server, route, body) => server.request("POST", route, { token: adminToken, body });
const tally = (values) => values.reduce((counts, value) => ({ ...counts, [value]: (counts[value] ?? 0) + 1 }), {});

async function statuses(count, call) {
  const found = [];
  for (let i = 0; i < count; i++) found.push((await call(i)).status);
  return tally(found);
}

const behindProxy = ["--proxy", "127.0.0.1"];
const headers = { "x-forwarded-for": "192.0.2.1" };

limit(
  "new participants from one address",
  async (server) => {
    const enrol = () => server.request("POST", "/api/studies/s/participants", { headers, body: {} });
    const began = Date.now();
    assert.deepEqual(await statuses(600, enrol), { 200: 600 });
    const later = await statuses(3000, enrol);
    assert.ok(later[429] >= 3000 - (Date.now() - began) / 6000, JSON.stringify(later));
  },
  behindProxy,
);

limit(
  "wrong passwords",
  async (server) => {
    const guess = (name) => server.request("POST", "/api/session", { headers, body: { name, password: "wrong" } });
    assert.deepEqual(await statuses(11, () => guess("ada")), { 401: 10, 429: 1 });
    const together = await Promise.all(numbered(500, (i) => guess(`name${i}`)));
    assert.deepEqual(tally(together.map(({ status }) => status)), { 401: 20, 429: 480 });
    await assertRefused(guess("other"), 429, "wait a minute");
  },
  behindProxy,
);

limit(
  "connections, in all and from one address",
  async (server) => {
    const open = [];
    for (const address of ["127.0.0.2", "127.0.0.3"]) {
      for (let i = 0; i < 250; i++) open.push(await dial(server, "GET /", address));
      await assertRefused(send(server, HEALTH, address), 503, "too many connections");
    }
    await assertRefused(send(server, HEALTH), 503, "too many connections");
    const surplus = [];
    for (let i = 0; i < 3000; i++) surplus.push((await dial(server)).reply);
    await Promise.all(surplus);
    for (const { socket } of open) socket.destroy();
    await eventually(async () => /^HTTP\/1.1 200/.test(await send(server, HEALTH)));
  },
  ["--max-connections", 500],
);

limit(
  "silence",
  async (server) => {
    const starts = ["", "GET /", head("POST /api/answers", "Content-Length: 9")];
    const began = Date.now();
    assert.deepEqual(tally(await Promise.all(numbered(600, (i) => send(server, starts[i % 3])))), { "": 600 });
    assert.ok(Date.now() - began < 2000 + QUICK_MS);
  },
  ["--idle-seconds", 2],
);

limit("an address and headers", async (server) => {
  for (const size of [24 * KIB, 64 * KIB]) {
    await assertRefused(send(server, head(`GET /s/${"a".repeat(size)}`)), 414, "");
    await assertRefused(send(server, head("GET /healthz", `More: ${"a".repeat(size)}`)), 431, "");
    await assertRefused(send(server, head("GET /healthz", ...numbered(size / 8, () => "A: bcd"))), 431, "");
  }
  for (const size of [14 * KIB, 64 * KIB])
    await assertRefused(send(server, head("GET /healthz", `Cookie: a=${"b".repeat(size)}`)), 431, "");
  // The reply can be lost when a connection is closed with this much unread.
  assert.match(await send(server, head("GET /healthz", `More: ${"a".repeat(200 * MIB)}`)), /^(HTTP\/1.1 431|$)/);
});

limit("bodies, announced or not", async (server) => {
  const signedIn = `Authorization: Bearer ${adminToken}`;
  for (const [route, most] of [
    ["POST /api/studies/s/participants", 16 * KIB],
    ["POST /api/answers", 256 * KIB],
    ["PUT /api/studies/s/source", MIB],
    ["POST /api/consent", KIB],
    ["POST /api/studies/s/payment", 4 * MIB],
  ]) {
    const body = " ".repeat(most + 1);
    const chunked = head(route, signedIn, "Transfer-Encoding: chunked");
    for (const request of [
      head(route, signedIn, `Content-Length: ${body.length}`) + body,
      head(route, signedIn, `Content-Length: ${1e15}`),
      `${chunked}${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`,
    ])
      await assertRefused(send(server, request), 413, `limit of ${most} bytes`);
    assert.equal(
      await send(server, `${chunked}ffffffffff\r\n${" ".repeat(32 * MIB)}`),
      "",
      "an endless one is cut off",
    );
  }
  for (const size of [900 * MIB + 1, 1e15])
    await assertRefused(send(server, head("POST /api/uploads", signedIn, `Content-Length: ${size}`)), 413, "limit");
});

limit("answers in one body", async (server) => {
  const { token } = await server.enrol("s");
  for (const count of [1001, 7000]) {
    const body = { answers: numbered(count, () => ({ n: 1, choice: "left", rt_ms: 1 })) };
    await assertRefused(server.request("POST", "/api/answers", { token, body }), 400, "1,?000");
  }
});

/** Sends all but the last byte of each body, and then the last bytes together. */
async function atOnce(server, count, route, body) {
  const open = [];
  for (let i = 0; i < count; i++)
    open.push(await dial(server, head(route, `Content-Length: ${body.length}`) + body.slice(0, -1)));
  await eventually(() => open.every(({ socket }) => !socket.writableLength));
  await sleep(500);
  for (const { socket } of open) socket.write(body.slice(-1));
  return tally((await Promise.all(open.map(({ reply }) => reply))).map((reply) => reply.split(" ")[1]));
}

limit("bodies being received together", async (server) => {
  const body = "{}".padEnd(256 * KIB);
  for (const count of [257, 2000]) {
    const { 401: read, 503: refused } = await atOnce(server, count, "POST /api/answers", body);
    assert.ok(read <= 256 && read + refused === count, `${read} and ${refused}`);
  }
});

limit("bodies that grow a hundredfold when they are parsed", async (server) => {
  const costly = (bytes) => `{"a":[${"{},".repeat(bytes / 3 - 4)}{}]}`;
  assert.deepEqual(await atOnce(server, 15, "POST /api/studies/s/payment", costly(4 * MIB)), { 401: 15 });
  assert.deepEqual(await atOnce(server, 200, "POST /api/answers", costly(256 * KIB)), { 401: 200 });
  assert.deepEqual(await atOnce(server, 3000, "POST /api/answers", costly(8 * KIB)), { 401: 3000 });
});

limit("nesting of JSON", async (server) => {
  for (const depth of [2048, 100_000])
    await assertRefused(post(server, "/api/answers", `{"a":${"[".repeat(depth)}${"]".repeat(depth)}}`), 400, "depth");
});

limit("nesting and aliases of YAML", async (server) => {
  const refuse = (source, why) =>
    assertRefused(post(server, "/api/studies/s/source/check", { source }), 400, `line \\d+: .*(${why})`);
  for (const depth of [32, 400_000]) await refuse(`name: ${"[".repeat(depth)}${"]".repeat(depth)}`, "32 deep");
  await refuse("name: s\ntasks: &t [*t]", "alias");
  const times = (count, alias) => `[${numbered(count, () => alias)}]`;
  const multiplied = (count, levels) =>
    `a0: &a0 x
${numbered(
  levels,
  (i) => `a${i + 1}: &a${i + 1} ${times(count, `*a${i}`)}
`,
).join("")}`;
  await refuse(multiplied(1000, 2), "alias");
  await refuse(multiplied(1000, 30), "alias");
  const question = `&q {name: a, prompt: &long ${"x".repeat(400_000)}, options: ${times(50_000, "*long")}}`;
  await refuse(
    `name: s
tasks: [{type: survey, questions: [${question}]}]`,
    "alias",
  );
  for (const count of [1001, 99_000])
    await refuse(`name: s\nitems: [${numbered(count, (i) => `&${i.toString(36)} a`)}]`, "anchors");
});

const ended = (server, { id }) =>
  eventually(async () => {
    const job = await server.admin(`/api/jobs/${id}`);
    return /done|failed/.test(job.state) && job;
  }, 60_000);

async function upload(server, body) {
  const request = { method: "POST", headers: { authorization: `Bearer ${adminToken}` }, body };
  return (await (await fetch(`${server.url}/api/uploads`, request)).json()).upload;
}

limit("uploaded items", async (server) => {
  const source = "{name: other, items: all, tasks: [{type: pair, trials: 1}]}";
  const make = async (...entries) => {
    const zip = await upload(server, archive([["a.png", plain(png(1, 1))], ...entries]));
    return ended(server, (await post(server, "/api/studies", { source, zip, into: "all" })).body);
  };
  assert.match((await make([`${"a/".repeat(1000)}b.png`, plain("")])).error, /16 deep/);
  assert.match((await make(["b.png", packed(repeated("", "\0", 64 * 1024 * MIB))])).error, /8 GB/);
  const { result, error } = await make(
    ["b.png", plain(png(1, 1))],
    ["endless.png", packed(repeated(png(1, 1), "\0", 7 * 1024 * MIB))],
    ["vast.png", plain(png(1e6, 1e6))],
  );
  assert.match(error ?? JSON.stringify(result.findings), /endless.png is over 64 MB.*vast.png.*128 million/);
});

limit("jobs waiting, and a job's memory", async (server) => {
  const start = (command, files) => post(server, "/api/studies/s/analyses", { command, files });
  const { id } = (await start(["relations", "generate", "sides", "--count", "99998", "-o", "many"])).body;
  const [first] = await eventually(() => childrenOf(server.pid).length && childrenOf(server.pid));
  const table = archive([["a.csv", packed(repeated("head,winner,loser\n", "a,b,c\n", 9e7))]]);
  const hungry = (await start(["screen", "a.zip"], { "a.zip": await upload(server, table) })).body;
  assert.deepEqual(await statuses(500, () => start(["models", "list"])), { 200: 19, 429: 481 });
  await assertRefused(start(["models", "list"]), 429, "20 jobs are waiting");
  assert.ok(Number(readFileSync(`/proc/${first}/limits`, "utf8").match(/data size\s+(\d+)/)[1]) <= totalmem() / 2);

  // Half of a large machine is more than any input needs, so the limit is lowered.
  await server.request("DELETE", `/api/jobs/${id}`, { token: adminToken });
  const second = await eventually(() => childrenOf(server.pid).find((child) => child !== first));
  execFileSync("prlimit", [`--pid=${second}`, `--data=${CAP_MIB * MIB}`]);
  assert.match((await ended(server, hungry)).error, /memory/);
});
