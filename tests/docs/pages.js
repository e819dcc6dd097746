// The manual's pages, taken apart.
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";

import { root } from "../support/tercet.js";

const FENCE = /^( *)```(\w*)\n([^]*?)^\1```$/gm;

const markdownIn = (folder) =>
  readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = `${folder}/${entry.name}`;
    return entry.isDirectory() ? markdownIn(name) : name.endsWith(".md") ? [name] : [];
  });

function read(name) {
  const text = readFileSync(path.join(root, name), "utf8");
  const blocks = [...text.matchAll(FENCE)].map(([, , language, code]) => ({ language, code }));
  const commands = blocks
    .filter(({ language }) => language === "sh")
    .flatMap(({ code }) => code.replace(/\\\n\s*/g, "").split("\n"))
    .map((line) => line.replace(/\s+# .*/, "").trim())
    .filter(Boolean);
  return { name, text, blocks, commands, prose: text.replace(FENCE, "") };
}

/** Each is { name, text, blocks, commands, prose }: `commands` are the lines of its shell blocks, less comments. */
export const pages = ["README.md", ...markdownIn("docs")].map(read);

export const page = (name) => pages.find((each) => each.name === name);
