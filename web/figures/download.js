// Downloads of any figure: as SVG, as PNG, and its data as CSV. They need no server, so they work in a report too.
import { element, setText } from "../shared/dom.js";
import { dataOf, withData } from "./draw.js";
import { loadImage, printScale, standAlone } from "./stand-alone.js";

/** @typedef {import("./draw.js").Row} Row */

const KEEP_FILE_MS = 60_000;

/**
 * As the server writes cells: text that a spreadsheet would run as a formula gets an apostrophe.
 * @param {unknown} value
 */
function cell(value) {
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : "";
  const text = value instanceof Date ? value.toISOString() : String(value ?? "");
  const guarded = /^'*-\d+\.?\d*(e[-+]?\d+)?$/i.test(text) ? text : text.replace(/^(?='*[=+\-@\t\r])/, "'");
  return guarded !== text || /[,;\t"\r\n]|^NA$/.test(text) ? `"${guarded.replaceAll('"', '""')}"` : text;
}

/** @param {Row[]} rows objects, whose keys name the columns; or arrays, of which the first is the header */
export function csvText(rows) {
  /** @param {Record<string, any>[]} records */
  const tabulate = (records) => {
    const columns = [...new Set(records.flatMap(Object.keys))];
    return [columns, ...records.map((record) => columns.map((column) => record[column]))];
  };
  const lines = rows.every(Array.isArray) ? rows : tabulate(rows);
  return lines.map((line) => `${line.map(cell).join(",")}\n`).join("");
}

/** @param {Element} figure */
async function asPng(figure) {
  const { text, width, height } = await standAlone(figure);
  const image = await loadImage(`data:image/svg+xml,${encodeURIComponent(text)}`);
  const scale = printScale(width, height);
  const canvas = Object.assign(element("canvas"), { width: width * scale, height: height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  /** @type {Blob | null} */
  const blob = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error("it is too large for this browser");
  return blob;
}

/** @type {Record<string, (figure: Element) => Promise<Blob>>} */
const FORMATS = {
  SVG: async (figure) => new Blob([(await standAlone(figure)).text], { type: "image/svg+xml" }),
  PNG: asPng,
  CSV: async (figure) => new Blob([csvText(dataOf(figure))], { type: "text/csv" }),
};

/** @param {string} title */
const fileName = (title) =>
  title
    .toLowerCase()
    .match(/[\p{L}\p{N}\p{M}]+/gu)
    ?.join("-")
    .slice(0, 80) ?? "figure";

/**
 * Three buttons that save what `holder` shows when they are pressed.
 * @param {Element} holder a figure, or an element around one
 * @param {string} [name] of the files; by default the label of the section that the buttons are in
 * @param {() => Element} [stillOf] makes a figure to save in place of one that cannot be saved as it stands
 */
export function downloadButtons(holder, name, stillOf, formats = FORMATS) {
  const problem = element("span", { role: "alert" });
  const node = element("div", { class: "figure-downloads", role: "group", "aria-label": "Download the figure" });
  const buttons = Object.entries(formats).map(([format, make]) => {
    const label = format === "CSV" ? "Download its data as CSV" : `Download as ${format}`;
    const button = element("button", { type: "button", "aria-label": label, title: label }, format);
    button.addEventListener("click", async () => {
      if (button.ariaBusy) return;
      button.ariaBusy = "true";
      setText(problem, "");
      // Only what is in the page has styles and sizes.
      const still = stillOf && node.appendChild(element("div", { class: "figure-still" }, stillOf()));
      try {
        const href = URL.createObjectURL(await make(still ?? holder));
        const title = name ?? node.closest("section[aria-label]")?.ariaLabel ?? "";
        element("a", { href, download: `${fileName(title)}.${format.toLowerCase()}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE_MS);
      } catch (error) {
        setText(problem, `The ${format} file was not made: ${error instanceof Error ? error.message : error}.`);
      }
      still?.remove();
      button.ariaBusy = null;
    });
    return button;
  });
  node.append(problem, ...buttons);
  return node;
}

/**
 * The one button that a table needs.
 * @param {Row[]} rows
 * @param {string} name of the file
 */
export function csvButton(rows, name) {
  const node = downloadButtons(withData(element("div"), rows), name, undefined, { CSV: FORMATS.CSV });
  node.ariaLabel = "Download the table";
  return node;
}
