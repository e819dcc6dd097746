/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. Strings among the children stay text; absent children are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flatMap((child) => child || []));
  return node;
}

/**
 * An element that the page's markup is known to have.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Leaves equal text alone, so that a selection survives and a screen reader does not repeat it.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export const COPY_WORDS = { copy: "Copy", copied: "Copied", selected: "Selected: now copy it" };

/**
 * A button that copies the text of `source`. Pages on plain HTTP have no clipboard, so the text is selected too.
 * @param {HTMLElement} source
 * @param {typeof COPY_WORDS} [words]
 */
export function copyButton(source, words = COPY_WORDS) {
  const button = element("button", { type: "button", class: "button", "aria-live": "polite" }, words.copy);
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(source);
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = words.copied;
    } catch {
      button.textContent = words.selected;
    }
    setTimeout(() => (button.textContent = words.copy), 3000);
  });
  return button;
}
