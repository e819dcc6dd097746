// What all commands have in common.
import assert from "node:assert/strict";
import { test } from "node:test";

import { tercet } from "../support/tercet.js";

test("no command has an option twice, and all write their help alike", async () => {
  const listed = async (...words) => (await tercet([...words, "--help"])).stdout.match(/(?<=^ {2})[a-z]+(?= +[A-Z])/gm);
  const parts = (await listed("relations")).map((part) => ["relations", part]);
  const commands = [...(await listed()).map((name) => [name]), ...parts];
  assert.ok(commands.length > 35);
  for (const words of commands) {
    const { stdout: help } = await tercet([...words, "--help"]);
    const options = help.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
    assert.deepEqual(options, [...new Set(options)], words.join(" "));
    assert.doesNotMatch(help, /\bFOLDER\b| \([\d.]+\)$/m, "a folder is DIR, and a default is (default: X)");
  }
});
