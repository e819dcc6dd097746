import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { caller, enlist } from "../support/accounts.js";
import { routeTable } from "../support/routes.js";
import { adminToken, eventually, serve, wordStudy } from "../support/server.js";
import { scratch, tercet } from "../support/tercet.js";

const study = (name, more = "") =>
  wordStudy(`{name: ${name}, items: words.csv, tasks: [{type: triplet, trials: 3}], ${more}}`);
const pairs = "participant,winner,loser\np,w0,w1\np,w1,w2\np,w2,w0\n";

const ended = (who, { id }) =>
  eventually(async () => {
    const job = await who.ok("GET", `/api/jobs/${id}`);
    return !["queued", "running"].includes(job.state) && job;
  });
const upload = async (who, text) => (await who.ok("POST", "/api/uploads", text)).upload;
const analyse = async (who, name, command, files) =>
  ended(who, await who.ok("POST", `/api/studies/${name}/analyses`, { command, files }));

async function lab(t) {
  const server = await serve(t, [study("ours", "salmon_api: on"), study("theirs")]);
  const owner = await enlist(server, "owner", { ours: "owner" });
  const reader = await enlist(server, "reader", { ours: "reader" });
  const outsider = await enlist(server, "outsider", { theirs: "owner" });
  const job = await analyse(owner, "ours", ["rank", "in.csv", "-o", "out.csv"], {
    "in.csv": await upload(owner, pairs),
  });
  assert.equal(job.state, "done", job.error);
  return { server, owner, reader, outsider, job };
}

test("the table leaves open only what must be, and says how each change is logged", () => {
  const routes = routeTable();
  assert.deepEqual(
    routes
      .filter(({ pattern, access }) => pattern.startsWith("/api/") && access === "ANYONE")
      .map(({ name }) => name)
      .sort(),
    [
      "DELETE /api/session",
      "GET /api/session",
      "POST /api/invitation",
      "POST /api/password",
      "POST /api/session",
      "POST /api/studies/*/captcha",
      "POST /api/studies/*/participants",
    ],
  );
  for (const { name, method, pattern, access, logged, unlogged, laneless } of routes) {
    if (access === "ANYONE") continue;
    assert.ok(!laneless, `${name} needs a lane, to look its caller up`);
    if (access === "PARTICIPANT") continue;
    if (pattern.startsWith("/api/studies/*")) assert.match(access, /^(MEMBER|OWNER|ADMIN)$/, name);
    if (pattern.startsWith("/api/jobs/*")) assert.match(access, /^(JOB_|ADMIN)/, name);
    assert.equal(
      logged || unlogged,
      method !== "GET",
      `${name}: a GET changes nothing, and all others say what to log`,
    );
    if (access.endsWith("MEMBER")) assert.ok(!logged, `${name} lets read-only members change something`);
  }
});

test("every route is walked by a stranger, a participant, a read-only member and another study's owner", async (t) => {
  const { server, owner, reader, outsider, job } = await lab(t);
  const { token } = await server.enrol("ours");
  const strangers = [
    caller(server),
    caller(server, { token: adminToken.slice(0, -1) }),
    caller(server, { token: "tercet_0" }),
  ];
  const participant = caller(server, { token });
  const logged = await server.admin("/api/changes");
  const absentJob = "0".repeat(32);

  for (const { name, method, pattern, access, body } of routeTable()) {
    if (access === "ANYONE") continue;
    const [there, absent] = access.startsWith("JOB") ? [job.id, absentJob] : ["ours", "nosuch"];
    const call = (who, first = there, headers = undefined) =>
      who.call(
        method,
        pattern.replace("*", first).replace("**", "out.csv").replace("*", "responses"),
        body ? {} : undefined,
        headers,
      );
    const refuses = async (who, status, headers) =>
      assert.equal((await call(who, there, headers)).status, status, name);
    const admits = async (who) => {
      const reply = await call(who);
      assert.ok(![401, 403].includes(reply.status) && reply.status < 500, `${name}: ${reply.text}`);
      assert.doesNotMatch(reply.body?.error ?? "", /no study called|no such job/, name);
    };

    for (const stranger of strangers) await refuses(stranger, 401);
    if (access === "PARTICIPANT") {
      await refuses(owner, 401);
      await admits(participant);
      continue;
    }
    await refuses(participant, 401);
    await refuses(owner, 401, { "sec-fetch-site": "same-site" });
    if (method === "POST") await refuses(owner, 401, { origin: "http://127.0.0.1:1", "content-type": "text/plain" });

    if (access === "ADMIN") for (const who of [owner, reader, outsider]) await refuses(who, 403);
    else if (access === "SIGNED_IN") {
      const reply = await call(outsider);
      if (!pattern.includes("*")) assert.doesNotMatch(reply.text, /"ours"/, name);
      assert.notEqual(reply.status, 401, name);
    } else {
      const [hidden, missing] = [await call(outsider), await call(outsider, absent)];
      assert.equal(hidden.status, 404, name);
      assert.equal(hidden.text, missing.text.replace(absent, there), name);
      await (access.endsWith("OWNER") ? refuses(reader, 403) : admits(reader));
      if (method === "GET") await admits(owner);
    }
  }
  assert.deepEqual(await server.admin("/api/changes"), logged);

  const rehearse = async (who) =>
    (await who.call("POST", "/api/studies/ours/participants", { params: {}, simulated: true })).status;
  assert.deepEqual(await Promise.all([strangers[0], reader, outsider, owner].map(rehearse)), [401, 403, 404, 200]);
  const listed = async (who) =>
    (await who.ok("GET", "/api/studies")).studies.map(({ name, role }) => `${name} ${role}`);
  assert.deepEqual(await Promise.all([owner, reader, outsider].map(listed)), [
    ["ours owner"],
    ["ours reader"],
    ["theirs owner"],
  ]);
});

test("nobody else's upload, result or study can be a job's input or target", async (t) => {
  const { server, owner, reader, outsider, job } = await lab(t);
  const owners = await upload(owner, pairs);
  const start = (files) =>
    outsider.call("POST", "/api/studies/theirs/analyses", { command: ["rank", "in.csv"], files });
  for (const source of [owners, `${job.id}/in.csv`]) assert.equal((await start({ "in.csv": source })).status, 404);
  assert.equal((await outsider.call("POST", "/api/imports", { study: "theirs", uploads: [owners] })).status, 404);
  assert.equal((await analyse(owner, "ours", ["rank", "in.csv"], { "in.csv": `${job.id}/in.csv` })).state, "done");

  const bring = async (who, name) =>
    ended(who, await who.ok("POST", "/api/imports", { study: name, uploads: [await upload(who, pairs)] }));
  for (const who of [outsider, reader]) assert.match((await bring(who, "ours")).error, /"ours" is taken/);
  assert.equal((await server.admin("/api/studies/ours/status")).answers, 0);

  const made = await bring(reader, "fresh");
  assert.equal((await reader.ok("GET", "/api/studies/fresh/status")).role, "owner");
  for (const route of ["/api/studies/fresh/status", `/api/jobs/${made.id}`])
    assert.equal((await owner.call("GET", route)).status, 404);
  const [{ who, via, what }] = (await reader.ok("GET", "/api/studies/fresh/changes")).changes;
  assert.deepEqual([who, via, what], ["reader", "job", "imported answers"]);

  const bundle = await ended(reader, await reader.ok("POST", "/api/studies/ours/bundle", {}));
  await owner.ok("POST", "/api/studies/ours/members", { name: "reader", role: "none" });
  for (const route of ["/api/studies/ours/status", `/api/jobs/${bundle.id}`])
    assert.equal((await reader.call("GET", route)).status, 404);
});

test("an empty admin token lets nobody in", async (t) => {
  const server = await serve(t, [], { env: { TERCET_ADMIN_TOKEN: "" } });
  for (const headers of [{ authorization: "Bearer " }, {}])
    assert.equal((await server.request("GET", "/api/studies", { headers })).status, 401);
});

test("an image is served by an opaque address, and nothing else leaves the data folder", async (t) => {
  const folder = path.join(scratch(), "s");
  assert.equal((await tercet(["init", folder])).status, 0);
  const server = await serve(t, [folder]);
  const { token } = await server.enrol("s", { participant: "p" });
  await server.request("POST", "/api/consent", { token, body: { agree: true } });
  const enrolment = await server.enrol("s", { participant: "p" });
  for (const { item } of (await server.admin("/api/studies/s/items")).items)
    assert.ok(!JSON.stringify(enrolment).includes(item));

  const image = await server.request("GET", enrolment.trials[0].head.url);
  assert.deepEqual([image.status, image.headers.get("content-type")], [200, "image/png"]);
  assert.match(image.headers.get("cache-control"), /immutable/);
  for (const route of ["/media/..%2Ftercet.db", "/media/0%2F..%2F..%2Fserver.json", "/assets/..%2Fschema.sql"])
    assert.equal((await server.request("GET", route)).status, 404);

  const page = await server.request("GET", "/assets/dashboard/main.js");
  const headers = { "if-none-match": page.headers.get("etag") };
  assert.equal((await server.request("GET", "/assets/dashboard/main.js", { headers })).status, 304);
  assert.equal((await server.request("GET", "/s/absent")).status, 404);
  assert.equal(
    (await server.request("GET", "/s/s/?participant=a%26b")).headers.get("location"),
    "../s?participant=a%26b",
  );
  assert.match(
    (await server.request("GET", "/admin")).headers.get("content-security-policy"),
    /frame-ancestors 'none'/,
  );
});
