import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { test } from "node:test";

import { adminToken, serve, wordStudy } from "../support/server.js";
import { needs, parseCsv, reference, scratch, tercet, tercetJson } from "../support/tercet.js";

const svg = (size) => `<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="9"/>`;
const basic = (password) => ({ authorization: `Basic ${btoa(`admin:${password}`)}` });
const init = `samplers:
  ARR: {R: 2}
  Validation: {queries: [[2, 0, 1]]}
html: {max_queries: 7, instructions: "<p>Which is <b>closer</b> &amp; why?</p>", js: "go()"}
`;

/** Writes the file beside a ZIP of `files`, and returns both paths. */
function experiment(yaml, files, zipName = "targets.zip") {
  const folder = path.join(scratch({ "birds/init.yaml": yaml }), "birds");
  execFileSync("zip", ["-qr", path.join(folder, zipName), "."], { cwd: scratch(files) });
  return [path.join(folder, "init.yaml"), path.join(folder, zipName)];
}
const numbered = Object.fromEntries([1, 2, 10, 20, 100].map((n) => [`set/${n}.svg`, svg(n)]));

async function validationRows(server, study) {
  await server.play(study, "p");
  const rows = await server.csv(`/api/studies/${study}/responses.csv`);
  const fixed = rows.filter(({ role }) => role === "validation");
  return [rows.length, ...fixed.map((row) => `${row.head}: ${[row.left, row.right].sort()}`)];
}

test("the sample files of both tools give the same study", needs("samples/next_init.yaml"), async (t) => {
  const server = await serve(
    t,
    ["salmon", "next"].map((tool) => reference(`samples/${tool}_init.yaml`)),
  );
  for (const study of ["salmon_init", "next_init"]) {
    assert.deepEqual(await validationRows(server, study), [5, "dune: acorn,cedar"]);
    const { prompt } = (await server.enrol(study)).study.tasks[0];
    assert.equal(prompt, "Which word below is closer in meaning to the top word?");
  }
  assert.match(server.notes.join("\n"), /line 26: html\.css has no equivalent/);
  assert.match(server.notes.join("\n"), /args\.failure_probability has no equivalent/);
});

test("each tool's indices follow its own order of files, and what has no equivalent is named", async (t) => {
  const next = `app_id: DuelingBanditsPureExploration
tercet: {name: duel}
args:
  alg_list: [{alg_id: BR_LilUCB, alg_label: a}, {alg_id: ValidationSampling, params: {query_list: [[1, 2]]}}]
  context: Which is funnier?
  num_tries: 3
`;
  const server = await serve(t, [experiment(init, numbered)[0], ...experiment(next, numbered, "other.ZIP")]);
  assert.deepEqual(await validationRows(server, "birds"), [7, "set/10.svg: set/1.svg,set/2.svg"]);
  assert.deepEqual(await validationRows(server, "duel"), [3, ": set/10.svg,set/100.svg"]);
  assert.equal((await server.enrol("birds")).study.tasks[0].prompt, "Which is closer & why?");
  for (const part of [
    /line 2: Tercet's adaptive sampler takes the place of ARR/,
    /html\.js has no/,
    /place of BR_LilUCB/,
  ])
    assert.match(server.notes.join("\n"), part);
});

test("NEXT's indices follow its targetset, pass over what it left out, and come back in its export", async (t) => {
  const next = (name, targets) =>
    JSON.stringify({
      app_id: "PoolBasedTripletMDS",
      tercet: { name },
      args: {
        targets,
        num_tries: "9",
        alg_list: [{ alg_id: "ValidationSampling", params: { query_list: [[0, 1, 2]] } }],
      },
    });
  const targetset = [20, 2, 1, 10, 100].map((n) => ({ primary_type: "image", primary_description: `/up/${n}.svg` }));
  const server = await serve(t, [
    ...experiment(next("listed", { targetset }), numbered),
    ...experiment(next("icon"), { "0-silicon.svg": svg(3), ...numbered }),
    ...experiment(next("plain"), numbered),
  ]);
  assert.deepEqual(await validationRows(server, "listed"), [9, "set/1.svg: set/2.svg,set/20.svg"]);
  for (const study of ["icon", "plain"])
    assert.deepEqual(await validationRows(server, study), [9, "set/100.svg: set/1.svg,set/10.svg"]);
  for (const row of await server.csv("/api/studies/plain/next.csv"))
    for (const place of ["center", "left", "right", "winner"])
      assert.equal(row[`target_${place}`], `set/${[1, 10, 100, 2, 20][row[`${place}_id`]]}.svg`);
});

test("SALMON's file as people write it", async (t) => {
  const yaml = `samplers:
  Validation: {queries: [[3, 0, 1], [3, 1, 0]]}
  more: {class: Validation, n_queries: 2}
  off: {class: Validation, queries: [[0, 1, 2]]}
sampling: {probs: {Validation: 50, more: 50, off: 0}}
html:
  title: 2024
  skip_button: yes
  max_queries: "6"
  instructions: Caf&eacute; &#8212; which is
    <i>closer</i>?
  debrief: Now <a href="https://example.org/done?a=1&amp;b=2">go back</a>.
`;
  const server = await serve(t, experiment(yaml, { "WORDS.CSV": 'a\n"b\nc"\n"d, e"\nf\ng\n' }));
  assert.deepEqual(await validationRows(server, "birds"), [6, "f: a,b c"]);
  const { study } = await server.enrol("birds");
  assert.deepEqual(
    [study.title, study.tasks[0].skip, study.tasks[0].prompt],
    ["2024", true, "Café — which is closer?"],
  );
  assert.match(JSON.stringify(study), /href=\\"https:..example.org.done\?a=1&amp;b=2\\">go back/);
  for (const part of [/repeated queries \(1\)/, /only the listed validation/])
    assert.match(server.notes.join("\n"), part);
});

test("targets can be a number or a zipped list, and mistakes name their line", async () => {
  const check = (yaml, files = { "list.csv": '\ufeffone\r\n"two, ""2"""\r\n\r\n007\r\n' }) => [
    "check",
    experiment(yaml, files)[0],
  ];
  assert.equal((await tercetJson(check("targets: 30\nd: 3\nmax_queries: 9"))).items, 30);
  assert.equal((await tercetJson(check("html: {}"))).items, 3);
  assert.equal((await tercetJson(check("instructions: Choose\nmax_queries: 9"))).trials, 9);
  assert.match((await tercetJson(check("targets: 30"))).notes[0], /not those in .*targets\.zip/);
  assert.match((await tercet(check("html: {}", { "t.json": '[{"a": 1}]' }))).stderr, /each with a primary_description/);
  for (const [yaml, message] of [
    [
      "targets: 5\nsamplers:\n  Validation:\n    queries: [[0, 1, 5]]",
      /line 4: query 1 must be 3 targets, numbered from 0 to 4/,
    ],
    ["targets: 5\nsamplers: {Validation: {queries: [[0, 0, 1]]}}", /line 2: query 1 has a target twice/],
    ["targets: [a, b, a]", /items has "a" twice/],
    ["targets: 5\ntargets: 6", /line 2: "targets" is given twice/],
    ["app_id: CardinalBanditsPureExploration", /line 1: of NEXT's apps/],
    ["targets: 5\ntercet: {consent: Yes}", /cannot go with consent/],
  ])
    assert.match((await tercet(check(yaml))).stderr, message);
});

test("a SALMON front end and its download script run unchanged", async (t) => {
  const server = await serve(t, experiment(init, numbered));
  const get = async (route, headers) => server.request("GET", route, { headers });
  const config = (await get("/config")).body;
  assert.deepEqual([config.targets.length, config.html.js, config.html.max_queries], [5, "go()", 7]);
  assert.deepEqual([config.samplers.ARR.class, config.sampling.probs], ["ARR", { ARR: 50, Validation: 50 }]);
  assert.match((await get(config.targets[2].match(/src='(.*)'/)[1])).text, /width="10"/);

  const sent = [];
  for (let i = 0; i < 60; i++) {
    const prefix = i % 2 ? "" : "/salmon/birds";
    const query = (await get(`${prefix}/query?puid=x`)).body;
    const body = { ...query, winner: query.left, puid: `00${i % 3}`, response_time: 2 + i / 8, network_latency: 0.5 };
    for (let retry = 0; retry < 2; retry++)
      assert.deepEqual((await server.request("POST", `${prefix}/answer`, { body })).body, { success: true });
    sent.push(body);
  }
  const validation = (await get("/query?sampler=Validation")).body;
  assert.deepEqual([validation.head, validation.left + validation.right], [2, 1]);
  for (const wrong of [{ head: 5 }, { winner: sent[0].head }, { right: sent[0].left }, { sampler: 1 }, { left: "x" }]) {
    const reply = await server.request("POST", "/answer", { body: { ...sent[0], ...wrong } });
    assert.deepEqual([reply.status, typeof reply.body.detail], [422, "string"]);
  }

  await tercetJson(["password", "--data", server.data], { input: "a long password" });
  for (const route of ["/responses", "/embeddings", "/meta", "/salmon/birds/responses"])
    for (const headers of [undefined, basic("a wrong password")]) {
      const reply = await get(route, headers);
      assert.deepEqual([reply.status, reply.headers.get("www-authenticate")], [401, 'Basic realm="Tercet"']);
    }
  const responses = (await get("/responses", basic("a long password"))).body;
  assert.equal(responses.length, 60);
  for (const [i, row] of responses.entries()) {
    assert.deepEqual(row, { ...row, ...sent[i], loser: sent[i].right, num_responses: i + 1 });
    assert.equal(row.head_filename, `set/${[1, 2, 10, 20, 100][row.head]}.svg`);
  }
  const rows = parseCsv((await get("/responses?json=0", basic(adminToken))).text);
  assert.deepEqual(parseCsv((await get("/responses?json=No", basic(adminToken))).text), rows);
  assert.deepEqual([Object.keys(rows[0]), rows.length], [Object.keys(responses[0]), 60]);
  assert.equal(Object.keys(rows[0]).length, 26);

  await server.settled("birds");
  const embedding = parseCsv((await get("/embeddings", basic(adminToken))).text);
  const own = await server.csv("/api/studies/birds/embedding.csv");
  assert.equal(embedding[2][0], own.find(({ item }) => item === "set/10.svg").dim1);
  const stored = await server.csv("/api/studies/birds/responses.csv");
  assert.ok(stored.every(({ sampler }, i) => sampler === (sent[i].sampler === "ARR" ? "adaptive" : "client")));
  const roles = { ARR: "train", Random: "train", testing: "test", Validation: "validation" };
  assert.deepEqual(
    stored.map(({ role }) => role),
    sent.map(({ sampler }) => roles[sampler]),
  );
});

test("the routes are off unless a study turns them on, and the root serves one study at most", async (t) => {
  const study = (name, more = "") =>
    wordStudy(`{name: ${name}, items: [a, <b>, c], tasks: [{type: triplet, trials: 1}]${more}}`);
  const statusOf = async (server, route) => (await server.request("GET", route)).status;
  let server = await serve(t, [study("off"), study("a", ", salmon_api: on"), study("b", ", salmon_api: on")]);
  for (const [route, status] of [
    ["/salmon/off/query", 404],
    ["/salmon/a/query", 200],
    ["/query", 404],
  ])
    assert.equal(await statusOf(server, route), status, route);
  await server.stop();
  server = await serve(t, [study("b", ", salmon_api: root, title: Bee")], { data: server.data });
  const { html, targets } = (await server.request("GET", "/config")).body;
  assert.deepEqual([html.title, targets], ["Bee", ["a", "&lt;b&gt;", "c"]]);
});

test("targets that look like numbers keep their spelling", async (t) => {
  const server = await serve(t, [path.join(scratch({ "n.yaml": "targets: [007, 1e5, 2.50, 3]" }), "n.yaml")]);
  assert.deepEqual((await server.request("GET", "/config")).body.targets, ["007", "1e5", "2.50", "3"]);
});
