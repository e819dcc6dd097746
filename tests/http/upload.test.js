import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";

import { childrenOf } from "../support/processes.js";
import { adminToken as token, eventually, serve } from "../support/server.js";
import { sanitized } from "../support/tercet.js";

const pairs = (count) =>
  "participant,winner,loser\n" + Array.from({ length: count }, (_, i) => `p${i % 7},a${i % 5},b${i % 3}\n`).join("");

const upload = async (server, body) => (await server.request("POST", "/api/uploads", { token, body })).body.upload;
const post = (server, body) => server.request("POST", "/api/imports", { token, body });
const inbox = (server) => readdirSync(path.join(server.data, "tercet-jobs/inputs"));

const reaches = (server, { id }, states) =>
  eventually(async () => {
    const job = await server.admin(`/api/jobs/${id}`);
    return states.test(job.state) && job;
  });

async function importText(server, texts, options) {
  const uploads = await Promise.all(texts.map((text) => upload(server, text)));
  return reaches(server, (await post(server, { uploads, ...options })).body, /done|failed/);
}

/** Sends the headers of an upload, and none of its body. */
function announce(server, headers) {
  const request = http.request(`${server.url}/api/uploads`, { method: "POST", headers });
  request.on("error", () => {}).flushHeaders();
  return request;
}

test("an upload is judged before its body is read, and one that is cut short leaves nothing", async (t) => {
  const server = await serve(t, []);
  const authorization = `Bearer ${token}`;
  for (const [headers, status] of [
    [{ "content-length": 1e8 }, 401],
    [{ "content-length": 1e9, authorization }, 413],
  ]) {
    const request = announce(server, headers);
    assert.equal((await once(request, "response"))[0].statusCode, status);
    request.destroy();
  }
  assert.equal((await server.request("POST", "/api/uploads", { body: "a,b" })).status, 401);
  assert.deepEqual(inbox(server), []);
  const request = announce(server, { "content-length": 1e8, authorization });
  request.write(Buffer.alloc(3e6));
  await eventually(() => inbox(server).length === 1);
  request.destroy();
  await eventually(() => inbox(server).length === 0);

  const text = pairs(300_000);
  const id = await upload(server, text);
  assert.ok(readFileSync(path.join(server.data, "tercet-jobs/inputs", `0-${id}`), "utf8") === text);
});

test("uploads are imported by a job, which says what it read or what is wrong", async (t) => {
  const server = await serve(t, []);
  const done = await importText(server, [pairs(20), "winner;loser\na0;b1\n"], { study: "new", id_prefix: "--x" });
  assert.equal(done.result.answers, 21);
  assert.match(done.log, /20 pairs of 8 items from 7 participants/);
  assert.equal((await server.csv("/api/studies/new/responses.csv"))[0].participant, "'--xp0");
  const failed = await importText(server, ["winner,loser\na,b\nc,\n"], { study: "bad" });
  assert.match(failed.error, /^[0-9a-f]{32}: line 3: /);

  const uploads = [await upload(server, pairs(5))];
  assert.equal((await post(server, { uploads, study: "some/study.yaml" })).status, 400);
  assert.equal((await post(server, { uploads, study: "s", data: "elsewhere" })).status, 400);
  assert.equal((await post(server, { uploads: ["../../tercet.db"], study: "s" })).status, 404);
  assert.equal((await server.request("GET", `/api/jobs/${done.id}`)).status, 401);
  assert.equal((await server.admin("/api/studies")).studies.length, 1);
});

test("a job is restrained, waits its turn, and can be cancelled", async (t) => {
  const server = await serve(t, []);
  const uploads = [await upload(server, pairs(1_000_000)), await upload(server, pairs(5))];
  const long = (await post(server, { uploads: [uploads[0]], study: "long" })).body;
  await reaches(server, long, /running/);
  const read = (file) => readFileSync(`/proc/${file}`, "utf8");
  const [child] = childrenOf(server.pid);
  assert.equal(read(`${child}/oom_score_adj`), "1000\n");
  assert.equal(read(`${child}/stat`).split(" ")[18], "19");
  assert.ok(!read(`${child}/environ`).includes(token));
  if (!sanitized) assert.match(read(`${child}/limits`), /Max data size +\d/);

  const short = (await post(server, { uploads: [uploads[1]], study: "short" })).body;
  assert.equal(short.state, "queued");
  await server.request("DELETE", `/api/jobs/${long.id}`, { token });
  await reaches(server, long, /cancelled/);
  await reaches(server, short, /done/);
  assert.deepEqual(
    (await server.admin("/api/studies")).studies.map(({ name }) => name),
    ["short"],
  );
});
