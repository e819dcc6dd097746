// How often each item has been judged.
import { drawCoverage } from "../../figures/coverage.js";
import { changesOnly, studyRoute } from "../api.js";
import { count, novelty, number } from "../parts.js";
import { progressOf, tallyCard } from "./progress.js";

const MOST_NAMED = 3;

/** @param {import("../../figures/coverage.js").Covered[]} items the least shown first */
function describe(items) {
  const [least, most] = [items[0].shown, items[items.length - 1].shown];
  if (!most) return "No answer to this task is kept yet.";
  if (least === most) return `Every item is in ${count(least, "kept answer")}.`;
  const unseen = items.filter(({ shown }) => !shown).length;
  const rarest = items
    .slice(0, Math.min(MOST_NAMED, unseen || Infinity))
    .map(({ item }) => `“${item}”`)
    .join(", ");
  const range = `Each item is in ${number(least)} to ${number(most)} kept answers, validation trials aside.`;
  return unseen
    ? `${range} In none yet: ${rarest}${unseen > MOST_NAMED ? ` and ${number(unseen - MOST_NAMED)} more` : ""}.`
    : `${range} In the fewest: ${rarest}.`;
}

/**
 * @param {import("../api.js").Context} context
 * @returns {import("../api.js").Panel}
 */
export function coveragePanel(context) {
  const load = changesOnly();
  const isNew = novelty();
  const { node, chosen, show } = tallyCard(context, "Coverage of items");
  return {
    node,
    async update(status) {
      const progress = await progressOf(context, status);
      const tally = chosen(progress?.questions.filter(({ type }) => type !== "survey") ?? []);
      if (!tally) return void (node.hidden = true);
      const route = studyRoute(context, "coverage", { question: String(tally.number) });
      /** @type {{ items: import("../../figures/coverage.js").Covered[] } | null} */
      const reply = await load(route, status.summary.serial);
      if (!reply) return;
      node.hidden = !reply.items.length;
      if (node.hidden || !isNew(reply)) return;
      const items = d3.sort(reply.items, ({ shown }) => shown);
      show(describe(items), (width) => drawCoverage(items, width));
    },
  };
}
