// A study's items: what their check found, and withdrawing them.
import { element, setText } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { explain, studyRoute, withAddresses } from "../api.js";
import { jobView } from "../jobs.js";
import { card, count, pager } from "../parts.js";
import { placeOf } from "./study-text.js";

/** @typedef {{ item: string, url: string | null, withdrawn: boolean }} Item */
/** @typedef {{ kind: string, item: string, message: string }} Finding */
/** @typedef {{ items: Item[], findings: Finding[] | null }} Stock */

const PAGE = matchMedia("(max-width: 40rem)").matches ? 12 : 24;

/** @type {Record<string, string>} */
const KINDS = {
  left_out: "Left out",
  unreadable: "Unreadable",
  duplicate: "Duplicate",
  blank: "Blank",
  heavy: "Slow to load",
  large: "Very large",
  small: "Very small",
  odd_size: "Odd size",
  odd_shape: "Odd shape",
};

/** @param {Stock} stock */
function summarise({ items, findings }) {
  const withdrawn = items.filter((item) => item.withdrawn).length;
  const tally = `${count(items.length - withdrawn, "item")} in use${withdrawn ? `, ${withdrawn} withdrawn` : ""}.`;
  if (!findings) return `${tally} They have not been checked here yet.`;
  const doubtful = new Set(findings.map(({ item }) => item)).size;
  return `${tally} The check found ${doubtful ? `${count(doubtful, "file")} to look at` : "nothing wrong"}.`;
}

/**
 * @param {import("../api.js").Context} context
 * @param {boolean} isOwner
 * @param {() => Promise<void>} onChange
 */
export function itemsCard(context, isOwner, onChange) {
  /** @type {Stock} */
  let stock = { items: [], findings: null };
  const summary = element("p", { role: "status" });
  const problem = element("p", { class: "problem", role: "alert" });
  const search = element("input", { type: "search" });
  const doubts = element("ul", { class: "findings", "aria-label": "Findings" });
  const grid = element("ul", { class: "item-grid", "aria-label": "All items" });
  const nothing = element("p", { class: "empty" }, "No item matches. Shorten the search.");
  const doubtPages = pager(PAGE / 4, draw);
  const pages = pager(PAGE, draw);
  search.addEventListener("input", draw);

  /** @param {Item} entry */
  function withdrawButton({ item, withdrawn }) {
    const action = withdrawn ? "Bring back" : "Withdraw";
    const button = element(
      "button",
      { type: "button", class: "button", "aria-label": `${action} ${item}`, "data-item": item },
      action,
    );
    button.addEventListener("click", async () => {
      const list = button.closest("ul");
      setText(problem, "");
      try {
        await request("POST", studyRoute(context, "withdrawn"), { body: { items: { [item]: !withdrawn } } });
        await onChange();
        [...(list?.querySelectorAll("button") ?? [])].find(({ dataset }) => dataset.item === item)?.focus();
      } catch (error) {
        setText(problem, `${item} stays as it is. ${placeOf(explain(error)).text}`);
      }
    });
    return isOwner && button;
  }

  /** @param {Item | undefined} entry */
  const picture = (entry) =>
    entry?.url
      ? element("img", { src: entry.url, alt: "", loading: "lazy" })
      : element("span", { class: "no-picture" });

  function draw() {
    const byName = new Map(stock.items.map((entry) => [entry.item, entry]));
    const findings = stock.findings ?? [];
    const firstDoubt = doubtPages.place(findings.length);
    doubts.hidden = !findings.length;
    doubts.replaceChildren(
      ...findings.slice(firstDoubt, firstDoubt + PAGE / 4).map(({ kind, item, message }) => {
        const entry = byName.get(item);
        return element(
          "li",
          { class: entry?.withdrawn ? "withdrawn" : "" },
          picture(kind === "unreadable" ? undefined : entry),
          element("p", {}, element("strong", {}, KINDS[kind] ?? kind), message),
          entry && withdrawButton(entry),
        );
      }),
    );
    const wanted = search.value.trim().toLowerCase();
    const matches = stock.items.filter(({ item, withdrawn }) =>
      `${item} ${withdrawn ? "withdrawn" : ""}`.toLowerCase().includes(wanted),
    );
    const first = pages.place(matches.length);
    nothing.hidden = matches.length > 0;
    grid.replaceChildren(
      ...matches
        .slice(first, first + PAGE)
        .map((entry) =>
          element(
            "li",
            { class: entry.withdrawn ? "withdrawn" : "" },
            entry.url && picture(entry),
            element("bdi", {}, ...entry.item.split(/(?<=[/_])/).flatMap((part) => [part, element("wbr")])),
            withdrawButton(entry) || (entry.withdrawn && element("span", { class: "badge" }, "Withdrawn")),
          ),
        ),
    );
  }

  const checkForm = element("form", {}, element("button", { class: "button" }, "Check the items"));
  const checking = jobView(checkForm, {
    doing: "Checking the items…",
    start: () => request("POST", studyRoute(context, "files"), { body: {} }),
    show: () => (onChange(), []),
  });
  const caption = element(
    "p",
    { class: "caption" },
    "New participants do not see a withdrawn item; those under way still may. Its answers are kept, so it stays on " +
      "the map and in the report. Under Analyse you can fit a map without it.",
  );
  const tools = [checkForm, element("label", { class: "chooser" }, element("span", {}, "Search"), search)];
  const parts = [summary, checking, problem, doubts, doubtPages.node, grid, nothing, pages.node, isOwner && caption];
  const node = card({ title: "Items", pool: "real", tools }, ...parts);
  node.classList.add("items");
  return {
    node,
    /** @param {Stock} latest */
    load({ items, findings }) {
      stock = { items: withAddresses(items), findings };
      checkForm.hidden = !isOwner || Boolean(findings);
      setText(summary, summarise(stock));
      draw();
    },
  };
}
