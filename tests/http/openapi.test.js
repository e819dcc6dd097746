import assert from "node:assert/strict";
import { test } from "node:test";

import { caller, enlist, password, secretOf } from "../support/accounts.js";
import { captchaStandIn } from "../support/captcha.js";
import { shape } from "../support/category.js";
import { callOperation, operations } from "../support/openapi.js";
import { routeTable } from "../support/routes.js";
import { eventually, serve, wordStudy } from "../support/server.js";
import { sanitized } from "../support/tercet.js";

const source = `name: s
items: words.csv
consent: May we?
early_exit: true
tasks:
  - {type: triplet, trials: 50, validation: 5, practice: 1, checks: 1, stop_at: 0.99}
  - {type: pair, trials: 10, checks: 1}
  - {type: odd_one_out, trials: 1}
  - {type: checklist, trials: 1, features: [ears]}
  - {type: category, items: shapes/, trials: 4}
  - {type: survey, questions: [{name: age, prompt: Age?, type: number, min: 0}, {name: a, prompt: A?, options: [b]}]}
`;
const shapes = Object.fromEntries(
  ["round", "square"].flatMap((label) => [1, 2].map((i) => [`shapes/${label}/${i}.svg`, shape(label, i)])),
);
const other = (name, more) => `{name: ${name}, items: [a, b, c, d, e], tasks: [{type: triplet, trials: 20}], ${more}}`;

function respond({ n, task, left, right }) {
  const forms = { checklist: { ticked: ["ears"] }, survey: { values: { age: 30, a: "b" } } };
  if (task === "category" && n % 4 === 0) forms.category = { choice: "broken" };
  const how = { rt_ms: 2000, hidden_ms: 0, ignored: 0, input: "key", viewport: [800, 600] };
  return { n, ...(forms[task] ?? { choice: left?.id < right?.id ? "left" : "right" }), ...how };
}

test("openapi.yaml has each route of the table and no other, with who may call it and whether it takes a body", () => {
  const schemes = { ANYONE: "", PARTICIPANT: "participant" };
  const real = routeTable().map(({ name, access, body, basic }) =>
    [name.replace("**", "*"), access, schemes[access] ?? `token,cookie${basic ? ",basic" : ""}`, body].join(" "),
  );
  const described = operations.map(({ method, template, security, requestBody, "x-access": access }) =>
    [
      method,
      template.replace(/\{\w+\}/g, "*"),
      access.toUpperCase(),
      security.flatMap(Object.keys),
      !!requestBody,
    ].join(" "),
  );
  assert.deepEqual(described.sort(), real.sort());
});

test("every operation takes and gives what openapi.yaml says", { skip: sanitized }, async (t) => {
  const { env } = await captchaStandIn(t);
  const others = [
    other("old", "salmon_api: root"),
    other("lab", "platform: lab"),
    other("shy", "captcha: {provider: turnstile, site_key: K}"),
  ];
  const server = await serve(t, [wordStudy(source, 12, shapes), ...others.map((text) => wordStudy(text))], { env });
  const [ada, stranger] = [await enlist(server, "ada", {}, { administrator: true }), caller(server)];
  const called = new Set();
  const call = (id, values, who = ada) => {
    called.add(id);
    return callOperation(who, id, { study: "s", ...values });
  };
  const each = async (ids, values) => {
    for (const id of ids.split(" ")) await call(id, values);
  };
  const ended = ({ id }) =>
    eventually(async () => {
      const job = await call("getJob", { job: id });
      assert.equal(job.error, null);
      return job.state === "done" && id;
    });
  const upload = async () => (await call("upload", { body: "participant,winner,loser\np,a,b\np,b,c\np,c,a\n" })).upload;

  async function arrive(participant) {
    const body = { params: { participant }, browser: "b", attempt: participant };
    const who = caller(server, { token: (await call("enrol", { body }, stranger)).token });
    return [who, await call("consent", { body: { agree: true } }, who)];
  }

  await t.test("taking part", async () => {
    await call("getStatus");
    for (const name of ["p1", "p2", "p3"]) {
      const [who, first] = await arrive(name);
      for (let state = first; !state.done;)
        state = await call("answer", { body: { answers: state.trials.map(respond) } }, who);
    }
    const [leaver] = await arrive("p4");
    await call("leave", { body: {} }, leaver);
    await arrive("p5");
    const params = { participant: "p" };
    assert.equal((await call("enrol", { study: "shy", body: { params } })).needs, "captcha");
    await call("solveCaptcha", { study: "shy", body: { params, response: "good" } });
    await each("getPage getDashboard getHealth getMetrics");
    await call("getPage", { study: "none", status: 404 });
    await call("getHome", { status: 302 });
    await call("getAsset", { path: "dashboard/main.js" });
    const { url } = (await call("listItems")).items.find((item) => item.url);
    await each("getMedia getThumbnail", { file: url.split("/").at(-1) });
  });

  await t.test("results", async () => {
    await call("rule", { body: { participant: "p1", by_hand: "kept", reason: "careful" } });
    await server.settled("s");
    await each("getStatus listStudies getColumns getCategories getProgress listBroken reopen");
    await each("getEmbedding compareSamplers", { task: "triplet", pool: "real" });
    await call("getQuality", { task: "pair" });
    await each("listParticipants findParticipants tryThresholds", { offset: 0, limit: 10 });
    await call("findParticipants", { show: "active", find: "p", order: "quickest" });
    await call("tryThresholds", { min_mean_rt_ms: 3000, max_failed_checks: 0 });
    await call("getParticipant", { participant: "p1" });
    await call("getCoverage", { question: 0 });
    await call("makeLinks", { study: "lab", first: 2, count: 1 });
    await call("checkPayment", { body: { list: "p1\np4\nnobody\n", bonus: "1.50", wrong_codes: true } });
    const tables = operations.find(({ operationId }) => operationId === "exportTable").parameters[1].schema.enum;
    const ofTask = {
      "quality.csv": "pair",
      "survey.csv": "survey",
      "checklist.csv": "checklist",
      "category.csv": "category",
    };
    for (const table of tables) await call("exportTable", { table, task: ofTask[table] ?? "triplet" });
    await call("getStatus", { study: "none", status: 404 });
  });

  await t.test("jobs", async () => {
    await ended(
      await call("importAnswers", { body: { uploads: [await upload()], study: "imported", id_prefix: "x" } }),
    );
    await server.settled("imported");
    await each("getStatus listParticipants getProgress listStudies", { study: "imported" });
    await call("setThresholds", { study: "imported", min_mean_rt_ms: 0, max_failed_checks: 2 });
    const body = { command: ["rank", "in.csv", "-o", "out.csv"], title: "A", files: { "in.csv": await upload() } };
    const job = await ended(await call("analyse", { body }));
    await each("listAnalyses listNetworks");
    await call("getJobFile", { job, name: "out.csv" });
    await call("removeJob", { job });
    await call("getProduct", {
      job: await ended(await call("makeBundle", { study: "imported", body: { with_stimuli: true } })),
    });
    for (const [id, body] of Object.entries({
      plan: { task: "pair", pay: 2 },
      makeReport: { no_pictures: true },
      rehearse: { participants: 1 },
    }))
      await call("cancelJob", { job: (await call(id, { body })).id });
    await call("erase", { body: { participant: "p2" } });
  });

  await t.test("setting up", async () => {
    await each("getStatus listTemplates clearRehearsal");
    await ended(await call("makeStudy", { body: { source: other("new", "title: New") } }));
    assert.equal((await call("enrol", { study: "new", body: { params: {} } })).needs, "opening");
    await ended(await call("changeFiles", { body: { source } }));
    const { tag } = await call("getSetup");
    await each("checkSource putSource", { body: { source, tag } });
    await call("copyStudy", { body: { source: source.replace("name: s", "name: copy") } });
    await call("withdraw", { body: { items: { w0: true } } });
    await call("listItems");
    await call("setState", { body: { state: "paused" } });
  });

  await t.test("SALMON's routes", async () => {
    for (const name of ["p1", "p2"]) await server.play("old", name);
    await server.settled("old");
    for (const where of ["", "AtRoot"]) {
      const query = await call(`salmonQuery${where}`, { study: "old", puid: "p" });
      const answer = (winner) => ({ ...query, winner, puid: "p", response_time: 2 });
      await call(`salmonAnswer${where}`, { study: "old", body: answer(query.left) });
      await call(`salmonAnswer${where}`, { study: "old", body: answer(query.head), status: 422 });
      for (const what of ["Config", "Meta", "Responses", "Embeddings"])
        await call(`salmon${what}${where}`, { study: "old" });
    }
    await call("salmonResponses", { study: "old", json: "0" });
    await call("listParticipants", { study: "old" });
  });

  await t.test("accounts", async () => {
    const { id: person } = await call("invite", { body: { name: "bob", administrator: false } });
    const link = secretOf((await call("renewLink", { person, body: {} })).link);
    await call("getInvitation", { body: { link } }, stranger);
    await call("setPassword", { body: { link, password } }, stranger);
    await call("signIn", { body: { name: "bob", password } }, stranger);
    await call("setMember", { body: { name: "bob", role: "reader" } });
    await call("promote", { person, body: { administrator: true } });
    const { id: token } = await call("makeToken", { body: { label: "R" } });
    await each("getSession listTokens listPeople listMembers");
    await each("listChanges listStudyChanges", { before: 1000 });
    await call("revokeToken", { token });
    await call("removePerson", { person });
    await call("changePassword", { body: { current: password, password } });
    await each("signOut getSession");
  });

  assert.deepEqual(
    operations.map(({ operationId }) => operationId).filter((id) => !called.has(id)),
    [],
  );
});
