import assert from "node:assert/strict";
import { test } from "node:test";

import { wordStudy } from "../support/server.js";
import { tercet, tercetJson } from "../support/tercet.js";

const good = "name: s\nitems: words.csv\ntasks:\n  - type: triplet\n    trials: 10\n";

test("a study file reads the same however an editor saved it", async () => {
  const clean = await tercetJson(["check", wordStudy(good)]);
  assert.deepEqual([clean.name, clean.items, clean.trials], ["s", 12, 10]);
  for (const text of [
    `\ufeff${good}`,
    good.replaceAll("\n", "\r\n"),
    `# A title\n---\n\n${good}\n\n`,
    good.replace("triplet", "Triplet").replace("10", '"10"'),
    `${good}    validation:\nexclude:\nfit: {}\n`,
  ])
    assert.deepEqual(await tercetJson(["check", wordStudy(text)]), clean, text);
});

test("a mistake is reported with its line and what to do", async () => {
  for (const [text, message] of [
    [good.replace("trials", "trails"), /line 5: unknown key "trails"; did you mean "trials"\?/],
    [`${good}exlude:\n  min_mean_rt_ms: 1`, /line 6: unknown key "exlude"; did you mean "exclude"\?/],
    [`${good}exclude:\n  min_mean_rt: 1`, /line 7: .*did you mean "min_mean_rt_ms"\?/],
    [good.replace("name", "Name"), /line 1: .*did you mean "name"\?/],
    [`${good}dims: 3`, /line 6: unknown key "dims"; it belongs, indented, under "fit"/],
    [`${good}zzzzzz: 3`, /line 6: .*use one of name, title/],
    [good.replace("triplet", "tripplet"), /line 4: type cannot be "tripplet"; did you mean "triplet"\?/],
    [good.replace("10", "ten"), /line 5: trials must be a whole number/],
    [good.replace("10", "2.5"), /line 5: trials must be a whole number/],
    [good.replace("10", "-1"), /line 5: trials must be/],
    [good.replace("10", "0"), /line 5: the task has no trials/],
    [`${good}exclude: {min_mean_rt_ms: "1,5"}`, /line 6: min_mean_rt_ms must be 0 or a number/],
    [`${good}exclude: {min_mean_rt_ms: 1.500}`, /line 6: min_mean_rt_ms must be 0 or a number from 50/],
    [good.replace("    trials: 10\n", ""), /line 4: a task needs "trials"/],
    [good.replace("name: s\n", ""), /needs "name"/],
    [good.replace("name: s", "name: my study"), /line 1: name must be/],
    [good.replace("items: words.csv\n", ""), /line 3: the task has no items/],
    [good.replace("words.csv", "absent"), /line 2: .*absent/],
    [`${good}name: t`, /line 6: "name" is given twice/],
    [`${good}  - type: triplet\n    trials: 1`, /line 6: two tasks are called "triplet"/],
    [`${good}    validation: 660`, /line 6: 12 items allow only 660 different questions/],
    [`${good}    prompt: Say: which?`, /line 6: .*in quotes/],
    [`${good}    prompt: "Which?\nfit:\n`, /from line 6/],
    [good.replace("    trials", "\ttrials"), /line 5: .*indent with spaces/],
    [good.replace("  - type", "    type"), /line 4: tasks must be a list/],
    [Buffer.from(`${good}title: caf\xe9 au lait\n`, "latin1"), /line 6: .*UTF-8/],
    [`${good}---\n${good}`, /line 7: a file holds one study/],
    ["name: s\ntasks: &loop [*loop]\n", /line 2: an alias refers to itself/],
    [`title: &a ${"x".repeat(100_000)}\nitems: [${"*a, ".repeat(200)}]`, /line 2: an alias .* repeated too often/],
    [`items: [${Array.from({ length: 1001 }, (_, i) => `&a${i} w${i}`)}]`, /more than 1000 anchors/],
    [`tasks: ${"[".repeat(100_000)}`, /nested more than 32 deep/],
    ["", /line 1: the file needs "name"/],
    [`${good}    skip: maybe`, /line 6: skip must be true or false/],
    [`${good}    features: [a]`, /line 6: a task of type triplet has no "features"/],
    [good.replace("triplet", "checklist"), /line 4: a task needs "features"/],
    [`${good}    conditions: [b]\nconditions: [a]`, /line 6: "b" is not in the study's list/],
    [`${good}    conditions: [a]\nconditions: [a, b]`, /line 7: the condition "b" has no task/],
    [`${good}conditions: [a, a]`, /line 6: conditions has "a" twice/],
    [`${good}text:\n  contnue: Weiter`, /line 7: .*did you mean "continue"/],
    [`${good}    validation: twenty`, /line 6: validation must be a whole number/],
    [`${good}    validation: words.csv`, /line 6: .*words\.csv.*columns named left and right/],
    [`${good}  - {type: survey, questions: [{name: a, prompt: b, min: 1}]}`, /line 6: "min" needs "type: number"/],
    [`${good}platform: prolific`, /line 6: Prolific needs its completion code/],
    [`${good}exits: {full: {url: "javascript:1"}}`, /line 6: exits.full.url must start with https/],
  ]) {
    const { status, stdout, stderr } = await tercet(["check", wordStudy(text)]);
    assert.deepEqual([status, stdout], [1, ""], stderr);
    assert.match(stderr, /study\.yaml: line/);
    assert.match(stderr, message);
  }
  assert.match((await tercet(["check", wordStudy(good, 2)])).stderr, /line 2: a triplet task needs at least 3 items/);
});

test("every command has help, and bad usage exits with 2", async () => {
  const names = [...(await tercet(["--help"])).stdout.matchAll(/^ {2}(\w+) /gm)].map((match) => match[1]);
  assert.ok(names.includes("serve") && names.includes("fit"));
  for (const name of names) {
    const help = await tercet([name, "--help"]);
    assert.equal(help.status, 0);
    assert.match(help.stdout, /--json/);
    assert.equal((await tercet([name, "--no-such-option"])).status, 2);
  }
  for (const args of [[], ["frobnicate"], ["check"], ["check", "a", "b"]]) assert.equal((await tercet(args)).status, 2);
});

test("a mistake in a file of questions is reported with its row", async () => {
  for (const [key, rows, message] of [
    ["fixed", "w0,w1,cat,", /q\.csv: line 2: "cat" is not the name/],
    ["fixed", "w0,w1,w2,\nw0,w2,w1,", /line 3: this question is listed twice/],
    ["validation", "w0,w0,w2,", /line 2: an item occurs twice/],
    ["checks", "w0,w0,w2,", /line 2: a check needs an answer/],
    ["checks", "w0,w1,w2,w5", /line 2: the answer "w5" is not exactly one of the options/],
  ]) {
    const study = wordStudy(`${good}    ${key}: q.csv`, 12, { "q.csv": `head,left,right,answer\n${rows}\n` });
    assert.match((await tercet(["check", study])).stderr, message);
  }
});
