// Follows the Dockerfile without Docker: each stage is a bare root, and each RUN a command in it.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";

import { host, Root } from "./roots.js";

const lines = (file) =>
  readFileSync(file, "utf8")
    .replaceAll("\\\n", "")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"));

// The context is what .dockerignore lets through of the last commit.
const [first, ...rules] = lines(".dockerignore");
assert.equal(first, "*");
const allowed = rules.filter((rule) => rule.startsWith("!")).map((rule) => `:(glob)${rule.slice(1)}`);
const context = new Root("docker-context", null);
host("bash", "-o", "pipefail", "-c", 'git archive HEAD "$@" | tar -x -C "$0"', context.path, ...allowed);

const stages = new Map();
let root, options, entrypoint, command;
const instructions = {
  FROM(text) {
    const [image, , name = "image"] = text.split(" ");
    assert.equal(image, "debian:bookworm-slim");
    stages.set(name, (root = new Root(`docker-${name}`)));
    options = { cwd: "/" };
  },
  RUN: (text) => root.run(text, options),
  WORKDIR: (text) => mkdirSync(root.at((options.cwd = text)), { recursive: true }),
  USER: (text) => (options.user = text),
  COPY(text) {
    const [, stage, from, to] = text.match(/^(?:--from=(\w+) )?(\S+) (\S+)$/);
    const target = root.at(path.resolve(options.cwd, to));
    if (to.endsWith("/")) mkdirSync(target, { recursive: true });
    host("cp", "-a", `${(stage ? stages.get(stage) : context).path}/${from}`, target);
  },
  ENTRYPOINT: (text) => (entrypoint = JSON.parse(text).join(" ")),
  CMD: (text) => (command = JSON.parse(text).join(" ")),
  VOLUME() {},
  EXPOSE() {},
};
for (const line of lines("Dockerfile")) {
  const [, name, text] = line.match(/^(\w+) (.*)/);
  instructions[name](text);
}

root.run(`${entrypoint} init /study`);
// Of an option that is given twice, the last counts. A chroot shares this machine's network.
await root.assertServes(`${entrypoint} ${command} /study/study.yaml --host 127.0.0.1 --port 0`, options);
for (const used of [context, ...stages.values()]) used.remove();
