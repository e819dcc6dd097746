import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import https from "node:https";
import net from "node:net";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { enlist } from "../support/accounts.js";
import { adminToken, eventually, serve, wordStudy } from "../support/server.js";
import { binary, scratch, tercet, tercetJson } from "../support/tercet.js";

const study = () => wordStudy("{name: s, items: words.csv, tasks: [{type: triplet, trials: 3}]}");

function certify() {
  const folder = scratch();
  const words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lab.test -keyout key -out cert";
  execFileSync("openssl", words.split(" "), { cwd: folder, stdio: "ignore" });
  return { certificate: path.join(folder, "cert"), key: path.join(folder, "key") };
}

test("HTTPS is served from certificate files, also once they are renewed, and commands still reach the server", async (t) => {
  const { certificate, key } = certify();
  const file = study();
  const server = await serve(t, [file], { args: ["--certificate", certificate, "--key", key] });
  assert.match(server.studies[0].link, /^https:/);
  const send = async (method, route, more) => {
    const options = { method, ca: readFileSync(certificate), servername: "lab.test", agent: false, ...more };
    return (await once(https.request(server.url + route, options).end(), "response"))[0].resume();
  };
  assert.equal((await send("POST", "/api/studies/s/participants")).statusCode, 200);
  assert.match((await send("DELETE", "/api/session")).headers["set-cookie"][0], /; Secure/);
  await assert.rejects(
    send("GET", "/healthz", { minVersion: "TLSv1", maxVersion: "TLSv1.1", ciphers: "ALL@SECLEVEL=0" }),
  );
  await tercetJson(["simulate", file, "--participants", 2, "--data", server.data]);

  const [earlier, renewed] = [{ ca: readFileSync(certificate) }, certify()];
  const agent = new https.Agent({ keepAlive: true });
  t.after(() => agent.destroy());
  copyFileSync(renewed.certificate, certificate);
  await eventually(async () => (await send("GET", "/healthz", earlier)) && /still in use/.test(server.stderr()));
  await once(await send("GET", "/healthz", { ...earlier, agent }), "end");
  copyFileSync(renewed.key, key);
  await eventually(() => send("GET", "/healthz").catch(() => false));
  await assert.rejects(send("GET", "/healthz", earlier), /self.signed/);
  assert.equal((await send("GET", "/healthz", { ...earlier, agent })).statusCode, 200, "an open connection lives on");

  const start = (...args) => tercet(["serve", "--data", scratch(), "--port", 0, "--certificate", certificate, ...args]);
  assert.match((await start("--key", certify().key)).stderr, /belong together/);
  assert.match((await start()).stderr, /both --certificate and --key/);
});

test("TLS handshakes that stall leave the processor idle, and the others are served", async (t) => {
  const { certificate, key } = certify();
  const server = await serve(t, [study()], { args: ["--certificate", certificate, "--key", key] });
  const stalled = [[], [22, 3, 1, 2, 0, 1]].map((bytes) => {
    const socket = net.connect(server.port, "127.0.0.1").on("error", () => {});
    socket.write(Buffer.from(bytes));
    return socket;
  });
  t.after(() => stalled.forEach((socket) => socket.destroy()));
  const options = { method: "POST", ca: readFileSync(certificate), servername: "lab.test", agent: false };
  const [reply] = await once(https.request(`${server.url}/api/studies/s/participants`, options).end(), "response");
  assert.equal(reply.resume().statusCode, 200);

  const tasks = `/proc/${server.pid}/task`;
  const thread = readdirSync(tasks).find((id) => readFileSync(`${tasks}/${id}/comm`, "utf8") === "http\n");
  const ticks = () => {
    const [user, system] = readFileSync(`${tasks}/${thread}/stat`, "utf8").split(" ").slice(13);
    return Number(user) + Number(system);
  };
  const before = ticks();
  await sleep(500);
  assert.ok(ticks() - before < 5, "of 50");
});

test("a path prefix works whether or not the proxy removes it", async (t) => {
  const server = await serve(t, [study()], { args: ["--url", "https://example.org/lab/"] });
  assert.equal(server.studies[0].link, "https://example.org/lab/s/s");
  assert.match(server.setup_link, /^https:\/\/example.org\/lab\/admin#setup=/);
  const status = async (route) => (await server.request("GET", route)).status;
  assert.deepEqual(await Promise.all(["/lab/s/s", "/s/s", "/labs/s/s"].map(status)), [200, 200, 404]);
  assert.equal((await server.request("GET", "/lab")).headers.get("location"), "/lab/admin");
  for (const url of ["example.org", "https://example.org/api", "https://example.org/a?b"])
    assert.equal((await tercet(["serve", "--data", scratch(), "--port", 0, "--url", url])).status, 2, url);
});

test("the metrics count what happened, and name only the caller's studies", async (t) => {
  const server = await serve(t, [study()]);
  await server.play("s", "p");
  await server.request("GET", "/nothing");
  const { text } = await server.request("GET", "/metrics", { token: adminToken });
  const samples = Object.fromEntries([...text.matchAll(/^([^#\s]+) (\S+)$/gm)].map(([, name, n]) => [name, Number(n)]));
  for (const [name, value] of Object.entries({
    'tercet_answers{study="s"}': 3,
    'tercet_participants{study="s"}': 1,
    'tercet_requests_total{code="200"}': 2,
    'tercet_requests_total{code="404"}': 1,
    'tercet_request_seconds_bucket{le="+Inf"}': 3,
    tercet_storage_ok: 1,
  }))
    assert.equal(samples[name], value, name);
  assert.ok(samples.process_resident_memory_bytes > 1e6 && samples.tercet_connections > 0);
  assert.doesNotMatch((await (await enlist(server, "monitor", {})).call("GET", "/metrics")).text, /study=/);
});

test("no secret, id or address reaches the log", async (t) => {
  const data = scratch();
  const words = ["serve", study(), "--data", data, "--port", "0", "--log-requests", "--proxy", "127.0.0.1"];
  const child = spawn(binary, words, { env: { ...process.env, TERCET_ADMIN_TOKEN: adminToken } });
  t.after(() => child.kill());
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (log += chunk));
  const [, url, file] = await eventually(() => log.match(/serving at (\S+)[^]* are in (\S+),/));
  const links = readFileSync(file, "utf8");
  assert.equal(statSync(file).mode & 0o777, 0o600);
  const [setup, preview] = [links.match(/#setup=(\w+)/)[1], links.match(/preview=(\w+)/)[1]];
  const post = (route, body, token) =>
    fetch(url + route, {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "x-forwarded-for": "192.0.2.77", authorization: `Bearer ${token}` },
    });
  await (await fetch(`${url}/s/s?preview=${preview}&participant=worker-77`)).text();
  const { token } = await (await post("/api/studies/s/participants", { params: { participant: "worker-77" } })).json();
  await post("/api/answers", { answers: [{ n: 1, choice: "left", rt_ms: 1 }] }, token);
  await post(`/${token}`, {}, adminToken);
  const password = "a long enough password";
  const cookie = (await post("/api/password", { setup, name: "ada", password })).headers.get("set-cookie");
  child.kill();
  await once(child, "close");

  assert.match(log, /^\d{4}-\S+Z POST \/api\/answers 200 [\d.]+ ms$/m);
  for (const secret of [setup, preview, token, adminToken, password, cookie.match(/=(\w+)/)[1], "worker-77", "192.0.2"])
    assert.ok(!log.includes(secret), secret);
  assert.ok(!readFileSync(path.join(data, "tercet.db"), "latin1").includes("192.0.2"));
});
