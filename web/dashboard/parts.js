// Small pieces that the dashboard's pages share.
import { byId, element, setText } from "../shared/dom.js";

/** @typedef {import("../shared/dom.js").Child} Child */

export const POOL_TITLES = { real: "Real", simulated: "Simulated", preview: "Preview" };

/** @param {number | null | undefined} value */
export const number = (value) => (typeof value === "number" ? Math.round(value).toLocaleString("en") : "–");

/**
 * @param {number} value
 * @param {string} noun
 */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {string | null} time ISO 8601 */
export const localTime = (time) =>
  time ? new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }) : "–";

/** Returns a function that says whether its arguments differ from those of its last call. */
export function novelty() {
  let seen = "";
  return (/** @type {unknown[]} */ ...values) => seen !== (seen = JSON.stringify(values));
}

/** @param {Record<string, string>} place */
export const pageLink = (place) => `#${new URLSearchParams(place)}`;

/**
 * @param {string} title
 * @param {...Child} children
 */
export function showPage(title, ...children) {
  document.title = `${title} · Tercet`;
  byId("page").replaceChildren(element("div", { class: "stack" }, ...children));
  (byId("page").querySelector(".narrow")?.querySelector("input") ?? byId("page")).focus({ preventScroll: true });
}

/**
 * A titled card. Each says so when it holds simulated or preview data, since any one may end up alone on a slide.
 * @param {{ title: string, pool: import("./api.js").Pool, tools?: Child[], half?: boolean }} head `half` shares a row
 * @param {...Child} children
 */
export function card({ title, pool, tools = [], half }, ...children) {
  const badge = pool !== "real" && element("span", { class: "badge simulated" }, POOL_TITLES[pool]);
  const head = element("header", {}, element("h2", {}, title), badge, element("div", { class: "tools" }, ...tools));
  return element("section", { class: half ? "card panel half" : "card panel", "aria-label": title }, head, ...children);
}

/** @param {import("./api.js").Study} study */
export function stateBadge({ state, link }) {
  const name = link || state === "archived" ? state : "imported";
  return element("span", { class: `badge ${name}` }, name[0].toUpperCase() + name.slice(1));
}

/** @param {...Child} advice what to do next */
export const empty = (...advice) => element("p", { class: "empty" }, ...advice);

/**
 * A labelled menu, hidden while there is nothing to choose. It keeps its choice when its options change.
 * @param {string} label
 * @param {() => void} onChange
 */
export function chooser(label, onChange) {
  const select = element("select");
  select.addEventListener("change", onChange);
  const node = element("label", { class: "chooser", hidden: "" }, element("span", {}, label), select);
  const isNew = novelty();
  return {
    node,
    select,
    /**
     * @param {string[]} options
     * @param {number} [initial]
     */
    offer(options, initial = 0) {
      if (!isNew(options)) return;
      const kept = options.indexOf(select.value);
      select.replaceChildren(...options.map((option) => new Option(option, option)));
      select.selectedIndex = kept < 0 ? Math.min(initial, options.length - 1) : kept;
      node.hidden = options.length < 2;
    },
  };
}

/** @param {{ task: string, condition: string }} question */
export const questionName = ({ task, condition }) => (condition ? `${task}: ${condition}` : task);

/**
 * A menu of a study's tasks and conditions of some types.
 * @param {string[]} types
 * @param {() => void} onChange
 */
export function questionChooser(types, onChange) {
  const { node, select, offer } = chooser("Task", onChange);
  return {
    node,
    /**
     * @param {import("./api.js").Status} status
     * @returns {import("./api.js").Question | undefined}
     */
    chosen(status) {
      const questions = status.questions.filter((question) => types.includes(question.type));
      offer(questions.map(questionName));
      return questions[select.selectedIndex];
    },
  };
}

/**
 * Buttons that step through a long list.
 * @param {number} size of a page
 * @param {() => void} onTurn
 */
export function pager(size, onTurn) {
  let page = 0;
  let lastPage = 0;
  const range = element("span", { class: "muted" });
  /** @type {Record<string, () => number>} */
  const targets = {
    First: () => 0,
    Previous: () => Math.max(page - 1, 0),
    Next: () => Math.min(page + 1, lastPage),
    Last: () => lastPage,
  };
  const steps = Object.entries(targets).map(([name, target]) => {
    const button = element("button", { type: "button", class: "button" }, name);
    button.addEventListener("click", () => {
      page = target();
      onTurn();
    });
    return { button, target };
  });
  const node = element("div", { class: "pager", hidden: "" }, range, ...steps.map(({ button }) => button));
  return {
    node,
    /** The index of the first row of the page that is asked for. */
    first: () => page * size,
    /**
     * Shows where the page lies among `total` rows, and returns its first row's index.
     * @param {number} total
     */
    place(total) {
      lastPage = Math.max(Math.ceil(total / size) - 1, 0);
      page = Math.min(page, lastPage);
      node.hidden = lastPage === 0;
      // Not `disabled`, which would drop the keyboard's focus.
      for (const { button, target } of steps) button.ariaDisabled = String(target() === page);
      const first = page * size;
      setText(range, `${number(first + 1)}–${number(Math.min(first + size, total))} of ${number(total)}`);
      return first;
    },
  };
}

/**
 * @template Row
 * @typedef {{ title: string, style?: string, cell: (row: Row) => Node | string }} Column
 */

/**
 * A table that scrolls sideways where it is too wide.
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 */
export function dataTable(label, columns) {
  const head = element("tr");
  const body = element("tbody");
  const table = element("table", {}, element("thead", {}, head), body);
  const isNew = novelty();
  return {
    node: element("div", { class: "scroller", tabindex: "0", role: "group", "aria-label": label }, table),
    /**
     * @param {Row[]} rows
     * @param {string[]} [without] the titles of columns to leave out
     */
    show(rows, without = []) {
      // Drawing the same again would drop a selection.
      if (!isNew(rows, without)) return;
      const shown = columns.filter(({ title }) => !without.includes(title));
      head.replaceChildren(
        ...shown.map(({ title, style = "" }) => element("th", { scope: "col", class: style }, title)),
      );
      const cells = (/** @type {Row} */ row) =>
        shown.map(({ style = "", cell }) => element("td", { class: style }, cell(row)));
      body.replaceChildren(...rows.map((row) => element("tr", {}, ...cells(row))));
    },
  };
}
