// Signing in, and choosing a password from a link.
import { element } from "../shared/dom.js";
import { Refusal, request } from "../shared/server.js";
import { newPassword, ownName, PASSWORD_ADVICE } from "./accounts/controls.js";
import { explain } from "./api.js";
import { field, worker } from "./controls.js";
import { showPage } from "./parts.js";

/** @typedef {{ signed_in: boolean, password_set: boolean, administered: boolean, name: string | null, administrator: boolean }} Session */

/** @param {string} text */
const note = (text) => element("p", { class: "muted" }, text);

/**
 * Resolves once `submit` has succeeded.
 * @param {{ title: string, action: string, submit: () => Promise<unknown>, footnote?: string }} form
 * @param {...HTMLElement} children
 * @returns {Promise<void>}
 */
function showForm({ title, action, submit, footnote }, ...children) {
  const { node, form } = worker();
  const ending = [node, element("button", { class: "button primary" }, action), footnote && note(footnote)];
  return new Promise((resolve) => {
    const work = () => submit().then(() => resolve());
    showPage(title, form("card narrow", work, element("h1", {}, title), ...children, ...ending));
  });
}

/**
 * @param {string} title
 * @param {...import("../shared/dom.js").Child} advice
 */
const showAdvice = (title, ...advice) =>
  showPage(title, element("div", { class: "card narrow" }, element("h1", {}, title), ...advice));

function signIn() {
  const name = ownName();
  const password = field("Password", { type: "password", autocomplete: "current-password" });
  const submit = () =>
    request("POST", "/api/session", { body: { name: name.input.value, password: password.input.value } });
  const footnote = "No account, or forgot your password? Ask an administrator of this server for a link.";
  return showForm({ title: "Sign in", action: "Sign in", submit, footnote }, name.node, password.node);
}

/**
 * @param {{ title: string, advice: string, name: ReturnType<typeof ownName> }} form
 * @param {{ setup: string } | { link: string }} secret
 */
async function choosePassword({ title, advice, name }, secret) {
  const password = newPassword();
  const submit = () =>
    request("POST", "/api/password", { body: { ...secret, name: name.input.value, password: password.input.value } });
  const shown = showForm(
    { title, action: "Save and sign in", submit },
    note(`${advice} ${PASSWORD_ADVICE}`),
    name.node,
    ...password.nodes,
  );
  password.input.focus();
  await shown;
  history.replaceState(null, "", location.pathname);
}

/**
 * False if the link does not work.
 * @param {string} link
 */
async function join(link) {
  let invitation;
  try {
    invitation = await request("POST", "/api/invitation", { body: { link } });
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 401)) throw error;
    const onward = element("a", { href: "#" }, "Sign in, if you have a password");
    showAdvice("This link no longer works", element("p", {}, `${explain(error)}.`), onward);
    return false;
  }
  const title = invitation.accepted ? "Choose a new password" : "Welcome to Tercet";
  const advice = invitation.accepted
    ? "Your other browsers will be signed out, and your API tokens revoked."
    : "Choose the password that you will sign in with.";
  await choosePassword({ title, advice, name: ownName({ value: invitation.name, readonly: "" }) }, { link });
  return true;
}

/**
 * Resolves with the session once the visitor is signed in, or with null after telling them why they cannot be.
 * @param {URLSearchParams} place
 * @param {Session} session as it is now
 * @returns {Promise<Session | null>}
 */
export async function admit(place, session) {
  const [setup, link] = [place.get("setup"), place.get("join")];
  if (link) {
    if (!(await join(link))) return null;
  } else if (session.signed_in) {
    if (setup) history.replaceState(null, "", location.pathname);
    return session;
  } else if (setup && !session.administered) {
    const advice =
      "You will be this server's administrator, and can invite the rest of the lab. The password guards your participants' data.";
    await choosePassword({ title: "Choose a password", advice, name: ownName({ value: "admin" }) }, { setup });
  } else if (session.password_set) {
    await signIn();
  } else {
    const advice =
      "When the server started, it printed a link for choosing one. Open that link. If it is lost, start the server again for a new one.";
    showAdvice("No password has been set", element("p", {}, advice));
    return null;
  }
  return request("GET", "/api/session");
}
