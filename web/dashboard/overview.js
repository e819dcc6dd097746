// How many answers and participants a study has.
import { element, setText } from "../shared/dom.js";
import { downloadLink } from "./downloads.js";
import { count, empty, novelty, number, pageLink } from "./parts.js";

/** @typedef {import("./api.js").Context} Context */
/** @typedef {import("./api.js").Status} Status */

// The other tables are offered beside what they hold.
const OFFERED_ELSEWHERE = ["participants", "embedding", "quality"];
const COUNTS = /** @type {const} */ ([
  ["answers", "Answers"],
  ["participants", "Participants"],
  ["finished", "Finished"],
  ["excluded", "Excluded"],
  ["items", "Items"],
  ["withdrawn", "Withdrawn"],
]);

/**
 * @param {Context} context
 * @param {Status} status
 */
function firstSteps({ study, pool }, { link, state }) {
  /**
   * @param {string} stage
   * @param {string} title
   */
  const to = (stage, title) => element("a", { href: pageLink({ study, stage }) }, title);
  if (pool === "simulated") return empty("No rehearsal yet. Start one under ", to("rehearse", "Rehearse"), ".");
  if (pool === "preview") return empty("No previews yet. Try the study under ", to("setup", "Set up"), ".");
  if (!link) return empty("No answers yet. Import some under ", to("setup", "Set up"), ".");
  if (state === "draft")
    return empty(
      "No answers yet: the study is a draft. Open it under ",
      to("setup", "Set up"),
      ", and send out its link.",
    );
  return empty("No answers yet. Send out the link from ", to("setup", "Set up"), ": results appear as people answer.");
}

/**
 * @param {Context} context
 * @param {Status} first the status when the page opened
 * @returns {import("./api.js").Panel}
 */
export function overviewPanel(context, first) {
  const counts = COUNTS.map(([key, label]) => {
    const value = element("dd", { "data-count": key });
    return { key, value, row: element("div", {}, element("dt", {}, label), value) };
  });
  const freshness = element("p", { class: "caption" });
  const advice = firstSteps(context, first);
  const downloads = element("div", { class: "tools" });
  const isNew = novelty();
  const node = element(
    "div",
    { class: "stack" },
    element(
      "div",
      { class: "card counts" },
      element("dl", {}, ...counts.map(({ row }) => row)),
      element("div", {}, downloads, freshness),
    ),
    advice,
  );
  return {
    node,
    update(status) {
      const tables = status.tables.filter((table) => !OFFERED_ELSEWHERE.includes(table));
      if (isNew(tables)) downloads.replaceChildren(...tables.map((name) => downloadLink(context, name).node));
      const shown = { ...status, items: status.items - status.withdrawn };
      for (const { key, value, row } of counts) {
        setText(value, number(shown[key]));
        // Imported answers do not say who finished.
        row.hidden = !shown[key] && (key === "withdrawn" || (key === "finished" && !status.link));
      }
      advice.hidden = status.answers > 0;
      freshness.hidden = !advice.hidden;
      downloads.hidden = !status.participants;
      const behind = status.answers - status.fit.answers;
      const screened =
        status.fit.screening === status.screening ? "Results are up to date" : "Applying the exclusions…";
      setText(freshness, behind > 0 ? `Fitting ${count(behind, "new answer")}…` : screened);
    },
  };
}
