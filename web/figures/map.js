import { ACCENT, draw, withData } from "./draw.js";
import { itemMarks, reach } from "./items.js";
import { addKeys, colourScale, sizeScale } from "./legend.js";

/**
 * An item's 95% confidence region, as in the `bootstrap.items` of `tercet fit --ellipses`.
 * @typedef {{ radius: number, covariance: number[] }} Region
 */
/** @typedef {import("./items.js").Item & { at: number[], region?: Region | null }} EmbeddedItem */
/** @typedef {import("./items.js").Point & EmbeddedItem} MapPoint */

/**
 * @typedef {object} MapView
 * @property {number} width
 * @property {number} height without the keys
 * @property {number} across a dimension, counted from 0
 * @property {number | null} up
 * @property {{ k: number, x: number, y: number }} [zoom] takes a pixel p within the frame to k p + (x, y)
 * @property {import("./legend.js").Covariate} [colour]
 * @property {import("./legend.js").Covariate} [size]
 * @property {boolean} [dots] in place of images and words
 * @property {Set<string>} [found] the items that stand out; the rest are faint
 * @property {string[]} [linked] an item, and then those that lines join it to
 */

const MARGINS = { marginLeft: 48, marginRight: 10, marginTop: 8, marginBottom: 40 };
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
const MOST_GROWTH = 1.6; // of images, as the map is zoomed

/**
 * The stretch of an axis that holds the points and their ellipses, but for the widest tenth of those.
 * @param {MapPoint[]} points
 * @param {"x" | "y"} axis
 * @param {number | null} dimension
 */
function spread(points, axis, dimension) {
  const halves = points.map(({ region }) =>
    region && dimension !== null ? ellipseOf(region, dimension, null).semi_major : 0,
  );
  const most = d3.quantile(halves, 0.9) ?? 0;
  const [low = 0, high = 0] = d3.extent(
    points.flatMap((point, i) => [-1, 1].map((side) => point[axis] + side * Math.min(halves[i], most))),
  );
  return { middle: (low + high) / 2, span: high - low || 1 };
}

/**
 * The region in the plane of two dimensions: its half axes, and the angle of the first in radians. Without a second
 * dimension it is an interval.
 * @param {Region} region
 * @param {number} across
 * @param {number | null} up
 */
function ellipseOf({ radius, covariance }, across, up) {
  const at = (/** @type {number} */ j, /** @type {number} */ k) => covariance[j * Math.sqrt(covariance.length) + k];
  const [xx, xy, yy] = [at(across, across), ...(up === null ? [0, 0] : [at(across, up), at(up, up)])];
  const [mean, gap] = [(xx + yy) / 2, Math.hypot((xx - yy) / 2, xy)];
  return {
    semi_major: radius * Math.sqrt(mean + gap),
    semi_minor: radius * Math.sqrt(Math.max(mean - gap, 0)),
    angle: Math.atan2(2 * xy, xx - yy) / 2,
  };
}

/**
 * @param {MapPoint[]} points
 * @param {MapView} view
 * @param {(point: MapPoint) => number[]} pixelOf
 * @param {number} unit in pixels
 */
function ellipses(points, { across, up }, pixelOf, unit) {
  const group = d3.create("svg:g").attr("fill", "none").attr("stroke-width", 1.25);
  for (const point of points) {
    if (!point.region) continue;
    const { semi_major, semi_minor, angle } = ellipseOf(point.region, across, up);
    group
      .append("ellipse")
      .attr("transform", `translate(${pixelOf(point)}) rotate(${(-180 * angle) / Math.PI})`)
      .attr("rx", semi_major * unit)
      .attr("ry", up === null ? 2 : Math.max(semi_minor * unit, 0.1))
      .attr("stroke", point.colour ?? ACCENT)
      .attr("stroke-opacity", point.marked === 2 ? 1 : point.faint ? 0.1 : 0.5);
  }
  return /** @type {SVGElement} */ (group.node());
}

/**
 * @param {MapPoint[]} points
 * @param {MapView} view
 */
function rowsOf(points, { across, up, colour, size }) {
  const covariates = [...new Set([colour ?? [], size ?? []].flat())];
  const plane = points.some(({ region }) => region) ? ["semi_major", "semi_minor", "angle"] : [];
  const dims = points[0]?.at.map((_, k) => `dim${k + 1}`) ?? [];
  return [
    ["item", ...dims, ...covariates.map(({ name }) => name), ...plane],
    ...points.map(({ item, at, region }) => [
      item,
      ...at,
      ...covariates.map(({ values }) => values.get(item)),
      ...(region ? Object.values(ellipseOf(region, across, up)) : plane.map(() => null)),
    ]),
  ];
}

/**
 * The embedding as a map of its items, with one scale on both axes, and an ellipse around each that has a region.
 * Without a vertical dimension, height only keeps the items apart. All within the frame is in one inner SVG.
 * `places` has every item's pixel within the frame.
 * @param {EmbeddedItem[]} items
 * @param {MapView} view
 */
export function drawMap(items, view) {
  const { width, height, across, up, zoom = { k: 1, x: 0, y: 0 }, found, linked = [], dots } = view;
  const colours = view.colour && colourScale(view.colour, items);
  const sizes = view.size && sizeScale(view.size, items);
  /** @type {MapPoint[]} */
  const points = items.map((entry, i) => ({
    ...entry,
    x: entry.at[across],
    y: up === null ? (i * GOLDEN_RATIO) % 1 : entry.at[up],
    colour: colours?.of(entry.item),
    scale: sizes?.of(entry.item),
    marked: entry.item === linked[0] ? 2 : linked.includes(entry.item) ? 1 : undefined,
    faint: !linked.includes(entry.item) && (found ? !found.has(entry.item) : linked.length > 0),
  }));
  const inner = {
    x: width - MARGINS.marginLeft - MARGINS.marginRight,
    y: height - MARGINS.marginTop - MARGINS.marginBottom,
  };
  const share = Math.sqrt((inner.x * inner.y) / items.length);
  // An even size keeps the edges of images on whole pixels.
  const even = (/** @type {number} */ length) => 2 * Math.round(length / 2);
  const unzoomed = Math.max(width < 500 ? 28 : 38, Math.min(64, even(0.48 * share)));
  const size = even(unzoomed * Math.min(zoom.k ** 0.25, MOST_GROWTH));
  const room = reach(items, unzoomed * (d3.max(points, ({ scale }) => scale) ?? 1));
  const spreads = { x: spread(points, "x", across), y: spread(points, "y", up) };

  /** @param {"x" | "y"} axis */
  const fitting = (axis) => (zoom.k * Math.max(inner[axis] - 2 * room[axis], inner[axis] / 3)) / spreads[axis].span;
  const equal = Math.min(fitting("x"), fitting("y"));
  const pixelsPerUnit = up === null ? { x: fitting("x"), y: fitting("y") } : { x: equal, y: equal };
  /**
   * @param {"x" | "y"} axis
   * @param {1 | -1} sense
   */
  function toPixels(axis, sense) {
    const [{ middle }, centre] = [spreads[axis], (zoom.k * inner[axis]) / 2 + zoom[axis]];
    return d3.scaleLinear([middle, middle + 1], [centre, centre + sense * pixelsPerUnit[axis]]);
  }
  const pixels = { x: toPixels("x", 1), y: toPixels("y", -1) };
  const places = points.map(({ item, x, y }) => ({ item, x: pixels.x(x), y: pixels.y(y) }));
  const margin = reach(items, size);
  const inView = points.filter((_, i) =>
    /** @type {const} */ (["x", "y"]).every(
      (axis) => Math.abs(places[i][axis] - inner[axis] / 2) < inner[axis] / 2 + margin[axis],
    ),
  );

  /**
   * @param {"x" | "y"} axis
   * @param {number} dimension
   * @returns {import("@observablehq/plot").ScaleOptions}
   */
  const scale = (axis, dimension) => ({
    domain: d3.sort([0, inner[axis]].map(pixels[axis].invert)),
    label: `Dimension ${dimension + 1}`,
    labelAnchor: "center",
    labelArrow: "none",
    ticks: inner[axis] / 100,
    tickSize: 0,
  });
  const frame = { x: MARGINS.marginLeft, y: MARGINS.marginTop, width: inner.x, height: inner.y };
  const pixelOf = (/** @type {MapPoint} */ { x, y }) => [frame.x + pixels.x(x), frame.y + pixels.y(y)];
  const centre = points.find(({ item }) => item === linked[0]);
  const spokes = centre ? points.filter(({ marked }) => marked) : [];
  const { marks, dotsOnly } = itemMarks(inView, { size, pixelsPerUnit, total: items.length, dots });
  const svg = draw(`A map of ${items.length} items, on which similar ones lie close together`, {
    width,
    height,
    ...MARGINS,
    x: scale("x", across),
    y: up === null ? { ...scale("y", 0), axis: null } : scale("y", up),
    marks: [
      Plot.frame({ strokeOpacity: 0.2 }),
      () => ellipses(inView, view, pixelOf, pixelsPerUnit.x),
      Plot.link(spokes, {
        x1: () => centre?.x,
        y1: () => centre?.y,
        x2: "x",
        y2: "y",
        stroke: ACCENT,
        strokeWidth: 1.5,
      }),
      marks,
    ],
  });
  // An inner SVG clips what it holds.
  const contents = [...svg.querySelectorAll(":scope > [aria-label=frame] ~ *")];
  const layer = d3.select(svg).append("svg").attr("viewBox", Object.values(frame).join(" "));
  for (const [name, value] of Object.entries(frame)) layer.attr(name, value);
  layer.node()?.append(...contents);
  addKeys(svg, [colours?.key ?? [], sizes?.key ?? []].flat(), frame.x);
  return { svg: withData(svg, () => rowsOf(points, view)), dotsOnly, frame, places };
}
