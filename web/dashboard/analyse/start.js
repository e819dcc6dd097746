// The card that starts analyses, with a tab for each kind that the study's data allows.
import { element } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { studyRoute } from "../api.js";
import { worker } from "../controls.js";
import { card, chooser, empty, pageLink } from "../parts.js";
import { featuresForm, networksForm } from "./compare-forms.js";
import { formulaForm } from "./formula-form.js";
import { isMap } from "./models.js";
import { contrastForm, fitForm, rankForm, ratersForm } from "./plain-forms.js";
import { answersFor, fitRecipe } from "./recipes.js";
import { sourcesOf } from "./shelf.js";
import { withdrawnChoice } from "./withdrawn.js";

/** @typedef {import("./shelf.js").Shelf} Shelf */

/**
 * What the card's own menus say.
 * @typedef {object} Choice
 * @property {import("./recipes.js").Answers} [answers]
 * @property {import("./recipes.js").MapRecipe} [map]
 * @property {{ dims: string, model: string }} settings of a fit
 * @property {number} dims that the map is likely to have
 */

/**
 * @typedef {object} Form
 * @property {string} tab
 * @property {string} action
 * @property {"map" | "fit"} [uses] any map, or one that is fitted now
 * @property {boolean} [standsAlone] it works without that map too
 * @property {Node[]} nodes
 * @property {(shelf: Shelf, choice: Choice) => boolean} update says whether it can be used
 * @property {(choice: Choice) => import("./recipes.js").Recipe & { title: string }} recipe throws a Refusal if it has none
 */

const AUTOMATIC = "Best number of dimensions";
const USUAL_DIMS = [1, 2, 3, 4, 5];
const LONGEST_TITLE = 200;

/** @param {number | string} dims */
const fitTitle = (dims) => (dims === "auto" ? AUTOMATIC : `Fitted in ${dims}-D`);

/**
 * @param {import("../api.js").Context} context
 * @param {(job: string) => void} onStart
 */
export function startCard(context, onStart) {
  /** @type {Shelf} */
  let shelf;
  /** @type {Form | undefined} */
  let wanted;
  const forms = [networksForm(), featuresForm(), formulaForm(), fitForm(), rankForm(), ratersForm(), contrastForm()];
  const questions = chooser("Answers", show);
  const maps = chooser("Map", show);
  const withdrawn = withdrawnChoice(context);

  /**
   * @param {boolean} fitted rules out kept maps
   * @returns {Choice}
   */
  function choose(fitted) {
    const all = answersFor(shelf, "map");
    questions.offer(all.map(({ title }) => title));
    const answers = all[questions.select.selectedIndex];
    const sizes = answers ? [...new Set([shelf.fit.dims, "auto", ...USUAL_DIMS])] : [];
    const kept = shelf.files.filter(isMap);
    maps.offer([...sizes.map(fitTitle), ...(fitted ? [] : kept.map(({ name }) => name))]);
    const size = sizes[maps.select.selectedIndex];
    const file = kept[maps.select.selectedIndex - sizes.length];
    const settings = { dims: String(size), model: shelf.fit.model };
    const map = file ? { commands: [], files: [file], file: file.name } : answers && fitRecipe(answers, settings);
    return { answers, map, settings, dims: file?.about.columns?.length ?? (Number(size) || 2) };
  }

  const sender = worker();
  const tabs = forms.map((form) => {
    const button = element("button", { type: "button" }, form.tab);
    button.addEventListener("click", () => {
      wanted = form;
      sender.run(async () => {});
      show();
    });
    const body = element(
      "form",
      { autocomplete: "off" },
      ...form.nodes,
      element("button", { class: "button primary" }, form.action),
    );
    body.addEventListener("submit", (event) => {
      event.preventDefault();
      sender.run(() => start(form));
    });
    return { form, button, body };
  });

  /** @param {Form} form */
  async function start(form) {
    const choice = choose(form.uses === "fit");
    const { title, commands, files } = form.recipe(choice);
    const { answers, map } = choice;
    const keptMap = map?.files.find((file) => isMap(file) && files.includes(file));
    const fitted = map?.commands.some((command) => commands.includes(command));
    const trimmed = form.uses ? await withdrawn.apply(commands) : commands;
    const particulars = [
      (fitted || keptMap) && (!questions.node.hidden || answers?.files.length) && answers?.title,
      keptMap?.name,
      trimmed.flat().length > commands.flat().length && "without withdrawn items",
    ];
    const body = {
      title: [title.slice(0, LONGEST_TITLE), ...(form.uses ? particulars : [])].filter(Boolean).join(" · "),
      command: trimmed.flatMap((command, i) => (i ? ["--then", ...command] : command)),
      files: sourcesOf(files),
      simulated: context.pool === "simulated",
    };
    onStart((await request("POST", studyRoute(context, "analyses"), { body })).id);
  }

  const switches = element(
    "div",
    { class: "switch", role: "group", "aria-label": "Kind of analysis" },
    ...tabs.map(({ button }) => button),
  );
  const menus = element("div", { class: "actions" }, questions.node, maps.node, withdrawn.node);
  const stageLink = (/** @type {string} */ stage, /** @type {string} */ text) =>
    element("a", { href: pageLink({ study: context.study, stage }) }, text);
  const unsuited = empty(
    "These analyses need triplets, pairs or a checklist. You can add old answers under “Your files”.",
  );
  const nothing =
    context.pool === "preview"
      ? empty("Previews are not analysed. Switch to the real or the simulated participants.")
      : empty(
          "There are no similarity or pair answers to analyse yet. ",
          stageLink("rehearse", "Rehearse"),
          " to try this stage on simulated ones, or add old answers under “Your files”.",
        );
  const node = card(
    { title: "Run an analysis", pool: context.pool },
    nothing,
    unsuited,
    switches,
    menus,
    ...tabs.map(({ body }) => body),
    sender.node,
  );
  node.classList.add("start-analysis", "owner-only");

  function show() {
    const choice = choose(wanted?.uses === "fit");
    const usable = forms.filter(
      (form) =>
        form.update(shelf, choice) && (!form.uses || form.standsAlone || choice.map) && context.pool !== "preview",
    );
    const shown = usable.find((form) => form === wanted) ?? usable[0];
    for (const { form, button, body } of tabs) {
      button.hidden = !usable.includes(form);
      button.ariaPressed = String(form === shown);
      body.hidden = form !== shown;
    }
    const answered = shelf.status.answers > 0 && context.pool !== "preview";
    nothing.hidden = Boolean(shown) || answered;
    unsuited.hidden = Boolean(shown) || !answered;
    switches.hidden = !shown;
    withdrawn.node.hidden = !shelf.status.withdrawn;
    menus.hidden = !shown?.uses || !choice.map;
  }

  return {
    node,
    /** @param {Shelf} news */
    update(news) {
      shelf = news;
      show();
    },
  };
}
