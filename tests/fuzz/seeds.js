// Writes each target's first inputs, and a dictionary of the words in the code that it tests, to FOLDER/seeds.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

import { media, weights } from "./seeds/files.js";
import { filesIn } from "./seeds/parts.js";
import { requests } from "./seeds/requests.js";
import { archives, study } from "./seeds/studies.js";
import { formula, judgments, tables } from "./seeds/tables.js";

const targets = {
  judgments: [judgments, /^io\/(judgment|json|table|xlsx|npy)/],
  tables: [tables, /^io\/(table|frame|item|npy)|media\/labels|feature_|payment_list/],
  formula: [formula, /^stats\/(expression|formula|variable)/],
  media: [media, /^media\/(image|sound|video)/],
  weights: [weights, /^nets\/(pickle|torch|safetensors|weights|preprocessing|variant)|result_file/],
  study: [study, /^study\//],
  archives: [archives, /^results\/bundle|restore|study_keys/],
  requests: [requests, /^(http|study)\//],
};
const sources = Object.entries({ ...filesIn("analysis"), ...filesIn("server") });

function dictionary(files) {
  const code = sources.flatMap(([name, text]) => (files.test(name) ? String(text).split("\n") : []));
  const literals = code
    .filter((line) => !line.startsWith("#include"))
    .flatMap((line) => line.match(/"(\\.|[^"\\])*"/g) ?? []);
  const words = literals.flatMap((literal) => {
    const pieces = literal.slice(1, -1).trim().split(/[| ]/);
    const isSentence = literal.includes(" ") && pieces.some((piece) => piece.length !== 4);
    return isSentence ? [] : pieces.filter((piece) => /^[\w./:=<>&@#$-]{2,40}$/.test(piece));
  });
  const always = ["\\x0a==> ", "null", "-1", "1e999", "4294967296", "9223372036854775807", "\\xc3\\xa9"];
  return [...new Set([...always, ...words])].map((word) => `"${word}"\n`).join("");
}

for (const [name, [inputs, files]] of Object.entries(targets)) {
  const folder = path.join(process.argv[2], "seeds", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  inputs.forEach((input, i) => writeFileSync(path.join(folder, String(i)), input));
  writeFileSync(`${folder}.dict`, dictionary(files));
}
