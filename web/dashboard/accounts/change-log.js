// Who changed what, newest first.
import { element } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { worker } from "../controls.js";
import { card, empty, localTime, pageLink } from "../parts.js";

/**
 * @typedef {object} Change
 * @property {number} id
 * @property {string} at
 * @property {string | null} who
 * @property {string} via
 * @property {string | null} study
 * @property {string} what
 * @property {string | null} detail
 */

/**
 * @param {Change} change
 * @param {boolean} withStudy
 */
function line({ at, who, via, study, what, detail }, withStudy) {
  const how = via !== "dashboard" && element("span", { class: "badge" }, via);
  const where = withStudy && study && element("a", { href: pageLink({ study }) }, study);
  return element(
    "li",
    {},
    element("time", { class: "muted", datetime: at }, localTime(at)),
    element(
      "div",
      {},
      where,
      where && ": ",
      element("bdi", {}, who ?? "The server's operator"),
      ` ${what}`,
      detail && element("span", { class: "muted" }, " (", element("bdi", {}, detail), ")"),
      " ",
      how,
    ),
  );
}

/**
 * Call `refresh` to fill it.
 * @param {string} route
 * @param {boolean} withStudy
 */
export function changeLog(route, withStudy) {
  const { node, button } = worker();
  const list = element("ol", { class: "changes" });
  const none = empty(
    "Nothing has changed yet. Changes from the dashboard, the API and the command line will be listed here.",
  );
  let oldest = 0;
  /** @param {boolean} earlier */
  async function load(earlier) {
    /** @type {{ changes: Change[], more: boolean }} */
    const { changes, more } = await request("GET", earlier ? `${route}?before=${oldest}` : route);
    if (!earlier) list.replaceChildren();
    list.append(...changes.map((change) => line(change, withStudy)));
    oldest = changes.at(-1)?.id ?? 0;
    next.hidden = !more;
    none.hidden = list.hasChildNodes();
  }
  const next = button({ text: "Show earlier", about: "changes" }, () => load(true));
  return { node: card({ title: "Changes", pool: "real" }, none, list, next, node), refresh: () => load(false) };
}
