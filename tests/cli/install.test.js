// make install, into a staging folder: the library, the man page and the completion.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { before, describe, test } from "node:test";
import { answers, csv, space } from "../support/simulated.js";
import { binary, parseCsv, root, sanitized, scratch, tercet, tercetJson } from "../support/tercet.js";

const stage = scratch();
const prefix = path.join(stage, "opt/lab");
const libraries = path.join(prefix, "lib");
const work = scratch();
const user = path.join(work, "user");
const env = {
  ...process.env,
  LD_LIBRARY_PATH: libraries,
  PKG_CONFIG_PATH: path.join(libraries, "pkgconfig"),
  PKG_CONFIG_SYSROOT_DIR: stage,
};
const run = (program, ...args) => execFileSync(program, args.map(String), { env, encoding: "utf8" });
// With --old-file, make leaves alone the binary that other tests are running.
const build = path.relative(root, path.dirname(binary));
const make = (target) =>
  execFileSync(
    "make",
    [target, `--old-file=${build}/tercet`, `BUILD=${build}`, "PREFIX=/opt/lab", `DESTDIR=${stage}`],
    {
      cwd: root,
      env: { ...process.env, MAKEFLAGS: "" },
    },
  );

const file = (text) => path.join(scratch({ "a.csv": text }), "a.csv");
const judged = answers(space(12, 2), 600);
const roles = ["train", "train", "train", "train", "test", "validation"];
// One of the five participants is too fast.
const triplets = file(
  csv(
    "head,winner,loser,role,participant,rt_ms",
    judged.map((row, i) => [...row, roles[i % 6], i % 5, i % 5 ? 2000 : 300]),
  ),
);
const numbers = (row, columns) => [row.item, ...columns.map((column) => Number(row[column]))];

async function assertSameFit(options, words) {
  const map = path.join(scratch(), "map.csv");
  const { model, dims, penalty, loss, test_accuracy, excluded } = await tercetJson([
    "fit",
    triplets,
    "-o",
    map,
    ...words,
  ]);
  const { accuracy, interval } = await tercetJson(["score", map, triplets, "--role", "validation", ...words.slice(6)]);
  const rows = parseCsv(readFileSync(map, "utf8")).map((row) => numbers(row, Object.keys(row).slice(1)));
  const want = { model, dims, penalty, loss, test_accuracy, excluded, score: [accuracy, ...interval], rows };
  assert.deepEqual(JSON.parse(run(user, "fit", triplets, ...options)), want);
  return want;
}

function complete(...words) {
  const script = `. "$0"; COMP_WORDS=(tercet "$@"); COMP_CWORD=$#; _tercet tercet "\${@: -1}" "\${COMP_WORDS[-2]}"`;
  const completion = path.join(prefix, "share/bash-completion/completions/tercet");
  return run("bash", "-c", `${script}; echo -n "\${COMPREPLY[*]}"`, completion, ...words);
}

describe("a staged install", { skip: sanitized && "only the real build is installed" }, () => {
  before(() => {
    make("install");
    const flags = run("pkg-config", "--cflags", "--libs", "tercet").trim().split(" ");
    const source = path.join(root, "tests/packages/library_user.c");
    run("cc", "-std=c99", "-pedantic", "-Wall", "-Werror", "-o", user, source, ...flags);
  });

  test("the library's fit and score are those of the commands, to the last digit", async () => {
    assert.equal((await assertSameFit([], [])).excluded, 1);
    const words = ["--dims", 3, "--model", "ste", "--penalty", 0, "--min-mean-rt-ms", 0];
    assert.equal((await assertSameFit([3, "ste", -1, -1], words)).excluded, 0);
  });

  test("and so is its ranking", async () => {
    const pairs = file(
      csv(
        "winner,loser",
        judged.map((row) => row.slice(1)),
      ),
    );
    const columns = ["shown", "chosen", "quality_rank", "score", "score_low", "score_high"];
    const want = parseCsv((await tercet(["rank", pairs, "-o", "-"])).stdout).map((row) => numbers(row, columns));
    assert.equal(want.length, 12);
    assert.deepEqual(JSON.parse(run(user, "rank", pairs)), want);
  });

  test("its failures are messages", () => {
    for (const [args, message] of [
      [["fit", path.join(work, "absent.csv")], /absent\.csv/],
      [["rank", triplets], /there are no pairs/],
      [["fit", triplets, 2, "tsne", 0, 0], /no model "tsne"/],
      [["fit", triplets, 2, "spose", 0, 0], /odd-one-out/],
      [["fit", triplets, 500, "ckl", 0, 0], /dims must be from 0 to 128/],
      [["fit", triplets, 2, "ckl", "nan", 0], /penalty must be/],
      [["fit", triplets, 2, "ckl", 0, -5], /min-mean-rt-ms must be/],
    ]) {
      const { status, stderr } = spawnSync(user, args.map(String), { env, encoding: "utf8" });
      assert.equal(status, 1);
      assert.match(stderr, message);
    }
  });

  test("it exports the header's functions and nothing else", () => {
    const declared = readFileSync(path.join(prefix, "include/tercet.h"), "utf8").match(/\btercet_\w+(?=\()/g);
    const exported = run("nm", "-D", "--defined-only", path.join(libraries, "libtercet.so")).match(/\S+$/gm);
    assert.deepEqual(exported.sort(), declared.sort());
  });

  test("it uses no libsodium, which its functions would have to start", () => {
    assert.doesNotMatch(run("readelf", "--dynamic", path.join(libraries, "libtercet.so")), /libsodium/);
  });

  test("the man page has every command, with its options", async () => {
    const page = readFileSync(path.join(prefix, "share/man/man1/tercet.1"), "utf8").replaceAll("\\-", "-");
    const names = (await tercet(["--help"])).stdout.match(/(?<=^ {2})\w+/gm);
    for (const name of [...names, "relations train"]) assert.match(page, new RegExp(`^\\.SS tercet ${name}\\b`, "m"));
    for (const option of (await tercet(["fit", "--help"])).stdout.match(/--[\w-]+/g)) assert.ok(page.includes(option));
  });

  test("bash completes commands, options and their values", () => {
    assert.equal(complete("ran"), "rank");
    assert.equal(complete("fit", "a.csv", "--di"), "--dims");
    assert.equal(complete("relations", "t"), "train test");
    assert.equal(complete("relations", "train", "--epo"), "--epochs");
    assert.equal(complete("regress", "--family", "b"), "binomial");
    assert.equal(complete("regress", "--family", "=", "g"), "gaussian");
    assert.equal(complete("fit", "r"), "");
  });

  test("uninstall leaves no file", () => {
    assert.match(run(path.join(prefix, "bin/tercet"), "--version"), /^tercet /);
    make("uninstall");
    assert.equal(run("find", stage, "!", "-type", "d"), "");
  });
});
