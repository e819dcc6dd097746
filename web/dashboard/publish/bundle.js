import { element } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { studyRoute } from "../api.js";
import { tick } from "../controls.js";
import { card } from "../parts.js";
import { productForm } from "./product.js";

/** @param {import("../api.js").Context} context */
export function bundleCard(context) {
  const stimuli = tick("Include the stimuli");
  const freeText = tick("Include free text, which may name people");
  const form = productForm({
    choices: [stimuli.node, freeText.node],
    action: "Make the bundle",
    doing: "Fitting and packing…",
    start() {
      const simulated = context.pool === "simulated";
      const body = { with_stimuli: stimuli.input.checked, with_free_text: freeText.input.checked, simulated };
      return request("POST", studyRoute(context, "bundle"), { body });
    },
  });
  const about =
    "One ZIP for OSF or a journal: anonymised data, the study, a data dictionary, and the commands that reproduce " +
    "the results.";
  return card({ title: "Bundle", pool: context.pool }, element("p", { class: "about" }, about), ...form);
}
