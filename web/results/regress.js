import { ACCENT, draw } from "../figures/draw.js";
import { AXIS, INK } from "./panels.js";
import { figure, folded, keyNumbers, lead, namedTable, table, warning } from "./parts.js";
import { pClause, pValue, significant, someOf, stars, STARS_KEY, three, two, whole } from "./words.js";

/** @typedef {import("./parts.js").Row} Row */
/** @typedef {import("./parts.js").Page} Page */

const PICTURES_UP_TO = 150;

/**
 * The outcome against the only predictor, or else against what the model predicts.
 * @param {any} result
 * @param {Page} page
 */
function scatter({ formula, points, tables, family, event, n }, page) {
  /** @type {Row[]} */
  const rows = points;
  const simple = "x" in rows[0];
  const x = simple ? "x" : "fitted";
  const outcome = formula.split("~")[0].trim();
  const logistic = family === "binomial";
  const labels = {
    x: simple ? tables.terms[1].term : `Predicted ${logistic ? "probability" : outcome}`,
    y: logistic ? `${outcome} is ${event}` : outcome,
  };
  const pictured =
    !logistic &&
    page.width > 500 &&
    rows.length <= PICTURES_UP_TO &&
    rows.every(({ item }) => item && page.picture(item));
  const at = { x, y: "observed", title: "item" };
  const title = `${labels.y} against ${simple ? labels.x : "its prediction"}`;
  const drawing = draw(`A scatter plot of ${title}`, {
    width: Math.min(page.width, 760),
    height: Math.min(page.width, logistic ? 300 : 460),
    marginLeft: 56,
    marginBottom: 42,
    inset: 18,
    x: { ...AXIS, label: labels.x, labelOffset: 36, ticks: Math.min(page.width / 90, 7) },
    y: { ...AXIS, label: labels.y, ticks: logistic ? 2 : 5, grid: true },
    marks: [
      Plot.frame({ strokeOpacity: 0.2 }),
      Plot.line(
        d3.sort(rows, (row) => row[x]),
        { x, y: "fitted", stroke: pictured ? ACCENT : INK, strokeWidth: 1.5, clip: true },
      ),
      pictured
        ? Plot.image(rows, { ...at, src: ({ item }) => page.picture(item), width: 30 })
        : Plot.dot(rows, { ...at, r: rows.length > 500 ? 2 : 3.5, fill: ACCENT, fillOpacity: 0.5 }),
    ],
  });
  const sample = rows.length < n ? ` It shows ${whole(rows.length)} of the ${whole(n)} rows.` : "";
  return figure(
    page,
    { title: "Data and model", caption: `The line is what the model predicts.${sample}`, rows },
    drawing,
  );
}

/**
 * One row for each model, with the tests that concern it.
 * @param {any} result
 * @param {Page} page
 */
function stepsTable({ tables, steps, chosen, family }, page) {
  /** @type {{ models: Row[], tests: Row[] }} */
  const { models, tests } = tables;
  const stepwise = chosen.length > 0;
  const stepOf = (/** @type {number} */ model) => (stepwise ? steps[model - 1] : model);
  const measures = family === "binomial" ? ["in_sample_auc", "held_out_auc"] : ["adjusted_r2", "held_out_r2"];
  const rows = models.map((row) => {
    const before = tests.find(({ base, full }) => full === row.model && stepOf(base) !== stepOf(full));
    const joint = tests.find(({ base, full }) => base === row.model && stepOf(base) === stepOf(full));
    return {
      ...(stepwise ? { step: stepOf(row.model) } : {}),
      model: row.model,
      formula: row.formula,
      ...Object.fromEntries(measures.map((name) => [name, row[name]])),
      against_model: before?.base ?? null,
      p: before?.p ?? null,
      ...(stepwise && { p_of_the_others: joint?.p ?? null, taken: chosen.includes(row.model) ? "yes" : "" }),
    };
  });
  const starred = (/** @type {number | null} */ p) => pValue(p) + stars(p);
  const caption = stepwise
    ? "At each step, p tests what a candidate adds to the model so far, and “p of the others” what the step’s other candidates add to it. Neither allows for the choice."
    : "Each p tests what the larger of two neighbouring models adds.";
  return table(
    page,
    { title: stepwise ? "Step by step" : "Models", caption: `${caption} ${STARS_KEY}`, rows },
    { p: starred, p_of_the_others: starred },
  );
}

/** @type {import("./parts.js").View} */
export function regressView(result, page) {
  const { tables, family, df, n } = result;
  const linear = family === "gaussian";
  const overall = linear && result.f !== null ? `, F(${df[0]}, ${df[1]}) = ${two(result.f)}, ${pClause(result.p)}` : "";
  const unmatched = [...new Set(tables.unmatched.map((/** @type {Row} */ { name }) => name))];
  return [
    lead(
      `${result.formula}: ${linear ? `R² = ${three(result.r2)}${overall}` : `a logistic model of “${result.event}”`}.`,
    ),
    ...result.notes.map(warning),
    warning(unmatched.length > 0 && `Not in every table: ${someOf(/** @type {string[]} */ (unmatched))}.`),
    keyNumbers({
      Rows: n < result.rows_read ? `${whole(n)} of ${whole(result.rows_read)}` : whole(n),
      "Adjusted R²": three(result.adjusted_r2),
      "Held-out R²": three(result.held_out_r2),
      AUC: three(result.in_sample_auc),
      "Held-out AUC": three(result.held_out_auc),
    }),
    tables.models.length > 1 && stepsTable(result, page),
    scatter(result, page),
    namedTable(page, result, "terms", { formats: { low: significant, high: significant } }),
    folded(page, "All tables", () =>
      ["models", "tests", "missing", "unmatched"].map((name) => namedTable(page, result, name)),
    ),
  ];
}
