// Where those who did not finish were last.
import { drawRetention } from "../../figures/retention.js";
import { element, setText } from "../../shared/dom.js";
import { liveFigure } from "../live-figure.js";
import { card, empty, novelty, number } from "../parts.js";
import { placeText, progressOf } from "./progress.js";

/**
 * @param {import("../api.js").Context} context
 * @returns {import("../api.js").Panel}
 */
export function departuresPanel(context) {
  const isNew = novelty();
  const figure = liveFigure(context.signal);
  const places = element("p", { class: "caption" });
  const body = element("div", {}, figure.node, places);
  const nobody = empty("Nobody has left without finishing.");
  const node = card({ title: "Where people left", pool: context.pool, half: true }, nobody, body);
  node.hidden = true;
  return {
    node,
    async update(status) {
      const progress = await progressOf(context, status);
      node.hidden = !progress?.conditions.some(({ started }) => started);
      if (!progress || !isNew(progress.reached, progress.departures)) return;
      body.hidden = !progress.departures.length;
      nobody.hidden = !body.hidden;
      if (body.hidden) return;
      const commonest = d3.sort(progress.departures, (place) => -place.participants);
      setText(places, `${commonest.map((at) => `${number(at.participants)} left ${placeText(at)}`).join("; ")}.`);
      figure.show((width) => drawRetention(progress.reached, width));
    },
  };
}
