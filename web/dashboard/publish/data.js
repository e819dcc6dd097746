// The study's tables as they are stored, and in other tools' layouts.
import { element } from "../../shared/dom.js";
import { downloadLink } from "../downloads.js";
import { card, novelty, questionChooser } from "../parts.js";

const KINDS = ["triplet", "pair", "odd_one_out"];
const MAPPED = ["triplet", "odd_one_out"];
const LIVE = [
  { table: "embedding", extension: "csv", types: MAPPED },
  { table: "quality", extension: "csv", types: ["pair"] },
];
const LAYOUTS = [
  { table: "salmon", extension: "csv", types: ["triplet"] },
  { table: "salmon", extension: "json", types: ["triplet"] },
  { table: "next", extension: "csv", types: ["triplet", "pair"] },
  { table: "triplettools", extension: "csv", types: ["triplet"] },
  { table: "cblearn", extension: "npy", types: KINDS },
  { table: "cblearn-items", extension: "csv", types: KINDS },
];

/**
 * @param {string} title
 * @param {HTMLElement[]} links
 */
function group(title, links) {
  const row = element("div", { class: "links-row" }, ...links);
  return { row, node: element("div", {}, element("h3", {}, title), row) };
}

/**
 * @param {import("../api.js").Context} context
 * @returns {import("../api.js").Panel}
 */
export function dataPanel(context) {
  const questions = questionChooser(KINDS, context.refresh);
  const [live, layouts] = [LIVE, LAYOUTS].map((list) =>
    list.map(({ table, extension, types }) => ({ types, ...downloadLink(context, table, extension) })),
  );
  const tables = group("Tables", []);
  const byQuestion = element(
    "div",
    {},
    questions.node,
    group(
      "Live results",
      live.map(({ node }) => node),
    ).node,
    group(
      "In other tools’ layouts",
      layouts.map(({ node }) => node),
    ).node,
  );
  const about = element(
    "p",
    { class: "about" },
    "For your own use. These hold participants’ ids, so do not publish them.",
  );
  const isNew = novelty();
  return {
    node: card({ title: "Data", pool: context.pool }, about, tables.node, byQuestion),
    update(status) {
      const names = status.tables.filter((name) => !LIVE.some(({ table }) => table === name));
      if (isNew(names)) tables.row.replaceChildren(...names.map((name) => downloadLink(context, name).node));
      const question = questions.chosen(status);
      byQuestion.hidden = !question;
      if (!question) return;
      for (const link of [...live, ...layouts]) {
        link.node.hidden = !link.types.includes(question.type);
        link.narrow({ task: question.task, condition: question.condition });
      }
    },
  };
}
