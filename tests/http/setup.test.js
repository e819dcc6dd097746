import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { adminToken as token, eventually, serve, wordStudy } from "../support/server.js";
import { scratch, tercetJson } from "../support/tercet.js";
import { zip } from "../support/zip.js";

const svg = (n) => `<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><circle r="${n + 1}"/></svg>`;
const pictures = (names, folder = "", from = 0) =>
  Object.fromEntries([...names].map((name, i) => [`${folder}${name}.svg`, svg(from + i)]));
const yaml = (task = "trials: 6", items = "images/", name = "s") =>
  `name: ${name}\nitems: ${items}\ntasks:\n  - { type: triplet, ${task} }\n`;

const call = (server, method, route, body) => server.request(method, `/api/studies${route}`, { token, body });
const setup = (server, study = "s") => server.admin(`/api/studies/${study}/setup`);
const names = async (server, study) => (await setup(server, study)).items.map(({ item }) => item).sort();
const setState = (server, state) => call(server, "PUT", "/s/state", { state });
const withdraw = (server, items) => call(server, "POST", "/s/withdrawn", { items });

async function job(server, route, body, bytes) {
  const sent =
    bytes &&
    (await fetch(`${server.url}/api/uploads`, {
      method: "POST",
      body: bytes,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/zip" },
    }));
  const reply = await call(server, "POST", route, { ...body, ...(sent && { zip: (await sent.json()).upload }) });
  assert.equal(reply.status, 200, reply.text);
  return eventually(async () => {
    const latest = await server.admin(`/api/jobs/${reply.body.id}`);
    return /done|failed/.test(latest.state) && latest;
  });
}

async function made(server, ...rest) {
  const { result, error } = await job(server, ...rest);
  assert.equal(error, null);
  return result;
}

/** The names of all the items that a new participant sees. */
async function seenBy(server, participant, study = "s") {
  const { items } = await server.admin(`/api/studies/${study}/items`);
  const { seen } = await server.play(study, participant);
  const ids = new Set(seen.flatMap(({ head, left, right }) => [head.id, left.id, right.id]));
  return items.filter(({ id }) => ids.has(id)).map(({ item }) => item);
}

test("a ZIP becomes a draft, which takes previews and rehearsals but no participants", async (t) => {
  const server = await serve(t, []);
  const { templates } = await server.admin("/api/templates");
  const files = { ...pictures("abcdef", "mine/"), "mine/twin.svg": svg(0), "mine/cut.png": "nothing" };
  await made(server, "", { source: templates.plain, into: "images/" }, zip(files));
  const { items, findings, source } = await setup(server, "my-study");
  assert.deepEqual([items.length, items[0].item, source], [7, "a.svg", templates.plain]);
  assert.deepEqual(
    findings.map(({ kind, item }) => `${kind} ${item}`),
    ["left_out cut.png", "duplicate twin.svg"],
  );

  assert.deepEqual(await server.enrol("my-study"), { needs: "opening", state: "draft" });
  const { preview_link } = await server.admin("/api/studies/my-study/status");
  assert.equal((await server.enrol("my-study", { preview: preview_link.split("=")[1] })).preview, true);
  assert.equal((await made(server, "/my-study/rehearsal", { participants: 2 })).answers, 2 * 116);
  const [{ state, pools }] = (await server.admin("/api/studies")).studies;
  assert.deepEqual([state, pools.real.participants, pools.simulated.participants], ["draft", 0, 2]);
  assert.match((await job(server, "", { source, into: "images/" }, zip(files))).error, /"my-study" already/);
  assert.match(
    (await job(server, "", { source: yaml(), into: "images/" }, Buffer.from("no"))).error,
    /opened as a ZIP/,
  );
});

test("items that are replaced before anybody has started leave no trace", async (t) => {
  const server = await serve(t, []);
  await made(server, "", { source: yaml("trials: 30, sampler: adaptive"), into: "images/" }, zip(pictures("uvwxyz")));
  await made(server, "/s/rehearsal", { participants: 2 });
  await made(server, "/s/files", { into: "images/" }, zip(pictures("abcd")));
  const { items, pools } = await server.settled("s", "?pool=simulated");
  assert.deepEqual([items, pools.simulated.participants], [4, 0]);
  assert.equal((await made(server, "/s/rehearsal", { participants: 1 })).answers, 30);
  await setState(server, "open");
  assert.deepEqual(await seenBy(server, "first"), ["a.svg", "b.svg", "c.svg", "d.svg"]);
});

test("imported answers get their pictures, and take no participants until opened", async (t) => {
  const data = scratch();
  const old = path.join(scratch({ "old.csv": "participant,head,winner,loser\np,a,b,c\n" }), "old.csv");
  await tercetJson(["import", old, "--data", data, "--study", "s"]);
  const server = await serve(t, [], { data });
  assert.equal((await call(server, "GET", "/s/setup")).status, 409);
  await made(server, "/s/files", { source: yaml(), into: "images/" }, zip(pictures("abcd")));
  assert.equal((await server.csv("/api/studies/s/responses.csv"))[0].winner, "b.svg");
  assert.equal((await server.enrol("s")).state, "draft");
});

test("labelled images are drawn for a template, and keep their labels through edits", async (t) => {
  const server = await serve(t, []);
  const task = (trials) => `name: s\ntasks: [{ type: category, items: images/doubled, trials: ${trials} }]`;
  await made(server, "", { source: task(40), relation: "sides" });
  const all = await names(server);
  assert.equal((await withdraw(server, { [all[0]]: true })).status, 200);
  assert.equal((await call(server, "PUT", "/s/source", { source: task(10) })).body.trials, 10);
  assert.equal((await made(server, "/s/rehearsal", { participants: 1 })).answers, 10);
  assert.equal((await withdraw(server, Object.fromEntries(all.slice(1, -1).map((name) => [name, true])))).status, 409);
});

test("those under way finish while a study is paused, closed or archived", async (t) => {
  const server = await serve(t, [wordStudy(`${yaml("trials: 2", "words.csv")}salmon_api: on`)]);
  for (const state of ["paused", "closed", "archived"]) {
    await setState(server, "open");
    await server.enrol("s", { participant: `early-${state}` });
    assert.equal((await setState(server, state)).status, 200);
    const late = await server.enrol("s", { participant: "late" });
    assert.equal(late.state ?? late.exit.outcome, state === "closed" ? "full" : state);
    assert.equal((await server.play("s", `early-${state}`)).exit.outcome, "complete");
    const body = { head: 0, left: 1, right: 2, winner: 1, sampler: "Random", puid: "stranger", response_time: 2 };
    assert.match((await server.request("POST", "/salmon/s/answer", { body })).text, /not open to new/);
  }
  assert.equal((await setState(server, "draft")).status, 409);
  assert.equal((await setState(server, "ajar")).status, 400);
  await setState(server, "open");
  assert.equal((await server.play("s", "late")).exit.outcome, "complete");
});

test("an edit is checked by line, and neither overwrites another nor changes what answers mean", async (t) => {
  const source = yaml("trials: 4, validation: 2", "words.csv");
  const server = await serve(t, [wordStudy(source)]);
  const { tag } = await setup(server);
  const check = async (text) => (await call(server, "POST", "/s/source/check", { source: text })).body;
  assert.match((await check(source.replace("4", "x"))).error, /^study.yaml: line 4: .*trials/);
  assert.match((await check(source.replace("name: s", "name: t"))).error, /line 1: the name must stay/);
  assert.match((await check(`${source}captcha: { provider: turnstile, site_key: k }`)).error, /SECRET/);
  const guarded = zip({ "study.yaml": `${source}captcha: { provider: turnstile, site_key: k }` });
  assert.match((await job(server, "/s/files", {}, guarded)).error, /save the change to "captcha" first/);
  assert.equal((await check(source.replace("4", "5"))).trials, 7);
  assert.equal((await server.play("s", "first")).seen.length, 6);

  const put = (text, from) => call(server, "PUT", "/s/source", { source: text, tag: from });
  assert.match((await put(source.replace("2", "3"), tag)).body.error, /started with 2 validation trials/);
  assert.equal((await put(source.replace("4", "5"), tag)).status, 200);
  assert.match((await put(source.replace("4", "9"), tag)).body.error, /changed elsewhere/);
  assert.equal((await server.play("s", "second")).seen.length, 7);
});

test("a study file from the dashboard reaches nothing outside its upload", async (t) => {
  const outside = scratch({ "words.csv": "item\na\nb\nc\nd\n", ...pictures("abcd", "images/") });
  const server = await serve(t, [wordStudy(yaml("trials: 2", "words.csv"))]);
  const climb = `${"../".repeat(12)}${outside}`;
  for (const source of [
    yaml("trials: 2", `${outside}/images`),
    yaml("trials: 2", `${climb}/words.csv`),
    yaml(`trials: 2, fixed: ${climb}/words.csv`, "words.csv"),
    yaml(`trials: 2, labels: ${outside}/words.csv`, "words.csv").replace("triplet", "category"),
  ]) {
    const refusal = /^study.yaml: line \d: ".*" is not among the study's files/;
    assert.match((await call(server, "PUT", "/s/source", { source })).body.error, refusal);
    assert.match((await job(server, "/s/files", {}, zip({ "study.yaml": source }))).error, refusal);
  }
  const linked = scratch({ "study.yaml": yaml() });
  symlinkSync(path.join(outside, "images"), path.join(linked, "images"));
  assert.match((await job(server, "/s/files", {}, zip(linked, "--symlinks"))).error, /"images\/" is not among/);
  assert.equal((await call(server, "POST", "", { source: yaml(), zip: `${climb}/words.csv` })).status, 404);
});

test("items are added, replaced, withdrawn and brought back, and a copy has no answers", async (t) => {
  const server = await serve(t, []);
  const source = yaml("trials: 60, checks: checks.csv");
  const files = {
    "study.yaml": source,
    "checks.csv": "head,left,right,answer\na,b,c,b\nd,b,c,c\n",
    ...pictures("abcde", "images/"),
  };
  await made(server, "", {}, zip(files));
  await setState(server, "open");
  await made(server, "/s/files", { into: "images/", add: true }, zip(pictures("f", "", 9)));
  await withdraw(server, { "a.svg": true });
  assert.deepEqual(await seenBy(server, "first"), ["b.svg", "c.svg", "d.svg", "e.svg", "f.svg"]);
  assert.equal((await withdraw(server, { "b.svg": true, "c.svg": true, "d.svg": true })).status, 409);
  assert.equal((await withdraw(server, { "z.svg": true })).status, 400);
  const replace = async (set) => (await job(server, "/s/files", { into: "images/" }, zip(set))).error;
  assert.match(await replace(pictures("abcd", "", 1)), /"a.svg" has changed since participants started/);
  assert.match(await replace(pictures("abc")), /checks.csv asks about "d.svg"/);
  assert.equal(await replace(pictures("abcde")), null);

  assert.equal((await call(server, "POST", "/s/copies", { source })).status, 409);
  await call(server, "POST", "/s/copies", { source: source.replace("name: s", "name: t") });
  assert.deepEqual((await setup(server, "t")).items, (await setup(server)).items);
  const { state, answers } = await server.admin("/api/studies/t/status");
  assert.deepEqual([state, answers], ["draft", 0]);
  await withdraw(server, { "a.svg": false });
  assert.deepEqual(await seenBy(server, "second"), ["a.svg", "b.svg", "c.svg", "d.svg", "e.svg"]);
});

test("a restart undoes nothing that was done in the dashboard", async (t) => {
  const file = wordStudy(yaml("trials: 40"), 0, pictures("abcde", "images/"));
  let server = await serve(t, [file]);
  async function restart() {
    await server.stop();
    server = await serve(t, [file], { data: server.data });
    return server.notes.join("\n");
  }
  assert.equal((await setup(server)).findings, null);
  await made(server, "/s/files", {});
  await withdraw(server, { "a.svg": true });
  assert.deepEqual((await setup(server)).findings, []);
  appendFileSync(file, "title: From the file\n");
  assert.doesNotMatch(await restart(), /refused/);
  assert.deepEqual(await seenBy(server, "first"), ["b.svg", "c.svg", "d.svg", "e.svg"]);

  const source = readFileSync(file, "utf8").replace("file", "dashboard");
  await call(server, "PUT", "/s/source", { source });
  await setState(server, "paused");
  assert.doesNotMatch(await restart(), /refused/);
  appendFileSync(file, "gap_ms: 0\n");
  assert.match(await restart(), /refused.*would undo changes that were made in the dashboard/);
  const { title, state } = await server.admin("/api/studies/s/status");
  assert.deepEqual([title, state], ["From the dashboard", "paused"]);
  writeFileSync(file, source);
  assert.match(await restart(), /takes over from the dashboard/);
  assert.equal((await setup(server)).edited, false);
});

test("an upload that does not go through leaves no files behind", async (t) => {
  const server = await serve(t, []);
  const media = path.join(server.data, "media");
  await made(server, "", { source: yaml(), into: "images/" }, zip(pictures("abcde")));
  writeFileSync(path.join(media, "old.svg"), "of a database that was put aside");
  utimesSync(path.join(media, "old.svg"), 1, 1);
  const before = readdirSync(media).sort();
  assert.equal(before.length, 6);
  // The second task is refused only once the items have been stored.
  const source = `${yaml("trials: 6", "images/", "other")}  - { type: pair, trials: 1, items: absent/ }\n`;
  const { error } = await job(server, "", { source, into: "images/" }, zip(pictures("abcdefgh")));
  assert.match(error, /absent/);
  await eventually(() => readdirSync(media).length === before.length);
  assert.deepEqual(readdirSync(media).sort(), before);
});
