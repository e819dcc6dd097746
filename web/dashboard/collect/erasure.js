// Erasing a participant for good.
import { element } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { studyRoute } from "../api.js";
import { worker } from "../controls.js";
import { card, pageLink } from "../parts.js";

const CONSEQUENCES =
  "This removes their id, code and answers, and every saved analysis of this study that read answers or was " +
  "given a file. It cannot be undone. Earlier backups and downloads still have them.";

/**
 * @param {import("../api.js").Context} context
 * @param {string} participant
 */
export function erasureCard(context, participant) {
  const { study, pool } = context;
  const erasing = worker();
  const question = `Erase ${participant} for good? ${CONSEQUENCES}`;
  const button = erasing.button({ text: "Erase for good", about: participant, question }, async () => {
    await request("POST", studyRoute(context, "erasure"), { body: { participant } });
    location.replace(pageLink({ study, stage: "collect", pool })); // so that Back does not lead to their id
  });
  const advice = element("p", {}, `For somebody who asks to have their data removed. ${CONSEQUENCES}`);
  const node = card({ title: "Erasure", pool }, advice, element("p", {}, button), erasing.node);
  node.classList.add("owner-only");
  return node;
}
