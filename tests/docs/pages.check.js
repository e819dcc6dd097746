// Runs each page's commands in order, in a folder of its own. `make test` runs the README and the tutorial.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { test } from "node:test";

import { makeLab, supply } from "./lab.js";
import { page, pages } from "./pages.js";
import { excuses, terminal } from "./terminal.js";

test("the manual's commands", async (t) => {
  const lab = await makeLab(t);
  const run = (title, commands) =>
    t.test(title, async (t) => {
      const { cwd, type } = terminal(t);
      for (const command of commands) {
        supply(lab, cwd, command);
        await type(command);
      }
    });

  for (const { name, commands } of pages) {
    if (["README.md", "docs/tutorial.md"].includes(name) || !name.includes(process.env.PAGE ?? "")) continue;
    const runnable = commands.filter((command) => !excuses(name, command).length);
    // The examples of --help stand alone.
    if (name === "docs/commands.md") for (const command of runnable) await run(command, [command]);
    else if (runnable.length) await run(`${name}: ${runnable.length} of ${commands.length}`, runnable);
  }

  const readers = {
    r: ["Rscript", ["-e", "1"]],
    python: [process.env.PYTHON ?? "python3", ["-c", "import pandas"]],
  };
  for (const { language, code } of page("docs/r-and-python.md").blocks) {
    const [program, probe] = readers[language];
    const skip = spawnSync(program, probe).status !== 0 && `${program} ${probe.join(" ")} fails`;
    await t.test(`docs/r-and-python.md: ${language}`, { skip }, () => {
      const printed = execFileSync(program, ["-"], { input: code, cwd: lab, encoding: "utf8" });
      assert.match(printed, /p17 +2000[^]*creature-40\.png/);
    });
  }
});
