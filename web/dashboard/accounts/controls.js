// Passwords, secrets and lists, as the pages about accounts show them.
import { copyButton, element } from "../../shared/dom.js";
import { field } from "../controls.js";

/** @typedef {import("../../shared/dom.js").Child} Child */

const SHORTEST_PASSWORD = 10;
export const PASSWORD_ADVICE = `Use ${SHORTEST_PASSWORD} characters or more.`;

/** @param {Record<string, string>} [attributes] */
export const ownName = (attributes) =>
  field("Name", { autocomplete: "username", autocapitalize: "none", spellcheck: "false", ...attributes });

/** Two fields that must agree. */
export function newPassword() {
  const attributes = { type: "password", autocomplete: "new-password" };
  const first = field("New password", { ...attributes, minlength: String(SHORTEST_PASSWORD) });
  const again = field("Repeat it", attributes);
  const compare = () =>
    again.input.setCustomValidity(again.input.value === first.input.value ? "" : "Type the same password twice.");
  for (const { input } of [first, again]) input.addEventListener("input", compare);
  return { input: first.input, nodes: [first.node, again.node] };
}

/**
 * @param {string} advice
 * @param {string} secret
 */
export function shownOnce(advice, secret) {
  const text = element("code", { class: "wrapping" }, secret);
  const copy = copyButton(text);
  return element("div", { class: "secret" }, element("p", {}, advice), text, copy);
}

/**
 * One line of a list of people or tokens.
 * @param {{ name: string, badge?: Child, facts?: string }} about
 * @param {...Child} controls
 */
export function entry({ name, badge, facts }, ...controls) {
  const title = element(
    "div",
    {},
    element("bdi", {}, name),
    " ",
    badge,
    facts && element("p", { class: "muted" }, facts),
  );
  return element("li", {}, title, element("div", { class: "tools" }, ...controls));
}
