// The button that makes the report, and the choice of what goes in it.
import { commandOf, resultTitle } from "../../results/index.js";
import { copyButton, element } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { studyRoute } from "../api.js";
import { tick } from "../controls.js";
import { card, localTime, pageLink } from "../parts.js";
import { productForm } from "./product.js";

/**
 * @typedef {{ id: string, state: string, pool: string, analysis: string[], title?: string | null, stale?: boolean,
 *   aside: boolean, asked_at: string }} Analysis
 */

/**
 * A tick for each saved analysis. One that is stale starts without it.
 * @param {import("../api.js").Context} context
 */
function analysisTicks(context) {
  const { study, pool } = context;
  const toAnalyse = element("a", { href: pageLink({ study, stage: "analyse", pool }) }, "Analyse");
  const none = element("p", { class: "muted" }, "None yet. Those that you run under ", toAnalyse, " can go in too.");
  const list = element("div");
  /** @type {Map<string, ReturnType<typeof tick> & { badge: HTMLElement }>} */
  const rows = new Map();

  /** @param {Analysis} analysis */
  function addRow({ id, title, analysis, stale, asked_at }) {
    const badge = element("span", { class: "badge stale", hidden: "" }, "Stale");
    const when = element("span", { class: "muted" }, localTime(asked_at));
    const row = { badge, ...tick(title ?? resultTitle(commandOf(analysis)), " ", when, " ", badge) };
    row.input.checked = !stale;
    rows.set(id, row);
    list.append(row.node);
    return row;
  }

  return {
    node: element("fieldset", {}, element("legend", {}, "Saved analyses"), none, list),
    chosen: () => [...rows].flatMap(([id, { input }]) => (input.checked ? id : [])).join(",") || "none",
    async update() {
      /** @type {Analysis[]} */
      const all = (await request("GET", studyRoute(context, "analyses"))).analyses;
      const done = all.filter(
        (one) => one.state === "done" && one.pool === pool && !one.aside && one.analysis[0] !== "inspect",
      );
      for (const [id, { node }] of rows)
        if (!done.some((one) => one.id === id)) {
          node.remove();
          rows.delete(id);
        }
      for (const one of done.reverse()) (rows.get(one.id) ?? addRow(one)).badge.hidden = !one.stale;
      none.hidden = rows.size > 0;
    },
  };
}

/** @param {{ methods: string[] }} result */
function methodsOf({ methods }) {
  const text = element("div", { class: "methods" }, methods.join("\n\n"));
  const copy = copyButton(text);
  return [element("div", { class: "methods-head" }, element("h3", {}, "Its methods"), copy), text];
}

/**
 * @param {import("../api.js").Context} context
 * @returns {import("../api.js").Panel}
 */
export function reportPanel(context) {
  const analyses = analysisTicks(context);
  const pictures = tick("Show the items’ pictures");
  const reasons = tick("Give the reasons typed for exclusions; check that they name nobody");
  pictures.input.checked = true;
  const form = productForm({
    choices: [analyses.node, pictures.node, reasons.node],
    action: "Make the report",
    doing: "Fitting and writing…",
    start() {
      const simulated = context.pool === "simulated";
      const body = {
        analyses: analyses.chosen(),
        no_pictures: !pictures.input.checked,
        with_reasons: reasons.input.checked,
        simulated,
      };
      return request("POST", studyRoute(context, "report"), { body });
    },
    more: methodsOf,
  });
  const about =
    "One file to read, print or send: the methods, written from what happened, then screening, a fresh fit, and " +
    "figures to download. Participants’ ids are left out.";
  return {
    node: card({ title: "Report", pool: context.pool }, element("p", { class: "about" }, about), ...form),
    update: analyses.update,
  };
}
