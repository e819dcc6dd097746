import { accuracyFigure, coefficientsFigure, layersFigure, varianceFigure } from "./compare-figures.js";
import { componentsFigure } from "./components.js";
import { mapFigures, mapsSideBySide, neighboursFigure } from "./maps.js";
import { folded, headcount, keyNumbers, lead, namedTable, table, warning } from "./parts.js";
import { modelTitle, percent, three, two, whole } from "./words.js";

/** @typedef {import("./parts.js").Row} Row */
/** @typedef {import("./parts.js").Page} Page */

const NAMES = { model: modelTitle, member: modelTitle, a: modelTitle, b: modelTitle };
const FURTHER_TABLES = {
  dimensions: "Each dimension of the map, from a model’s components",
  reverse: "Each component, from the map’s dimensions",
  r2_differences: "Differences in held-out R² (A less B)",
  additive: "Models together",
  additive_dimensions: "Models together, for each dimension",
  partition: "What is unique to each model, and what it shares",
  coefficients: "Coefficients",
  accuracy: "Answers predicted",
  accuracy_differences: "Differences in accuracy (A less B)",
  additive_differences: "Differences in accuracy of models together (A less B)",
  distances: "Distances and nearest neighbours",
  layers: "Layers",
};

/**
 * Names a winner only if it is reliably ahead of the rest.
 * @param {any} result
 * @param {Row[]} ranked
 */
function verdict({ tables }, [best, ...rest]) {
  if (!(best.held_out_r2 > 0))
    return "No model predicts where a held-out item lies on the map better than its centre does.";
  const share = `${percent(best.held_out_r2)} of the variance of held-out items`;
  if (!rest.length) return `${modelTitle(best.model)} explains ${share}.`;
  /** @type {Row[]} */
  const tests = tables.r2_differences;
  const ahead = (/** @type {Row} */ { model }) =>
    tests.some(({ a, b, p_holm }) => [a, b].includes(best.model) && [a, b].includes(model) && (p_holm ?? 1) < 0.05);
  const untested = rest.filter((row) => !ahead(row));
  // One wild prediction leaves the test without power, which does not make that model a rival.
  const [close, useless] = [true, false].map((predicts) =>
    untested.filter((row) => row.held_out_r2 > 0 === predicts).map(({ model }) => modelTitle(model)),
  );
  const either = new Intl.ListFormat("en", { type: "disjunction" });
  const others = [
    close.length && `It is not reliably ahead of ${either.format(close)}.`,
    useless.length && `None of that variance is explained by ${either.format(useless)}.`,
    !untested.length && "It is reliably ahead of the rest.",
  ]
    .filter(Boolean)
    .join(" ");
  return `${modelTitle(best.model)} explains the map best, with ${share}. ${others}`;
}

/**
 * People's space beside one model's.
 * @param {any} result
 * @param {string} name
 * @param {Page} page
 */
function sideBySide({ spaces, tables }, name, page) {
  const title = modelTitle(name);
  const both = [
    { title: "People", ...spaces.embedding },
    { title, ...spaces.models[name] },
  ];
  const places = (/** @type {number[][]} */ all) => all.map((at, i) => ({ item: spaces.items[i], at }));
  const lists = (/** @type {number[][]} */ all) => all.map((list) => list.map((i) => spaces.items[i]));
  const related = tables.distances?.find((/** @type {Row} */ { a, b }) => a === "embedding" && b === name);
  const maps = { title: `People’s map beside ${title}`, caption: "The model’s map is its first two components." };
  const caption =
    "Five items from along the map’s first dimension, each with its nearest others in both spaces. Those that are in both lists have a frame.";
  return [
    mapsSideBySide(
      page,
      maps,
      both.map(({ title, at }) => ({ title, places: places(at) })),
    ),
    related &&
      neighboursFigure(
        page,
        {
          title: `Nearest neighbours for people and ${title}`,
          caption: `${caption} Over all pairs, the distances correlate at ${two(related.r)}.`,
        },
        both.map(({ title, nearest }) => ({ title, lists: lists(nearest) })),
      ),
  ];
}

/** @type {import("./parts.js").View} */
export function compareView(result, page) {
  const { tables, models, spaces } = result;
  /** @type {Row[]} */
  const ranked = d3.sort(tables.models, (/** @type {Row} */ row) => -row.held_out_r2);
  // All of a category lies on one point, so its map and its neighbours would show nothing.
  const [best, ...rest] = ranked.map(({ model }) => model).filter((name) => !models[name].categories);
  const rows = ranked.map(({ model, components, r2, held_out_r2, p }) => {
    const { accuracy, distance_r = null } = models[model];
    return { model, r2, p, held_out_r2, distance_r, ...(result.scored && { accuracy }), components };
  });
  const caption =
    "R² is Procrustes’, from the components and their products. " +
    (result.permutations ? `Its p comes from ${whole(result.permutations)} shuffles of the items. ` : "") +
    `Distance r is the correlation with the map’s distances. ${result.captions.models.notes}`;
  const places = spaces.embedding.at.map((/** @type {number[]} */ at, /** @type {number} */ i) => ({
    item: spaces.items[i],
    at,
  }));
  const notes = ranked.flatMap(({ model }) =>
    (models[model].notes ?? []).map((/** @type {string} */ text) => `${modelTitle(model)}: ${text}`),
  );
  const networks = ranked.flatMap(({ model }) => {
    const { network } = models[model];
    return network
      ? { model, weights: network.model, layer: network.layer, pooling: network.pooling, images: network.preprocessing }
      : [];
  });
  return [
    lead(verdict(result, ranked)),
    ...notes.filter((text) => !/are named by/.test(text)).map(warning),
    keyNumbers({
      Items: whole(result.items),
      Dimensions: whole(result.dims),
      ...headcount(result),
      "Answers scored": whole(result.scored?.answers),
      Agreement: percent(result.agreement),
    }),
    varianceFigure(result, ranked, page),
    table(page, { title: "Each model alone", caption, rows }, { ...NAMES, accuracy: percent, distance_r: three }),
    tables.accuracy && accuracyFigure(result, page),
    tables.layers?.length > 0 && layersFigure(result, page),
    ...mapFigures(
      page,
      places,
      `On ${result.axes === "given" ? "its own" : "its principal"} axes, which are what the models predict.`,
    ),
    componentsFigure(result, ranked, page),
    tables.coefficients?.length > 0 && coefficientsFigure(result, page),
    namedTable(page, result, "nested", { title: "What each model adds to the others", formats: NAMES }),
    ...(best ? sideBySide(result, best, page) : []),
    ...(page.unfolded ? [] : rest).map((name) =>
      folded(page, `Maps and neighbours of ${modelTitle(name)}`, () => sideBySide(result, name, page)),
    ),
    folded(page, "All tables", () => [
      ...Object.entries(FURTHER_TABLES).map(([name, title]) =>
        namedTable(page, result, name, { title, formats: NAMES }),
      ),
      table(page, { title: "Networks", rows: networks }, NAMES),
    ]),
  ];
}
