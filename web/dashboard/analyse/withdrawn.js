// Leaving a study's withdrawn items out of an analysis.
import { request } from "../../shared/server.js";
import { studyRoute } from "../api.js";
import { tick } from "../controls.js";

/** Each command's live counterpart lists the items that have been judged, which are all that --drop takes. */
const LIVE_RESULTS = new Map([
  ["fit", "embedding"],
  ["rank", "quality"],
]);

/** @param {import("../api.js").Context} context */
export function withdrawnChoice(context) {
  const { input: box, node } = tick("Leave out withdrawn items when fitting the map");

  /** @param {string[]} command */
  async function trim(command) {
    const resource = LIVE_RESULTS.get(command[0]);
    if (!box.checked || !resource || command[1] !== "@responses") return command;
    const narrowing = command.map((word) => word.match(/^--(task|condition)=(.*)/s)?.slice(1)).filter((pair) => !!pair);
    /** @type {{ items: { item: string, withdrawn?: boolean, shown?: number }[] }} */
    const { items } = await request("GET", studyRoute(context, resource, Object.fromEntries(narrowing)));
    const unwanted = items.filter(({ withdrawn, shown }) => withdrawn && shown !== 0);
    return [...command, ...unwanted.map(({ item }) => `--drop=${item}`)];
  }

  return {
    node,
    /** @param {string[][]} commands */
    apply: (commands) => Promise.all(commands.map(trim)),
  };
}
