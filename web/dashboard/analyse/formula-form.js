// A regression, written as a formula. The columns that it names decide which tables are made and joined.
import { element } from "../../shared/dom.js";
import { Refusal } from "../../shared/server.js";
import { novelty } from "../parts.js";
import { modelsOf, stemOf } from "./models.js";
import {
  answersFor,
  compareStep,
  COMPONENTS,
  inTurn,
  QUALITY,
  rankRecipe,
  ratersRecipe,
  SCORES,
  step,
} from "./recipes.js";

/**
 * @typedef {object} Source
 * @property {string} title
 * @property {string[]} columns as a formula names them
 * @property {string} word that gives it to `regress`
 * @property {import("./recipes.js").Recipe} recipe
 * @property {import("./shelf.js").About} [about] of a kept file
 * @property {string} [prefix]
 */

/** As `regress` compares names. @param {string} name */
const loosely = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** @param {string} name */
const quoted = (name) => (/^\p{L}[\p{L}\p{N}_.]*$/u.test(name) ? name : `\`${name}\``);

/** @param {string} text */
const namesIn = (text) =>
  new Set(
    text
      .replace(/"[^"]*"|'[^']*'/g, "")
      .match(/`[^`]*`|[\p{L}\p{N}_.]+/gu)
      ?.map(loosely),
  );

/**
 * @param {import("./shelf.js").Shelf} shelf
 * @param {import("./start.js").Choice} choice
 * @returns {Source[]}
 */
function sourcesOf(shelf, { map, dims }) {
  const rankings = answersFor(shelf, "ranking");
  /** @type {Source[]} */
  const sources = [
    ...(map
      ? [
          {
            title: "The map",
            columns: Array.from({ length: dims }, (_, k) => `dim${k + 1}`),
            word: map.file,
            recipe: map,
          },
        ]
      : []),
    ...rankings.map((answers, i) => {
      const [prefix, file] = i ? [`rank${i + 1}`, `${i + 1}-${QUALITY}`] : ["", QUALITY];
      return {
        title: rankings.length > 1 || answers.files.length ? `Ranking (${answers.title})` : "The ranking",
        columns: ["score", "quality_rank"].map((name) => (prefix ? `${prefix}.${name}` : name)),
        word: prefix ? `${prefix}=${file}` : file,
        recipe: rankRecipe(answers, file),
      };
    }),
    ...(shelf.status.tables.includes("checklist")
      ? [{ title: "The checklist", columns: ["checklist"], word: SCORES, recipe: ratersRecipe() }]
      : []),
  ];
  const tables = shelf.files.filter(({ name, about }) => about.holds === "table" && name !== map?.file);
  const keys = tables.flatMap(({ about }) =>
    about.items ? [] : (about.columns ?? []).map(({ name }) => loosely(name)),
  );
  for (const file of tables) {
    const names = (file.about.columns ?? []).map(({ name }) => name);
    const taken = sources.flatMap(({ columns }) => columns.map(loosely));
    const clash = names.some((name) => taken.includes(loosely(name)) && !keys.includes(loosely(name)));
    const prefix = clash ? `${stemOf(file).replaceAll("-", "_")}.` : "";
    const word = clash ? `${prefix.slice(0, -1)}=${file.name}` : file.name;
    const columns = names.map((name) => (keys.includes(loosely(name)) ? name : prefix + name));
    sources.push({ title: file.name, columns, word, recipe: { commands: [], files: [file] }, about: file.about });
  }
  return sources;
}

/**
 * A table without items, such as one of children, joins through one that has items and a column in common with it.
 * @param {Source} source
 * @param {Source[]} all
 */
function bridgeTo(source, all) {
  const own = (source.about?.columns ?? []).filter(({ values, missing }) => values + missing === source.about?.rows);
  for (const via of all.filter(({ about }) => about?.items))
    for (const { name } of own) if (via.columns.map(loosely).includes(loosely(name))) return { via, by: name };
  throw new Refusal(
    0,
    `${source.title} has no column called item. Add one, or add a table that has both item and the column that names the rows of ${source.title}.`,
  );
}

/**
 * @param {string} title
 * @param {string} placeholder
 */
function line(title, placeholder) {
  const input = element("input", { placeholder, spellcheck: "false", autocapitalize: "none" });
  return { input, node: element("label", { class: "formula" }, title, input) };
}

/** @returns {import("./start.js").Form} */
export function formulaForm() {
  /** @type {Source[]} */
  let sources = [];
  /** @type {import("./recipes.js").Model[]} */
  let models = [];
  const isNew = novelty();
  const formula = line("Formula", "outcome ~ one + another");
  const larger = line("A larger formula to test against it", "outcome ~ one * another");
  const steps = [
    line("First step: candidates, with commas between", "checklist, score"),
    line("Second step", "dim1 * dim2, vgg19_1 * vgg19_2"),
  ];
  const where = line("Only the rows where", "age < 18");
  const lines = [formula, larger, ...steps, where];
  let typing = formula.input;
  for (const { input } of lines) input.addEventListener("focus", () => (typing = input));
  const columns = element("dl", { class: "columns" });

  /** @param {string} name */
  function chip(name) {
    const button = element("button", { type: "button" }, name);
    button.addEventListener("click", () => {
      const [from, to] = [typing.selectionStart ?? 0, typing.selectionEnd ?? 0];
      const before = typing.value.slice(0, from);
      const joint = /[\p{L}\p{N}`)]\s*$/u.test(before) ? " + " : "";
      const outcome = !typing.value && [formula.input, larger.input].includes(typing);
      typing.setRangeText(joint + quoted(name) + (outcome ? " ~ " : ""), from, to, "end");
      typing.focus();
    });
    return button;
  }
  const componentsOf = (/** @type {{ name: string }} */ { name }) => [`${name}_1`, `${name}_2`];

  return {
    tab: "Formula",
    action: "Fit the model",
    uses: "map",
    standsAlone: true,
    nodes: [
      formula.node,
      columns,
      element(
        "p",
        { class: "caption" },
        "As in R: a + b adds, a * b includes their interaction, and log(a) transforms. Click a column to insert it. Add more under “Your files”.",
      ),
      element(
        "details",
        {},
        element("summary", {}, "Compare models, or choose rows"),
        ...lines.slice(1).map(({ node }) => node),
      ),
    ],
    update(shelf, choice) {
      sources = sourcesOf(shelf, choice);
      models = choice.map ? modelsOf(shelf).filter(({ network }) => network) : [];
      const groups = [
        ...sources,
        ...(models.length ? [{ title: "Networks’ maps", columns: models.flatMap(componentsOf) }] : []),
      ];
      if (isNew(groups.map(({ title, columns }) => [title, columns])))
        columns.replaceChildren(
          ...groups.flatMap((group) => [element("dt", {}, group.title), element("dd", {}, ...group.columns.map(chip))]),
        );
      return groups.length > 0;
    },
    recipe({ map }) {
      const [first, second, ...rest] = lines.map(({ input }) => input.value.trim());
      if (!first.includes("~"))
        throw new Refusal(0, "Write the outcome, then ~, then what predicts it, as in age ~ dim1 + dim2.");
      const named = namesIn([first, second, ...rest].join(" "));
      const isNamed = (/** @type {string} */ column) => named.has(loosely(column));
      const usesMap = [...named].some((name) => /^dim\d+$/.test(name));
      const wanted = sources.filter(({ columns, recipe }) => columns.some(isNamed) || (usesMap && recipe === map));
      const spaces = models.filter((model) => componentsOf(model).some(isNamed));
      if (!wanted.length && !spaces.length) throw new Refusal(0, "The formula names none of the columns below it.");
      const joined = wanted.length + spaces.length > 1;
      const bridges = wanted.flatMap((source) =>
        joined && source.about && !source.about.items ? bridgeTo(source, sources) : [],
      );
      // The first table gives the rows, so it is one that repeats items, if any does.
      const repeats = (/** @type {Source} */ { about }) =>
        Number(Boolean(about?.items) && about?.items !== about?.rows);
      const tables = [...new Set([...wanted, ...bridges.map(({ via }) => via)])].sort(
        (a, b) => repeats(b) - repeats(a),
      );
      const scaling = [
        "--route",
        "mds",
        "--dims",
        "2",
        "--permutations",
        "0",
        "--no-curve",
        "--save-components",
        COMPONENTS,
      ];
      const command = [
        ...[
          "regress",
          ...tables.map(({ word }) => word),
          ...(spaces.length ? [COMPONENTS] : []),
          first,
          ...(second ? [second] : []),
        ],
        ...[...new Set(bridges.map(({ by }) => by))].flatMap((by) => ["--by", by]),
        ...rest.flatMap((text, i) => (text ? [i < steps.length ? "--step" : "--where", text] : [])),
      ];
      const recipes = new Set([spaces.length ? map : undefined, ...tables.map(({ recipe }) => recipe)]);
      const title = `Regression: ${second || first}${rest[0] || rest[1] ? ", step by step" : ""}`;
      return {
        title,
        ...inTurn(...recipes, spaces.length > 0 && map && compareStep(map, spaces, scaling), step(command)),
      };
    },
  };
}
