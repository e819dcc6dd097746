// The files that are kept with a study for its analyses.
import { MODEL_TITLES, someOf } from "../../results/words.js";
import { element } from "../../shared/dom.js";
import { address, Refusal, request } from "../../shared/server.js";
import { studyRoute } from "../api.js";
import { worker } from "../controls.js";
import { follow, jobView } from "../jobs.js";
import { card, count, novelty, pageLink } from "../parts.js";
import { upload } from "../upload.js";
import { isMap } from "./models.js";
import { COMPONENTS, MAP, QUALITY, SCORES } from "./recipes.js";
import { reword } from "./shelf.js";

/** @typedef {import("./shelf.js").Kept} Kept */

const TAKEN = [MAP, QUALITY, SCORES, COMPONENTS, "job.json", "result.json"]; // by what the analyses write
const ROW_LIST = /(^rows\.txt|\.rows\.csv)$/i;

/** @param {string} given */
function plainName(given) {
  const name = given
    .normalize()
    .replace(/[^\p{L}\p{N}_.-]+/gu, "_")
    .slice(-80)
    .replace(/^[.-]+/, "");
  return TAKEN.includes(name) ? `my_${name}` : name;
}

/**
 * A file under the name that it is kept by, and for an array the list that names its rows.
 * @param {File} file
 * @param {File[]} all that were chosen
 */
async function partsOf(file, all) {
  const name = plainName(file.name);
  if (!/\.npy$/i.test(name)) return [new File([file], name)];
  const rowsOf = (/** @type {string} */ array) => array.replace(/npy$/i, "rows.csv");
  const table = all.find((other) => other.name === rowsOf(file.name));
  const lines = all.find((other) => other.name.toLowerCase() === "rows.txt");
  if (!table && !lines)
    throw new Refusal(
      0,
      `${file.name} does not say which item each row is. Choose it together with ${rowsOf(file.name)}, a table with the column item, or with rows.txt, which has one name on each line.`,
    );
  // Arrays from different folders can meet in one analysis, so each needs a list of its own.
  const names = ((await lines?.text()) ?? "").split(/[\r\n]+/).filter((line) => line.trim());
  const rows = table ?? ["item", ...names].map((line) => `"${line.trim().replaceAll('"', '""')}"\n`).join("");
  return [new File([file], name), new File([rows], rowsOf(name))];
}

/** @param {Kept} file */
function describe(file) {
  const { holds, rows = 0, items = 0, width = 0, columns = [], kind = "" } = file.about;
  if (holds === "weights") return `Weights of ${MODEL_TITLES[kind]}`;
  if (holds === "features") return `${count(width, "feature")} of ${count(items, "item")}`;
  if (holds === "judgments") return `${count(rows, "answer")} about ${count(items, "item")}`;
  if (isMap(file)) return `A map of ${count(items, "item")} in ${count(columns.length, "dimension")}`;
  return `${count(rows, "row")}: ${someOf(
    columns.map(({ name }) => name),
    6,
  )}`;
}

/** @param {Kept} file */
function doubts({ about: { holds, items, lacking = [], unknown = [], columns = [] } }) {
  const texts = [
    lacking.length > 0 && `Lacks ${count(lacking.length, "item")} of the study: ${someOf(lacking, 3)}.`,
    unknown.length > 0 && `Has ${count(unknown.length, "item")} that the study lacks: ${someOf(unknown, 3)}.`,
    holds === "table" &&
      !items &&
      "Has no column called item, so it can only join another table by a column that they share. If a column names the items, rename it.",
    ...columns
      .map(({ fault }) => fault)
      .filter(Boolean)
      .slice(0, 3),
  ].filter(Boolean);
  return texts.length > 0 && element("p", { class: "warning" }, texts.join("\n"));
}

/** @param {import("../api.js").Context} context */
export function filesCard(context) {
  /** @type {Kept[]} */
  let kept = [];
  const isNew = novelty();
  const removal = worker();
  const remove = (/** @type {string} */ job) => request("DELETE", `/api/jobs/${job}/files`);
  const list = element("ul");
  const input = element("input", { type: "file", multiple: "" });
  const form = element(
    "form",
    { class: "drop owner-only" },
    element("label", { class: "button" }, "Add files", input),
    element(
      "p",
      { class: "caption" },
      "Or drop them here: a table with an item column (CSV or Excel), features (CSV, or .npy with its rows.txt), a map, old answers, or a network’s weights.",
    ),
  );
  /** @type {File[]} */
  let chosen = [];
  /** @param {FileList | null | undefined} files */
  function take(files) {
    chosen = [...(files ?? [])];
    input.value = ""; // so that the same file can be chosen again once it is mended
    if (chosen.length) form.requestSubmit();
  }
  input.addEventListener("change", () => take(input.files));
  form.addEventListener("dragover", (event) => event.preventDefault());
  form.addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files);
  });

  const progress = jobView(form, {
    doing: "Reading…",
    reword,
    async start(say, signal) {
      const all = chosen;
      /** @type {string[]} */
      const failures = [];
      /** @type {import("../jobs.js").Job | undefined} */
      let job;
      for (const file of all.filter(({ name }) => !ROW_LIST.test(name))) {
        say(`Uploading ${file.name}…`);
        const parts = await partsOf(file, all);
        const files = Object.fromEntries(
          await Promise.all(parts.map(async (part) => [part.name, await upload(part, signal)])),
        );
        const { name } = parts[0];
        const older = kept.filter((other) => other.name === name);
        const body = { command: ["inspect", name, "--items", "@names"], files };
        const onNews = (/** @type {{ state: string }} */ { state }) =>
          say(state === "queued" ? `${file.name} waits for an analysis to end…` : `Reading ${file.name}…`);
        job = await follow(await request("POST", studyRoute(context, "analyses"), { body }), onNews, signal);
        for (const unwanted of job.state === "done" ? older : [{ job: job.id }]) await remove(unwanted.job);
        if (job.state === "cancelled") break;
        if (job.error) failures.push(job.error.replaceAll(name, file.name));
        context.refresh();
      }
      if (!job) throw new Refusal(0, "A list of rows goes with a .npy file. Choose the two together.");
      if (failures.length) throw new Refusal(0, failures.map(reword).join("\n"));
      return job;
    },
    show: () => [],
  });

  /** @param {Kept} file */
  function row(file) {
    const { job, name, about } = file;
    const button = removal.button(
      { text: "Remove", about: name, question: `Remove ${name}? Results that used it keep their copy.` },
      async () => {
        await remove(job);
        context.refresh();
      },
    );
    button.classList.add("owner-only");
    const link = element("a", { href: address(`/api/jobs/${job}/files/${name}`), download: "" }, name);
    const facts = element("p", { class: "muted" }, describe(file));
    const node = element("li", {}, element("div", {}, link, facts), button, doubts(file));
    const importing = element("a", { href: pageLink({ study: context.study, stage: "setup" }) }, "import them");
    if (about.holds === "judgments")
      node.append(
        element(
          "p",
          { class: "caption owner-only" },
          "They are analysed apart. To add them to the study’s own answers, ",
          importing,
          ".",
        ),
      );
    return node;
  }

  const node = card({ title: "Your files", pool: "real" }, list, removal.node, form, progress);
  node.classList.add("kept-files");
  return {
    node,
    /** @param {import("./shelf.js").Shelf} shelf */
    update({ files, status }) {
      kept = files;
      node.hidden = status.role === "reader" && !files.length;
      if (isNew(files.map(({ job }) => job))) list.replaceChildren(...files.map(row));
    },
  };
}
