// The page that makes a study from a template and some items.
import { element } from "../../shared/dom.js";
import { Refusal, request } from "../../shared/server.js";
import { jobView } from "../jobs.js";
import { card, pageLink, showPage } from "../parts.js";
import { dropZone } from "./drop.js";
import { loadStudyText } from "./study-text.js";

const BAKER = "Baker et al.";
const TEMPLATES = [
  {
    name: "plain",
    title: "Plain similarity study",
    from: "Start here if in doubt",
    about: "Triplets, with practice and attention checks.",
  },
  {
    name: "drawing-similarity",
    title: "Similarity of drawings",
    from: "Mukherjee & Rogers",
    about: "180 triplets, and 20 that everybody sees.",
  },
  {
    name: "figure-drawings",
    title: "Similarity and quality",
    from: "Jensen et al.",
    about: "200 triplets, then 200 pairs: which is better?",
  },
  {
    name: "figure-checklist",
    title: "Checklist of features",
    from: "Jensen et al.",
    about: "Raters tick the features of each drawing.",
  },
  {
    name: "relations-same-different",
    title: "Same or different",
    from: BAKER,
    about: "Do people learn that two shapes match?",
  },
  {
    name: "relations-enclosure",
    title: "Inside or outside",
    from: BAKER,
    about: "Do they learn that a contour holds a dot?",
  },
  { name: "relations-sides", title: "More sides", from: BAKER, about: "Do they learn which polygon has the dot?" },
];

/** @param {(typeof TEMPLATES)[number]} template */
const templateChoice = ({ name, title, from, about }) =>
  element(
    "label",
    {},
    element("input", { type: "radio", name: "template", value: name, ...(name === "plain" && { checked: "" }) }),
    element("strong", {}, title),
    element("span", {}, about),
    element("span", { class: "muted" }, from),
  );

/** @param {string} [value] */
export function nameField(value = "") {
  const input = element("input", {
    value,
    required: "",
    maxlength: "64",
    pattern: "[A-Za-z0-9_\\-]+",
    title: "Letters, digits, - and _",
    autocapitalize: "off",
    spellcheck: "false",
  });
  // People type a title, and a name has no spaces.
  input.addEventListener("input", () => {
    const caret = input.selectionStart;
    input.value = input.value.replaceAll(" ", "-");
    input.setSelectionRange(caret, caret);
  });
  return input;
}

/** @param {AbortSignal} signal */
export async function showNewStudy(signal) {
  const [{ templates }, parse] = await Promise.all([request("GET", "/api/templates"), loadStudyText()]);
  if (signal.aborted) return;
  const name = nameField();
  const drop = dropZone("Drop a ZIP or a folder here", () => {});
  const own = element(
    "div",
    {},
    drop.node,
    element(
      "p",
      { class: "caption" },
      "Images, sounds or videos, or a table whose “item” column lists words. Participants never see the files’ names. " +
        "If there is a study.yaml among them, it takes the place of the template and the name.",
    ),
  );
  const drawn = element("p", { class: "empty", hidden: "" }, "Tercet draws this study’s pictures itself.");
  const choices = element(
    "div",
    { class: "templates", role: "radiogroup", "aria-label": "Template" },
    ...TEMPLATES.map(templateChoice),
  );
  const last = card(
    { title: "Name", pool: "real" },
    element(
      "div",
      { class: "fields" },
      element("label", {}, "Study name", name),
      element("button", { class: "button primary" }, "Make the study"),
    ),
    element(
      "p",
      { class: "caption" },
      "Letters, digits, - and _. Participants see it in their link. The study stays a draft until you open it.",
    ),
  );
  const form = element(
    "form",
    { class: "stack", autocomplete: "off" },
    card({ title: "Template", pool: "real" }, choices),
    card({ title: "Items", pool: "real" }, own, drawn),
    last,
  );
  const template = () => String(new FormData(form).get("template"));
  const relation = () => /^relations-(.+)/.exec(template())?.[1];
  choices.addEventListener("change", () => {
    own.hidden = Boolean(relation());
    drawn.hidden = !own.hidden;
  });

  last.append(
    jobView(form, {
      doing: "Preparing and checking the items…",
      async start(say, cancel) {
        const study = parse(templates[template()]);
        study.set(["name"], name.value);
        if (relation())
          return request("POST", "/api/studies", { body: { source: study.text(), relation: relation() } });
        if (!drop.names().length) throw new Refusal(0, "Choose the items first: a ZIP, a folder or some files.");
        /** @type {{ studies: import("../api.js").Study[] }} */
        const { studies } = await request("GET", "/api/studies"); // before a long upload
        if (studies.some((other) => other.name === name.value))
          throw new Refusal(0, `There is a study called “${name.value}” already. Choose another name.`);
        if (drop.isTables()) study.set(["items"], drop.names()[0].replace(/.*\//, ""));
        const into = drop.isTables() ? null : study.get(["items"]);
        return request("POST", "/api/studies", {
          body: { source: study.text(), into, zip: await drop.send(say, cancel) },
        });
      },
      show({ result }) {
        if (!signal.aborted) location.hash = pageLink({ study: result.study, stage: "setup" });
        return [];
      },
    }),
  );
  showPage("New study", element("h1", {}, "New study"), form);
}
