import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { test } from "node:test";

import { tinyVit } from "../support/pictures.js";
import { adminToken, eventually, serve } from "../support/server.js";
import { parseCsv, scratch, tercetJson } from "../support/tercet.js";

async function rehearsed(t) {
  const { study } = await tercetJson(["init", path.join(scratch(), "s")]);
  const server = await serve(t, [study]);
  await tercetJson(["simulate", study, "--data", server.data, "--participants", 6]);
  return server;
}
const call = (server, method, route, body) => server.request(method, route, { token: adminToken, body });
const start = async (server, command, more) =>
  (await call(server, "POST", "/api/studies/s/analyses", { command, simulated: true, ...more })).body;
const reaches = (server, { id }, states = /done|failed|cancelled/) =>
  eventually(async () => {
    const job = await server.admin(`/api/jobs/${id}`);
    return states.test(job.state) && job;
  }, 120_000);

test("analyses give text, JSON and CSV, build on each other, and outlive the server", async (t) => {
  let server = await rehearsed(t);
  const options = ["--dims", "2", "--penalty", "0.03", "--starts", "2"];
  const fit = await reaches(server, await start(server, ["fit", "@responses", ...options, "-o", "map.csv"]));
  assert.deepEqual([fit.state, fit.files, fit.pool], ["done", ["map.csv"], "simulated"], fit.error);
  assert.match(fit.text, /40 items in 2-D/);
  const exported = path.join(scratch(), "responses.csv");
  await tercetJson(["export", "--data", server.data, "--simulated", "-o", exported]);
  assert.equal(fit.result.objective, (await tercetJson(["fit", exported, ...options])).objective);

  const hu = await reaches(server, await start(server, ["features", "@items", "--kind", "hu", "-o", "hu.csv"]));
  assert.equal(parseCsv((await call(server, "GET", `/api/jobs/${hu.id}/files/hu.csv`)).text).length, 40, hu.error);

  const map = parseCsv((await call(server, "GET", `/api/jobs/${fit.id}/files/map.csv`)).text);
  const line = `item,y\n${map.map(({ item, dim1 }) => `${item},${3 * dim1 + 1}\n`).join("")}`;
  const files = {
    "y.csv": (await call(server, "POST", "/api/uploads", line)).body.upload,
    "map.csv": `${fit.id}/map.csv`,
  };
  const regression = await reaches(
    server,
    await start(server, ["regress", "map.csv", "y.csv", "y ~ I(dim1 / 2)"], { files }),
  );
  assert.ok(regression.result?.r2 > 0.999999, regression.error);

  const endless = await start(server, ["fit", "@responses", "--dims", "20", "--penalty", "0", "--starts", "10000"]);
  await reaches(server, endless, /running/);
  const check = await reaches(server, (await call(server, "POST", "/api/studies/s/files", {})).body);
  assert.equal(check.state, "done", "other jobs do not wait for an analysis");
  await server.stop();
  server = await serve(t, [], { data: server.data });
  assert.deepEqual(await server.admin(`/api/jobs/${fit.id}`), fit);
  assert.match((await server.admin(`/api/jobs/${endless.id}`)).error, /the server stopped/);
  await call(server, "DELETE", `/api/jobs/${fit.id}/files`);
  const { analyses } = await server.admin("/api/studies/s/analyses");
  assert.deepEqual(
    analyses.map(({ analysis, state }) => `${analysis[0]} ${state}`),
    ["fit failed", "regress done", "features done"],
  );
});

test("an analysis can be cancelled, says why it failed, and keeps to its own folder", async (t) => {
  const server = await rehearsed(t);
  const endless = await start(server, ["fit", "@responses", "--dims", "20", "--penalty", "0", "--starts", "10000"]);
  await eventually(async () => /fitting: start/.test((await server.admin(`/api/jobs/${endless.id}`)).log));
  assert.equal((await call(server, "DELETE", `/api/jobs/${endless.id}/files`)).status, 409);
  await call(server, "DELETE", `/api/jobs/${endless.id}`);
  assert.equal((await reaches(server, endless)).state, "cancelled");

  for (const [command, message] of [
    [["password"], /not one of the analyses/],
    [["rank", "@respnses"], /did you mean "responses"/],
  ])
    assert.match((await reaches(server, await start(server, command))).error, message);
  for (const word of ["../../tercet.db", "/etc/hostname", "--output=/tmp/x", "a=hu:../..", "a/../../b", "..:fc7"])
    assert.match((await start(server, ["rank", "@responses", word])).error, /leads out of the job's folder/);
  assert.match((await start(server, ["rank", "x"], { files: { "../x": "0" } })).error, /plain file name/);
  const { id } = await reaches(server, await start(server, ["rank", "@responses"]));
  for (const name of ["job.json", "..%2F..%2Fserver.json"])
    assert.equal((await call(server, "GET", `/api/jobs/${id}/files/${name}`)).status, 404);
});

test("a job runs a network with the server's cache, and downloads from its hub without its token", async (t) => {
  const weights = tinyVit();
  const asked = [];
  const hub = createServer((request, reply) => {
    asked.push([request.url, request.headers.authorization]);
    reply.writeHead(200, { ETag: `"${createHash("sha256").update(weights).digest("hex")}"` }).end(weights);
  }).listen(0, "127.0.0.1");
  t.after(() => hub.close());
  await once(hub, "listening");
  const cache = scratch();
  const { study } = await tercetJson(["init", path.join(scratch(), "s")]);
  const env = { HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`, HF_TOKEN: "secret", HF_HUB_OFFLINE: "0" };
  const server = await serve(t, [study], {
    env: { ...env, no_proxy: "*", HF_HUB_CACHE: cache, TORCH_HOME: cache, TERCET_CACHE: path.relative(".", cache) },
  });
  const features = async (kind, more, files) =>
    reaches(server, await start(server, ["features", "@items", "--kind", kind, "-o", "x.csv", ...more], { files }));

  for (const cached of [0, 40]) {
    const request = { method: "POST", headers: { authorization: `Bearer ${adminToken}` }, body: weights };
    const { upload } = await (await fetch(`${server.url}/api/uploads`, request)).json();
    const job = await features("vit", ["--weights", "w.safetensors"], { "w.safetensors": upload });
    assert.equal(job.result?.cached, cached, job.error);
  }
  assert.match((await features("vgg19", [])).error, /not weights of vgg19/);
  assert.deepEqual(asked, [["/timm/vgg19.tv_in1k/resolve/main/model.safetensors", undefined]]);
  assert.deepEqual(readdirSync(cache).sort(), ["activations", "hashes", "models"]);
});

test("a withdrawn item that was judged is still compared, and a new rehearsal makes results stale", async (t) => {
  const server = await rehearsed(t);
  const [{ item }] = (await server.admin("/api/studies/s/items")).items;
  await call(server, "POST", "/api/studies/s/withdrawn", { items: { [item]: true } });
  const before = await server.settled("s", "?pool=simulated");
  assert.deepEqual([before.items, before.withdrawn], [40, 1]);
  const command = ["compare", "@embedding", "--with", "hu=hu:@items", "--permutations", "9"];
  const compared = await reaches(server, await start(server, command));
  assert.equal(compared.result?.items, 40, compared.error);
  await reaches(server, await start(server, ["rank", "@responses"], { aside: true }));
  const body = { simulated: true, no_pictures: true };
  const { result } = await reaches(server, (await call(server, "POST", "/api/studies/s/report", body)).body);
  assert.match(result.methods.join(" "), /Of those items, 1 was withdrawn/);
  assert.deepEqual(
    result.analyses.map(({ id }) => id),
    [compared.id],
  );

  await reaches(server, (await call(server, "POST", "/api/studies/s/rehearsal", { participants: 6 })).body);
  const { analyses } = await server.admin("/api/studies/s/analyses");
  assert.equal(analyses[0].stale, true);
});
