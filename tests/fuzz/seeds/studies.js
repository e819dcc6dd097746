import { execFileSync } from "node:child_process";
import path from "node:path";

import { scratch, tercetJson } from "../../support/tercet.js";
import { filesIn, parts } from "./parts.js";

const pictures = Object.fromEntries(
  Array.from({ length: 6 }, (_, i) => [
    `items/${"ab"[i % 2]}/${i}.svg`,
    `<svg xmlns="http://www.w3.org/2000/svg" width="${i + 1}"/>`,
  ]),
);
const words = "items: [a, b, c, d, e, f]\n";

export const everyTask = `name: s
items: items/
consent: "Do you **agree**?"
conditions: [x, y]
exclude: {min_mean_rt_ms: 0, max_failed_checks: 1}
tasks:
  - {type: triplet, trials: 2, validation: 1, checks: 1, practice: 1, counterbalance: true}
  - {type: pair, trials: 1, conditions: [x], sampler: balanced, counterbalance: true}
  - {type: odd_one_out, trials: 1}
  - {type: checklist, trials: 1, features: [a, b]}
  - {type: category, trials: 2, exposure_ms: response}
  - type: survey
    questions: [{name: n, prompt: N, type: number, min: 1}, {name: c, prompt: C, type: multiple, options: [a, b]}]
`;

const salmon = `html: {instructions: "<b>Which</b> &amp; <a href='u'>why</a>?", debrief: Bye, max_queries: 9, skip_button: yes}
samplers: {ARR: {R: 1}, testing: {class: Random}, Validation: {queries: [[0, 1, 2]]}}
sampling: {probs: {ARR: 80, testing: 10, Validation: 10}, common: {d: 2}}
tercet: {name: s}
`;
const next = (targets) => `app_id: PoolBasedTripletMDS
args:
  alg_list:
    - {alg_id: CrowdKernel, alg_label: C, test_alg_label: T}
    - {alg_id: ValidationSampling, alg_label: V, params: {query_list: [[0, 1, 2]]}}
  algorithm_management_settings: {params: [{alg_label: C, proportion: 0.5}]}
  num_tries: 5
  context: Which?
  targets: ${targets}
`;
const targetset = [0, 1, 2, 3, 4].map((i) => ({ primary_type: "image", primary_description: `http://a/${i}.svg` }));

export const study = [
  parts({ "study.yaml": everyTask, ...pictures }),
  parts({
    "study.yaml":
      "name: s\nitems: w.csv\ntasks:\n- {type: triplet, trials: 2, fixed: q.csv, practice: p.csv, checks: p.csv}\n- {type: category, trials: 2, labels: w.csv}\n",
    "w.csv": "item,label\na,x\nb,y\nc,x\nd,y\n",
    "q.csv": "head,left,right\na,b,c\nb,c,d\n",
    "p.csv": "head,left,right,answer,feedback\na,b,d,b,Yes\n",
  }),
  `name: s\n${words}platform: prolific\nexits: {complete: {code: C1, url: "https://example.org/?a={id}"}}\ntasks: [{type: triplet, trials: 3, stop_at: 0.9, validation: [[a, b, c]], sampler: {adaptive: 70, random: 30}}]\n`,
  `name: s\n${words}platform: {type: sona, id_parameter: i}\nexits: {complete: {url: "https://a.sona-systems.com/webstudy_credit.aspx?experiment_id=1&credit_token=t&survey_code=XXXX"}}\ntasks: [&t {type: pair, trials: 3}]\n`,
  `name: s\n${words}captcha: {provider: turnstile, site_key: k}\ntext: {continue: On}\nlanguage: ar\nparticipants: {target: 3, series: z}\nfit: {dims: auto, model: ckl}\ndebrief: |\n  Bye\ntasks: [{type: pair, trials: 3}]\n`,
  `targets: [a, 1, true, 2.5, e]\n${salmon}`,
  parts({ "init.yaml": salmon, ...pictures }),
  parts({ "init.yaml": salmon, "words.csv": "a\nb\nc\nd\ne\n" }),
  next("{n: 6}"),
  parts({ "init.yaml": next(JSON.stringify({ targetset })), ...pictures }),
];

/** What a bundle of a rehearsal of that study holds, less the files that an import does not read. */
async function bundle(files) {
  const cwd = scratch(files);
  await tercetJson(["simulate", "study.yaml", "--participants", 2, "--data", "data"], { cwd });
  await tercetJson(["export", "--data", "data", "--simulated", "--with-stimuli", "-o", "b.zip"], { cwd });
  execFileSync("unzip", ["-q", "b.zip", "-d", "b", "-x", "*.md", "results/*", "*dictionary*"], {
    cwd,
    stdio: "ignore",
  });
  return parts(filesIn(path.join(cwd, "b")));
}

export const archives = [
  await bundle({ "study.yaml": everyTask, ...pictures }),
  await bundle({ "study.yaml": `name: s\n${words}tasks: [{type: pair, trials: 2, validation: [[a, b]]}]\n` }),
  parts({ "media/a.png": "a", "tercet-analyses/b/result.json": "{}" }),
];
