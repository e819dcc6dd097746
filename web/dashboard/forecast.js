// What more answers would bring, and how many more people the target needs.
import { drawForecast } from "../figures/forecast.js";
import { element, setText } from "../shared/dom.js";
import { liveFigure } from "./live-figure.js";
import { card, count, empty, novelty, number, questionChooser } from "./parts.js";

/** @typedef {import("../figures/forecast.js").Forecast} Forecast */
/** @typedef {{ task: string, condition: string, screening: number, note: string | null } & Forecast} Entry */

// Beyond this many times the answers so far, a number would be guesswork.
const MAX_REACH = 30;
// The server renews a forecast after half of this, but rests in between.
const OUTDATING_CHANGE = 0.1;
const MEANING = {
  accuracy:
    "The ceiling is the accuracy that a map of this many dimensions would have with endless answers. " +
    "Shares of it are counted from chance.",
  reliability: "Reliability is the share of the variance between the items' scores that is not error.",
};

/**
 * A share in words.
 * @param {string} measure
 * @param {number} share
 */
export function aim(measure, share, brief = false) {
  const shown = Math.floor(share * 1000 + 1e-6) / 1000;
  if (measure === "reliability") return `${brief ? "" : "a reliability of "}${shown}`;
  return `${Math.round(shown * 1000) / 10}%${brief ? "" : " of the ceiling"}`;
}

/** @param {Entry} entry */
function verdict({ measure, condition, answers, target, reached, answers_needed: needed, more_participants: people }) {
  const goal = aim(measure, target);
  if (reached) return `The target, ${goal}, has been reached.`;
  if (needed.value > MAX_REACH * answers) return `It is too early to say how many more it takes to reach ${goal}.`;
  const [value, low, high] = /** @type {const} */ (["value", "low", "high"]).map((key) =>
    people ? people[key] : Math.max(needed[key] - answers, 0),
  );
  const noun = people ? (value === 1 ? "person" : "people") : "answers";
  const where = condition ? " in this condition" : "";
  return `About ${number(value)} more ${noun}${where} (${number(low)} to ${number(high)}) to reach ${goal}.`;
}

/** @param {Entry} entry */
function caption({ measure, share, answers }) {
  const range = `${aim(measure, share.low, true)} to ${aim(measure, share.high, true)}`;
  return (
    `${count(answers, "answer")} have reached ${aim(measure, share.value)} (${range}). ${MEANING[measure]} ` +
    "The band and the ranges are 90% intervals. The forecast is renewed whenever the answers have grown by 5%."
  );
}

/**
 * @param {import("./api.js").Context} context
 * @returns {import("./api.js").Panel}
 */
export function forecastPanel({ pool, signal, refresh }) {
  const question = questionChooser(["triplet", "odd_one_out", "pair"], refresh);
  const figure = liveFigure(signal);
  const [headline, explanation] = [element("strong"), element("p", { class: "caption" })];
  const waiting = empty();
  const outdated = element(
    "p",
    { class: "warning" },
    "Out of date: the answers have changed, and a new forecast is on its way.",
  );
  const body = element("div", {}, outdated, element("p", {}, headline), figure.node, explanation);
  const node = card({ title: "Forecast", pool, tools: [question.node] }, waiting, body);
  node.hidden = true;
  const isNew = novelty();
  return {
    node,
    update(status) {
      const chosen = question.chosen(status);
      const entry = status.forecasts.find((it) => it.task === chosen?.task && it.condition === chosen.condition);
      node.hidden = !chosen || pool === "preview";
      body.hidden = !entry?.curve;
      waiting.hidden = !body.hidden;
      setText(waiting, `No forecast yet${entry?.note ? `: ${entry.note.replace(/\.$/, "")}` : ""}.`);
      if (!entry?.curve) return;
      const answers = (chosen?.train ?? 0) + (chosen?.test ?? 0);
      outdated.hidden =
        entry.screening === status.screening && Math.abs(answers / entry.answers - 1) <= OUTDATING_CHANGE;
      if (!isNew(entry)) return;
      setText(headline, verdict(entry));
      setText(explanation, caption(entry));
      figure.show((width) => drawForecast(entry, width));
    },
  };
}
