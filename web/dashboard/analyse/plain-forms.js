// The analyses that need little choosing.
import { element } from "../../shared/dom.js";
import { tick } from "../controls.js";
import { chooser } from "../parts.js";
import { answersFor, fitRecipe, rankRecipe, ratersRecipe, step } from "./recipes.js";

/** @typedef {import("./start.js").Form} Form */
/** @typedef {import("./recipes.js").Answers} Answers */

/** @returns {Form} */
export function fitForm() {
  const ellipses = tick("Draw 95% confidence ellipses");
  const halves = tick("Compare the maps of two halves of the participants");
  const options = () => [
    ...(ellipses.input.checked ? ["--ellipses=ellipses.csv"] : []),
    ...(halves.input.checked ? ["--split-half"] : []),
  ];
  return {
    tab: "Publication fit",
    action: "Fit the map",
    uses: "fit",
    nodes: [
      element(
        "p",
        {},
        "The live map is provisional. This one is fitted from scratch and scored on held-out answers, and the same answers always give the same map.",
      ),
      element("div", { class: "fields" }, ellipses.node, halves.node),
    ],
    update: (_, { answers }) => Boolean(answers),
    recipe: ({ answers, settings }) => ({
      title: `Publication fit${settings.dims === "auto" ? "" : ` in ${settings.dims}-D`}`,
      ...fitRecipe(/** @type {Answers} */ (answers), settings, options()),
    }),
  };
}

/** @returns {Form} */
export function rankForm() {
  /** @type {Answers[]} */
  let all = [];
  const which = chooser("Answers", () => {});
  return {
    tab: "Ranking",
    action: "Rank the items",
    nodes: [
      which.node,
      element(
        "p",
        {},
        "Scores each item from the pairs that it won and lost, and looks for side bias and unusual raters.",
      ),
    ],
    update(shelf) {
      all = answersFor(shelf, "ranking");
      which.offer(all.map(({ title }) => title));
      return all.length > 0;
    },
    recipe() {
      const answers = all[which.select.selectedIndex];
      return {
        title: all.length > 1 || answers.files.length ? `Ranking: ${answers.title}` : "Ranking",
        ...rankRecipe(answers),
      };
    },
  };
}

/** @returns {Form} */
export function ratersForm() {
  return {
    tab: "Raters",
    action: "Measure agreement",
    nodes: [element("p", {}, "How well the raters of the checklist agree, on the totals and on each feature.")],
    update: ({ status }) => status.tables.includes("checklist") && status.answers > 0,
    recipe: () => ({ title: "Agreement between raters", ...ratersRecipe() }),
  };
}

/** @returns {Form} */
export function contrastForm() {
  /** @type {Answers[][]} */
  let pairs = [];
  const which = chooser("Conditions", () => {});
  return {
    tab: "Conditions",
    action: "Test the difference",
    nodes: [
      which.node,
      element(
        "p",
        {},
        "Fits a map for each of two conditions, and tests whether they differ more than random groups of participants do.",
      ),
    ],
    update(shelf) {
      const all = answersFor(shelf, "map").filter(({ condition }) => condition);
      pairs = all.flatMap((a, i) =>
        all.slice(i + 1).flatMap((b) => (a.task === b.task && a.words[0] === b.words[0] ? [[a, b]] : [])),
      );
      which.offer(pairs.map(([a, b]) => `${a.title} and ${b.condition}`));
      return pairs.length > 0;
    },
    recipe() {
      const [a, b] = pairs[which.select.selectedIndex];
      const command = ["contrast", a.words[0], `--task=${a.task}`, `--conditions=${a.condition},${b.condition}`];
      return { title: `Conditions: ${a.condition} and ${b.condition}`, ...step(command, a.files) };
    },
  };
}
