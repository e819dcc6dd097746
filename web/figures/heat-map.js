import { draw, withData } from "./draw.js";
import { LETTER_WIDTH, shortName } from "./items.js";
import { addKeys } from "./legend.js";
import { averageLinkage, distanceMatrix } from "./space.js";

const MOST_CLUSTERED = 2500; // their distances take 100 MB
const MOST_PIXELS = 1000;
const TREE = 56;
const LEAST_LABELLED = { image: 7, word: 9 }; // pixels a row

/**
 * The items in the order of their clusters. Of too many, it takes some at even steps.
 * @template {import("./map.js").EmbeddedItem} Item
 * @param {Item[]} all
 * @param {import("./space.js").Metric} metric
 */
export function cluster(all, metric) {
  const n = Math.min(all.length, MOST_CLUSTERED);
  const items = d3.range(n).map((i) => all[Math.floor((i * all.length) / n)]);
  const distances = distanceMatrix(
    items.map(({ at }) => at),
    metric,
  );
  const { merges, order } = averageLinkage(distances);
  const between = (/** @type {number} */ row, /** @type {number} */ column) =>
    distances[order[row] * n + order[column]];
  return { items: order.map((i) => items[i]), merges, order, between, metric };
}

/** @typedef {ReturnType<typeof cluster>} Clusters */

/**
 * An image with a pixel for each pair, or for the mean of a block of them.
 * @param {Clusters} clusters
 */
function picture({ items: { length: n }, between }) {
  const side = Math.ceil(n / Math.ceil(n / MOST_PIXELS));
  const [sums, counts] = [new Float64Array(side * side), new Uint16Array(side * side)];
  const block = d3.range(n).map((i) => Math.floor((i * side) / n));
  let most = 0;
  for (let row = 0; row < n; row++)
    for (let column = 0; column < n; column++) {
      const distance = between(row, column);
      sums[block[row] * side + block[column]] += distance;
      counts[block[row] * side + block[column]]++;
      if (distance > most) most = distance;
    }
  const shades = d3.quantize(d3.interpolateViridis, 256).map((colour) => d3.rgb(colour));
  const image = new ImageData(side, side);
  const data = image.data.fill(255);
  for (let i = 0; i < sums.length; i++) {
    const { r, g, b } = shades[Math.round((255 * sums[i]) / counts[i] / (most || 1))];
    data[4 * i] = r;
    data[4 * i + 1] = g;
    data[4 * i + 2] = b;
  }
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return { url: canvas.toDataURL(), most };
}

/**
 * The dendrogram as a path.
 * @param {Clusters} clusters
 * @param {(position: number) => number} x
 * @param {number} foot
 */
function tree({ merges, order }, x, foot) {
  /** @type {number[][]} */
  const nodes = [];
  order.forEach((leaf, i) => (nodes[leaf] = [x(i + 0.5), foot]));
  const top = merges.at(-1)?.height || 1;
  const steps = merges.map(({ left, right, height }) => {
    const [a, b, y] = [nodes[left], nodes[right], foot - ((TREE - 4) * height) / top];
    nodes.push([(a[0] + b[0]) / 2, y]);
    return `M${a[0].toFixed(1)},${a[1].toFixed(1)}V${y.toFixed(1)}H${b[0].toFixed(1)}V${b[1].toFixed(1)}`;
  });
  return steps.join("");
}

/**
 * Every pair's distance as a colour, under the tree of clusters. `pairAt` gives the pair at a pixel, if there is one.
 * @param {Clusters} clusters
 * @param {{ width: number }} view
 */
export function drawHeatMap(clusters, { width }) {
  const { items, between, metric } = clusters;
  const n = items.length;
  const images = items.every(({ url }) => url);
  // Images stand in up to three staggered columns, so that each can be taller than its row.
  const longest = d3.max(items, (item) => shortName(item, 14).length) ?? 0;
  const labelRoom = images ? Math.min(84, 0.2 * width) : 0.85 * LETTER_WIDTH * longest + 8;
  const labelled =
    (width - labelRoom) / n >= LEAST_LABELLED[images ? "image" : "word"] * (images && width < 500 ? 0.5 : 1);
  const left = labelled ? labelRoom : 0;
  const side = width - left;
  const cell = side / n;
  const lanes = Math.max(1, Math.min(3, Math.floor(left / cell)));
  const size = Math.min(lanes * cell, left / lanes) - 2;
  const { url, most } = picture(clusters);
  const rows = labelled ? items.map((item, i) => ({ ...item, lane: i % lanes, y: TREE + (i + 0.5) * cell })) : [];

  const path = d3.create("svg:path").attr("fill", "none").attr("stroke", "currentColor");
  path.attr("stroke-width", n > 300 ? 0.5 : 1).attr(
    "d",
    tree(clusters, (at) => left + at * cell, TREE - 2),
  );
  const svg = draw(`The distances between ${n} items, in the order of their clusters`, {
    width,
    height: Math.ceil(TREE + side) + 10,
    margin: 0,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    marks: [
      () => /** @type {SVGElement} */ (path.node()),
      Plot.image([url], {
        x: left + side / 2,
        y: TREE + side / 2,
        src: () => url,
        width: side,
        imageRendering: cell > 1 ? "pixelated" : "auto",
        className: "cells",
      }),
      images
        ? Plot.image(rows, {
            x: ({ lane }) => left - 1 - (lane + 0.5) * (size + 2),
            y: "y",
            src: "url",
            width: size,
            title: "item",
          })
        : Plot.text(rows, {
            x: left - 5,
            y: "y",
            text: (row) => shortName(row, 14),
            textAnchor: "end",
            fontSize: Math.min(12, cell),
            title: "item",
          }),
    ],
  });
  addKeys(svg, [{ title: metric.name, ramp: [0, most], entries: [] }], left);
  withData(svg, () => [
    ["item", ...items.map(({ item }) => item)],
    ...items.map(({ item }, row) => [item, ...items.map((_, column) => Math.round(1e5 * between(row, column)) / 1e5)]),
  ]);
  return {
    svg,
    /** @param {number[]} pixel */
    pairAt([x, y]) {
      const [row, column] = [Math.floor((y - TREE) / cell), Math.floor((x - left) / cell)];
      return items[row] && items[column] && { pair: [items[row], items[column]], distance: between(row, column) };
    },
  };
}
