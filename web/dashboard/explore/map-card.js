// The map of a question's items, with all its controls.
import { isNumeric } from "../../figures/legend.js";
import { metricOf, nearest } from "../../figures/space.js";
import { zoomMap } from "../../figures/zoom-map.js";
import { element, setText } from "../../shared/dom.js";
import { downloadLink } from "../downloads.js";
import { onWidth } from "../live-figure.js";
import { card, chooser, empty, number } from "../parts.js";
import { folders } from "./covariates.js";
import { finder, LISTED } from "./finder.js";
import { refitTools } from "./refit.js";

/** @typedef {import("../../figures/map.js").EmbeddedItem} Item */
/** @typedef {import("../../figures/legend.js").Covariate} Covariate */

const NOTHING = "None";

/**
 * @param {string} label
 * @param {() => void} onChange
 */
function tick(label, onChange) {
  const box = element("input", { type: "checkbox" });
  box.addEventListener("change", onChange);
  return { box, node: element("label", { class: "chooser" }, box, label) };
}

/**
 * Those that tell some of the items apart, each under a name of its own.
 * @param {Covariate[]} covariates
 * @param {Item[]} items
 */
function telling(covariates, items) {
  const names = new Set([NOTHING]);
  return covariates
    .filter(({ values }) => new Set(items.map(({ item }) => values.get(item))).size > 1)
    .map(({ name, values }) => {
      let own = name;
      for (let i = 2; names.has(own); i++) own = `${name} (${i})`;
      names.add(own);
      return { name: own, values };
    });
}

/**
 * @param {import("../api.js").Context} context
 * @param {HTMLElement} questions the menu of them
 */
export function mapCard(context, questions) {
  /** @type {Item[]} */
  let live = [];
  /** @type {Item[] | undefined} the fit that the ellipses belong to */
  let bounded;
  /** @type {Covariate[]} */
  let given = [];
  /** @type {Covariate[]} */
  let covariates = [];
  /** @type {string | undefined} */
  let picked;
  let metric = metricOf();
  let about = "";

  const again = () => redraw(false);
  const [across, up] = [chooser("Across", () => turn(across, up)), chooser("Up", () => turn(up, across))];
  const [colour, size] = [chooser("Colour", again), chooser("Size", again)];
  const [dots, ellipses] = [tick("Dots only", again), tick("Confidence ellipses", again)];
  const caption = element("p", { class: "caption" });
  const side = finder(pick);
  const map = zoomMap({ onPick: pick, onDraw: describe });
  const refit = refitTools(context, {
    noun: "ellipses",
    options: ({ dims, model }) => [
      `--dims=${dims}`,
      `--model=${model}`,
      "--align=@embedding",
      "--ellipses=ellipses.csv",
    ],
    onResult(result) {
      bounded = result?.bootstrap.items;
      redraw(true);
    },
  });
  const download = downloadLink(context, "embedding");
  const waiting = empty("Loading the map…");
  const controls = element(
    "div",
    { class: "map-controls" },
    ...[across, up, colour, size, dots, ellipses].map(({ node }) => node),
  );
  const body = element(
    "div",
    { hidden: "" },
    controls,
    refit.node,
    element("div", { class: "map-body" }, map.node, side.node),
    caption,
  );
  onWidth(map.node, again, context.signal);

  const withEllipses = () => ellipses.box.checked && !ellipses.node.hidden;
  const dimensions = () => live[0]?.at.length ?? 0;
  /** The live fit, unless ellipses are shown: they stand at the places of their own. */
  function shownItems() {
    if (!withEllipses() || !bounded) return live;
    const urls = new Map(live.map(({ item, url }) => [item, url]));
    return bounded.map((entry) => ({ ...entry, url: urls.get(entry.item) ?? null }));
  }

  /**
   * @param {typeof across} changed
   * @param {typeof across} other
   */
  function turn({ select: changed }, { select: other }) {
    if (other.selectedIndex === changed.selectedIndex) other.selectedIndex = changed.selectedIndex === 0 ? 1 : 0;
    again();
  }

  /** @param {string | undefined} item */
  function pick(item) {
    picked = item;
    map.reveal(item);
    again();
  }

  /** @param {number} dotsOnly */
  function describe(dotsOnly) {
    const dims = dimensions();
    const without = withEllipses() && bounded?.filter(({ region }) => !region).length;
    const withdrawn = live.filter((item) => "withdrawn" in item).length;
    const sentences = [
      "Items that people judge alike lie close together.",
      dims === 1 && "The fit has one dimension: height only keeps the items apart.",
      dims > 2 && `This shows two of the fit's ${dims} dimensions; neighbours are found in all.`,
      withEllipses() && bounded && "Each ellipse is a 95% region for its item, by the bootstrap.",
      without && `${number(without)} of the items have too few answers for one.`,
      withdrawn &&
        `${number(withdrawn)} of the items ${withdrawn === 1 ? "is" : "are"} withdrawn, but the answers already given still count.`,
      dotsOnly && !dots.box.checked && "Dots stand for items that there is no room for.",
      "To zoom, pinch, or click the map and scroll.",
    ];
    setText(caption, sentences.filter(Boolean).join(" "));
  }

  /** @param {boolean} news */
  function redraw(news) {
    refit.node.hidden = !withEllipses();
    const width = map.node.clientWidth;
    const items = shownItems();
    if (!width || !items.length) return;
    const dims = items[0].at.length;
    const found = side.find(items);
    const centre = items.find(({ item }) => item === picked);
    const neighbours = centre ? nearest(items, centre, LISTED, metric) : [];
    const [coloured, sized] = [colour, size].map(({ select }) => covariates.find(({ name }) => name === select.value));
    const facts = covariates.flatMap((covariate) => {
      const value = [coloured, sized].includes(covariate) && centre ? covariate.values.get(centre.item) : undefined;
      return value === undefined
        ? []
        : `${covariate.name}: ${typeof value === "number" ? d3.format(".4~r")(value) : value}`;
    });
    side.show(centre, neighbours, { metric: metric.name, facts });
    const view = {
      width,
      height: Math.round(Math.min(width * 1.1, dims === 1 ? 460 : 620)),
      across: dims > 2 ? across.select.selectedIndex : 0,
      up: dims === 1 ? null : dims > 2 ? up.select.selectedIndex : 1,
      colour: coloured,
      size: sized,
      dots: dots.box.checked,
      found: centre ? undefined : found,
      linked: centre ? [centre, ...neighbours].map(({ item }) => item) : [],
    };
    map.show(items, view, news);
  }

  return {
    node: card({ title: "Similarity map", pool: context.pool, tools: [questions, download.node] }, waiting, body),
    /**
     * @param {import("../api.js").Question} question
     * @param {{ items: Item[], covariates: Covariate[], kept?: import("./refit.js").Kept }} known the arrays
     *   stay the same until they change; without `kept` no ellipses are offered
     */
    async update(question, { items, covariates: others, kept }) {
      const { task, condition, note, model } = question;
      const hasMap = items.length > 0;
      waiting.hidden = hasMap;
      body.hidden = download.node.hidden = !hasMap;
      setText(
        waiting,
        `No map yet${note ? `: ${note}` : ""}. It appears here by itself once there are enough answers.`,
      );
      download.narrow({ task, condition });
      ellipses.node.hidden = !kept || model === "spose";
      if (items !== live || others !== given) {
        if (about !== download.node.href) map.showAll();
        [live, given, metric, about] = [items, others, metricOf(model), download.node.href];
        covariates = telling([...folders(items), ...others], items);
        const names = d3.range(dimensions() > 2 ? dimensions() : 0).map((i) => `Dimension ${i + 1}`);
        across.offer(names, 0);
        up.offer(names, 1);
        colour.offer([NOTHING, ...covariates.map(({ name }) => name)]);
        size.offer([NOTHING, ...covariates.filter(isNumeric).map(({ name }) => name)]);
        redraw(true);
      }
      if (kept && hasMap) await refit.update(question, kept);
    },
  };
}
