// The bars and curves of a comparison.
import { ACCENT, draw, GREY } from "../figures/draw.js";
import { drawBars } from "./bars.js";
import { across, AXIS, drawPanels, INK } from "./panels.js";
import { figure } from "./parts.js";
import { modelTitle, percent, stars, STARS_KEY, two, whole } from "./words.js";

/** @typedef {import("./parts.js").Row} Row */
/** @typedef {import("./parts.js").Page} Page */

const COLOURS = { feature: "#56b4e9", model: "#5b82dd", together: "#e69f00", people: "#b4bac6" };
const MOST_DIMS = 3;

/**
 * @param {any} result
 * @param {string} name
 */
function colourOf({ models }, name) {
  if (name === "embedding") return COLOURS.people;
  if (!Object.hasOwn(models, name)) return COLOURS.together;
  return models[name].in_base ? COLOURS.feature : COLOURS.model;
}

/**
 * @param {any} result
 * @param {Row[]} ranked
 * @param {Page} page
 */
export function varianceFigure(result, ranked, page) {
  const rows = ranked.map(({ model, r2, held_out_r2 }) => ({ model, r2, held_out_r2 }));
  const bars = rows.map(({ model, r2, held_out_r2 }) => ({
    name: modelTitle(model),
    value: held_out_r2,
    behind: r2,
    text: `${held_out_r2 < 0 ? "< 0" : two(held_out_r2)} (${two(r2)})`,
    fill: colourOf(result, model),
  }));
  const caption =
    "Solid bars predict each item from the others. Pale ones, in brackets, are fitted to all items, which flatters any model." +
    (rows.some(({ model }) => result.models[model].in_base) ? " Light blue marks the features." : "");
  return figure(
    page,
    { title: "Variance explained", caption, rows },
    drawBars(bars, { width: page.width, label: "R²" }),
  );
}

/**
 * @param {any} result
 * @param {Page} page
 */
export function accuracyFigure(result, page) {
  const { agreement, noise_ceiling, chance, scored, scored_held_out } = result;
  /** @type {Row[]} */
  const rows = result.tables.accuracy.filter((/** @type {Row} */ { distances }) => distances !== "items held out");
  const sets = d3.groups(rows, ({ answers }) => answers).reverse();
  const panels = sets.map(([answers, members]) => {
    const validation = answers === "held out" || answers === "validation";
    const counts = answers === "held out" ? scored_held_out : scored;
    const top = validation
      ? { name: "agreement", value: agreement }
      : { name: "noise ceiling", value: noise_ceiling?.estimate };
    const lines = [{ name: "chance", value: chance, dash: "5 4" }, ...(top.value ? [{ ...top, dash: "2 3" }] : [])];
    const bars = members.map(({ model, accuracy, low, high }) => ({
      name: modelTitle(model),
      value: accuracy,
      low,
      high,
      text: percent(accuracy),
      fill: colourOf(result, model),
    }));
    return {
      title: `${whole(counts.answers)} ${validation ? "validation answers" : "answers"} to ${whole(counts.questions)} questions`,
      draw: (/** @type {number} */ width) =>
        drawBars(bars, { width, lines, label: "Answers predicted", tickFormat: "%" }),
    };
  });
  const caption =
    "A single model uses its own distances, and models together (orange) the map that they predict. The 95% intervals count questions, not answers. " +
    (agreement === null ? "" : "Agreement is how often participants side with the majority. ") +
    (sets.length === 1 && sets[0][0] === "all"
      ? "If the map was fitted to these answers, they flatter it and the models together."
      : "");
  const said = rows
    .map(({ model, answers, accuracy }) => `${modelTitle(model)}, ${answers}: ${percent(accuracy)}`)
    .join(". ");
  const layout = { width: page.width, columns: across(page.width, 440, panels.length) };
  return figure(page, { title: "Predicting the answers", caption, rows }, drawPanels(said, panels, layout));
}

/**
 * @param {any} result
 * @param {Page} page
 */
export function layersFigure({ tables, models }, page) {
  /** @type {Row[]} */
  const rows = tables.layers;
  const panels = d3
    .groups(rows, ({ model }) => model)
    .map(([model, layers]) => ({
      title: modelTitle(model),
      draw: (/** @type {number} */ width) =>
        draw("", {
          width,
          height: 250,
          marginTop: 8,
          marginRight: 8,
          marginBottom: 76,
          x: { type: "point", domain: layers.map(({ layer }) => layer), label: null, tickRotate: -50, tickSize: 0 },
          y: { ...AXIS, domain: [0, 1], clamp: true, label: "R²", ticks: 5, grid: true },
          marks: [
            Plot.line(layers, { x: "layer", y: "r2", stroke: GREY, strokeDasharray: "4 3" }),
            Plot.line(layers, { x: "layer", y: "held_out_r2", stroke: ACCENT, strokeWidth: 2, marker: "circle" }),
            Plot.dot(layers, {
              filter: ({ layer }) => layer === models[model].network.layer,
              x: "layer",
              y: "held_out_r2",
              r: 7,
              stroke: INK,
            }),
          ],
        }),
    }));
  const caption =
    "From the first layers to the last: held-out R² (solid) and fitted R² (dashed). The ring marks the layer of the other results. The best of many layers owes something to luck.";
  const layout = { width: page.width, columns: across(page.width, 300, Math.max(2, Math.min(panels.length, 3))) };
  return figure(
    page,
    { title: "Layer by layer", caption, rows },
    drawPanels("R² for each layer of each network", panels, layout),
  );
}

/**
 * @param {any} result
 * @param {Row[]} terms of one model, for one dimension
 * @param {{ width: number, reach: number }} view
 */
function drawTValues(result, terms, { width, reach }) {
  const memberOf = (/** @type {Row} */ { term }) => term.replace(/_\d+$/, "");
  const members = [...new Set(terms.map(memberOf))];
  // One empty place divides the members.
  const bars = terms.map((row, i) => ({
    t: row.t,
    p: row.p,
    member: memberOf(row),
    x: i + members.indexOf(memberOf(row)),
  }));
  const middles = d3.rollups(
    bars,
    (own) => d3.mean(own, ({ x }) => x) ?? 0,
    ({ member }) => member,
  );
  const mark = /** @type {const} */ ({
    x: "x",
    y: "t",
    text: (/** @type {Row} */ { p }) => stars(p),
    fill: INK,
    rotate: -90,
    dx: 3,
  });
  return draw("", {
    width,
    height: 190,
    marginTop: 4,
    marginRight: 0,
    marginBottom: 44,
    x: { domain: [-1, bars[bars.length - 1].x + 1], label: null },
    y: { ...AXIS, domain: [-reach, reach], inset: 18, label: "t", ticks: 5, grid: true },
    marks: [
      Plot.axisX(
        middles.map(([, x]) => x),
        {
          tickFormat: (_, i) => modelTitle(members[i]),
          tickSize: 0,
          fill: INK,
          fontSize: width < 420 ? 10 : 12,
          lineWidth: width / members.length / 15,
        },
      ),
      Plot.rect(bars, {
        x1: ({ x }) => x - 0.45,
        x2: ({ x }) => x + 0.45,
        y1: 0,
        y2: "t",
        fill: ({ member }) => colourOf(result, member),
      }),
      Plot.ruleY([0]),
      Plot.text(bars, { ...mark, filter: ({ t }) => t > 0, textAnchor: "start", dy: -2 }),
      Plot.text(bars, { ...mark, filter: ({ t }) => t < 0, textAnchor: "end", dy: 2 }),
    ],
  });
}

/**
 * @param {any} result
 * @param {Page} page
 */
export function coefficientsFigure(result, page) {
  /** @type {Row[]} */
  const all = result.tables.coefficients;
  const added = all.some(({ model }) => model.includes("+"));
  const rows = all.filter(({ model, dim }) => dim <= MOST_DIMS && model.includes("+") === added);
  const reach = d3.max(rows, ({ t }) => Math.abs(t)) || 1;
  const panels = d3
    .groups(rows, ({ model, dim }) => `${modelTitle(model)}: dimension ${dim}`)
    .map(([title, terms]) => ({
      title,
      draw: (/** @type {number} */ width) => drawTValues(result, terms, { width, reach }),
    }));
  const dims = Math.min(result.dims, MOST_DIMS);
  const layout = { width: page.width, columns: across(page.width, 340, dims) === dims ? dims : 1 };
  const caption = `The t value of each component, when all in its panel predict a dimension of the map together. A component’s sign is arbitrary. ${STARS_KEY}`;
  return figure(
    page,
    { title: "What each component contributes", caption, rows },
    drawPanels("Bars of t values", panels, layout),
  );
}
