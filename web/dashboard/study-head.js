// The top of a study's page: its stages, and whose answers are shown.
import { element, setText } from "../shared/dom.js";
import { POOLS } from "./api.js";
import { number, pageLink, POOL_TITLES } from "./parts.js";

const NOT_REAL = {
  simulated: "These answers come from a rehearsal, not from people.",
  preview: "These answers were given through the preview link.",
};

/**
 * @param {import("./api.js").Context} context
 * @param {import("./api.js").Status} first
 * @param {import("./study.js").Stage[]} stages
 * @param {import("./study.js").Stage} shown
 * @returns {import("./api.js").Panel}
 */
export function studyHead({ study, pool, place }, first, stages, shown) {
  const title = element("h1", {}, first.title);
  const pools = POOLS.map((name) => {
    const href = pageLink({ study, stage: shown.name, pool: name });
    return { name, link: element("a", { href, "aria-current": String(name === pool) }) };
  });
  const steps = stages.map(({ name, title }) => {
    const href = pageLink({ study, stage: name, ...(place.has("pool") && { pool }) });
    return element("li", {}, element("a", { href, "aria-current": name === shown.name ? "page" : "false" }, title));
  });
  const notReal =
    pool !== "real" &&
    element(
      "p",
      { class: "warning" },
      element("strong", {}, `${POOL_TITLES[pool]} data. `),
      `${NOT_REAL[pool]} They never mix with real ones.`,
    );
  if (notReal) notReal.hidden = !first.pools[pool].participants;
  const node = element(
    "div",
    { class: "stack" },
    element(
      "header",
      { class: "study-head" },
      element(
        "div",
        { class: "study-title" },
        title,
        first.title !== study && element("span", { class: "badge", title: "The study’s name" }, study),
        first.role === "reader" && element("span", { class: "badge" }, "Read only"),
        element("a", { href: pageLink({ members: study }) }, "Members and changes"),
      ),
      !shown.pool &&
        element("nav", { class: "switch", "aria-label": "Whose answers to show" }, ...pools.map(({ link }) => link)),
    ),
    element("nav", { class: "stages", "aria-label": "Stages" }, element("ol", {}, ...steps)),
    notReal,
  );
  return {
    node,
    update(status) {
      setText(title, status.title);
      if (notReal) notReal.hidden = !status.pools[pool].participants;
      for (const { name, link } of pools) {
        const { participants } = status.pools[name];
        setText(link, `${POOL_TITLES[name]} (${number(participants)})`);
        link.hidden = name !== pool && !participants && (name === "preview" || (name === "simulated" && !status.link));
      }
    },
  };
}
