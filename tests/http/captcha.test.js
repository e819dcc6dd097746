import assert from "node:assert/strict";
import { test } from "node:test";

import { captchaSecret, captchaStandIn } from "../support/captcha.js";
import { serve, wordStudy } from "../support/server.js";
import { scratch, tercet, tercetJson } from "../support/tercet.js";

const study = (captcha, name = "s") =>
  wordStudy(`name: ${name}\nitems: words.csv\ntasks: [{type: pair, trials: 1}]\ncaptcha: {${captcha}}`);
const post = (server, route, body) => server.request("POST", `/api/studies/${route}`, { body });
const params = { participant: "ann" };

for (const provider of ["recaptcha", "hcaptcha", "turnstile"])
  test(`${provider}: only a verified response enrols, and only that one id`, async (t) => {
    const { env, forms } = await captchaStandIn(t);
    const server = await serve(t, [study(`provider: ${provider}, site_key: KEY`)], { env });
    const { needs, captcha } = await server.enrol("s", params);
    assert.deepEqual([needs, captcha.provider, captcha.site_key], ["captcha", provider, "KEY"]);
    assert.equal((await post(server, "s/captcha", { params, response: "forged" })).status, 400);
    assert.equal((await post(server, "s/captcha", { params, response: "garbled" })).status, 503);
    assert.equal((await post(server, "s/captcha", { params })).status, 400);

    const response = `good&secret=${"x".repeat(8000)}`;
    const { pass } = (await post(server, "s/captcha", { params, response })).body;
    const sitekey = provider === "hcaptcha" && { sitekey: "KEY" };
    assert.deepEqual(forms.at(-1), { secret: captchaSecret, response, ...sitekey });
    assert.match((await post(server, "s/captcha", { params, response })).body.error, /timeout-or-duplicate/);
    const other = await post(server, "s/participants", { params: { participant: "bob" }, pass });
    assert.equal(other.body.needs, "captcha");
    assert.equal((await server.admin("/api/studies/s/status")).participants, 0);

    const { token } = (await post(server, "s/participants", { params, pass })).body;
    assert.match(token, /^\d+\./);
    assert.equal((await server.enrol("s", params)).token, token, "a resume needs no second CAPTCHA");
    assert.ok(!server.stderr().includes(captchaSecret));
  });

test("the hostname is checked, even if a whole address was pasted for it", async (t) => {
  const { env } = await captchaStandIn(t);
  const hosts = { a: "lab.example", b: "https://Lab.example:8443/s/b", c: "lab.example.org" };
  const files = Object.entries(hosts).map(([name, host]) =>
    study(`provider: turnstile, site_key: K, hostname: "${host}"`, name),
  );
  files.push(study("provider: hcaptcha, site_key: K, hostname: lab.example.org", "d"));
  const server = await serve(t, files, { env });
  for (const [name, status] of Object.entries({ a: 200, b: 200, c: 400, d: 400 }))
    assert.equal((await post(server, `${name}/captcha`, { params, response: `good ${name}` })).status, status);
  assert.equal((await post(server, "d/captcha", { params, response: "good, busy" })).status, 200);
});

test("a secret that is missing, wrong or in the study file is named", async (t) => {
  const { env } = await captchaStandIn(t);
  const file = study("provider: hcaptcha, site_key: KEY");
  for (const [secret, message] of [
    [" ", /set TERCET_HCAPTCHA_SECRET/],
    ["KEY", /site_key is the same as TERCET_HCAPTCHA_SECRET/],
  ]) {
    const options = { env: { ...env, TERCET_HCAPTCHA_SECRET: secret } };
    const { status, stderr } = await tercet(["serve", file, "--data", scratch(), "--port", 0], options);
    assert.notEqual(status, 0);
    assert.match(stderr, message);
  }
  const server = await serve(t, [file], { env: { ...env, TERCET_HCAPTCHA_SECRET: "wrong" } });
  const reply = await post(server, "s/captcha", { params, response: "good" });
  assert.equal(reply.status, 503);
  assert.match(reply.body.error, /check TERCET_HCAPTCHA_SECRET/);
});

test("a rehearsal needs no secret, for its own study or another in the folder", async () => {
  const data = scratch();
  const plain = wordStudy("{name: plain, items: words.csv, tasks: [{type: pair, trials: 1}]}");
  for (const given of [study("provider: hcaptcha, site_key: KEY"), plain, "s"])
    assert.equal((await tercetJson(["simulate", given, "--participants", 2, "--data", data])).finished, 2);
});
