// The requests behind each row of routes.part.js. A row is [feature, its large shapes, what it does, what stands beside].
// It gets `call(method, route, body, headers)`, which is timed and resolves with the reply, and the lab's `server`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { password, secretOf } from "../../support/accounts.js";
import { adminToken } from "../../support/server.js";
import { argon2, eraseParticipant, exportTable, seconds } from "./lab-peers.js";

const [ANSWERS, ITEMS, IMAGES, STUDIES] = ["many answers", "many items", "large images", "many studies"];
const S = "/api/studies/s";
const FORMS = "/api/studies/forms";
const bearer = (token) => ({ authorization: `Bearer ${token}` });
const database = ({ server }) => path.join(server.data, "tercet.db");

const getting =
  (prefix, ...routes) =>
  async ({ call }) => {
    for (const route of routes) await call("GET", `${prefix}/${route}`);
  };

async function ended({ server }, job) {
  for (; job.state === "queued" || job.state === "running"; await sleep(2))
    job = await server.admin(`/api/jobs/${job.id}`);
  return job;
}

/** Starts a job, and resolves with its id once it is done. */
async function finish(context, route, body) {
  const { id, state, error } = await ended(context, await context.untimed("POST", route, body));
  assert.equal(state, "done", error);
  return id;
}

const uploadFew = async ({ untimed, folder }) =>
  (await untimed("POST", "/api/uploads", readFileSync(path.join(folder, "few.csv")))).upload;

async function visit({ call, fresh }) {
  const enrol = (study) => call("POST", `/api/studies/${study}/participants`, { params: { participant: fresh() } }, {});
  const { token } = await enrol("forms");
  await call("POST", "/api/consent", { agree: true }, bearer(token));
  await call("POST", "/api/exit", {}, bearer(token));
  await call("POST", `${FORMS}/participants`, { params: { participant: fresh() }, simulated: true });
  const answers = [{ n: 1, choice: "left", rt_ms: 2000 }];
  await call("POST", "/api/answers", { answers }, bearer((await enrol("s")).token));
}

async function salmonClient({ call, fresh }) {
  for (const prefix of ["/salmon/s", ""]) {
    const query = await call("GET", `${prefix}/query`);
    await call("POST", `${prefix}/answer`, { ...query, winner: query.left, puid: fresh(), response_time: 2 });
    for (const route of ["config", "meta"]) await call("GET", `${prefix}/${route}`);
  }
}

/** Resolves with the headers of somebody new, who has signed in. */
async function join({ call, server, fresh }) {
  const name = fresh();
  const { link } = (await server.request("POST", "/api/people", { body: { name }, token: adminToken })).body;
  await call("POST", "/api/password", { link: secretOf(link), password }, {});
  const { headers } = await server.request("POST", "/api/session", { body: { name, password } });
  return { name, headers: { cookie: headers.get("set-cookie").split(";")[0] } };
}

async function passwords(context) {
  const { name } = await join(context);
  await context.call("POST", "/api/session", { name, password }, {});
}

async function changePassword(context) {
  const { headers } = await join({ ...context, call: context.untimed });
  await context.call("POST", "/api/account/password", { current: password, password }, headers);
}

async function accounts(context) {
  const { call, fresh } = context;
  const { headers } = (context.member ??= await join({ ...context, call: context.untimed }));
  const token = await call("POST", "/api/account/tokens", { label: "R" }, headers);
  await call("GET", "/api/account/tokens", undefined, headers);
  await call("DELETE", `/api/account/tokens/${token.id}`, undefined, headers);
  await call("GET", "/api/session", undefined, headers);
  await call("DELETE", "/api/session", undefined, {});
  const name = fresh();
  const { id } = await call("POST", "/api/people", { name });
  const { link } = await call("POST", `/api/people/${id}/link`, {});
  await call("POST", "/api/invitation", { link: secretOf(link) }, {});
  await call("POST", `/api/people/${id}`, { administrator: false });
  await call("POST", `${S}/members`, { name, role: "reader" });
  await getting("/api", "people", "changes", "studies/s/changes", "studies/s/members")(context);
  await call("DELETE", `/api/people/${id}`);
}

async function decisions({ call }) {
  await call("POST", `${S}/rulings`, { participant: "p9", by_hand: "kept", reason: "They were careful." });
  await call("PUT", "/api/studies/other-0/screening?min_mean_rt_ms=1500");
  await call("PUT", `${S}/state`, { state: "open" });
  await call("DELETE", `${S}/closing`);
}

async function edits({ call, server, fresh }) {
  const { source, items } = await server.admin(`${S}/setup`);
  const changed = { source: `${source}# ${fresh()}\n` };
  await call("POST", `${S}/source/check`, changed);
  await call("PUT", `${S}/source`, changed);
  await call("POST", `${S}/withdrawn`, { items: { [items[0].item]: !items[0].withdrawn } });
  await call("POST", `${S}/copies`, { source: source.replace("name: s", `name: ${fresh()}`).replace("root", "off") });
}

async function startJobs(context) {
  const { call, fresh } = context;
  const bodies = {
    [`${S}/analyses`]: { command: ["screen", "@responses"] },
    [`${S}/bundle`]: {},
    [`${S}/report`]: {},
    [`${S}/plan`]: {},
    [`${S}/files`]: {},
    "/api/studies/linked/rehearsal": {},
    "/api/studies": { source: `name: ${fresh()}\nitems: images/\ntasks: [{type: pair, trials: 5}]` },
    "/api/imports": { uploads: [await uploadFew(context)], study: fresh() },
  };
  for (const [route, body] of Object.entries(bodies)) {
    const job = await call("POST", route, body);
    await call("DELETE", `/api/jobs/${job.id}`);
    await ended(context, job);
  }
}

async function followJobs(context) {
  const { call } = context;
  const ranking = await finish(context, `${S}/analyses`, {
    command: ["rank", "@responses", "-o", "ranks.csv"],
    task: "pair",
  });
  context.bundle ??= await finish(context, "/api/studies/other-0/bundle", {});
  await getting("/api", `jobs/${context.bundle}/file`, `jobs/${ranking}`, "studies/s/analyses")(context);
  await call("GET", `/api/jobs/${ranking}/files/ranks.csv`);
  await call("DELETE", `/api/jobs/${ranking}/files`);
}

async function importFew(context) {
  const body = { uploads: [await uploadFew(context)], study: context.fresh() };
  return seconds(() => finish(context, "/api/imports", body));
}

async function importBesideAnalysis(context) {
  const command = ["fit", "@responses", "--task", "triplet", "--dims", "auto", "--model", "auto"];
  const analysis = await context.untimed("POST", `${S}/analyses`, { command });
  const took = await importFew(context);
  await context.untimed("DELETE", `/api/jobs/${analysis.id}`);
  await ended(context, analysis);
  return took;
}

const firstFile = async ({ server }) => (await server.admin(`${S}/items`)).items[0].url.split("/").at(-1);
const getFile = (prefix) => async (context) =>
  void (await context.call("GET", `${prefix}/${await firstFile(context)}`));
const shellExport = (table) => ({
  peer: "sqlite3",
  time: (context) => seconds(() => exportTable(database(context), table, path.join(context.server.data, "peer.csv"))),
});
const hashes = (count) => ({
  baseline: ["one Argon2 hash", "two Argon2 hashes"][count - 1],
  time: async () => count * (await argon2()),
});

/** Each is asked once, straight after a start. */
export const firstRows = [
  [
    "`GET samplers`, the first time, with no adaptive answers to weigh",
    [ANSWERS, ITEMS],
    getting(S, "samplers?task=triplet"),
  ],
  ["`GET categories`, the first time", [ANSWERS], getting(FORMS, "categories?pool=simulated")],
  ["`GET thumbnails`, the first time", [IMAGES], getFile("/api/thumbnails")],
];

/** The server's memory is watched during these. */
export const exportRows = [
  ["`GET responses.csv`", [ANSWERS, ITEMS], getting(S, "responses.csv"), shellExport("responses")],
  ["`GET participants.csv`", [ANSWERS], getting(S, "participants.csv"), shellExport("participants")],
  [
    "`GET embedding.csv`, `quality.csv`, SALMON's `embeddings`",
    [ANSWERS, ITEMS],
    getting("", "api/studies/s/embedding.csv", "api/studies/s/quality.csv", "salmon/s/embeddings", "embeddings"),
  ],
  [
    "`GET category.csv`, `checklist.csv`, `survey.csv`, `consent.csv`",
    [ANSWERS],
    getting(FORMS, ...["category", "checklist", "survey", "consent"].map((name) => `${name}.csv?pool=simulated`)),
  ],
  [
    "`GET next.csv`, `triplettools.csv`, `cblearn.npy`",
    [ANSWERS],
    getting(S, ...["next.csv", "triplettools.csv", "cblearn.npy"].map((name) => `${name}?task=triplet`)),
  ],
  ["`GET responses` of SALMON, JSON or CSV", [ANSWERS], getting("", "responses", "salmon/s/responses?json=no")],
];

/** Those that change the study come last. */
export const rows = [
  [
    "`GET /s/{study}`, `/admin`, `/assets`, `/`",
    [ITEMS, STUDIES],
    getting("", "s/s", "admin", "assets/dashboard/main.js", "assets/vendor/d3.js", ""),
  ],
  ["`GET /media`", [IMAGES], getFile("/media")],
  ["`GET thumbnails`", [IMAGES], getFile("/api/thumbnails")],
  ["`GET /healthz`, `/metrics`", [ANSWERS, STUDIES], getting("", "healthz", "metrics")],
  ["`GET studies`", [ANSWERS, STUDIES], getting("/api", "studies")],
  ["`GET status`", [ANSWERS, ITEMS, STUDIES], getting(S, "status")],
  [
    "`GET progress`, `roll`, `screening`, `broken`",
    [ANSWERS, ITEMS],
    getting(S, "progress", "roll?limit=15&find=p1", "screening?limit=8&min_mean_rt_ms=2500", "broken"),
  ],
  [
    "`GET participants`, `participant`",
    [ANSWERS, ITEMS],
    getting(S, "participants?offset=40&limit=10", "participant?participant=p7"),
  ],
  ["`GET items`, `columns`, `coverage`", [ANSWERS, ITEMS], getting(S, "items", "columns", "coverage?question=0")],
  ["`GET embedding`, `quality`", [ANSWERS, ITEMS], getting(S, "embedding", "quality")],
  [
    "`GET samplers`, `categories`",
    [ANSWERS],
    getting("/api/studies", "s/samplers?task=triplet", "forms/categories?pool=simulated"),
  ],
  ["`GET setup`", [ITEMS], getting(S, "setup")],
  ["`GET templates`, `networks`, `links`", [STUDIES], getting("/api", "templates", "networks", "studies/linked/links")],
  [
    "`POST payment`",
    [ANSWERS],
    async ({ call, people }) => void (await call("POST", `${S}/payment`, { list: people.join("\n") })),
  ],
  ["`POST session`, `password`", [STUDIES], passwords, hashes(1)],
  ["`POST account/password`", [STUDIES], changePassword, hashes(2)],
  ["`GET people`, and 13 more routes of accounts", [STUDIES], accounts],
  [
    "`POST uploads`",
    [ANSWERS],
    async ({ call, folder }) => void (await call("POST", "/api/uploads", readFileSync(`${folder}/triplets.csv`))),
  ],
  ["`GET jobs`, their files, `analyses`; `DELETE files`", [ITEMS], followJobs],
  [
    "`POST imports`, until done, during an analysis",
    [ITEMS],
    importBesideAnalysis,
    { baseline: "without the analysis", time: importFew },
  ],
  ["`POST analyses`, and 7 more that queue a job; `DELETE jobs`", [ITEMS], startJobs],
  ["`POST participants`, `consent`, `answers`, `exit`", [ANSWERS, ITEMS, STUDIES], visit],
  [
    "`POST captcha`",
    [STUDIES],
    async ({ call, fresh }) => {
      const body = { params: { participant: fresh() }, response: `good ${fresh()}` };
      await call("POST", "/api/studies/guarded/captcha", body, {});
    },
  ],
  ["`GET query`, `config`, `meta`, `POST answer` of SALMON", [ANSWERS, ITEMS, STUDIES], salmonClient],
  ["`POST rulings`, `PUT screening`, `state`, `DELETE closing`", [ANSWERS], decisions],
  ["`PUT source`, `POST check`, `withdrawn`, `copies`", [ANSWERS, ITEMS], edits],
];

/** Each can be done only once. */
export const lastRows = [
  ["`DELETE simulated`", [ANSWERS], async ({ call }) => void (await call("DELETE", `${FORMS}/simulated`))],
  [
    "`POST erasure`",
    [ANSWERS],
    async ({ call }) => void (await call("POST", `${S}/erasure`, { participant: "p3" })),
    { peer: "sqlite3", time: (context) => seconds(() => eraseParticipant(context.spare, "p3")) },
  ],
];
