// The rules that exclude participants, and whom other thresholds would drop.
import { drawChecks } from "../../figures/checks.js";
import { drawTimes } from "../../figures/times.js";
import { element, setText } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { changesOnly, studyRoute } from "../api.js";
import { field, worker } from "../controls.js";
import { liveFigure } from "../live-figure.js";
import { card, count, dataTable, novelty, number, pager } from "../parts.js";
import { loadStudyText } from "../setup/study-text.js";
import { columnsFor } from "./columns.js";
import { progressOf } from "./progress.js";

const PAGE_SIZE = 8;
const LEAST_THRESHOLD_MS = 50;
const RECOUNT_MS = 300;
const GROUNDS = {
  too_fast: "too fast",
  failed_checks: "for failed checks",
  screened_out: "screened out",
  by_file: "by the imported file",
  by_hand: "by hand",
};

/** @param {import("./progress.js").Progress} progress */
function standingText({ grounds, kept_by_hand }) {
  const parts = Object.entries(GROUNDS).flatMap(([key, text]) =>
    grounds[key] ? `${number(grounds[key])} ${text}` : [],
  );
  const all = d3.sum(Object.values(grounds));
  const excluded = parts.length
    ? `${number(all - grounds.kept)} of ${number(all)} excluded: ${parts.join(", ")}.`
    : "Nobody is excluded.";
  return excluded + (kept_by_hand ? ` ${number(kept_by_hand)} kept by hand.` : "");
}

/** @param {{ dropped: number, restored: number, excluded: number }} effect */
function effectText({ dropped, restored, excluded }) {
  const parts = [
    dropped && `drop ${count(dropped, "more participant")}`,
    restored && `bring back ${count(restored, "participant")}`,
  ].filter(Boolean);
  return parts.length
    ? `This would ${parts.join(" and ")}, so that ${number(excluded)} would be excluded.`
    : "This would change nothing for those who have taken part so far.";
}

/**
 * The thresholds belong in the study's file, if it has one.
 * @param {import("../api.js").Context} context
 * @param {boolean} hasFile
 * @param {Record<string, string>} rules
 */
async function saveRules(context, hasFile, rules) {
  if (!hasFile) return request("PUT", studyRoute(context, "screening", rules));
  const [parse, { source, tag }] = await Promise.all([loadStudyText(), request("GET", studyRoute(context, "setup"))]);
  const text = parse(source);
  for (const [key, value] of Object.entries(rules)) text.set(["exclude", key], value);
  await request("PUT", studyRoute(context, "source"), { body: { source: text.text(), tag } });
}

/**
 * @param {import("../api.js").Context} context
 * @param {import("../api.js").Status} first
 * @returns {import("../api.js").Panel}
 */
export function exclusionsPanel(context, first) {
  const load = changesOnly();
  const [isNewTimes, isNewChecks] = [novelty(), novelty()];
  const fields = {
    min_mean_rt_ms: field("Least mean time (ms)", { type: "number", min: "0", max: "600000", step: "any" }),
    max_failed_checks: field("Failed checks allowed", { type: "number", min: "0", max: "1000" }),
  };
  const inputs = Object.entries(fields).map(([key, { input }]) => ({
    key: /** @type {keyof typeof fields} */ (key),
    input,
  }));
  const edited = () => inputs.filter(({ input }) => input.valueAsNumber !== Number(input.defaultValue));
  const proposed = () => Object.fromEntries(edited().map(({ key, input }) => [key, String(input.valueAsNumber)]));

  const times = liveFigure(context.signal, "Mean response times");
  const checks = liveFigure(context.signal, "Attention checks");
  const standing = element("p", { class: "lead" });
  const effect = element("p", { role: "status" });
  const table = dataTable("Table of those whom the change affects", columnsFor(context));
  const pages = pager(PAGE_SIZE, context.refresh);
  const affected = element("div", {}, table.node, pages.node);
  const preview = element("div", { class: "rule-preview", hidden: "" }, effect, affected);
  const actions = element(
    "div",
    { class: "tools", hidden: "" },
    element("button", { class: "button primary owner-only" }, "Apply the rules"),
    element("button", { type: "reset", class: "button" }, "Cancel"),
  );
  const saving = worker();
  const form = saving.form(
    "fields",
    async () => {
      if (!edited().length) return;
      await saveRules(context, Boolean(first.link), proposed());
      for (const { input } of inputs) input.defaultValue = input.value;
      setTimeout(context.refresh, RECOUNT_MS);
      return "Applied to everybody, past and future.";
    },
    ...Object.values(fields).map(({ node }) => node),
    actions,
  );
  form.addEventListener("input", () => {
    const { input } = fields.min_mean_rt_ms;
    const isSlip = input.valueAsNumber > 0 && input.valueAsNumber < LEAST_THRESHOLD_MS;
    input.setCustomValidity(isSlip ? "Give milliseconds, such as 1500, or 0 for no threshold." : "");
    context.refresh();
  });
  form.addEventListener("reset", () => {
    fields.min_mean_rt_ms.input.setCustomValidity("");
    setTimeout(context.refresh);
  });
  const caption = element(
    "p",
    { class: "caption" },
    "Change a threshold to see whom it would drop. The mean is over triplet and odd-one-out trials; 0 turns it off. " +
      "Excluded answers stay in responses.csv, marked, but enter no result. Exclusion never affects pay.",
  );
  const figures = element("div", { class: "figures" }, times.node, checks.node);
  const node = card(
    { title: "Exclusions", pool: context.pool },
    standing,
    figures,
    form,
    preview,
    saving.node,
    caption,
  );
  node.classList.add("exclusions");
  node.hidden = true;

  /** @param {import("../api.js").Status} status */
  async function showPreview(status) {
    actions.hidden = !edited().length;
    const applies = !actions.hidden && inputs.every(({ input }) => input.validity.valid);
    const query = { ...proposed(), offset: String(pages.first()), limit: String(PAGE_SIZE) };
    const reply = applies && (await load(studyRoute(context, "screening", query), status.summary.serial));
    preview.hidden = !applies;
    if (!reply) return;
    if (String(pages.place(reply.total)) !== query.offset) context.refresh();
    setText(effect, effectText(reply));
    affected.hidden = !reply.total;
    table.show(reply.participants, [
      "Condition",
      "Code",
      "Last answer",
      ...(checks.node.hidden ? ["Failed checks"] : []),
    ]);
  }

  return {
    node,
    async update(status) {
      // A field that has been typed in keeps its text.
      for (const { key, input } of inputs) input.defaultValue = String(status[key]);
      const progress = await progressOf(context, status);
      node.hidden = !progress;
      if (!progress) return;
      setText(standing, standingText(progress));
      const [threshold, allowed] = inputs.map(({ key, input }) =>
        input.validity.valid ? input.valueAsNumber : status[key],
      );
      times.node.hidden = !progress.mean_times.length;
      checks.node.hidden = fields.max_failed_checks.node.hidden = !progress.failed_checks.length;
      if (!times.node.hidden && isNewTimes(progress.mean_times, threshold))
        times.show((width) =>
          drawTimes(progress.mean_times, { counted: "Participants", time: "Mean response time", threshold }, width),
        );
      if (!checks.node.hidden && isNewChecks(progress.failed_checks, allowed))
        checks.show((width) => drawChecks(progress.failed_checks, allowed, width));
      await showPreview(status);
    },
  };
}
