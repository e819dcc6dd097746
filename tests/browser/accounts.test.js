import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { password } from "../support/accounts.js";
import { assertAccessible, assertFitsWidth, openDashboard, phone, press, useBrowser } from "../support/browser.js";
import { analyse, openFile } from "../support/report.js";
import { serve, wordStudy } from "../support/server.js";
import { scratch, tercetJson } from "../support/tercet.js";

const newPage = useBrowser();
const markup = "<img src=x onerror=alert(1)>";

test("an administrator invites somebody to read a study, who then makes a token", async (t) => {
  const server = await serve(t, [
    wordStudy("{name: s, title: Birds, items: words.csv, tasks: [{type: pair, trials: 3}]}"),
  ]);
  const admin = await newPage();
  admin.on("dialog", (dialog) => dialog.accept());
  await openDashboard(admin, server, "s");
  await admin.getByRole("link", { name: "Members and changes" }).click();
  await admin.getByRole("link", { name: "Invite somebody new" }).click();
  await admin.getByLabel("Name", { exact: true }).fill(markup);
  await press(admin, "Invite");
  const link = await admin.locator(".secret code").textContent();
  await assertAccessible(admin);
  await admin.goto(`${server.dashboard}#members=s`);
  await admin.getByLabel("Person").selectOption(markup);
  await press(admin, "Add");
  await admin.getByText(`${markup} can read it`).waitFor();

  const guest = await newPage({ ...phone, tolerate: /status of 401/ });
  await guest.goto(link);
  for (const label of ["New password", "Repeat it"]) await guest.getByLabel(label).fill(password);
  await press(guest, "Save and sign in");
  await guest.getByRole("link", { name: "Birds" }).click();
  await guest.getByRole("button", { name: "Copy link" }).waitFor();
  assert.equal(await guest.getByRole("region", { name: "Import answers" }).count(), 0);
  assert.equal(await guest.getByRole("link", { name: "Lab", exact: true }).count(), 0);

  await guest.getByRole("link", { name: markup }).click();
  await guest.getByLabel("What it is for").fill(markup);
  await press(guest, "Make token");
  const token = await guest.locator(".secret code").textContent();
  assert.equal((await server.request("GET", "/api/studies/s/status", { token })).body.role, "reader");
  await assertAccessible(guest);
  await assertFitsWidth(guest);

  await admin.getByRole("link", { name: "Lab", exact: true }).click();
  await admin.getByText("made an API token").waitFor();
  await press(admin, `Remove: ${markup}`);
  await admin.getByText("is removed").waitFor();
  assert.equal((await server.request("GET", "/api/studies/s/status", { token })).status, 401);
  await guest.goto(link);
  await guest.getByRole("heading", { name: "This link no longer works" }).waitFor();
});

test("a survey's free text stays text in the dashboard and the report", async (t) => {
  const said = [markup, "</script><script>alert(2)</script>", `"'><svg onload=alert(3)>`];
  const tasks = "[{type: pair, trials: 3}, {type: survey, questions: [{name: said, prompt: Why}]}]";
  const server = await serve(t, [wordStudy(`{name: s, items: words.csv, tasks: ${tasks}}`)]);
  for (let i = 0; i < 9; i++)
    await server.play("s", `p${i}`, ({ task }) => ({
      ...(task === "survey" ? { values: { said: said[i % 3] } } : { choice: "left" }),
      rt_ms: 2000 + 100 * i,
    }));
  await analyse(server, "s", ["regress", "@responses", "@survey", "rt_ms ~ said", "--by", "participant"]);
  const file = path.join(scratch(), "report.html");
  await tercetJson(["report", "--data", server.data, "-o", file]);

  const page = await newPage();
  const alerts = [];
  page.on("dialog", (dialog) => (alerts.push(dialog.message()), dialog.dismiss()));
  async function assertShownAsText() {
    for (const text of said.slice(0, 2)) await page.getByText(text).first().waitFor({ state: "attached" });
    assert.deepEqual([await page.locator("[onerror], [onload]").count(), alerts], [0, []]);
  }
  await openDashboard(page, server, "s", "analyse");
  await assertShownAsText();
  await openFile(page, file);
  await assertShownAsText();
});

test("a hostile item, title or id never runs as script, and only the participant page can be framed", async (t) => {
  const svg = (i) =>
    `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(${i})"><script>alert(${i})</script></svg>`;
  const folder = scratch({
    "study.yaml": `{name: s, title: "${markup}", items: items, tasks: [{type: pair, trials: 6}]}`,
    ...Object.fromEntries([0, 1, 2, 3].map((i) => [`items/${i}${markup}.svg`, svg(i)])),
  });
  const server = await serve(t, [path.join(folder, "study.yaml")]);
  const { seen } = await server.play("s", markup);
  await server.settled("s");
  const page = await newPage({ tolerate: /sandboxed|frame-ancestors/ });
  const alerts = [];
  page.on("dialog", (dialog) => (alerts.push(dialog.message()), dialog.dismiss()));
  await openDashboard(page, server, "s", "collect");
  await page.getByRole("table").getByText(markup).first().waitFor();
  assert.equal(await page.locator("[onerror]").count(), 0);
  await page.goto(`${server.dashboard}#study=s&stage=explore`);
  await page.getByText(`0${markup}`).first().waitFor({ state: "attached" });
  assert.equal(await page.locator("[onerror], [onload]").count(), 0);
  await page.goto(server.url + seen[0].left.url);
  assert.deepEqual(alerts, []);

  for (const route of [
    "/admin",
    "/api/studies",
    "/api/session",
    "/assets/shared/icon.svg",
    seen[0].left.url,
    "/absent",
  ])
    assert.match(
      (await server.request("GET", route)).headers.get("content-security-policy"),
      /frame-ancestors 'none'/,
      route,
    );
  assert.doesNotMatch((await server.request("GET", "/s/s")).headers.get("content-security-policy"), /frame-ancestors/);
});
