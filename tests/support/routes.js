// The route table, read from its source.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";

import { root } from "./tercet.js";

/** The rows of the server's own table, so that a new route is walked without anybody asking for it. */
export function routeTable() {
  const input = readFileSync(path.join(root, "server/http/routes.c"), "utf8").replace(/^#include.*/gm, "");
  const text = execFileSync("cc", ["-E", "-P", "-"], { input, encoding: "utf8" }).replace(/"\s+"/g, "");
  const rows = [...text.matchAll(/\{\s*"([A-Z]+)",\s*"([^"]*)",\s*ACCESS_(\w+),([^}]*)\}/g)];
  assert.equal(rows.length, text.match(/ACCESS_/g).length);
  return rows.map(([, method, pattern, access, rest]) => ({
    method,
    pattern,
    access,
    name: `${method} ${pattern}`,
    logged: rest.includes('"'),
    unlogged: rest.includes("NOT_LOGGED"),
    laneless: rest.includes("LANE_NONE"),
    basic: rest.includes(".salmon"),
    body: !/^[^,]*,[^,]*,\s*(0|\.)/.test(rest),
  }));
}
