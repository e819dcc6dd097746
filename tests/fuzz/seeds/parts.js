import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";

import { root } from "../../support/tercet.js";

/** One input from [name, contents] pairs, as harness.h describes it. */
export const joined = (entries) =>
  Buffer.concat(
    entries.flatMap(([name, data], i) => [`${i ? "\n" : ""}==> ${name}\n`, data].map((x) => Buffer.from(x))),
  );

export const parts = (files) => joined(Object.entries(files));

/** The files under a folder of the checkout, or an absolute one, as { name: contents }. */
export function filesIn(folder, prefix = "") {
  const entries = readdirSync(path.resolve(root, folder)).flatMap((name) => {
    const file = path.resolve(root, folder, name);
    return statSync(file).isDirectory()
      ? Object.entries(filesIn(file, `${prefix}${name}/`))
      : [[prefix + name, readFileSync(file)]];
  });
  return Object.fromEntries(entries);
}
