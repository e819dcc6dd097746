// For administrators: everybody who can sign in, and all that has changed.
import { element } from "../../shared/dom.js";
import { address, request } from "../../shared/server.js";
import { field, worker } from "../controls.js";
import { card, localTime, showPage } from "../parts.js";
import { changeLog } from "./change-log.js";
import { entry, shownOnce } from "./controls.js";

/**
 * @typedef {object} Person
 * @property {number} id
 * @property {string} name
 * @property {boolean} administrator
 * @property {boolean} accepted
 * @property {string | null} link_expires_at
 * @property {string | null} signed_in_at
 * @property {string[]} owns
 * @property {string[]} reads
 */

/** @param {Person} person */
function describe({ accepted, link_expires_at, signed_in_at, owns, reads }) {
  const invited = link_expires_at
    ? `Invited; the link works until ${localTime(link_expires_at)}`
    : "The invitation has lapsed; make a new link";
  const seen = signed_in_at ? `Last signed in ${localTime(signed_in_at)}` : "Has not signed in yet";
  return [
    accepted ? seen : invited,
    owns.length && `owns ${owns.join(", ")}`,
    reads.length && `reads ${reads.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {string} name
 * @param {{ link: string, days: number }} reply
 */
const linkFor = (name, { link, days }) =>
  shownOnce(
    `Send this link to ${name} alone. It lets them choose a password, works once within ${days} days, and is not shown again.`,
    address(link),
  );

/**
 * @param {string} viewer
 * @param {AbortSignal} signal
 */
export async function showPeople(viewer, signal) {
  const { node, form, button } = worker();
  const list = element("ul", { class: "entries" });
  const log = changeLog("/api/changes", true);
  async function refresh() {
    const [{ people }] = await Promise.all([request("GET", "/api/people"), log.refresh()]);
    list.replaceChildren(...people.map(personEntry));
  }
  /**
   * @param {string} method
   * @param {string} route
   * @param {object} [body]
   */
  async function change(method, route, body) {
    const reply = await request(method, `/api/people${route}`, { body });
    await refresh();
    return reply;
  }

  /** @param {Person} person */
  function personEntry(person) {
    const { id, name, administrator, accepted } = person;
    const about = {
      name,
      badge: administrator && element("span", { class: "badge finished" }, "Administrator"),
      facts: describe(person),
    };
    if (name === viewer) return entry(about, element("span", { class: "muted" }, "You"));
    const promotion = administrator
      ? { text: "End administration", done: "no longer" }
      : { text: "Make administrator", done: "now", question: `Let ${name} read and change every study and account?` };
    const question = `Remove ${name}? They are signed out and their API tokens stop working. Their studies stay.`;
    return entry(
      about,
      button({ text: accepted ? "Reset password" : "New link", about: name }, async () =>
        linkFor(name, await change("POST", `/${id}/link`)),
      ),
      button({ ...promotion, about: name }, async () => {
        await change("POST", `/${id}`, { administrator: !administrator });
        return `${name} is ${promotion.done} an administrator.`;
      }),
      button({ text: "Remove", about: name, question }, async () => {
        await change("DELETE", `/${id}`);
        return `${name} is removed.`;
      }),
    );
  }

  const name = field("Name", { maxlength: "80", autocomplete: "off" });
  const invite = async () => linkFor(name.input.value, await change("POST", "", { name: name.input.value }));
  await refresh();
  if (signal.aborted) return;
  const advice =
    "Invite somebody to get a link that you pass on to them. They can then make studies of their own, and see those that an owner adds them to. Administrators see every study.";
  const people = card(
    { title: "People", pool: "real" },
    element("p", { class: "muted" }, advice),
    form("fields", invite, name.node, element("button", { class: "button" }, "Invite")),
    node,
    list,
  );
  showPage("The lab", element("div", { class: "stack accounts" }, element("h1", {}, "The lab"), people, log.node));
}
