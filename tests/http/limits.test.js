import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { eventually, serve, wordStudy } from "../support/server.js";
import { dial, HEALTH } from "../support/sockets.js";
import { sanitized, scratch, tercet } from "../support/tercet.js";

const study = () => wordStudy("{name: s, items: words.csv, salmon_api: on, tasks: [{type: triplet, trials: 3}]}");
const from = (address) => ({ "x-forwarded-for": address });
const enrol = (server, headers, participant) =>
  server.request("POST", "/api/studies/s/participants", { headers, body: { params: { participant } } });

async function admitted(server, count, headersFor) {
  const replies = await Promise.all(Array.from({ length: count }, (_, i) => enrol(server, headersFor(i))));
  for (const { status } of replies) assert.ok([200, 429].includes(status));
  return replies.filter(({ status }) => status === 200).length;
}

test("a class of 200 behind one address gets in", async (t) => {
  const server = await serve(t, [study()], { args: ["--proxy", "127.0.0.1"] });
  assert.equal(await admitted(server, 200, () => from("192.0.2.1")), 200);
});

test("behind a declared proxy, each forwarded address has its own rates", async (t) => {
  const args = ["--proxy", "127.0.0.1", "--proxy", "10.0.0.0/9", "--enrolment-rate", 3, "--wrong-passwords", 1];
  const server = await serve(t, [study()], { args });
  assert.equal((await enrol(server, from("192.0.2.1"), "first")).status, 200);
  assert.equal(await admitted(server, 5, (i) => from(`198.51.100.${i}, 192.0.2.1:${i + 1}`)), 2);
  assert.match(
    (await enrol(server, from("::ffff:192.0.2.1, 10.127.0.1"))).body.error,
    /3 an hour.*in 1[12]\d\d seconds/,
  );
  assert.equal((await enrol(server, from("192.0.2.1"), "first")).status, 200, "resuming is free");
  assert.equal(await admitted(server, 5, () => from("192.0.2.1, 10.128.0.1")), 3);
  assert.equal(await admitted(server, 5, (i) => from(`[2001:db8::${i}]:443`)), 3);
  assert.equal(await admitted(server, 5, (i) => from(`2001:db8:0:${i + 1}::1`)), 5);
  assert.equal(await admitted(server, 5, () => ({})), 5, "this machine is exempt");

  const query = (await server.request("GET", "/query")).body;
  const body = { ...query, winner: query.left, puid: "new" };
  const answer = async (address) => (await server.request("POST", "/answer", { headers: from(address), body })).status;
  assert.deepEqual([await answer("192.0.2.1"), await answer("192.0.2.2"), await answer("192.0.2.1")], [429, 200, 200]);

  const guess = async (address) =>
    (await server.request("POST", "/api/session", { headers: from(address), body: { name: "a", password: "b" } }))
      .status;
  assert.deepEqual([await guess("192.0.2.1"), await guess("192.0.2.1"), await guess("192.0.2.2")], [401, 429, 401]);
});

test("an undeclared proxy is neither believed nor exempt", async (t) => {
  const server = await serve(t, [study()], { args: ["--enrolment-rate", 3] });
  assert.equal(await admitted(server, 5, (i) => from(`192.0.2.${i}`)), 3);
  assert.equal(await admitted(server, 1, () => ({ forwarded: "for=192.0.2.9" })), 0);
  assert.equal(server.stderr().match(/not declared with --proxy/g).length, 1);
  const { status, stderr } = await tercet(["serve", "--data", scratch(), "--proxy", "10.0.0.0/33"]);
  assert.deepEqual([status, /not an address/.test(stderr)], [2, true]);
});

test("connections past the limit are told so, one address gets half, and idle ones are closed", async (t) => {
  const server = await serve(t, [], { args: ["--max-connections", 4] });
  const ask = async (address) => (await dial(server, HEALTH, address)).reply;
  const stalled = [await dial(server, "GET /", "127.0.0.2"), await dial(server, "", "127.0.0.2")];
  assert.match(await ask("127.0.0.2"), /^HTTP\/1.1 503[^]*too many connections/);
  assert.match(await ask(), /^HTTP\/1.1 200/);
  stalled.push(await dial(server), await dial(server));
  assert.match(await ask(), /^HTTP\/1.1 503/);
  for (const { socket } of stalled) socket.destroy();
  await eventually(async () => /^HTTP\/1.1 200/.test(await ask("127.0.0.2")));

  const impatient = await serve(t, [], { args: ["--idle-seconds", 1] });
  assert.equal(await (await dial(impatient, "GET /")).reply, "");
});

test("large headers, bodies and nesting are refused within a cap on memory", { timeout: 60_000 }, async (t) => {
  const server = await serve(t, [study()], { wrapper: sanitized ? [] : ["prlimit", `--data=${1 << 30}`] });
  const post = (route, length, body = "") =>
    dial(server, `POST ${route} HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: ${length}\r\n\r\n${body}`);
  assert.match(await (await post("/api/answers", 1e12)).reply, /^HTTP\/1.1 413[^]*limit of 262144 bytes/);
  assert.match(await (await post("/api/answers", 2e5, "[".repeat(2e5))).reply, /^HTTP\/1.1 400[^]*depth/);
  assert.equal((await server.request("GET", "/healthz", { headers: { more: "x".repeat(30_000) } })).status, 431);
  const cookie = Array.from({ length: 38 }, (_, i) => `of_the_university_${i}=${"x".repeat(180)}`).join("; ");
  assert.equal((await server.request("GET", `/s/s?id=${"x".repeat(500)}`, { headers: { cookie } })).status, 200);

  const costly = `{"a":[${"{},".repeat(1_390_000)}{}]}`;
  assert.match(await (await post("/api/studies/s/payment", costly.length, costly)).reply, /^HTTP\/1.1 401/);
  const peak = Number(readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1]);
  assert.ok(sanitized || peak < 100_000, `a stranger's body was parsed: ${peak} kB`);

  const nearlyWhole = " ".repeat(1 << 18);
  const unfinished = [];
  const begin = async () => unfinished.push(await post("/api/answers", 1 << 18, nearlyWhole.slice(1)));
  for (let i = 0; i < 255; i++) await begin();
  const large = async () => (await server.request("POST", "/api/answers", { body: nearlyWhole })).status;
  await eventually(async () => (await begin()) && (await large()) === 503);
  assert.ok((await server.play("s", "unhindered")).done);
  for (const { socket } of unfinished) socket.destroy();
  await eventually(async () => (await large()) === 400);
});

test("a client that hangs up in the middle of a body is let go at once", { timeout: 10_000 }, async (t) => {
  const server = await serve(t, [study()]);
  const { socket, reply } = await dial(server, "POST /api/answers HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n");
  await server.request("GET", "/healthz");
  process.kill(server.pid, "SIGSTOP"); // so that it finds the body and the hang-up together
  await new Promise((resolve) => socket.end("{", resolve));
  process.kill(server.pid, "SIGCONT");
  assert.equal(await reply, "");
});
