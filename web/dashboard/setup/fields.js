// The settings that the form offers. The YAML has all the others.

/**
 * @typedef {object} Field
 * @property {import("./study-text.js").Path} path
 * @property {string} label
 * @property {"line" | "page" | "number" | "list" | Record<string, string>} kind or the choices, by value
 * @property {string} [hint] what an empty field means
 */

export const TASK_TITLES = {
  triplet: "Triplets",
  pair: "Pairs",
  odd_one_out: "Odd one out",
  checklist: "Checklist",
  category: "Categories",
  survey: "Survey",
};

const PLATFORMS = {
  link: "Plain link",
  prolific: "Prolific",
  connect: "CloudResearch Connect",
  sona: "SONA",
  qualtrics: "Qualtrics",
  mturk: "Mechanical Turk",
  mturk_code: "Mechanical Turk, with a code to type",
  lab: "Single-use links",
};

/** @type {Field[]} */
export const PAGES = [
  { path: ["title"], label: "Title", kind: "line" },
  {
    path: ["consent"],
    label: "Consent",
    kind: "page",
    hint: "The text that your ethics board approved. If empty, nobody is asked.",
  },
  { path: ["instructions"], label: "First page", kind: "page" },
  { path: ["debrief"], label: "Last page", kind: "page" },
  { path: ["early_exit"], label: "Button to leave early", kind: { false: "No", true: "Yes" } },
];

/** @type {Field[]} */
export const RESULTS = [
  { path: ["exclude", "min_mean_rt_ms"], label: "Least mean time (ms)", kind: "number", hint: "1500" },
  { path: ["exclude", "max_failed_checks"], label: "Failed checks allowed", kind: "number", hint: "1" },
  { path: ["fit", "dims"], label: "Dimensions of the map", kind: "number", hint: "2" },
];

/**
 * @param {import("./study-text.js").StudyText} study
 * @returns {Field[]}
 */
export const recruitmentFields = (study) => [
  { path: study.size(["platform"]) ? ["platform", "type"] : ["platform"], label: "Platform", kind: PLATFORMS },
  { path: ["participants", "target"], label: "Participants wanted", kind: "number", hint: "no limit" },
  { path: ["exits", "complete", "code"], label: "Completion code", kind: "number", hint: "one for each" },
  { path: ["exits", "complete", "url"], label: "Address to go to at the end", kind: "line", hint: "none" },
];

/** @type {Field[]} */
const JUDGMENTS = [
  { path: ["validation"], label: "Same for everybody", kind: "number", hint: "0" },
  { path: ["practice"], label: "Practice trials", kind: "number", hint: "0" },
  { path: ["checks"], label: "Attention checks", kind: "number", hint: "0" },
  {
    path: ["sampler"],
    label: "Choice of trials",
    kind: { random: "Random", balanced: "Balanced", adaptive: "Adaptive" },
  },
];

/** @type {Record<string, Field[]>} */
const BY_TYPE = {
  triplet: JUDGMENTS,
  pair: JUDGMENTS,
  odd_one_out: JUDGMENTS,
  checklist: [{ path: ["features"], label: "Features, one on each line", kind: "list" }],
  category: [
    { path: ["exposure_ms"], label: "Shown for (ms)", kind: "number", hint: "500" },
    { path: ["feedback"], label: "Feedback", kind: { true: "Yes", false: "No" } },
  ],
};

/**
 * @param {string} type
 * @param {number} position
 * @returns {Field[]}
 */
export function taskFields(type, position) {
  /** @type {Field[]} */
  const common = [
    { path: ["prompt"], label: "Question", kind: "line", hint: "the usual one" },
    { path: ["trials"], label: "Trials each", kind: "number" },
  ];
  const fields = type in BY_TYPE ? [...common, ...BY_TYPE[type]] : [];
  return fields.map((field) => ({ ...field, path: ["tasks", position, ...field.path] }));
}

/** What a task starts as when it is added. A category task needs labelled items, so it comes from a template. */
export const NEW_TASKS = {
  triplet: { trials: "100" },
  pair: { prompt: "Which is better?", trials: "50" },
  odd_one_out: { trials: "100" },
  checklist: { features: ["First feature", "Second feature"], trials: "20" },
  survey: {
    questions: [{ name: "comments", prompt: "Is there anything that you would like to tell us?", required: "false" }],
  },
};
