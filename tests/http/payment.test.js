import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { adminToken, serve, wordStudy } from "../support/server.js";
import { parseCsv, scratch, tercet } from "../support/tercet.js";

/** Serves a study of four trials, with ways to take part and to check a list. */
async function start(t, settings = "", parameter = "participant") {
  const yaml = `name: s\nitems: words.csv\nearly_exit: true\ntasks: [{ type: triplet, trials: 4 }]\n${settings}`;
  const server = await serve(t, [wordStudy(yaml)]);
  async function visit(id, { count = 4, rt_ms = 2000, params, simulated } = {}) {
    const body = { params: { [parameter]: id, participant: id, ...params }, simulated };
    const state = (await server.request("POST", "/api/studies/s/participants", { body, token: adminToken })).body;
    const answers = state.trials.slice(0, count).map(({ n }) => ({ n, choice: "left", rt_ms }));
    return { token: state.token, code: (await server.answer(state.token, answers)).exit?.code };
  }
  const post = (body) => server.request("POST", "/api/studies/s/payment", { body, token: adminToken });
  async function check(list, options) {
    const { status, body, text } = await post({ list, ...options });
    assert.equal(status, 200, text);
    const each = (pick) => Object.fromEntries(body.people.map((person) => [person.participant, pick(person)]));
    return { ...body, verdicts: each(({ verdict }) => verdict), notes: each(({ notes }) => notes.join("; ")) };
  }
  return { server, visit, post, check };
}

test("Prolific's export is sorted into who is paid and who needs a look", async (t) => {
  const settings = "platform: prolific\nexits: { complete: { code: C0DE } }";
  const { server, visit, check } = await start(t, settings, "PROLIFIC_PID");
  for (const id of ["007", "twice", "typo", "returned", "paid", "absent"]) await visit(id);
  await visit("hasty", { rt_ms: 200 });
  await visit("slow", { count: 1 });
  await server.request("POST", "/api/exit", { token: (await visit("left", { count: 2 })).token });
  await visit("robot", { simulated: true });
  const preview = (await server.admin("/api/studies/s/status")).preview_link.split("preview=")[1];
  await visit("me", { params: { preview } });
  const list = `Submission id,Participant id,Status,Completion code,Age
a,007,AWAITING REVIEW,c0de,30
b,twice,RETURNED,,30
c,TWICE,AWAITING REVIEW,C0DE,30
d,typo,AWAITING REVIEW,NOCODE,30
e,returned,RETURNED,,30
f,paid,APPROVED,C0DE,30
g,hasty,AWAITING REVIEW,C0DE,30
h,slow,AWAITING REVIEW,C0DE,30
i,left,RETURNED,,30
j,robot,AWAITING REVIEW,C0DE,30
`;
  const review = await check(list, { bonus: "1,5" });
  assert.deepEqual(review.verdicts, {
    "007": "finished",
    TWICE: "finished",
    typo: "wrong_code",
    returned: "not_submitted",
    paid: "finished",
    hasty: "finished",
    slow: "unfinished",
    left: "unfinished",
    robot: "never_arrived",
    absent: "unlisted",
  });
  assert.equal(review.repeated, 1);
  assert.match(review.notes.left, /^left early, answered 2 of 4/);
  assert.match(review.notes.hasty, /excluded/);
  assert.equal(review.files.approve.text, "007,TWICE,hasty\n");
  assert.equal(review.files.bonus.text, "007,1.50\nTWICE,1.50\npaid,1.50\nhasty,1.50\n");
  assert.equal(review.files.bonus.total, "6.00");
  assert.equal((await check(list, { wrong_codes: true })).files.approve.text, "typo,007,TWICE,hasty\n");

  const folder = scratch();
  const run = await tercet(["pay", "s", "-", "--data", server.data, "--bonus", "1.50", "-o", folder], { input: list });
  assert.match(run.stdout, /wrong code: 1\n {2}typo: gave NOCODE, but was shown C0DE\n/, run.stderr);
  for (const { name, text } of Object.values(review.files))
    assert.equal(readFileSync(path.join(folder, name), "utf8"), text);
});

test("MTurk's batch results come back marked, with one assignment for each worker and no rejection", async (t) => {
  const { visit, check } = await start(t, "platform: mturk_code", "workerId");
  const [one, two, three] = [await visit("A1"), await visit("A2"), await visit("A3")];
  const list = `HITId,Title,AssignmentId,WorkerId,AssignmentStatus,Answer.surveycode,Approve,Reject
H,"Shapes, again",S1,A1,Submitted,oops
H,"Shapes, again",S2,A1,Submitted, ${one.code}
H,"Shapes, again",S3,A2,Submitted,${two.code}
H,"Shapes, again",S4,A2,Approved,${two.code}
H,"Shapes, again",S5,A3,Rejected,${three.code}
H,"Shapes, again",S6,A4,Submitted,${one.code}
`;
  const { files, notes, verdicts } = await check(list, { bonus: "$.05" });
  assert.deepEqual(
    parseCsv(files.approve.text).map((row) => [row.Title, row.AssignmentId, row.Approve, row.Reject]),
    [["Shapes, again", "S2", "x", ""]],
  );
  assert.equal(files.bonus.text, "A1,S2,0.05\nA2,S4,0.05\n");
  assert.deepEqual([verdicts.A4, notes.A4], ["never_arrived", "has the code of A1"]);
});

test("SONA's survey code is the id", async (t) => {
  const settings = "platform: sona\nexits: { complete: { url: 'https://sona.example/credit?survey_code=X' } }";
  const { visit, check } = await start(t, settings, "id");
  await visit("4711");
  for (const header of ["Survey Code", "survey_id"])
    assert.equal((await check(`Sign-ups\n\nID;${header}\n1;4711\n2;815\n`)).files.approve.text, "4711\n");
});

test("typed lists are read however they are separated, and a personal code finds its owner once", async (t) => {
  const { visit, check } = await start(t);
  const [ann, bo, cy] = [await visit("Ann Lee"), await visit("bo"), await visit("c,99")];
  for (const gap of [",", ", ", ";", "\t", " ", "\u00a0"]) {
    const { verdicts } = await check(`Ann Lee\r\n\r\nbo${gap}${bo.code}\r\nzed${gap}x`);
    assert.deepEqual(verdicts, { "Ann Lee": "finished", bo: "finished", zed: "never_arrived", "c,99": "unlisted" });
  }
  const review = await check(`W1,${ann.code}\nW2,${bo.code}\nW3,${bo.code}\n"c,99",${cy.code}\n2.02E+12`, {
    bonus: "2",
  });
  assert.equal(review.files.bonus.text, 'W1,2.00\n"c,99",2.00\n');
  assert.equal(review.verdicts.bo, "unlisted");
  assert.match(review.notes["2.02E+12"], /spreadsheet/);
});

test("bonuses come from a column only when it is named, and doubtful input is refused", async (t) => {
  const { server, visit, post, check } = await start(t);
  for (const id of ["a", "b", "c", "zoë"]) await visit(id);
  assert.equal((await check("zoe\u0308")).files.approve.count, 1);
  const list = "ParticipantId;AssignmentId;Bonus\na;1;0,29\nb;2;\nc;3;12\n";
  assert.equal((await check(list)).files.bonus.text, "");
  assert.equal((await check(list, { bonus: "bonus" })).files.bonus.text, "a,0.29\nc,12.00\n");
  const refused = [
    [{ list, bonus: "1,250" }, /two decimals/],
    [{ list, bonus: "-1" }, /not an amount/],
    [{ list, bonus: 1 }, /must be text/],
    [{ list, bonus: "extra" }, /name of a column/],
    [{ list: `${list}a;4;1\n`, bonus: "bonus" }, /lines 2 and 5/],
    [{ list: `${list}d;4;1e2\n`, bonus: "bonus" }, /line 5: "1e2"/],
    [{ list: `${list};4;1\n` }, /line 5: the id is missing/],
    [{ list: "a,b,c" }, /line 1: .*one person on each line/],
    [{ list: " \n" }, /empty/],
    [{ list: "" }, /empty/],
    [{}, /"list"/],
  ];
  for (const [body, message] of refused) {
    const reply = await post(body);
    assert.equal(reply.status, 400, reply.text);
    assert.match(reply.body.error, message);
  }
  const file = path.join(scratch({ "ids.csv": "a\n" }), "ids.csv");
  for (const text of [file, "-"]) assert.equal((await check(text)).verdicts[text], "never_arrived");
  assert.equal((await server.request("POST", "/api/studies/s/payment", { body: { list } })).status, 401);
});

test("of the statuses that Prolific documents, only AWAITING REVIEW is approved", async (t) => {
  const { visit, check } = await start(t, "platform: prolific\nexits: { complete: { code: C0DE } }", "PROLIFIC_PID");
  const statuses = "AWAITING REVIEW,RESERVED,ACTIVE,TIMED-OUT,APPROVED,RETURNED,REJECTED,SCREENED OUT".split(",");
  for (const i of statuses.keys()) await visit(`p${i}`);
  const review = await check(`Participant id,Status\n${statuses.map((status, i) => `p${i},${status}\n`).join("")}`);
  assert.equal(review.files.approve.text, "p0\n");
});
