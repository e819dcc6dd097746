// How long answers take.
import { drawTimes, duration, medianOf } from "../../figures/times.js";
import { novelty } from "../parts.js";
import { progressOf, tallyCard } from "./progress.js";

/**
 * @param {import("../api.js").Context} context
 * @returns {import("../api.js").Panel}
 */
export function timesPanel(context) {
  const isNew = novelty();
  const { node, chosen, show } = tallyCard(context, "Response times");
  return {
    node,
    async update(status) {
      const progress = await progressOf(context, status);
      const tally = chosen(progress?.questions.filter(({ times }) => times.length) ?? []);
      node.hidden = !tally;
      if (!tally || !isNew(tally)) return;
      const median = medianOf(tally.times);
      const typical = median ? `Half of the kept answers took less than about ${duration(median)}. ` : "";
      show(`${typical}Practice and checks are left out.`, (width) =>
        drawTimes(tally.times, { counted: "Answers", time: "Response time" }, width),
      );
    },
  };
}
