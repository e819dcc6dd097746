// How collection stands, fetched once for all the panels that show a part of it.
import { element, setText } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { studyRoute } from "../api.js";
import { liveFigure } from "../live-figure.js";
import { card, chooser, questionName } from "../parts.js";

/** @typedef {keyof typeof PRESENCE_TITLES} Presence */
/** @typedef {{ step: "consent" | "start" | "task" | null, task: string | null }} Whereabouts */
/** @typedef {import("../../figures/times.js").TimeBin} TimeBin */
/** @typedef {{ number: number, task: string, type: string, condition: string, times: TimeBin[] }} Tally */

/**
 * @typedef {object} Progress
 * @property {Record<Presence, number>} presence
 * @property {Record<string, number>} grounds
 * @property {number} kept_by_hand
 * @property {{ condition: string, started: number, finished: number, kept: number }[]} conditions
 * @property {(Whereabouts & { participants: number })[]} departures
 * @property {number[]} reached
 * @property {number | null} median_duration_ms
 * @property {TimeBin[]} mean_times
 * @property {number[]} failed_checks
 * @property {Tally[]} questions
 */

export const PRESENCE_TITLES = {
  active: "Active",
  finished: "Finished",
  gone: "Gone",
  stopped: "Screened out",
  declined: "Declined consent",
  turned_away: "Turned away",
  elsewhere: "From elsewhere",
};

/** @type {WeakMap<object, { serial: number, reply: Promise<Progress> }>} */
const fetched = new WeakMap();

/**
 * The same object for as long as nothing changes; null while there is nobody, or the server is still counting.
 * @param {import("../api.js").Context} context
 * @param {import("../api.js").Status} status
 */
export async function progressOf(context, { participants, summary: { serial } }) {
  if (!participants || !serial) return null;
  let known = fetched.get(context);
  if (known?.serial !== serial) {
    fetched.set(context, (known = { serial, reply: request("GET", studyRoute(context, "progress")) }));
    known.reply.catch(() => fetched.delete(context));
  }
  return known.reply;
}

/** @param {Whereabouts} place */
export function placeText({ step, task }) {
  if (step === "task") return `in “${task}”`;
  return step === "consent" ? "at the consent form" : "before the first answer";
}

/**
 * A card with one figure, of the task and condition that its menu says.
 * @param {import("../api.js").Context} context
 * @param {string} title
 */
export function tallyCard({ pool, signal, refresh }, title) {
  const tasks = chooser("Task", refresh);
  const figure = liveFigure(signal);
  const caption = element("p", { class: "caption" });
  const node = card({ title, pool, tools: [tasks.node], half: true }, figure.node, caption);
  node.hidden = true;
  return {
    node,
    /**
     * @param {Tally[]} tallies
     * @returns {Tally | undefined}
     */
    chosen(tallies) {
      const most = tallies.map(({ times }) => d3.sum(times, (bin) => bin.kept + bin.excluded));
      tasks.offer(tallies.map(questionName), d3.maxIndex(most));
      return tallies[tasks.select.selectedIndex];
    },
    /**
     * @param {string} text
     * @param {(width: number) => Element} draw
     */
    show(text, draw) {
      setText(caption, text);
      figure.show(draw);
    },
  };
}
