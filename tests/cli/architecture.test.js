// The C sources keep to the layout in docs/architecture.md.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root } from "../support/tercet.js";

const read = (path) => readFileSync(join(root, path), "utf8");
const below = (folder) =>
  readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? below(`${folder}/${entry.name}`) : [`${folder}/${entry.name}`],
  );
const sources = [...below("server"), ...below("analysis")].filter((path) => /\.[ch]$/.test(path));

const STRING_OR_COMMENT = /"(\\.|[^"\\])*"|'(\\.|[^'\\])'|\/\*[^]*?\*\/|\/\/.*/g;
const using = (pattern) => sources.filter((path) => pattern.test(read(path).replace(STRING_OR_COMMENT, "")));
const outside = (folder, paths) => paths.filter((path) => !path.startsWith(`${folder}/`));

test("includes point down the table of folders", () => {
  const order = read("docs/architecture.md").match(/(?<=^\| `(server|analysis)\/)\w+/gm);
  assert.deepEqual([...new Set(sources.map((path) => path.split("/")[1]))].sort(), [...order].sort());
  const upwards = sources.flatMap((path) =>
    (read(path).match(/(?<=^#include ")\w+(?=\/)/gm) ?? [])
      .filter((folder) => order.indexOf(folder) < order.indexOf(path.split("/")[1]))
      .map((folder) => `${path} includes ${folder}/`),
  );
  assert.deepEqual(upwards, []);
});

test("only commands print or exit", () => {
  const printing = using(/\b(v?printf|puts|putchar|perror|g_print|g_printerr|_?exit)\(|\bstd(out|err)\b/);
  assert.deepEqual(outside("server/cli", printing), ["server/system/log.c", "analysis/io/output.c"]);
});

test("only the store speaks SQL", () => {
  assert.deepEqual(outside("server/store", using(/\b(sqlite3|sql_)/)), []);
});
