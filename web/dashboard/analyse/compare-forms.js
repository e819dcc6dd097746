// Which features and networks explain the map: at one click, or as ticked.
import { element, setText } from "../../shared/dom.js";
import { Refusal } from "../../shared/server.js";
import { menu, tick } from "../controls.js";
import { novelty, number } from "../parts.js";
import { modelsOf, PAPER_NETWORKS, withShortNames } from "./models.js";
import { compareStep, inTurn } from "./recipes.js";

/** @typedef {import("./recipes.js").Model} Model */
/** @typedef {import("./start.js").Form} Form */

const QUESTION = "Which network explains my participants?";
const ROUTES = {
  rdm: "Three, from the dissimilarities",
  features: "Three, from the networks’ own values",
  mds: "Two, by classical scaling (Jensen et al.)",
};

/**
 * @param {import("./start.js").Choice} choice
 * @param {Model[]} models
 * @param {string[]} options
 */
function comparison({ map, answers }, models, options) {
  const base = models.filter(({ network }) => !network).map(({ name }) => name);
  const words = [
    ...(base.length && base.length < models.length ? ["--base", base.join()] : []),
    ...options,
    ...(answers ? ["--triplets", ...answers.words] : []),
  ];
  return inTurn(map, map && compareStep(map, models, words, answers?.files));
}

/** @param {Model[]} models */
function downloads(models) {
  const megabytes = models.reduce((sum, model) => sum + (model.megabytes ?? 0), 0);
  return megabytes ? `The server first downloads ${number(megabytes)} MB of weights, once.` : "";
}

/** @returns {Form} */
export function networksForm() {
  /** @type {Model[]} */
  let models = [];
  const text = element("p");
  return {
    tab: "Networks",
    action: QUESTION,
    uses: "map",
    nodes: [text],
    update(shelf) {
      const papers = modelsOf(shelf).filter(
        ({ name, source }) => PAPER_NETWORKS.includes(name) && source.endsWith("@items"),
      );
      models = papers.filter(({ megabytes }) => !(megabytes && shelf.offline));
      const names = new Intl.ListFormat("en-GB").format(models.map(({ title }) => title));
      setText(
        text,
        `Shows your images to ${names}, and tests how well each predicts what people find similar, layer by layer. ${downloads(models)}`,
      );
      return models.length > 0;
    },
    recipe: (choice) => ({ title: QUESTION, ...comparison(choice, models, ["--centre"]) }),
  };
}

/** @returns {Form} */
export function featuresForm() {
  /** @type {Map<string, { model: Model, box: ReturnType<typeof tick> }>} by source */
  let offered = new Map();
  const isNew = novelty();
  const groups = ["Features", "Networks"].map((legend) => {
    const boxes = element("div", { class: "ticks" });
    return { boxes, node: element("fieldset", {}, element("legend", {}, legend), boxes) };
  });
  const advice = element("p", { class: "caption" });
  const ticked = () => [...offered.values()].filter(({ box }) => box.input.checked).map(({ model }) => model);
  const route = menu("Components", ROUTES);
  const centre = tick("Centre the networks’ values");
  centre.input.checked = true;
  function advise() {
    const help = offered.size
      ? "Add categories, features or a network’s weights of your own under “Your files”."
      : "Nothing to compare yet. Add the items’ pictures under Set up, or categories or features under “Your files”.";
    setText(advice, downloads(ticked()) || help);
  }
  for (const { node } of groups) node.addEventListener("change", advise);

  return {
    tab: "Features",
    action: "Compare",
    uses: "map",
    nodes: [
      ...groups.map(({ node }) => node),
      advice,
      element(
        "details",
        {},
        element("summary", {}, "Options"),
        element("div", { class: "fields" }, route.node, centre.node),
      ),
    ],
    update(shelf) {
      const models = modelsOf(shelf);
      if (!isNew(models)) return true;
      const keyOf = (/** @type {Model} */ { title, source }) => `${title} ${source}`;
      const before = ticked().map(keyOf);
      offered = new Map(
        models.map((model) => [
          keyOf(model),
          { model, box: tick(element("bdi", {}, model.title), " ", element("small", {}, model.note)) },
        ]),
      );
      for (const [key, { box }] of offered) box.input.checked = before.includes(key);
      groups.forEach(({ node, boxes }, networks) => {
        boxes.replaceChildren(
          ...[...offered.values()].flatMap(({ model, box }) => (model.network === Boolean(networks) ? box.node : [])),
        );
        node.hidden = !boxes.children.length;
      });
      advise();
      return true;
    },
    recipe(choice) {
      const models = withShortNames(ticked());
      if (!models.length) throw new Refusal(0, "Tick at least one feature or network.");
      const networks = models.filter(({ network }) => network).map(({ name }) => name);
      const options = [
        ...(centre.input.checked && networks.length ? ["--centre"] : []),
        ...(route.select.value === "features" && networks.length ? ["--route", `${networks.join()}=features`] : []),
        ...(route.select.value === "mds" ? ["--route", "mds", "--dims", "2", "--reduced"] : []),
      ];
      return {
        title: `Comparison: ${models.map(({ title }) => title).join(", ")}`,
        ...comparison(choice, models, options),
      };
    },
  };
}
