// Everything that the participant sees around the trials.
import { byId, element } from "../shared/dom.js";
import { isSecondClick } from "./presses.js";
import { FilesBlocked } from "./retry.js";
import { OtherTab } from "./visit.js";
import { fill, words } from "./words.js";

/** @typedef {import("../shared/dom.js").Child} Child */
/** @typedef {import("./visit.js").Study} Study */

/** @param {HTMLElement} screen */
export function show(screen) {
  byId("screen").replaceChildren(screen);
  screen.tabIndex = -1;
  screen.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {...Child} children */
export function showCard(...children) {
  show(element("section", { class: "card message" }, ...children));
}

/**
 * @param {string} label
 * @param {() => void} onPress
 * @param {string} [kind] further classes
 */
export function button(label, onPress, kind = "") {
  const node = element("button", { type: "button", class: `button ${kind}` }, label);
  node.addEventListener("click", (event) => isSecondClick(event) || onPress());
  return node;
}

/**
 * Resolves when its button is pressed.
 * @param {string} action
 * @param {...Child} children
 * @returns {Promise<void>}
 */
export function showStep(action, ...children) {
  return new Promise((resolve) => showCard(...children, button(action, resolve, "primary")));
}

/** @param {string} text */
export const heading = (text) => element("h1", {}, text);

/** @param {string} text */
export const aside = (text) => element("p", { class: "muted" }, text);

/** @param {string} text */
const overline = (text) => element("p", { class: "part" }, text);

/**
 * The only HTML on the page that it did not make itself.
 * @param {string} html made by the server from the study's Markdown, without raw HTML or scripts
 */
export function prose(html) {
  if (!html) return null;
  const block = element("div", { class: "prose" });
  block.innerHTML = html;
  for (const link of block.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
  return block;
}

/** @param {string} text */
export function showWaiting(text) {
  show(element("h1", { class: "loading" }, text));
}

/**
 * @param {Study} study
 * @param {number} total
 */
export function showWelcome({ title, instructions, tasks }, total) {
  const welcome = tasks.some(({ feedback }) => feedback) ? words.category_welcome : words.welcome;
  const text = prose(instructions) ?? element("p", {}, welcome);
  return showStep(words.continue, heading(title), text, aside(fill(words.length, { total })));
}

/**
 * @param {Study} study
 * @param {string} html
 * @returns {Promise<boolean>}
 */
export function showConsent({ title }, html) {
  return new Promise((resolve) => {
    const choices = [button(words.agree, () => resolve(true), "primary"), button(words.disagree, () => resolve(false))];
    showCard(overline(words.consent), heading(title), prose(html), element("div", { class: "actions" }, ...choices));
  });
}

/**
 * Shows nothing where there is nothing to say.
 * @param {Study} study
 * @param {import("./visit.js").Task} task
 * @param {{ help: string[], resumed: boolean }} options
 */
export async function showTaskIntro({ tasks }, task, { help, resumed }) {
  if (!help.length && !task.instructions) return;
  await showStep(
    resumed ? words.continue : words.start,
    tasks.length > 1 && overline(fill(words.part, { part: tasks.indexOf(task) + 1, parts: tasks.length })),
    heading(task.prompt),
    resumed && element("p", {}, words.resumed),
    prose(task.instructions),
    ...help.map(aside),
    !resumed && task.practice > 0 && aside(words.practice_help),
  );
}

export const showPracticeOver = () =>
  showStep(words.start, heading(words.practice_over), element("p", {}, words.practice_over_help));

export const showBreak = () => showStep(words.continue, heading(words.break), element("p", {}, words.break_help));

/** @param {Error} error */
export async function showFailure(error) {
  const cause = error instanceof FilesBlocked ? words.files_blocked : error.message;
  const reason = element("p", { class: "reason", role: "alert" }, cause);
  if (error instanceof OtherTab)
    await showStep(words.continue_here, heading(words.other_tab), aside(words.other_tab_help));
  else await showStep(words.try_again, heading(words.failed), reason, aside(words.failed_help));
  location.reload();
}
