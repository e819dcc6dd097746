// One's own password and API tokens.
import { element } from "../../shared/dom.js";
import { address, request } from "../../shared/server.js";
import { field, worker } from "../controls.js";
import { card, empty, localTime, showPage } from "../parts.js";
import { entry, newPassword, ownName, PASSWORD_ADVICE, shownOnce } from "./controls.js";

/** @typedef {{ id: number, label: string, made_at: string, used_at: string | null }} Token */

const TOKENS = "/api/account/tokens";

/** @param {string} name */
function passwordCard(name) {
  const { node, form } = worker();
  const current = field("Current password", { type: "password", autocomplete: "current-password" });
  const password = newPassword();
  async function change() {
    await request("POST", "/api/account/password", {
      body: { current: current.input.value, password: password.input.value },
    });
    return "Your password is changed, and your other browsers are signed out.";
  }
  const forPasswordManagers = ownName({ value: name, hidden: "" }).input;
  const button = element("button", { class: "button" }, "Change password");
  return card(
    { title: "Password", pool: "real" },
    element("p", { class: "muted" }, PASSWORD_ADVICE),
    form("fields", change, forPasswordManagers, current.node, ...password.nodes, button),
    node,
  );
}

async function tokensCard() {
  const { node, form, button } = worker();
  const list = element("div");
  /** @param {Token} token */
  function tokenEntry({ id, label, made_at, used_at }) {
    const facts = `Made ${localTime(made_at)} · ${used_at ? `last used ${localTime(used_at)}` : "never used"}`;
    const question = `Revoke “${label}”? Scripts that use it will stop working.`;
    return entry(
      { name: label, facts },
      button({ text: "Revoke", about: label, question }, async () => {
        show(await request("DELETE", `${TOKENS}/${id}`));
        return `“${label}” is revoked.`;
      }),
    );
  }
  /** @param {{ tokens: Token[] }} reply */
  const show = ({ tokens }) =>
    list.replaceChildren(
      tokens.length
        ? element("ul", { class: "entries" }, ...tokens.map(tokenEntry))
        : empty("No tokens. Make one above when a script should fetch your data."),
    );
  const label = field("What it is for", { maxlength: "80", placeholder: "R on my laptop" });
  async function make() {
    const { token } = await request("POST", TOKENS, { body: { label: label.input.value } });
    show(await request("GET", TOKENS));
    return shownOnce("Copy this token now: it is not shown again. Keep it as secret as a password.", token);
  }
  show(await request("GET", TOKENS));
  const advice = element(
    "p",
    { class: "muted" },
    "A token lets a script do what you can. Send it as ",
    element("code", { class: "wrapping" }, "Authorization: Bearer TOKEN"),
    ", for example to ",
    element("code", { class: "wrapping" }, address("/api/studies/NAME/responses.csv")),
    ".",
  );
  return card(
    { title: "API tokens", pool: "real" },
    advice,
    form("fields", make, label.node, element("button", { class: "button" }, "Make token")),
    node,
    list,
  );
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 */
export async function showAccount(name, signal) {
  const tokens = await tokensCard();
  if (!signal.aborted)
    showPage(
      "Your account",
      element(
        "div",
        { class: "stack accounts" },
        element("h1", {}, "Your account: ", element("bdi", {}, name)),
        passwordCard(name),
        tokens,
      ),
    );
}
