// The addresses that a lab hands out.
import { COPY_WORDS, copyButton, element, setText } from "../../shared/dom.js";
import { address, request } from "../../shared/server.js";
import { explain, studyRoute } from "../api.js";
import { textLink } from "../downloads.js";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/**
 * Not a link to follow: that would enrol the experimenter as a participant.
 * @param {string} route
 * @param {string} query with the platform's placeholders, which must stay unescaped
 */
function participantLink(route, query) {
  const text = element("span", { class: "address" }, address(route) + query);
  const words = { ...COPY_WORDS, copy: "Copy link" };
  return element(
    "p",
    { class: "participant-link" },
    element("span", { class: "muted" }, "Participant link"),
    text,
    copyButton(text, words),
  );
}

/** @param {import("../api.js").Context} context */
function singleUseLinks(context) {
  /** @param {string} value */
  const field = (value) => element("input", { type: "number", min: "1", required: "", value });
  const [first, count] = [field("1"), field("20")];
  const problem = element("p", { class: "problem", role: "alert" });
  const form = element(
    "form",
    { class: "fields" },
    element("label", {}, "First number", first),
    element("label", {}, "How many", count),
    element("button", { class: "button download" }, "Single-use links"),
    problem,
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    setText(problem, "");
    try {
      /** @type {{ links: { participant: string, link: string }[] }} */
      const { links } = await request("GET", studyRoute(context, "links", { first: first.value, count: count.value }));
      const rows = links.map(({ participant, link }) => `${participant},"${address(link)}"\n`);
      textLink({ name: `${context.study}-links.csv`, text: `participant,link\n${rows.join("")}` }, "").click();
    } catch (error) {
      setText(problem, explain(error));
    }
  });
  return form;
}

function reachWarning() {
  const advice = "Open the dashboard at the server's public https:// address to get links for an online study.";
  const trouble = LOOPBACK.test(location.hostname)
    ? "These links work only on this computer."
    : location.protocol === "http:" && "These links use plain HTTP, so answers travel unencrypted.";
  return trouble && element("p", { class: "warning" }, element("strong", {}, trouble), ` ${advice}`);
}

/**
 * @param {import("../api.js").Context} context
 * @param {import("../api.js").Study} study
 */
export const studyLinks = (context, { platform, link, link_query }) =>
  element(
    "div",
    { class: "links" },
    platform === "lab" ? singleUseLinks(context) : participantLink(link ?? "", link_query ?? ""),
    reachWarning(),
  );
