import { readFileSync } from "node:fs";
import path from "node:path";

import { root } from "../../support/tercet.js";
import { joined } from "./parts.js";

const request = (line, body = "", ...headers) =>
  [`${line} HTTP/1.1`, ...headers, "", typeof body === "string" ? body : JSON.stringify(body)].join("\n");
const bearer =
  (word) =>
  (line, body, ...headers) =>
    request(line, body, `Authorization: Bearer $${word}`, ...headers);
const [admin, visitor, enrolled] = ["admin", "token", "enrolled"].map(bearer);
const browser = (line, body) => request(line, body, "Cookie: tercet_session=$cookie", "Origin: http://a", "Host: a");

const enrol = (study, params) =>
  request(
    `POST /api/studies/${study}/participants`,
    { params, browser: "b", attempt: "a$new" },
    "X-Forwarded-For: 192.0.2.1, [::1]:80",
  );
const answers = (...given) =>
  visitor("POST /api/answers", { answers: given.map((answer, i) => ({ n: i + 1, rt_ms: 2000, ...answer })) });
const left = { choice: "left" };
const source = "name: s$new\nitems: items/\ntasks: [{type: pair, trials: 2}]\n";
const password = "long enough";
const study = (line, body) => admin(line.replace(" ", " /api/studies/s/"), body);

/** Each route that only reads, straight from the table, so that a new one is fuzzed too. */
const table = readFileSync(path.join(root, "server/http/routes.c"), "utf8");
const reads = [...table.matchAll(/{"GET", (prefix )?"(.*?)"/g)].map(([, salmon, route]) => [
  admin(`GET ${salmon ? "/salmon/s" : ""}${route.replace("*", "s")}?pool=real`),
]);
const exported = ["responses", "participants", "embedding", "quality", "survey", "checklist", "category", "consent"]
  .concat("salmon", "next", "triplettools", "cblearn-items")
  .map((name) => `${name}.csv`)
  .concat("salmon.json", "cblearn.npy")
  .map((name) => [study(`GET ${name}?task=triplet&condition=`)]);

const scripts = [
  ...reads,
  ...exported,
  [
    enrol("s", { participant: "p$new" }),
    answers(
      { values: { t: "text", n: 3, c: "a", m: ["a", "b"] } },
      { ...left, hidden_ms: 0, ignored: 1, input: "key", viewport: [800, 600] },
      { choice: "right" },
      left,
      { choice: "middle" },
      { ticked: ["a"] },
      { ...left, exposure_ms: 500, frames: 30, showings: 1 },
      left,
    ),
  ],
  [
    enrol("s", {}),
    answers({ values: { t: "", n: 1, c: "a" } }, { choice: "skip" }, { choice: "broken" }),
    visitor("POST /api/exit"),
  ],
  [
    enrol("r", {
      participant: "p$new",
      PROLIFIC_PID: "5f0000000000000000000abc",
      participantId: "c$new",
      workerId: "A$new",
      assignmentId: "B",
      hitId: "H",
      turkSubmitTo: "https://www.mturk.com",
    }),
    visitor("POST /api/consent", { agree: true }),
    answers(left, left, left, left),
  ],
  [enrolled("POST /api/answers", { answers: [{ n: 2, rt_ms: 1, ...left }] })],
  [request("POST /api/studies/s/captcha", { params: {}, attempt: "a", response: "r" })],
  [
    request("GET /media/$media", "", "Range: bytes=2-9"),
    request("HEAD /media/$media", "", "Range: bytes=-4"),
    admin("GET /api/thumbnails/$media"),
  ],
  [
    request("GET /assets/dashboard/main.js", "", 'If-None-Match: "a"', "Accept-Encoding: gzip"),
    request("GET /s/s/?a=%20b"),
  ],
  [
    request("GET /query?sampler=ARR&puid=q"),
    request("POST /answer", {
      head: 0,
      left: "1",
      right: 2,
      winner: 1,
      puid: "q",
      sampler: "ARR",
      score: 0,
      response_time: 1.5,
      network_latency: 0.1,
    }),
  ],
  [request("GET /responses?json=0", "", `Authorization: Basic ${Buffer.from(`ann:${password}`).toString("base64")}`)],
  [
    request("POST /api/session", { name: "ann", password }),
    browser("POST /api/account/tokens", { label: "l" }),
    visitor("GET /api/studies"),
    browser("DELETE /api/account/tokens/$id"),
    browser("POST /api/account/password", { current: password, password }),
    browser("DELETE /api/session"),
  ],
  [
    admin("POST /api/people", { name: "b$new", administrator: false }),
    admin("POST /api/people/$id/link"),
    request("POST /api/invitation", { link: "$join" }),
    request("POST /api/password", { link: "$join", password }),
    study("POST members", { name: "$name", role: "reader" }),
    browser("GET /api/studies/s/setup"),
    admin("POST /api/people/$id", { administrator: true }),
    admin("DELETE /api/people/$id"),
  ],
  [study("GET participant?participant=p"), study("POST rulings", { participant: "p", by_hand: "kept", reason: "r" })],
  [
    study("GET participants?offset=1&limit=2"),
    study("GET changes?before=9"),
    admin("GET /api/studies/r/links?first=1&count=2"),
  ],
  [study("GET roll?show=excluded&find=p&order=quickest"), study("GET coverage?question=0")],
  [study("GET screening?min_mean_rt_ms=900&max_failed_checks=1"), study("PUT screening?min_mean_rt_ms=900")],
  [study("POST payment", { list: "participant id,code,bonus\np,C,1.5\n", bonus: "bonus", wrong_codes: true })],
  [enrol("s", { participant: "e" }), study("POST erasure", { participant: "e" })],
  [study("DELETE closing"), study("DELETE simulated"), study("PUT state", { state: "open" })],
  [study("POST source/check", { source: source.replace("$new", "") }), study("POST copies", { source })],
  [admin("PUT /api/studies/r/source", { source: source.replace("s$new", "r"), tag: null })],
  [study("POST withdrawn", { items: { "a/0.png": true } }), study("POST withdrawn", { items: { "a/0.png": false } })],
  [admin("POST /api/uploads", "a"), admin("POST /api/studies", { source, zip: "$upload", into: "items/" })],
  [admin("POST /api/uploads", "a"), study("POST files", { zip: "$upload", add: true })],
  [
    admin("POST /api/uploads", "a"),
    admin("POST /api/imports", {
      uploads: ["$upload"],
      study: "s",
      columns: "a,b",
      same_people: true,
      min_mean_rt_ms: 900,
    }),
    admin("DELETE /api/jobs/$id"),
  ],
  [
    admin("POST /api/uploads", "a"),
    study("POST analyses", {
      command: ["fit", "@responses", "a.csv", "-o", "b"],
      title: "T",
      files: { "a.csv": "$upload" },
    }),
    admin("GET /api/jobs/$id/files/a.csv"),
    admin("DELETE /api/jobs/$id/files"),
  ],
  [study("POST bundle", { with_stimuli: true }), admin("GET /api/jobs/$id"), admin("GET /api/jobs/$id/file")],
  [
    study("POST report", { analyses: [], no_pictures: true }),
    study("POST plan", { target: 0.9, dims: 2 }),
    study("POST rehearsal", { participants: 2 }),
  ],
];

export const requests = scripts.map((script) => joined(script.map((text) => ["", text])));
