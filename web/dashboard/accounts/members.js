// Who can see one study, and what has changed in it.
import { element } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { worker } from "../controls.js";
import { card, pageLink, showPage } from "../parts.js";
import { changeLog } from "./change-log.js";
import { entry } from "./controls.js";

/** @typedef {{ name: string, role: "administrator" | "owner" | "reader" | "none" }} Member */

const TITLES = { administrator: "Administrator", owner: "Owner", reader: "Read only", none: "" };
const OUTCOMES = { owner: "is now an owner", reader: "can now read this study", none: "can no longer see this study" };

/**
 * @param {string} study
 * @param {import("../sign-in.js").Session} viewer
 * @param {AbortSignal} signal
 */
export async function showMembers(study, viewer, signal) {
  const base = `/api/studies/${encodeURIComponent(study)}`;
  const log = changeLog(`${base}/changes`, false);
  const [status, first] = await Promise.all([
    request("GET", `${base}/status`),
    request("GET", `${base}/members`),
    log.refresh(),
  ]);
  if (signal.aborted) return;
  const owner = status.role === "owner";
  const { node, form, button } = worker();
  const list = element("ul", { class: "entries" });

  /**
   * @param {string} name
   * @param {keyof typeof OUTCOMES} role
   */
  async function give(name, role) {
    show(await request("POST", `${base}/members`, { body: { name, role } }));
    await log.refresh();
    return `${name} ${OUTCOMES[role]}.`;
  }

  /** @param {Member} member */
  function memberEntry({ name, role }) {
    const about = {
      name,
      badge: element("span", { class: role === "reader" ? "badge" : "badge finished" }, TITLES[role]),
    };
    if (name === viewer.name) return entry(about, element("span", { class: "muted" }, "You"));
    if (!owner || role === "administrator") return entry(about);
    const other = role === "owner" ? "reader" : "owner";
    return entry(
      about,
      button({ text: `Make ${TITLES[other].toLowerCase()}`, about: name }, () => give(name, other)),
      button({ text: "Remove", about: name }, () => give(name, "none")),
    );
  }

  const person = element("select", { required: "" });
  const role = element("select", {}, new Option(TITLES.reader, "reader"), new Option(TITLES.owner, "owner"));
  const add = form(
    "fields",
    () => give(person.value, role.value === "owner" ? "owner" : "reader"),
    element("label", {}, "Person", person),
    element("label", {}, "Role", role),
    element("button", { class: "button" }, "Add"),
  );
  const nobodyLeft = element(
    "p",
    {},
    "Everybody with an account is here already. ",
    viewer.administrator
      ? element("a", { href: "#people" }, "Invite somebody new")
      : "Ask an administrator to invite somebody new",
    ".",
  );

  /** @param {{ people: Member[] }} reply */
  function show({ people }) {
    const others = people.filter(({ role }) => role === "none");
    person.replaceChildren(new Option("Choose…", ""), ...others.map(({ name }) => new Option(name, name)));
    add.hidden = !others.length;
    nobodyLeft.hidden = !owner || others.length > 0;
    list.replaceChildren(...people.filter(({ role }) => role !== "none").map(memberEntry));
  }
  show(first);
  const advice = `Owners run the study. Read-only members see and download everything in it, participants' ids too, and change nothing.${owner ? "" : " Ask an owner if you need more."}`;
  const head = element(
    "header",
    { class: "study-head" },
    element("h1", {}, status.title),
    element("a", { href: pageLink({ study }) }, "Back to the study"),
  );
  showPage(
    `Members · ${status.title}`,
    element(
      "div",
      { class: "stack accounts" },
      head,
      card({ title: "Members", pool: "real" }, element("p", { class: "muted" }, advice), add, nobodyLeft, node, list),
      log.node,
    ),
  );
}
