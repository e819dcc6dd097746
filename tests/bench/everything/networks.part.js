// The commands that run networks, with random weights, which take as long as real ones. Both sides read the weights.
import { execFileSync } from "node:child_process";
import path from "node:path";

import { scratch, tercetJson } from "../../support/tercet.js";
import { peerPython } from "../peers.js";
import { drawings, pages } from "./images.part.js";
import { once, peerScript, runRaces } from "./race.js";

const weights = once((kind) => {
  const file = path.join(scratch(), "random.safetensors");
  execFileSync(peerPython("torch"), ["-B", peerScript("running"), kind, file]);
  return file;
});

/** As many as take each network a few seconds. */
const IMAGES = { alexnet: 500, vgg19: 40, resnet18: 250, resnet50: 100, vit: 30, clip: 100 };
const countOf = (shape) => (shape === "small" ? 8 : parseInt(shape));
const outlines = once((shape) => (shape === "scans" ? drawings(shape) : pages(countOf(shape), 525, 525, "png")));

const NETWORK = "resnet18";
const train = (images, ...rest) => ["relations", "train", images, "--model", NETWORK, "--weights", ...rest];
const labelled = once(async (shape) => {
  const cwd = scratch();
  const count = shape === "small" ? 20 : countOf(shape);
  await tercetJson(["relations", "generate", "enclosure", "--count", count, "--size", 224, "-o", "images"], { cwd });
  return cwd;
});
const training = (transfer, epochs, large) => ({
  feature: `\`relations train --transfer ${transfer}\``,
  shapes: ["small", large],
  folder: labelled,
  env: (_, cwd) => ({ TERCET_CACHE: path.join(cwd, "out/cache") }),
  args: () =>
    train("images", weights(NETWORK), "--transfer", transfer, "--epochs", epochs, "--batch", 16, "-o", "out/run"),
  job: () => ["train", NETWORK, weights(NETWORK), transfer === "restricted", epochs, 16],
});
const trained = once(async () => {
  const run = path.join(scratch(), "run");
  await tercetJson(train("enclosure", weights(NETWORK), "--count", 20, "--batch", 8, "-o", run), {
    env: { TERCET_CACHE: scratch() },
  });
  return run;
});
const finalWeights = async () => path.join(await trained(), "weights.safetensors");

/** The probe's steps, and the images that they make. */
const PROBES = { small: [76, 18], "450 images": [16, 450] };

const races = [
  ...Object.entries(IMAGES).map(([kind, count]) => ({
    feature: `\`features --kind ${kind}\``,
    shapes: ["small", `${count} images`, ...(kind === NETWORK ? ["scans"] : [])],
    folder: outlines,
    args: () => ["features", "images", "--kind", kind, "--weights", weights(kind), "--no-cache", "-o", "out/x.npy"],
    job: () => ["features", kind, weights(kind)],
  })),
  training("restricted", 10, "250 images"),
  training("unrestricted", 1, "80 images"),
  {
    feature: "`relations test`",
    shapes: ["small", "250 images"],
    folder: labelled,
    args: async () => ["relations", "test", await trained(), "images", "-o", "out"],
    job: async () => ["test", NETWORK, await finalWeights()],
  },
  {
    feature: "`relations probe`",
    shapes: Object.keys(PROBES),
    folder: () => labelled("small"),
    args: async (shape) => ["relations", "probe", await trained(), "--step", PROBES[shape][0], "-o", "out"],
    job: async (shape) => ["probe", NETWORK, await finalWeights(), PROBES[shape][1]],
  },
].map((race) => ({ ...race, peer: "PyTorch" }));

export default (bench) => runRaces(bench, { script: "running", set: "torch" }, races);
