// A form whose job makes one file.
import { element } from "../../shared/dom.js";
import { address } from "../../shared/server.js";
import { jobView } from "../jobs.js";

/** @typedef {import("../../shared/dom.js").Child} Child */

/**
 * @param {object} product
 * @param {Child[]} product.choices
 * @param {string} product.action on the button
 * @param {string} product.doing
 * @param {() => Promise<import("../jobs.js").Job>} product.start
 * @param {(result: any) => Child[]} [product.more] to show under the link
 */
export function productForm({ choices, action, doing, start, more = () => [] }) {
  const form = element(
    "form",
    { class: "product" },
    ...choices,
    element("button", { class: "button primary" }, action),
  );
  // A file that was made with other ticks than those shown must not be left there to download.
  let changed = false;
  let made = element("div");
  form.addEventListener("input", () => {
    changed = true;
    made.remove();
  });
  const view = jobView(form, {
    doing,
    start() {
      changed = false;
      return start();
    },
    show({ id, file, result }) {
      if (changed) return ["The ticks changed meanwhile. Make it again."];
      const href = address(`/api/jobs/${id}/file`);
      const notes = result.notes.map((/** @type {string} */ note) => element("p", { class: "warning" }, note));
      const link = element("a", { class: "button download", download: "", href }, file);
      return [(made = element("div", { class: "made" }, link, ...notes, ...more(result)))];
    },
  });
  return [form, view];
}
