// Fields, and the forms and buttons that ask the server for something and say how it went.
import { element, setText } from "../shared/dom.js";
import { explain } from "./api.js";

/** @typedef {import("../shared/dom.js").Child} Child */

/**
 * @param {string} label
 * @param {Record<string, string>} attributes
 */
export function field(label, attributes) {
  const input = element("input", { required: "", ...attributes });
  return { input, node: element("label", {}, label, input) };
}

/** @param {...Child} label */
export function tick(...label) {
  const input = element("input", { type: "checkbox" });
  return { input, node: element("label", { class: "tick" }, input, element("span", {}, ...label)) };
}

/**
 * @param {string} label
 * @param {Record<string, string>} options titles by value
 */
export function menu(label, options) {
  const select = element("select", {}, ...Object.entries(options).map(([value, title]) => new Option(title, value)));
  return { select, node: element("label", { class: "chooser" }, element("span", {}, label), select) };
}

/** Does one piece of work at a time. Its node shows what the last one gave, or why it failed. */
export function worker() {
  const result = element("div", { role: "status" });
  const problem = element("p", { class: "problem", role: "alert" });
  const node = element("div", { class: "outcome" }, result, problem);
  /** @param {() => Promise<Node | string | void>} work */
  async function run(work) {
    if (node.ariaBusy) return;
    node.ariaBusy = "true";
    setText(problem, "");
    try {
      result.replaceChildren((await work()) ?? "");
    } catch (error) {
      result.replaceChildren();
      setText(problem, explain(error));
    }
    node.ariaBusy = null;
    node.scrollIntoView({ block: "nearest" });
  }
  return {
    node,
    run,
    /**
     * @param {string} style
     * @param {() => Promise<Node | string | void>} work
     * @param {...Child} children
     */
    form(style, work, ...children) {
      const form = element("form", { class: style }, ...children);
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        run(async () => {
          const outcome = await work();
          form.reset();
          return outcome;
        });
      });
      return form;
    },
    /**
     * @param {{ text: string, about: string, question?: string }} words the question is asked first
     * @param {() => Promise<Node | string | void>} work
     */
    button({ text, about, question }, work) {
      const button = element("button", { type: "button", class: "button", "aria-label": `${text}: ${about}` }, text);
      button.addEventListener("click", () => (!question || confirm(question)) && run(work));
      return button;
    },
  };
}
