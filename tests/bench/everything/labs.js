// The data folders that the server and its commands are timed on. LABS names a folder that keeps them between runs.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

import { launch } from "../../support/browser.js";
import { captchaSecret } from "../../support/captcha.js";
import { adminToken, eventually, serve } from "../../support/server.js";
import { scratch, tercetJson } from "../../support/tercet.js";
import { shapes, study } from "./inputs.js";

/** `judgments` is a shape of inputs.js, `pixels` the width of each image, and `others` counts further studies. */
export const labs = {
  small: { judgments: "small", pixels: 200, others: 1 },
  "many answers": { judgments: "many answers", pixels: 200, others: 1 },
  "many items": { judgments: "many items", pixels: 200, others: 1 },
  "large images": { judgments: "small", pixels: 3000, others: 1 },
  "many studies": { judgments: "small", pixels: 200, others: 196 },
};
/** Whether a row, which begins with its feature and its large shapes, is to be timed on this shape. */
export const wants =
  (bench, shape) =>
  ([feature, large]) =>
    bench.wants(feature, shape) && [...large, "small"].includes(shape);

const OTHERS_ANSWERS = 1600;
export const PATIENCE_MS = 600_000;

const studyFiles = ({ triplets, pairs }) => ({
  s: `items: images/\nsalmon_api: root\ntasks: [{type: triplet, trials: ${triplets}}, {type: pair, trials: ${pairs}}]`,
  forms: `items: words.csv\nconsent: May we?\nearly_exit: true\ntasks:
    - {type: category, trials: 40}
    - {type: checklist, trials: 4, features: [eyes, hair, hands]}
    - {type: survey, questions: [{name: age, prompt: How old are you?, type: number}]}`,
  guarded: "items: words.csv\ncaptcha: {provider: turnstile, site_key: K}\ntasks: [{type: pair, trials: 5}]",
  linked: "items: words.csv\nplatform: lab\ntasks: [{type: pair, trials: 5}]",
});

/** Runs in the page. Grain keeps a JPEG about as heavy as a photograph. */
function photograph([seed, width]) {
  const paint = (width, height) => Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  const next = () => (seed = (seed * 48271 + 1) % 2147483647) / 2147483647;
  const grain = paint(61, 67);
  const specks = grain.createImageData(61, 67);
  specks.data.forEach((_, i) => (specks.data[i] = (i % 4 < 3 ? 255 : 60) * next()));
  grain.putImageData(specks, 0, 0);
  const picture = paint(width, (width * 2) / 3);
  for (let i = 0; i < 12; i++) {
    picture.fillStyle = `hsl(${360 * next()} 60% 50%)`;
    picture.fillRect(...(i ? [next(), next() / 2, next() / 2, next() / 2] : [0, 0, 1, 1]).map((x) => x * width));
  }
  picture.fillStyle = picture.createPattern(grain.canvas, "repeat");
  picture.fillRect(0, 0, width, width);
  return picture.canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
}

async function writeImages(folder, { items, name }, pixels) {
  const browser = await launch();
  const page = await browser.newPage();
  for (let i = 0; i < items; i++) {
    const file = path.join(folder, name(i));
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, await page.evaluate(photograph, [i + 1, pixels]), "base64");
  }
  await browser.close();
}

async function build(shape, folder) {
  const { judgments, pixels, others } = labs[shape];
  const at = (name) => path.join(folder, name);
  rmSync(folder, { recursive: true, force: true });
  cpSync(study(judgments), folder, { recursive: true });
  await writeImages(at("images"), shapes[judgments], pixels);
  const words = Array.from({ length: 60 }, (_, i) => `w${i},${i % 2 ? "odd" : "even"}\n`);
  writeFileSync(at("words.csv"), `item,label\n${words.join("")}`);
  const files = Object.entries(studyFiles(shapes[judgments])).map(([name, text]) => {
    writeFileSync(at(`${name}.yaml`), `name: ${name}\n${text}\n`);
    return at(`${name}.yaml`);
  });
  await (await start(at("data"), { files })).stop();

  const command = (...words) => tercetJson([...words, "--data", at("data")], { env: secrets });
  for (const file of ["triplets.csv", "pairs.csv"]) await command("import", at(file), "--study", "s", "--same-people");
  await command("simulate", "--study", "forms", "--participants", shapes[judgments].people);
  writeFileSync(
    at("few.csv"),
    readFileSync(at("triplets.csv"), "utf8")
      .split("\n", OTHERS_ANSWERS + 1)
      .join("\n"),
  );
  for (let i = 0; i < others; i++) await command("import", at("few.csv"), "--study", `other-${i}`);

  const server = await start(at("data")); // which stores each live fit, as in a folder that has been in use
  await untilCurrent(server);
  await server.stop();
  writeFileSync(at("built"), "");
}

const home = process.env.LABS ?? scratch();

/**
 * A folder with images/, the files of inputs.js, the study files and data/. In that, the study `s` has all the
 * judgments, and `forms` a rehearsal by as many people. It must not be changed.
 */
export async function lab(shape) {
  const folder = path.join(home, shape);
  if (!existsSync(path.join(folder, "built"))) await build(shape, folder);
  return folder;
}

export async function copyOfData(shape) {
  const data = scratch();
  cpSync(path.join(await lab(shape), "data"), data, { recursive: true });
  return data;
}

export const secrets = { TERCET_ADMIN_TOKEN: adminToken, TERCET_TURNSTILE_SECRET: captchaSecret };

export function start(data, { files = [], env } = {}) {
  return serve({ after() {} }, files, { data, env: { ...secrets, ...env } });
}

/** Until the live results and the summaries have caught up. Studies are taken by name, so `s` is the last. */
export function untilCurrent(server) {
  return eventually(async () => {
    const { answers, fit, screening, summary } = await server.admin("/api/studies/s/status");
    return fit.answers === answers && fit.screening === screening && summary.current;
  }, PATIENCE_MS);
}

/** Gives `use` a server on a copy of that lab's data. */
export async function withServer(shape, use, options) {
  const server = await start(await copyOfData(shape), options);
  try {
    await use(server);
  } finally {
    await server.stop();
    rmSync(server.data, { recursive: true });
  }
}
