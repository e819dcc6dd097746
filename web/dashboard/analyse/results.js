// The list of a study's analyses. Each opens to show how it is getting on, or its result.
import { commandOf, resultTitle } from "../../results/index.js";
import { element, setText } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { studyRoute } from "../api.js";
import { worker } from "../controls.js";
import { liveResult } from "./live-result.js";
import { card, count, empty, localTime } from "../parts.js";
import { reproduction } from "./reproduce.js";
import { reword, sourcesOf } from "./shelf.js";

/** @typedef {import("./shelf.js").Analysis} Analysis */
/** @typedef {import("./shelf.js").Shelf} Shelf */

const BUSY_POLL_MS = 400;
// Kept files and the networks of a category task have cards of their own.
const LISTED_ELSEWHERE = ["inspect", "categories", "relations"];
const BADGES = { queued: "Waiting", running: "Running", done: "", failed: "Failed", cancelled: "Cancelled" };

/** @param {Analysis} analysis */
const isBusy = ({ state }) => state === "queued" || state === "running";

/** @param {Analysis} analysis */
function whyStale({ new_answers = 0 }) {
  if (new_answers > 0) return `${count(new_answers, "answer")} came in after this was run.`;
  return new_answers < 0
    ? "Answers were removed after this was run."
    : "The answers or the exclusions changed after this was run.";
}

/**
 * @param {import("../api.js").Context} context
 * @param {Analysis} first
 * @param {(job: string) => void} onStart
 */
function resultRow(context, first, onStart) {
  const { id, analysis, asked_at } = first;
  const title = first.title ?? resultTitle(commandOf(analysis));
  const route = `/api/jobs/${id}`;
  /** @type {Shelf} */
  let shelf;
  let shownState = "";
  const actions = worker();
  /** @type {(words: { text: string, question?: string }, work: () => Promise<unknown>) => HTMLElement} */
  const action = (words, work) => {
    const button = actions.button({ ...words, about: title }, async () => {
      await work();
      context.refresh();
    });
    button.classList.add("owner-only");
    return button;
  };
  const again = action({ text: "Run again" }, async () => {
    const { task, condition, inputs } = first;
    // A kept file may have been mended since; one that was removed lives on in this result.
    const kept = sourcesOf(shelf.files);
    const files = Object.fromEntries(inputs.map((name) => [name, kept[name] ?? `${id}/${name}`]));
    const body = { title, command: analysis, files, task, condition, simulated: context.pool === "simulated" };
    onStart((await request("POST", studyRoute(context, "analyses"), { body })).id);
  });
  const cancel = action({ text: "Cancel" }, () => request("DELETE", route));
  const remove = action({ text: "Remove", question: "Remove this result?" }, () => request("DELETE", `${route}/files`));

  const badge = element("span");
  const message = element("p", { role: "status" });
  const bar = element("progress", { "aria-label": "At work" });
  const view = liveResult(context.signal);
  const repeat = element("details", { class: "repeat" });
  const summary = element(
    "summary",
    {},
    element("h3", {}, title),
    badge,
    element("span", { class: "muted" }, localTime(asked_at)),
  );
  const state = element("div", { class: "state" }, bar, message, element("div", { class: "tools" }, again, cancel));
  const node = element(
    "details",
    { class: "analysis" },
    summary,
    state,
    actions.node,
    view.node,
    element("div", { class: "foot" }, repeat, remove),
  );
  node.addEventListener("toggle", context.refresh);

  /** @param {Analysis} now */
  async function fill(now) {
    if (now.state === shownState && now.state !== "running") return;
    const job = await request("GET", route);
    if (job.state === "done" && shownState !== "done") {
      view.show(commandOf(analysis), job.result, { items: shelf.items, level: 4 });
      repeat.replaceChildren(element("summary", {}, "The command, and its files"), reproduction(context, job));
    }
    const doing = job.log
      .match(/^(?:\[\d+ s\]|Downloading) .*$/gm)
      ?.pop()
      ?.replace(/^\[(\d+ s)\] (.*)/, "After $1: $2.");
    const texts = {
      queued: "Waiting for another analysis to end.",
      running: `${reword(doing ?? "Starting.")} It goes on if you leave this page.`,
      done: "",
      failed: reword(job.error ?? job.log),
      cancelled: "This was cancelled.",
    };
    setText(message, texts[/** @type {Analysis} */ (job).state]);
    shownState = job.state;
  }

  return {
    node,
    summary,
    /**
     * @param {Analysis} now
     * @param {Shelf} news
     */
    async update(now, news) {
      shelf = news;
      const stale = now.state === "done" && now.stale;
      if (node.open) await fill(now);
      if (now.state === "done") setText(message, stale ? whyStale(now) : "");
      node.dataset.state = stale ? "stale" : now.state;
      setText(badge, stale ? "Stale" : BADGES[now.state]);
      badge.className = badge.textContent && "badge";
      bar.hidden = cancel.hidden = !isBusy(now);
      remove.hidden = isBusy(now);
      again.hidden = isBusy(now) || (now.state === "done" && !stale);
      repeat.hidden = shownState !== "done";
    },
  };
}

/** @param {import("../api.js").Context} context */
export function resultsCard(context) {
  /** @type {Map<string, ReturnType<typeof resultRow>>} */
  const rows = new Map();
  /** @type {string | undefined} */
  let awaited;
  let visited = false;
  let timer = 0;
  const list = element("div");
  const nothing = empty("No results yet. Analyses that an owner runs appear here, and stay with the study.");
  const node = card({ title: "Results", pool: context.pool }, nothing, list);

  /** Opens a job as soon as it is listed. @param {string} job */
  function open(job) {
    awaited = job;
    context.refresh();
  }

  return {
    node,
    open,
    /** @param {Shelf} shelf */
    async update(shelf) {
      const shown = shelf.analyses.filter(
        ({ pool, analysis, aside }) => pool === context.pool && !aside && !LISTED_ELSEWHERE.includes(analysis[0]),
      );
      nothing.hidden = shown.length > 0;
      for (const [id, row] of rows)
        if (!shown.some((analysis) => analysis.id === id)) {
          row.node.remove();
          rows.delete(id);
        }
      for (const analysis of [...shown].reverse()) {
        if (rows.has(analysis.id)) continue;
        const row = resultRow(context, analysis, open);
        row.node.open = !visited && analysis === shown[0];
        rows.set(analysis.id, row);
        list.prepend(row.node);
      }
      visited = true;
      const started = rows.get(awaited ?? "");
      if (started) {
        awaited = undefined;
        for (const row of rows.values()) row.node.open = row === started;
      }
      await Promise.all(shown.map((analysis) => rows.get(analysis.id)?.update(analysis, shelf)));
      started?.summary.focus();
      clearTimeout(timer);
      if (shown.some(isBusy) && !document.hidden) timer = setTimeout(context.refresh, BUSY_POLL_MS);
    },
  };
}
