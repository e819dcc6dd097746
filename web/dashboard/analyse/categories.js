// How people learn a study's categories and generalise, beside networks.
import { labelsOf, NOBODY, ruleTitle } from "../../results/categories.js";
import { changesOnly, studyRoute } from "../api.js";
import { liveResult } from "./live-result.js";
import { networkTools } from "./networks.js";
import { card, chooser, empty, novelty } from "../parts.js";

/** @typedef {import("../../results/categories.js").Rule} Rule */
/** @typedef {{ criterion: number, phases: import("./networks.js").Phase[], rules: Rule[] }} Report */

/**
 * Every pair of labels under every condition, by its title, whether or not anybody has finished it.
 * @param {Report} report
 * @param {string[] | null} all the study's conditions
 * @returns {Map<string, Rule>}
 */
function rulesOf({ phases, rules }, all) {
  const planned = phases.flatMap(({ labels, conditions }) =>
    (conditions ?? all ?? [""]).map((condition) => ({ ...NOBODY, labels, condition })),
  );
  return new Map([...planned, ...rules].map((rule) => [ruleTitle(rule), rule]));
}

/**
 * @param {import("../api.js").Context} context
 * @returns {import("../api.js").Panel}
 */
export function categoriesPanel(context) {
  /** @type {Report} */
  let report = { criterion: 0, phases: [], rules: [] };
  /** @type {Rule | undefined} */
  let rule;
  const isNew = novelty();
  const load = changesOnly();
  const rules = chooser("Labels", context.refresh);
  const view = liveResult(context.signal);
  const results = view.node;
  const waiting = empty(
    "No chart yet. It appears here by itself once a participant has finished, or a network is added.",
  );
  const networks = networkTools(context, () => {
    const { labels = [], condition = "" } = rule ?? {};
    const phases = report.phases.filter(
      (phase) => labelsOf(phase) === labelsOf({ labels }) && (phase.conditions?.includes(condition) ?? true),
    );
    return { labels, condition, phases };
  });
  const node = card(
    { title: "People and networks", pool: context.pool, tools: [rules.node] },
    waiting,
    results,
    networks.node,
  );
  node.classList.add("categories");
  node.hidden = true;

  return {
    node,
    async update(status) {
      node.hidden = !status.tables.includes("category");
      if (node.hidden) return;
      const version = [status.finished, status.excluded, status.fit.screening, status.items];
      const [news, all] = await Promise.all([load(studyRoute(context, "categories"), version), networks.list()]);
      report = news ?? report;
      const offered = rulesOf(report, status.conditions);
      rules.offer([...offered.keys()]);
      const people = (rule = offered.get(rules.select.value));
      const shown = all.filter((network) => people && labelsOf(network) === labelsOf(people));
      waiting.hidden = Boolean(people?.participants || shown.length);
      results.hidden = !waiting.hidden;
      if (!people || results.hidden || !isNew(people, shown)) return;
      view.show("categories", { criterion: report.criterion, rules: [people], networks: shown });
    },
  };
}
