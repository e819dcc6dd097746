// How to get a result again without the dashboard.
import { copyButton, element } from "../../shared/dom.js";
import { address } from "../../shared/server.js";
import { downloadLink } from "../downloads.js";

const STUDY_FILE = /(?<=^|[=:])@([a-z]+)$/;

/** @param {string} word */
const forShell = (word) => (/^[\p{L}\p{N}_.,:=+/-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/**
 * One line for each command, with the study's tables and images as files.
 * @param {string[]} words
 * @param {import("../api.js").Context} context
 */
function script(words, { study, pool }) {
  const prefix = `${study}-${pool === "real" ? "" : `${pool}-`}`; // as the server names its downloads
  const named = words.map((word) =>
    word.replace(STUDY_FILE, (_, name) => (name === "items" ? "images" : `${prefix}${name}.csv`)),
  );
  return `tercet ${named.map((word) => (word === "--then" ? "\ntercet" : forShell(word))).join(" ")}`.replaceAll(
    " \n",
    "\n",
  );
}

/**
 * @param {import("../api.js").Context} context
 * @param {import("./shelf.js").Analysis & { files: string[], program: string }} job
 */
export function reproduction(context, { id, analysis, inputs, files, task, condition, program }) {
  const names = new Set(analysis.flatMap((word) => STUDY_FILE.exec(word)?.[1] ?? []));
  const images = names.delete("items");
  const tables = [...names].map((name) => {
    const link = downloadLink(context, name);
    link.narrow({ ...(task !== null && { task }), ...(condition !== null && { condition }) });
    return link.node;
  });
  const own = (/** @type {string} */ name) =>
    element("a", { class: "button download", download: "", href: address(`/api/jobs/${id}/files/${name}`) }, name);
  /** @type {(title: string, links: Node[]) => Node | false} */
  const row = (title, links) =>
    links.length > 0 && element("div", { class: "actions" }, element("span", { class: "muted" }, title), ...links);
  const code = element("code", {}, script(analysis, context));
  return element(
    "div",
    { class: "reproduction" },
    element("div", { class: "command" }, code, copyButton(code)),
    row("It reads", [...tables, ...inputs.map(own)]),
    row("It made", files.filter((name) => !inputs.includes(name)).map(own)),
    element(
      "p",
      { class: "caption" },
      `With Tercet ${program}. `,
      images && "“images” is the folder of the study’s images. ",
      tables.length > 0 && "The study’s tables download as they are now.",
    ),
  );
}
