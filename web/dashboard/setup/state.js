// Whether a study takes participants: opening, pausing, closing, archiving and duplicating it.
import { element, setText } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { explain, studyRoute } from "../api.js";
import { card, novelty, pageLink, stateBadge } from "../parts.js";
import { hasUnsaved } from "./editor.js";
import { studyLinks } from "./links.js";
import { nameField } from "./new-study.js";
import { loadStudyText, placeOf } from "./study-text.js";

/** @typedef {import("../api.js").Status} Status */

const UNDER_WAY = "Those who have started can finish.";
const DRAFT = "Only previews and rehearsals get in.";
const MEANINGS = {
  draft: `${DRAFT} Check the items and settings below, rehearse, and then open it.`,
  open: "Anybody with the link can take part.",
  paused: `Newcomers are asked to try again later. ${UNDER_WAY} Pause it on your recruitment platform too.`,
  closed: `Newcomers are told that the study is full. ${UNDER_WAY}`,
  archived: "It takes no new participants, and is out of the way in the list. All of its data is kept.",
};

/**
 * The steps that lead on from here, as [label, state]. The first is the usual one.
 * @param {Status} status
 */
function stepsFrom({ state, link, pools }) {
  if (state === "archived") return [["Restore", !link ? "open" : pools.real.participants ? "closed" : "draft"]];
  const archive = ["Archive", "archived"];
  if (!link) return [archive];
  return {
    draft: [["Open the study", "open"], archive],
    open: [
      ["Pause", "paused"],
      ["Close", "closed"],
    ],
    paused: [
      ["Resume", "open"],
      ["Close", "closed"],
    ],
    closed: [["Reopen", "open"], archive],
  }[state];
}

/**
 * @param {import("../api.js").Context} context
 * @param {(work: () => Promise<void>) => void} attempt
 */
function duplicateForm(context, attempt) {
  const name = nameField(`${context.study}-2`);
  const form = element(
    "form",
    { class: "fields", hidden: "" },
    element("label", {}, "Name of the copy", name),
    element("button", { class: "button" }, "Make the copy"),
    element(
      "p",
      { class: "caption" },
      "A draft with the same items and settings, and none of the answers. Give it a completion code of its own.",
    ),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(async () => {
      const [{ source }, parse] = await Promise.all([request("GET", studyRoute(context, "setup")), loadStudyText()]);
      const study = parse(source);
      study.set(["name"], name.value);
      const copy = await request("POST", studyRoute(context, "copies"), { body: { source: study.text() } });
      location.hash = pageLink({ study: copy.study, stage: "setup" });
    });
  });
  const toggle = element("button", { type: "button", class: "button", "aria-expanded": "false" }, "Duplicate");
  toggle.addEventListener("click", () => {
    form.hidden = !form.hidden;
    toggle.ariaExpanded = String(!form.hidden);
    name.select();
  });
  return { form, toggle };
}

/**
 * @param {import("../api.js").Context} context
 * @param {Status} first
 * @returns {import("../api.js").Panel}
 */
export function statePanel(context, first) {
  const meaning = element("p", { role: "status" });
  const problem = element("p", { class: "problem", role: "alert" });
  const steps = element("div", { class: "actions" });
  const links = element("div");
  /** @param {() => Promise<void>} work */
  function attempt(work) {
    setText(problem, "");
    work().catch((error) => setText(problem, placeOf(explain(error)).text));
  }
  const duplicate = duplicateForm(context, attempt);

  /** @param {string[]} step */
  function stepButton([label, state]) {
    const button = element("button", { type: "button", class: state === "open" ? "button primary" : "button" }, label);
    button.addEventListener("click", () =>
      attempt(async () => {
        if (state === "open" && hasUnsaved(context.study))
          return setText(problem, "Save or discard your changes to the settings first.");
        await request("PUT", studyRoute(context, "state"), { body: { state } });
        context.refresh();
      }),
    );
    return button;
  }

  const tools = first.role === "owner" ? [first.link && duplicate.toggle, steps] : [];
  const node = card({ title: "Launch", pool: "real", tools }, meaning, problem, duplicate.form, links);
  node.classList.add("launch");
  const [isNewState, isNewLink] = [novelty(), novelty()];
  /** @param {Status} status */
  function update(status) {
    const { state, link, link_query, platform, stopping, role } = status;
    if (isNewState(state)) {
      const hadFocus = steps.contains(document.activeElement);
      steps.replaceChildren(...stepsFrom(status).map(stepButton).reverse());
      if (hadFocus) [...steps.querySelectorAll("button")].at(-1)?.focus();
      const byRule = state === "closed" && stopping?.closed ? "It has met its stopping rule. " : "";
      const meant = state === "draft" && role !== "owner" ? DRAFT : MEANINGS[state];
      const text = link || state === "archived" ? byRule + meant : "It holds imported answers, so it has no link.";
      meaning.replaceChildren(stateBadge(status), " ", text);
    }
    if (link && (role === "owner" || platform !== "lab") && isNewLink(link, link_query, platform))
      links.replaceChildren(studyLinks(context, status));
  }
  update(first);
  return { node, update };
}
