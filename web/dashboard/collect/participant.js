// One participant's page: what they did, and whether their answers count.
import { drawTrials } from "../../figures/times.js";
import { element, setText } from "../../shared/dom.js";
import { Refusal, request } from "../../shared/server.js";
import { explain, studyRoute } from "../api.js";
import { field, worker } from "../controls.js";
import { liveFigure } from "../live-figure.js";
import { card, count, dataTable, empty, localTime, novelty, number, pageLink } from "../parts.js";
import { answersText, badges, checksText, meanTimeText } from "./columns.js";
import { erasureCard } from "./erasure.js";
import { placeText } from "./progress.js";

/** @typedef {{ at: string, who: string | null, by_hand: "kept" | "excluded" | null, reason: string | null }} Ruling */
/** @typedef {import("../../figures/times.js").Timed & { choice: string | null, hidden_ms: number | null }} Answer */

/**
 * @typedef {import("./columns.js").Participant &
 *   Record<"started_at" | "ended_at" | "reason_by_rule", string | null> &
 *   Record<"skipped" | "broken" | "other_browsers", number> &
 *   { rulings: Ruling[], answers: Answer[] }} Person
 */

const DECISIONS = { kept: "Kept", excluded: "Excluded" };

/** @type {import("../parts.js").Column<Ruling>[]} */
const HISTORY = [
  { title: "When", cell: (row) => localTime(row.at) },
  { title: "Who", cell: (row) => row.who ?? "Admin token" },
  { title: "Decision", cell: (row) => (row.by_hand ? DECISIONS[row.by_hand] : "Undone") },
  { title: "Reason", style: "prose", cell: (row) => row.reason ?? "" },
];

/** @param {Person} person */
function listFacts(person) {
  const { answers, presence } = person;
  const sides = answers.filter(({ choice }) => choice === "left" || choice === "right");
  const left = sides.filter(({ choice }) => choice === "left").length;
  const away = answers.filter(({ hidden_ms }) => hidden_ms).length;
  const facts = {
    Answers: answersText(person),
    [presence === "active" ? "Now" : "Left"]: person.step && placeText(person),
    Condition: person.condition,
    "Mean time": person.mean_rt_ms !== null && meanTimeText(person),
    "Failed checks": person.checks && checksText(person),
    "Chose the left one": sides.length && `${number((100 * left) / sides.length)}%`,
    "Switched away during": away && count(away, "trial"),
    Skipped: person.skipped && count(person.skipped, "trial"),
    "Files would not load in": person.broken && count(person.broken, "trial"),
    "Changed browser": person.other_browsers && count(person.other_browsers, "time"),
    Started: person.started_at && localTime(person.started_at),
    "Last answer": person.last_answer_at && localTime(person.last_answer_at),
    Code: person.code,
  };
  return Object.entries(facts).flatMap(([name, value]) =>
    value ? [element("dt", {}, name), element("dd", {}, value)] : [],
  );
}

/** @param {Person} person */
function verdictText({ by_hand, reason_by_rule: rule, rulings }) {
  if (!by_hand) return rule ? `Excluded: ${rule}.` : "Kept: no rule excludes them.";
  const otherwise = rule ? `Without this they would be excluded: ${rule}.` : "No rule excludes them.";
  return `${DECISIONS[by_hand]} by hand: “${rulings[0].reason}”. ${otherwise}`;
}

/**
 * @param {import("../api.js").Context} context
 * @param {string} participant
 */
function decisionCard(context, participant) {
  /** @type {Ruling["by_hand"]} what the button does */
  let next = null;
  const verdict = element("p", { class: "lead", role: "status" });
  const reason = field("Reason", { maxlength: "500", autocomplete: "off" });
  const button = element("button", { class: "button primary" });
  const saving = worker();
  async function decide() {
    await request("POST", studyRoute(context, "rulings"), {
      body: { participant, by_hand: next, reason: reason.input.value },
    });
    context.refresh();
  }
  const form = saving.form("fields decision owner-only", decide, reason.node, button);
  const history = dataTable("Table of decisions", HISTORY);
  const caption = element(
    "p",
    { class: "caption" },
    "A decision by hand overrides the rules, and can be undone. No answer is deleted, and pay is not affected. " +
      "A report or bundle quotes your reason only if you ask it to.",
  );
  return {
    node: card(
      { title: "Exclusion", pool: context.pool, half: true },
      verdict,
      form,
      saving.node,
      history.node,
      caption,
    ),
    /** @param {Person} person */
    show(person) {
      next = person.by_hand ? null : person.excluded ? "kept" : "excluded";
      setText(verdict, verdictText(person));
      setText(button, next ? { kept: "Keep anyway", excluded: "Exclude" }[next] : "Undo the decision");
      reason.node.hidden = reason.input.disabled = !next;
      history.node.hidden = !person.rulings.length;
      history.show(person.rulings);
    },
  };
}

/**
 * @param {import("../api.js").Context} context
 * @returns {import("../api.js").Panel}
 */
export function participantPanel(context) {
  const { study, pool } = context;
  const participant = context.place.get("participant") ?? "";
  const [isNew, hasNewAnswers] = [novelty(), novelty()];
  const [state, facts] = [element("span"), element("dl", { class: "facts" })];
  const decision = decisionCard(context, participant);
  const figure = liveFigure(context.signal);
  const extent = element("p", { class: "caption" });
  const trials = card({ title: "Time on each trial", pool }, figure.node, extent);
  const cards = element(
    "div",
    { class: "stack", hidden: "" },
    card({ title: "Visit", pool, half: true }, facts),
    decision.node,
    trials,
    pool === "real" && erasureCard(context, participant),
  );
  const waiting = empty("Loading…");
  const head = element(
    "header",
    { class: "participant-head" },
    element("h2", {}, "Participant ", element("bdi", {}, participant)),
    state,
    element("a", { href: pageLink({ study, stage: "collect", pool }) }, "← All participants"),
  );
  return {
    node: element("div", { class: "stack" }, head, waiting, cards),
    async update() {
      /** @type {Person | null} */
      const person = await request("GET", studyRoute(context, "participant", { participant })).catch((error) => {
        if (!(error instanceof Refusal && error.status === 404)) throw error;
        setText(waiting, `${explain(error)}.`);
        return null;
      });
      cards.hidden = !person;
      waiting.hidden = !cards.hidden;
      if (!person || !isNew(person)) return;
      state.replaceChildren(badges(person));
      facts.replaceChildren(...listFacts(person));
      decision.show(person);
      const { answers, answered } = person;
      trials.hidden = !answers.some(({ rt_ms }) => rt_ms);
      setText(
        extent,
        answers.length < answered
          ? `The first ${number(answers.length)} answers are shown; responses.csv has them all.`
          : "",
      );
      if (!trials.hidden && hasNewAnswers(answers.length)) figure.show((width) => drawTrials(answers, width));
    },
  };
}
