// Holds the manual to the program. tests/docs/pages.check.js runs the commands of the other pages.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import { readHelp } from "../../scripts/read-help.js";
import { page, pages } from "../docs/pages.js";
import { takePart } from "../docs/people.js";
import { NOT_RUN, excuses, isSafeToRun, terminal } from "../docs/terminal.js";
import { assertNear, binary, parseCsv, root, sanitized, scratch, tercetJson } from "../support/tercet.js";

const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const spans = (text) => all(text, /`([^`]+)`/g);

/** The faults that `find` lists for each page must be none. */
const assertNone = (find) =>
  assert.deepEqual(
    pages.flatMap((each) => find(each).map((fault) => `${each.name}: ${fault}`)),
    [],
  );

function optionFaults(groups) {
  const commands = groups.flatMap((group) => group.commands).flatMap((command) => [...command.parts, command]);
  const flags = ({ options }) => options.flatMap(({ short, long }) => [`--${long}`, `-${short}`]);
  const optionsIn = (text) => all(text.replace(/'[^']*'/g, ""), /(?:^| )(--[a-z][\w-]*|-[a-z]\b)/g);
  const inCall = (call) =>
    call.split(/ (?:--|--then) /).flatMap((words) => {
      const command = commands.find(({ name }) => `${words} `.startsWith(`${name} `));
      if (!command) return /^[a-z]/.test(words) ? [`no command in "${call}"`] : [];
      return optionsIn(words).flatMap((flag) => (flags(command).includes(flag) ? [] : `${flag} in "${call}"`));
    });
  const known = [...commands.flatMap(flags), "--then"];
  return (line) => {
    if (line.startsWith("--")) return optionsIn(line).filter((flag) => !known.includes(flag));
    const call = line.match(/(?:^tercet|^docker run .* tercet|-- tercet|slurm-submit \d+|tercet\.sbatch) (.+)/);
    return call ? inCall(call[1]) : [];
  };
}

/** { table: { key: default } }, from the server's tables of keys. */
function keyTables() {
  const source = readFileSync(path.join(root, "server/study/study_keys.c"), "utf8");
  const tables = [...source.matchAll(/Setting (\w+)\[\] = \{\n([^]*?)\n {4}\{0\}/g)].map(([, name, rows]) => {
    const keys = rows.split(/^ {4}\{(?=")/m).slice(1);
    const fallback = (row) => (row.includes(".required") ? "required" : row.match(/\.fallback = "(.*?)"/)?.[1]);
    return [name, Object.fromEntries(keys.map((row) => [row.split('"')[1], fallback(row)]))];
  });
  return Object.fromEntries(tables);
}

/** { key: default }, from the tables of keys and outcomes that lie between two headings. */
function documentedKeys(name, from, to) {
  const text = page(name).prose.split(`${from}\n`)[1].split(`${to}\n`)[0];
  const rows = all(text, /^(\| (?:Key|Outcome)\b.*\n(?:\|.*\n)+)/gm).flatMap((table) => {
    const [heads, , ...body] = table
      .trim()
      .split("\n")
      .map((row) => row.split(" | "));
    return body.flatMap((cells) => spans(cells[0]).map((key) => [key, cells[heads.indexOf("Default")]]));
  });
  return Object.fromEntries(rows);
}

describe("the manual", { skip: sanitized }, () => {
  test("every link and anchor resolves, and the contents lead to every page", () => {
    const slug = (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-");
    const links = ({ prose }) => all(prose, /\]\((?!https?:)([^)]+)\)/g);
    const target = (name, link) => (link[0] === "#" ? name : path.join(path.dirname(name), link.split("#")[0]));
    assertNone((each) =>
      links(each).filter((link) => {
        const [file, anchor] = [target(each.name, link), link.split("#")[1]];
        if (!existsSync(path.join(root, file))) return true;
        return (
          anchor &&
          !all(page(file).prose, /^#+ (.+)/gm)
            .map(slug)
            .includes(anchor)
        );
      }),
    );
    const listed = links(page("docs/README.md")).map((link) => target("docs/README.md", link));
    assertNone(({ name }) => (name.endsWith("README.md") || listed.includes(name) ? [] : ["not in the contents"]));
  });

  test("the benchmarks and checks that it names exist", () => {
    const files = {
      bench: (name) => `tests/bench/${name}.bench.js`,
      "check-peers": (name) => `tests/peers/${name}.check.js`,
    };
    assertNone(({ text }) =>
      [...text.matchAll(/make (bench|check-peers) (?:BENCH|CHECK)=(\w+)/g)]
        .map(([, target, name]) => files[target](name))
        .filter((file) => !existsSync(path.join(root, file))),
    );
  });

  test("the page of commands is what --help prints", () => {
    const folder = scratch();
    execFileSync(process.execPath, [path.join(root, "scripts/describe-commands.js"), folder, binary]);
    const current = readFileSync(path.join(folder, "commands.md"), "utf8");
    assert.ok(page("docs/commands.md").text === current, "`make format` rewrites docs/commands.md");
  });

  test("every command and option that it names is real", () => {
    const faults = optionFaults(readHelp((...words) => execFileSync(binary, words, { encoding: "utf8" })));
    const wrong = ["tercet fit a --kind hu", "tercet analyse -- fitt", "--nothing"];
    assert.deepEqual(
      wrong.map((line) => faults(line).length),
      [1, 1, 1],
    );
    const ofOtherPrograms = /^--user /;
    assertNone(({ commands, prose }) =>
      [...commands, ...spans(prose)].filter((line) => !ofOtherPrograms.test(line)).flatMap(faults),
    );
  });

  test("every command is in a shell block, and is either run or excused", () => {
    assertNone(({ blocks, prose }) => [
      ...blocks
        .filter(({ language }) => ["", "bash", "shell", "console"].includes(language))
        .map(({ code }) => `mark as sh or text: ${code}`),
      ...all(prose, /^ {4,}((?:tercet|make|curl) .*)/gm).map((line) => `put in a shell block: ${line}`),
    ]);
    assertNone(({ name, commands }) => commands.filter((line) => !isSafeToRun(line) && !excuses(name, line).length));
    const used = pages.flatMap(({ name, commands }) => commands.flatMap((line) => excuses(name, line)));
    assert.deepEqual(
      NOT_RUN.filter((entry) => !used.includes(entry)),
      [],
    );
  });

  test("it has every key of the study file and no other, with the defaults", () => {
    const tables = keyTables();
    const nested = {
      fit: "fit_keys",
      exclude: "exclude_keys",
      participants: "participant_keys",
      min_viewport: "viewport_keys",
    };
    const top = Object.entries(tables.study_keys).flatMap(([key, fallback]) =>
      key in nested
        ? Object.entries(tables[nested[key]]).map(([inner, its]) => [`${key}.${inner}`, its])
        : [[key, fallback]],
    );
    const [study, platforms] = ["docs/study-file.md", "docs/platforms.md"];
    const ofCategories = documentedKeys("docs/category.md", "## The study file", "## In the browser");
    const pairs = [
      [Object.fromEntries(top), documentedKeys(study, "## Keys", "## Tasks")],
      [tables.task_keys, { ...ofCategories, ...documentedKeys(study, "## Tasks", "### Surveys") }],
      [tables.question_keys, documentedKeys(study, "### Surveys", "### Files of questions")],
      [tables.platform_keys, documentedKeys(platforms, "## `platform`", "## `exits`")],
      [{ ...tables.outcome_keys, ...tables.exit_keys }, documentedKeys(platforms, "## `exits`", "## `captcha`")],
      [tables.captcha_keys, documentedKeys(platforms, "## `captcha`")],
    ];
    const inWords = { "": "none", 0: "never" };
    for (const [real, documented] of pairs) {
      assert.deepEqual(Object.keys(documented).sort(), Object.keys(real).sort());
      for (const [key, fallback] of Object.entries(real).filter(([, value]) => value !== undefined))
        assert.ok([fallback, `\`${fallback}\``, inWords[fallback]].includes(documented[key]), `${key}: ${fallback}`);
    }
  });

  test("the tutorial runs as written, and gives the figures that it promises", async (t) => {
    const { cwd, type } = terminal(t);
    let printed = "";
    for (const command of page("docs/tutorial.md").commands) printed += await type(command);
    const read = (name) => readFileSync(path.join(cwd, name), "utf8");
    assertNear(Number(printed.match(/([\d.]+) +Procrustes r²/)[1]), 0.99, 0.03);
    assertNear(Number(printed.match(/([\d.]+) on \d+ held-out answers/)[1]), 0.78, 0.08);
    assertNear(
      Number(parseCsv(read("comparison/models.csv")).find(({ model }) => model === "low").held_out_r2),
      0.9,
      0.15,
    );
    assert.match(read("report.html"), /40 simulated participants/);
  });

  test("the README's commands run as written", async (t) => {
    const example = path.join(scratch(), "example");
    await tercetJson(["init", example]);
    const { cwd, type, stopServer } = terminal(t);
    cpSync(path.join(example, "images"), path.join(cwd, "images"), { recursive: true });
    for (const command of page("README.md").commands.filter((line) => !excuses("README.md", line).length)) {
      await type(command);
      if (!command.startsWith("tercet serve")) continue;
      await stopServer();
      await takePart(t, path.join(cwd, "tercet-data"), "my-study", path.join(example, "truth.csv"), 5);
    }
    assert.match(readFileSync(path.join(cwd, "my-study-report.html"), "utf8"), /from 5 participants/);
  });
});
