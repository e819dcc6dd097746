// How results write numbers, and the names of models and columns.

/** @type {Record<string, string>} */
export const MODEL_TITLES = {
  alexnet: "AlexNet",
  vgg19: "VGG-19",
  resnet18: "ResNet-18",
  resnet50: "ResNet-50",
  vit: "ViT",
  clip: "CLIP",
  hu: "Hu moments",
  "hu-page": "Hu moments of the page",
  "hu-root": "Roots of Hu moments",
  low: "Low frequencies",
  high: "High frequencies",
  overlap: "Overlap",
  pixels: "Pixels",
  embedding: "People’s map",
  base: "Features",
  all: "All together",
};

/** @type {Record<string, string>} */
const COLUMN_TITLES = {
  a: "A",
  b: "B",
  dim: "Dimension",
  dims: "Dimensions",
  r2: "R²",
  adjusted_r2: "Adjusted R²",
  held_out_r2: "Held-out R²",
  delta_r2: "ΔR²",
  delta_adjusted_r2: "Δ adjusted R²",
  delta_held_out_r2: "Δ held-out R²",
  in_sample_auc: "AUC",
  held_out_auc: "Held-out AUC",
  delta_held_out_auc: "Δ held-out AUC",
  chi_square: "χ²",
  aic: "AIC",
  se: "SE",
  sd: "SD",
  f: "F",
  p_of_the_others: "p of the others",
  p_holm: "p (Holm)",
  low: "95% from",
  high: "to",
  score_low: "95% from",
  score_high: "to",
  distance_r: "Distance r",
  binomial_half_width: "Binomial ±",
  nearest_a_in_b: "A’s nearest in B",
  nearest_b_in_a: "B’s nearest in A",
};

/**
 * @param {Record<string, string>} titles
 * @param {string} name which may be a user's
 */
const lookUp = (titles, name) => (Object.hasOwn(titles, name) ? titles[name] : undefined);

/** @param {string} name of one model, or of several, as in base+clip */
export const modelTitle = (name) =>
  name
    .split("+")
    .map((part) => lookUp(MODEL_TITLES, part) ?? part)
    .join(" + ");

/** @param {string} name */
export const columnTitle = (name) =>
  lookUp(COLUMN_TITLES, name) ??
  (/^([a-z]|df\d?)$/.test(name) ? name : name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()));

/** @param {string} specifier d3's */
const formatter = (specifier) => (/** @type {number | null | undefined} */ value) =>
  typeof value === "number" ? d3.format(specifier)(value) : "–";

export const whole = formatter(",d");
export const two = formatter(".2f");
export const three = formatter(".3f");
export const percent = formatter(".1%");
export const significant = formatter(",.4~g");

/** @param {number | null | undefined} p */
export const pValue = (p) => (typeof p === "number" && p < 0.001 ? "< 0.001" : three(p));

/** @param {number | null} p */
export const pClause = (p) => `p ${pValue(p).replace(/^(?!<)/, "= ")}`;

/** @param {number | null | undefined} p */
export const stars = (p) => "*".repeat([0.05, 0.01, 0.001].filter((level) => (p ?? 1) < level).length);

export const STARS_KEY = "* p < 0.05, ** p < 0.01, *** p < 0.001.".replace(/(?<!,) /g, "\u00a0");

/** @param {string[]} names */
export function someOf(names, most = 8) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${whole(names.length - most)} more` : "");
}
