// The models that a study's items can be compared with: measures of its images, networks, and what its files hold.
import { MODEL_TITLES } from "../../results/words.js";
import { count } from "../parts.js";

/** @typedef {import("./recipes.js").Model} Model */
/** @typedef {import("./shelf.js").Kept} Kept */

export const PAPER_NETWORKS = ["alexnet", "vgg19", "resnet18", "vit", "clip"];
const RESERVED = ["embedding", "base", "all"];
const MEASURES = {
  hu: "whatever the place, size or angle",
  "hu-root": "the same, and steadier for line drawings",
  "hu-page": "as in Mukherjee and Rogers",
  low: "coarse layout",
  high: "fine detail",
  overlap: "of the filled shapes",
  pixels: "grey levels",
};

/** @param {Kept} file */
export const isMap = ({ about }) =>
  Boolean(about.all_numbers && about.columns?.every(({ name }) => /^dim[ _.]?\d+$/i.test(name)));

/** @param {Kept} file */
export const stemOf = ({ name }) => name.replace(/\.\w+$/, "");

/**
 * @param {Kept} file
 * @returns {Model[]}
 */
function modelsIn(file) {
  const { name, about } = file;
  const whole = { name: stemOf(file), title: name, source: name, network: false, files: [file] };
  if (about.holds === "features") return [{ ...whole, network: true, note: count(about.width ?? 0, "value") }];
  if (about.holds === "weights")
    return [
      {
        ...whole,
        network: true,
        source: `${about.kind}:@items`,
        weights: name,
        note: `your ${MODEL_TITLES[about.kind ?? ""]}`,
      },
    ];
  const { columns = [], items = 0, rows } = about;
  if (items !== rows) return [];
  if (isMap(file)) return [{ ...whole, note: "another map" }];
  const together = about.all_numbers && columns.length > 1 ? [{ ...whole, note: `all ${columns.length} columns` }] : [];
  const usable = columns.filter(
    ({ numbers, values, missing, fault }) => !missing && !fault && values > 1 && (numbers || values <= items / 2),
  );
  const single = (together.length && columns.length > 8 ? [] : usable).map(({ name: column, numbers }) => ({
    ...whole,
    name: column,
    title: column,
    source: `${numbers ? "euclidean" : "category"}:${name}#${column}`,
    note: `${numbers ? "amounts" : "categories"} in ${name}`,
  }));
  return [...together, ...single];
}

/**
 * Each has a name of its own, which a formula can use.
 * @param {import("./shelf.js").Shelf} shelf
 * @returns {Model[]}
 */
export function modelsOf({ items, networks, files }) {
  const pictured = items.length > 0 && items.every(({ url }) => url);
  /** @type {(kind: string, note: string) => Model} */
  const builtIn = (kind, note) => ({
    name: kind,
    title: MODEL_TITLES[kind],
    source: `${kind}:@items`,
    note,
    network: false,
    files: [],
  });
  const standIns = new Set();
  const known = [
    ...Object.entries(MEASURES).map(([kind, note]) => builtIn(kind, note)),
    ...networks.map(({ kind, model, here, megabytes }) => {
      const file = here ? undefined : files.find(({ about }) => about.model === model);
      standIns.add(file);
      if (file) return { ...builtIn(kind, `from ${file.name}`), network: true, weights: file.name, files: [file] };
      return {
        ...builtIn(kind, here ? "ready" : `${megabytes} MB to download`),
        network: true,
        megabytes: here ? 0 : megabytes,
      };
    }),
  ].filter(() => pictured);
  const taken = new Set([...RESERVED, ...known.map(({ name }) => name)]);
  const own = files
    .filter((file) => !standIns.has(file) && (pictured || file.about.holds !== "weights"))
    .flatMap(modelsIn);
  for (const model of own) {
    model.name = model.name.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^(?!\p{L})/u, "x");
    while (taken.has(model.name)) model.name = `my_${model.name}`;
    taken.add(model.name);
  }
  return [...known, ...own];
}

/**
 * So clip.npy is called clip, unless it is compared with Tercet's own CLIP.
 * @param {Model[]} models
 */
export function withShortNames(models) {
  const taken = [...RESERVED, ...models.map(({ name }) => name)];
  return models.map((model) => {
    const name = model.name.replace(/^my_(?=\p{L})/u, "");
    return taken.includes(name) || model.title.startsWith("my_") ? model : { ...model, name };
  });
}
