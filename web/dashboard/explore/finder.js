// Beside the map: a search for items, and the nearest neighbours of the one that is picked.
import { element } from "../../shared/dom.js";
import { count, novelty, number } from "../parts.js";

/** @typedef {import("../../figures/map.js").EmbeddedItem} Item */

export const LISTED = 8;

/** @param {string} text */
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();

/**
 * @param {Item} entry
 * @param {string} [detail]
 */
const summary = ({ item, url }, detail) => [
  url && element("img", { src: url, alt: "" }),
  element("bdi", { title: item }, item),
  detail && element("span", { class: "muted" }, detail),
];

/** @param {(item: string | undefined) => void} onPick is called with none when the search changes */
export function finder(onPick) {
  const search = element("input", { type: "search", placeholder: "Find an item", "aria-label": "Find an item" });
  const chosen = element("div", { class: "chosen" });
  const heading = element("p", { class: "caption", role: "status", tabindex: "-1" });
  const list = element("ol");
  /** @type {Item[]} */
  let matches = [];
  const isNew = novelty();
  search.addEventListener("input", () => onPick(undefined));
  search.addEventListener("keydown", ({ key }) => key === "Enter" && matches.length && onPick(matches[0].item));

  return {
    node: element("div", { class: "finder" }, search, chosen, heading, list),
    /**
     * The items whose names hold every word that is typed, the closest first; undefined if nothing is typed.
     * @param {Item[]} items
     */
    find(items) {
      const words = folded(search.value).split(/\s+/).filter(Boolean);
      const hits = words.length ? items.filter(({ item }) => words.every((word) => folded(item).includes(word))) : [];
      matches = d3.sort(hits, ({ item }) => item.length);
      return words.length ? new Set(matches.map(({ item }) => item)) : undefined;
    },
    /**
     * @param {Item | undefined} picked
     * @param {(Item & { distance: number })[]} neighbours
     * @param {{ metric: string, facts: string[] }} about
     */
    show(picked, neighbours, { metric, facts }) {
      const rows = picked
        ? neighbours.map((entry) => ({ entry, detail: entry.distance.toFixed(2) }))
        : matches.slice(0, LISTED).map((entry) => ({ entry, detail: "" }));
      const more = matches.length > LISTED ? `; the first ${number(LISTED)}:` : "";
      const searched = matches.length
        ? `${count(matches.length, "item")} found${more}`
        : "No item on the map has that in its name.";
      const idle = search.value.trim() ? searched : "Pick an item on the map to see its nearest neighbours.";
      heading.replaceChildren(
        ...(picked
          ? [element("span", { class: "unseen" }, `${picked.item}: `), `Nearest, by ${metric.toLowerCase()}`]
          : [idle]),
      );

      if (
        !isNew(
          picked?.item,
          facts,
          rows.map(({ entry, detail }) => [entry.item, detail]),
        )
      )
        return;
      if (list.contains(document.activeElement)) heading.focus({ preventScroll: true });
      chosen.hidden = !picked;
      chosen.replaceChildren(picked ? element("div", {}, ...summary(picked, facts.join("\n"))) : "");
      list.replaceChildren(
        ...rows.map(({ entry, detail }) => {
          const button = element("button", { type: "button" }, ...summary(entry, detail));
          button.addEventListener("click", () => onPick(entry.item));
          return element("li", {}, button);
        }),
      );
    },
  };
}
