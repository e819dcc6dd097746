// Draws a report, or the page of --plot, from the JSON inside it. server/report/page.c has written its text.
import { labelsOf } from "../results/categories.js";
import { resultTitle, resultView } from "../results/index.js";
import { givesNetwork, networkOf, withOwnNames } from "../results/networks.js";
import { whole } from "../results/words.js";
import { byId, copyButton, element } from "../shared/dom.js";
import { markSimulated } from "./simulated.js";
import { screeningView } from "./study.js";

/** @typedef {import("../shared/dom.js").Child} Child */

/**
 * @typedef {object} Published
 * @property {string} command
 * @property {string} line that reproduces it
 * @property {any} result null if the answers allow none
 * @property {string | null} [task]
 * @property {string | null} [condition]
 * @property {string | null} [complaint]
 */

/**
 * @typedef {object} Saved
 * @property {string} id
 * @property {string} command the last in `analysis`
 * @property {string[]} analysis
 * @property {string} line
 * @property {any} result
 * @property {string | null} [title]
 * @property {string | null} task
 * @property {string | null} condition
 * @property {string} asked_at
 * @property {string} program
 * @property {number} answers
 * @property {boolean} stale
 */

/**
 * @typedef {object} Contents
 * @property {boolean} simulated
 * @property {string} version
 * @property {string} made_at
 * @property {Record<string, string>} pictures
 * @property {Published[]} results
 * @property {Saved[]} [analyses] this and the next two are a report's
 * @property {import("./study.js").People} [people]
 * @property {import("./study.js").TaskFacts[]} [tasks]
 */

/** @typedef {{ title: string, before?: Child[], view: (page: Layout) => Child, after?: Child[] }} Chapter */
/** @typedef {{ width: number, unfolded: boolean }} Layout */

// Beyond this, whole tables would bury the figures on paper.
const MOST_ROWS_UNASKED = 400;

/** @type {Contents} */
const contents = JSON.parse(byId("contents").textContent);
const items = Object.entries(contents.pictures).map(([item, url]) => ({ item, url }));

/** @param {string} time ISO 8601 */
const day = (time) => new Date(time).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** @param {string} text */
const warning = (text) => element("p", { class: "warning" }, text);

/**
 * @param {string} where to run it
 * @param {string} line
 */
function commandBox(where, line) {
  const code = element("code", {}, line);
  return element("div", { class: "command" }, element("p", {}, where), code, copyButton(code));
}

/**
 * @param {string} title
 * @param {{ task?: string | null, condition?: string | null }} question
 */
function titled(title, { task, condition }) {
  const about = [task, condition].filter(Boolean).join(", ");
  return about ? `${title}: ${about}` : title;
}

const IN_BUNDLE = "To reproduce, run this in the study’s unpacked bundle:";
const IN_DATA = "To reproduce, run this on the study’s data folder, beside any files that it names:";

/**
 * @param {Published} published
 * @returns {Chapter}
 */
function publishedChapter({ command, line, result, complaint, ...question }) {
  return {
    title: titled(resultTitle(command), question),
    before: [!result && warning(`There is no result: ${complaint}.`)],
    view: (layout) => result && resultView(command, result, { ...layout, items }),
    after: [commandBox(contents.people ? IN_BUNDLE : "Made by:", line)],
  };
}

/**
 * @param {Saved} saved
 * @returns {Chapter}
 */
function savedChapter({ command, analysis, line, result, title, asked_at, program, answers, stale, ...question }) {
  const live = analysis.some((word) => word.endsWith("@embedding"))
    ? " It used the live map of that time, which differs a little from the published fit."
    : "";
  return {
    title: titled(title ?? resultTitle(command), question) + (stale ? " (stale)" : ""),
    before: [
      element(
        "p",
        { class: "muted" },
        `Saved on ${day(asked_at)} with Tercet ${program}, when the study had ${whole(answers)} answers.${live}`,
      ),
      stale && warning("Stale: the data have changed since this was run. Run it again before you publish it."),
    ],
    view: (layout) => resultView(command, result, { ...layout, items }),
    after: [commandBox(IN_DATA, line)],
  };
}

/**
 * People's category learning, with the saved networks in its chart.
 * @param {Published} learning
 * @param {Saved[]} saved
 * @returns {Chapter}
 */
function learningChapter(learning, saved) {
  const networks = withOwnNames(saved.map(networkOf));
  const { after = [], ...chapter } = publishedChapter({ ...learning, result: { ...learning.result, networks } });
  return {
    ...chapter,
    after: [...after, ...saved.map(({ line }, i) => commandBox(`${networks[i].name}. ${IN_DATA}`, line))],
  };
}

/** @returns {Chapter[]} */
function chapters() {
  const { people, tasks, results, analyses = [] } = contents;
  if (!people || !tasks) return results.map(publishedChapter);
  const screens = results.filter(({ command }) => command === "screen");
  const learning = results.find(({ command, result }) => command === "categories" && result);
  /** @type {string[]} */
  const learned = learning?.result.rules.map(labelsOf) ?? [];
  const networks = analyses.filter((saved) => givesNetwork(saved) && learned.includes(labelsOf(networkOf(saved))));
  return [
    {
      title: "Participants and screening",
      view: (layout) => screeningView({ people, tasks, screens }, layout),
      after: [screens.length > 0 && commandBox(IN_BUNDLE, screens.map(({ line }) => line).join("\n"))],
    },
    ...results
      .filter((entry) => !screens.includes(entry))
      .map((entry) => (entry === learning ? learningChapter(entry, networks) : publishedChapter(entry))),
    ...analyses.filter((saved) => !networks.includes(saved)).map(savedChapter),
  ];
}

/**
 * One result that cannot be drawn must not take the others with it.
 * @param {Chapter} chapter
 * @param {Layout} layout
 */
function drawn({ view }, layout) {
  try {
    return view(layout) || "";
  } catch (error) {
    reportError(error);
    return warning("This result could not be drawn. The command below prints it.");
  }
}

/**
 * @param {any} value
 * @returns {number} the length of the longest list within it
 */
const longest = (value) =>
  value && typeof value === "object"
    ? Math.max(Array.isArray(value) ? value.length : 0, d3.max(Object.values(value), longest) ?? 0)
    : 0;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const inFull = element("input", { type: "checkbox" });
inFull.checked = longest([contents.results, contents.analyses]) <= MOST_ROWS_UNASKED;

const parts = chapters().map((chapter, i) => {
  const holder = element("div");
  const { title, before = [], after = [] } = chapter;
  const section = element("section", { id: `part-${i + 1}` }, element("h2", {}, title), ...before, holder, ...after);
  main.insertBefore(section, document.getElementById("references"));
  return { chapter, holder };
});

function drawAll() {
  for (const { chapter, holder } of parts)
    holder.replaceChildren(drawn(chapter, { width: holder.clientWidth, unfolded: inFull.checked }));
  if (contents.simulated) markSimulated(main);
}

function addHead() {
  const print = element("button", { type: "button", class: "button" }, "Print, or save as PDF");
  print.addEventListener("click", () => window.print());
  const links = [...main.querySelectorAll(":scope > section")].map((section) =>
    element("li", {}, element("a", { href: `#${section.id}` }, section.firstElementChild?.textContent)),
  );
  byId("head").append(
    element("p", { class: "muted" }, `Made on ${day(contents.made_at)} with Tercet ${contents.version}`),
    contents.simulated ? element("p", { class: "warning banner" }, "Simulated data: no real participants") : "",
    links.length > 1 ? element("nav", { "aria-label": "Contents" }, element("ol", {}, ...links)) : "",
    element("div", { class: "tools" }, print, element("label", {}, inFull, "Show every table and figure in full")),
  );
}

addHead();
drawAll();
inFull.addEventListener("change", drawAll);
// What is folded away is drawn by a listener that comes after this one.
if (contents.simulated) main.addEventListener("toggle", () => setTimeout(markSimulated, 0, main), { capture: true });
