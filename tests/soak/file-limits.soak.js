// Each limit on files in docs/file-formats.md and docs/limits.md, just past it and far past it, under caps on memory
// and processor time.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { bar } from "../support/pictures.js";
import { binary, scratch } from "../support/tercet.js";
import { archive, MIB, npy, packed, plain, png, repeated, workbook } from "./oversize.js";

const GIB = 1024 * MIB;
const TABLE = "head,winner,loser\n";
const RECORD = '[{"head":"a","winner":"b","loser":"c"';
const SHEET = "<worksheet><sheetData>";
const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const piped = (input, ...options) => ({ words: ["convert", "-", "-o", "out.csv", ...options], input });
const converted = (name, bytes) => ({ words: ["convert", name, "-o", "out.csv"], files: { [name]: bytes } });
const checked = (items, files) => ({
  words: ["check", "study.yaml"],
  files: { "study.yaml": `{name: s, items: ${items}, tasks: [{type: pair, trials: 1}]}`, ...files },
});
const zipped = (entries) => checked("items.zip", { "items.zip": archive(entries) });
const picture = plain(png(1, 1));
const copies = (count, entry) => numbered(count, (i) => [`${i}.png`, entry]);
const beside = (name, bytes) => checked("items", { "items/a.png": png(1, 1), [`items/${name}`]: bytes });
/** The same run, with those files padded to a size by zeros that take no room. */
const grown = (run, bytes, ...names) => ({ ...run, padded: { bytes, names } });

function gif(side) {
  const bytes = Buffer.from(bar(2, 2, [0, 0, 1, 1]));
  for (const at of [6, 8]) bytes.writeUInt16LE(side, at);
  return bytes;
}

function* manyNumbers(count) {
  yield `item,${numbered(1000, (i) => `x${i}`)}\n`;
  const row = Buffer.from(`${",1".repeat(1000)}\n`);
  for (let i = 0; i < count / 1000; i++) yield Buffer.concat([Buffer.from(`i${i}`), row]);
}

// What is limited, sizes just and far past the limit, the run for a size, the refusal, and any caps above the usual.
// prettier-ignore
const limits = [
  ["judgments", [1e8 + 1, 1e11], (n) => piped(repeated(TABLE, "a,b,c\n", n)), /100000000|100 million/, { gib: 4, seconds: 30 }],
  ["tasks", [10_001, 1e6], (n) => piped([`task,${TABLE}`, numbered(n, (i) => `t${i},a,b,c\n`).join("")]), /10,?000/],
  ["bytes in a row", [64 * MIB + 1, 1e12], (n) => piped(repeated(TABLE, "a", n, "\n")), /64 Mi?B/],
  ["bytes in a quoted cell", [65 * MIB, 1e12], (n) => piped(repeated(`${TABLE}"`, "a line\r\n", n / 8, '",b,c')), /64 Mi?B/],
  ["cells in a row", [1e6, 1e12], (n) => piped(repeated(TABLE, ",", n, "a\n")), /million|1000000/],
  ["rows above the header", [51, 1e11], (n) => piped(repeated("", "a title\n", n, `${TABLE}a,b,c\n`)), /header|columns/],
  ["bytes above the header", [MIB + 1, 1e12], (n) => piped(repeated("", "t", n, `\n${TABLE}a,b,c\n`)), /header|columns|64 Mi?B/],
  ["numbers in an array", [5e8 + 1, 1e17], (n) => ({ ...converted("a.npy", npy(n, 1)), words: ["convert", "a.npy", "--columns=head,winner,loser", "-o", "out.csv"] }), /500 million/],
  ["numbers in a table of items", [5e8 + 1000, 1e12], (n) => ({ words: ["score", "-", "a.csv"], files: { "a.csv": `${TABLE}i1,i2,i3\n` }, input: manyNumbers(n) }), /500000000 numbers/, { gib: 6, seconds: 60 }],
  ["bytes of a ZIP that is held", [GIB, 1e12], (n) => piped(repeated("PK\x03\x04", "a", n)), /1 GiB/, { gib: 3 }],
  ["bytes read with --encoding", [GIB, 1e12], (n) => piped(repeated(TABLE, "a", n), "--encoding=latin1"), /1 GiB/, { gib: 3 }],
  ["bytes that a ZIP unfolds to", [4 * GIB, 64 * GIB], (n) => converted("a.zip", archive([["a.csv", packed(repeated(`note,${TABLE}`, `${"x".repeat(4089)},a,b,c\n`, n / 4096))]])), /4 GiB/, { seconds: 30 }],
  ["bytes that a workbook unfolds to", [4 * GIB, 64 * GIB], (n) => converted("a.xlsx", workbook(packed(repeated(SHEET, " ", n)))), /4 GiB/, { seconds: 60 }],
  ["bytes of a workbook's text", [513 * MIB, 64 * GIB], (n) => converted("a.xlsx", workbook(plain(SHEET), packed(repeated("<sst>", `<si><t>${"x".repeat(4096)}</t></si>`, n / 4096)))), /512 MiB/, { gib: 2, seconds: 20 }],
  ["nesting of a workbook", [65, 1e9], (n) => converted("a.xlsx", workbook(packed(repeated(SHEET, "<a>", n)))), /nested too deeply/],
  ["bytes of a JSON record", [17 * MIB, 1e12], (n) => piped(repeated(`${RECORD},"note":"`, "x", n, '"}]')), /16 Mi?B/],
  ["fields of a JSON record", [1998, 1e6], (n) => piped([`${RECORD},${numbered(n, (i) => `"f${i}":1`)}}]`]), /2000 allowed/],
  ["nesting of a JSON record", [65, 1e12], (n) => piped(repeated(`${RECORD},"note":`, "[", n)), /64 deep/],
  ["bytes of a study file", [MIB + 1, 1e12], (n) => grown(checked("x"), n, "study.yaml"), /at most 1 MB/],
  ["files in a ZIP", [100_001, 200_000], (n) => zipped(copies(n, picture)), /more than 100000 files/],
  ["nesting of a folder", [17, 1000], (n) => beside(`${"a/".repeat(n)}b.png`, png(1, 1)), /16 deep/],
  ["nesting in a ZIP", [17, 30_000], (n) => zipped([...copies(2, picture), [`${"a/".repeat(n)}b.png`, picture]]), /16 deep/],
  ["files of 60 MiB in a ZIP", [137, 2000], (n) => zipped(copies(n, packed(repeated(png(1, 1), "\0", 60 * MIB)))), /8 GB/],
  ["files of 64 MiB in a folder", [129], (n) => grown(beside("b.png", png(1, 1)), 64 * MIB, ...numbered(n, (i) => `items/${i}.raw`)), /8 GB/, { seconds: 120 }],
  ["bytes of an item", [64 * MIB + 1, 1e12], (n) => grown(beside("b.png", png(1, 1)), n, "items/b.png"), /b\.png.*64 MB/],
  ["bytes of a zipped item", [64 * MIB, 7 * GIB], (n) => zipped([["a.png", picture], ["b.png", packed(repeated(png(1, 1), "\0", n))]]), /b\.png.*64 MB/],
  ["side of a PNG", [11_314, 1e6], (n) => beside("b.png", png(n, n)), /b\.png.*128 million/],
  ["side of a GIF", [11_314, 65_535], (n) => beside("b.gif", gif(n)), /b\.gif.*128 million/],
];

for (const [what, sizes, prepare, refusal, { gib = 1, seconds = 5 } = {}] of limits)
  for (const size of sizes)
    test(`${what}: ${size}, within ${gib} GiB and ${seconds} s`, async () => {
      const { words, files, padded, input = [] } = prepare(size);
      const cwd = scratch(files);
      if (padded) execFileSync("truncate", [`--size=${padded.bytes}`, ...padded.names], { cwd });
      const caps = [`--data=${gib * GIB}`, `--cpu=${seconds}`, "--core=0"];
      const child = spawn("prlimit", [...caps, binary, ...words], { cwd, timeout: 10_000 * seconds });
      Readable.from(input).pipe(child.stdin.on("error", () => {}));
      const [said, complained, ending] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, "close"),
      ]);
      const output = said + complained;
      assert.deepEqual(ending, [1, null], output.slice(-500));
      assert.match(output.slice(-2000), refusal);
    });
