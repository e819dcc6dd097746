import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { caller, enlist, password, secretOf } from "../support/accounts.js";
import { serve, wordStudy } from "../support/server.js";
import { tercet, tercetJson } from "../support/tercet.js";

const yaml = "{name: s, items: words.csv, tasks: [{type: pair, trials: 3}]}";
const signIn = (server, name, password, headers) =>
  server.request("POST", "/api/session", { body: { name, password }, headers });
const choose = (server, body) => server.request("POST", "/api/password", { body });
const lines = ({ changes }) => changes.map(({ who, via, what, detail }) => [who, via, what, detail]).reverse();

test("the printed link makes the first administrator, and a session lasts until it is ended", async (t) => {
  let server = await serve(t, []);
  const setup = secretOf(server.setup_link);
  for (const body of [{ setup: "guess", password }, { password }, { link: setup, password }])
    assert.equal((await choose(server, body)).status, 401);
  assert.match((await choose(server, { setup, password: "short" })).body.error, /at least 10/);
  const signedIn = await choose(server, { setup, name: " Zoë ", password });
  assert.match(signedIn.headers.get("set-cookie"), /HttpOnly; SameSite=Strict$/);
  assert.equal((await choose(server, { setup, name: "second", password })).status, 401);
  const { token } = await caller(server, { signedIn }).ok("POST", "/api/account/tokens", { label: "R" });
  const { link } = await caller(server, { signedIn }).ok("POST", "/api/people", { name: "Ben" });

  await server.stop();
  const database = readFileSync(path.join(server.data, "tercet.db"), "latin1");
  assert.ok(database.includes("$argon2id$"));
  for (const secret of [password, secretOf(caller(server, { signedIn }).cookie), token.slice(-32), secretOf(link)])
    assert.ok(!database.includes(secret) && !server.stderr().includes(secret));

  server = await serve(t, [], { data: server.data });
  assert.equal(server.setup_link, null);
  const first = caller(server, { signedIn });
  assert.equal((await first.ok("GET", "/api/session")).name, "Zoë");
  for (const other of ['g_state={"i_l":0}', "seen=Mon, 4 Jan", "nameless", 'open="quote', "not_tercet_session=1"])
    await first.ok("GET", "/api/studies", undefined, { cookie: `${other}; ${first.cookie}; ${other}` });
  const again = await signIn(server, "ZOE\u0308", password, { "x-forwarded-proto": "https" });
  assert.match(again.headers.get("set-cookie"), /; Secure$/);
  assert.equal((await signIn(server, "Zoë", password, { "sec-fetch-site": "cross-site" })).status, 403);
  await first.ok("DELETE", "/api/session");
  assert.deepEqual([await first.isIn(), await caller(server, { signedIn: again }).isIn()], [false, true]);
});

test("wrong passwords are limited for each name, and do not tell which names exist", async (t) => {
  const server = await serve(t, []);
  await enlist(server, "ada");
  const tries = [];
  for (let i = 0; i < 10; i++) tries.push((await signIn(server, i % 2 ? "ADA" : "ada", "a wrong one")).status);
  assert.deepEqual(tries, Array(10).fill(401));
  assert.equal((await signIn(server, "ada", password)).status, 429);
  const { status, body } = await signIn(server, "nobody", password);
  assert.deepEqual([status, body.error], [401, "the name or the password is wrong"]);
});

test("a link works once, and only the newest from somebody who is still an administrator", async (t) => {
  const server = await serve(t, []);
  const ada = await enlist(server, "ada", {}, { administrator: true });
  for (const [method, body] of [["POST", { administrator: false }], ["DELETE"]])
    assert.match((await ada.call(method, `/api/people/${ada.id}`, body)).body.error, /only administrator/);
  for (const [name, status] of [
    ["ADA ", 409],
    [" ", 400],
    ["a\nb", 400],
    ["x".repeat(81), 400],
    [7, 400],
  ])
    assert.equal((await ada.call("POST", "/api/people", { name })).status, status);

  const works = async ({ link }) =>
    (await server.request("POST", "/api/invitation", { body: { link: secretOf(link) } })).status === 200;
  const first = await ada.ok("POST", "/api/people", { name: "ben" });
  assert.equal((await signIn(server, "ben", "")).status, 401);
  const second = await ada.ok("POST", `/api/people/${first.id}/link`);
  assert.deepEqual([await works(first), await works(second)], [false, true]);
  const race = await Promise.all([0, 1].map(() => choose(server, { link: secretOf(second.link), password })));
  assert.deepEqual(race.map(({ status }) => status).sort(), [200, 401]);

  const ben = caller(server, { signedIn: race.find(({ status }) => status === 200) });
  const pending = await ada.ok("POST", `/api/people/${first.id}/link`);
  await ada.ok("POST", `/api/people/${first.id}`, { administrator: true });
  assert.ok(await works(pending));
  const { token } = await ada.ok("POST", "/api/account/tokens", { label: "R" });
  await ben.ok("DELETE", `/api/people/${ada.id}`);
  assert.deepEqual(
    [await works(pending), await ada.isIn(), await caller(server, { token }).isIn()],
    [false, false, false],
  );
  assert.deepEqual(lines(await ben.ok("GET", "/api/changes")).slice(-2), [
    ["ada", "dashboard", "made an API token", "R"],
    ["ben", "dashboard", "removed somebody", "ada"],
  ]);
});

test("a token has its person's rights until it is revoked, or their password is reset", async (t) => {
  const server = await serve(t, [wordStudy(yaml)]);
  const [ada, ben] = [await enlist(server, "ada", { s: "reader" }), await enlist(server, "ben")];
  const make = async () => {
    const { id, token } = await ada.ok("POST", "/api/account/tokens", { label: "R" });
    return { id, ...caller(server, { token }) };
  };
  const lastUse = async () => (await ada.ok("GET", "/api/account/tokens")).tokens[0].used_at;
  const script = await make();
  assert.equal(await lastUse(), null);
  await script.ok("GET", "/api/studies/s/responses.csv");
  assert.ok(Math.abs(Date.parse(await lastUse()) - Date.now()) < 60_000);
  assert.equal((await script.call("DELETE", "/api/studies/s/simulated")).status, 403);
  assert.equal((await script.call("POST", "/api/account/tokens", { label: "more" })).status, 403);
  assert.equal((await ben.call("DELETE", `/api/account/tokens/${script.id}`)).status, 404);
  await ada.ok("DELETE", `/api/account/tokens/${script.id}`);
  assert.equal(await script.isIn(), false);

  const [kept, elsewhere] = [await make(), caller(server, { signedIn: await signIn(server, "ada", password) })];
  const change = (current) => ada.call("POST", "/api/account/password", { current, password: "another password" });
  assert.deepEqual([(await change("not the one")).status, (await change(password)).status], [403, 200]);
  assert.deepEqual([await ada.isIn(), await kept.isIn(), await elsewhere.isIn()], [true, true, false]);

  const reset = (...words) => tercet(["password", ...words, "--data", server.data], { input: "a third password\n" });
  assert.match((await reset()).stderr, /whose password it is: ada, ben/);
  assert.match((await reset("adda")).stderr, /nobody is called "adda"/);
  assert.equal((await reset("Ada", "--administrator")).status, 0);
  assert.deepEqual([await ada.isIn(), await kept.isIn(), await ben.isIn()], [false, false, true]);
  await caller(server, { signedIn: await signIn(server, "ada", "a third password") }).ok("GET", "/api/people");
});

test("a study's log has the changes from its file, the command line and its owners, and no refused one", async (t) => {
  const file = wordStudy(yaml, 12, { "old.csv": "participant,winner,loser\np,w0,w1\n" });
  let server = await serve(t, [file]);
  await server.stop();
  writeFileSync(file, yaml.replace("s,", "s, title: New,"));
  server = await serve(t, [file], { data: server.data });
  await tercetJson(["import", path.join(path.dirname(file), "old.csv"), "--study", "s", "--data", server.data]);
  const ada = await enlist(server, "ada", { s: "owner" });
  assert.equal((await ada.call("POST", "/api/studies/s/members", { name: "nobody", role: "reader" })).status, 404);
  await ada.ok("DELETE", "/api/studies/s/simulated");
  assert.deepEqual(lines(await ada.ok("GET", "/api/studies/s/changes")), [
    [null, "command line", "made the study", null],
    [null, "command line", "applied a new version of the study file", "title"],
    [null, "command line", "imported answers", "1 new participant"],
    [null, "admin token", "changed the members", "ada is an owner"],
    ["ada", "dashboard", "removed the simulated participants", null],
  ]);

  await Promise.all(Array.from({ length: 50 }, () => ada.ok("DELETE", "/api/studies/s/simulated")));
  const page = await ada.ok("GET", "/api/studies/s/changes");
  const rest = await ada.ok("GET", `/api/studies/s/changes?before=${page.changes.at(-1).id}`);
  assert.deepEqual([page.changes.length, page.more, rest.changes.length, rest.more], [50, true, 5, false]);
});
