// The commands that measure, clean and draw images.
import { execFileSync } from "node:child_process";

import { scratch, tercetJson } from "../../support/tercet.js";
import { peerPython } from "../peers.js";
import { once, peerScript, runRaces } from "./race.js";

const PAGES = { small: [64, 525, 525, "png"], "many images": [2000, 128, 128, "png"], scans: [6, 2480, 3508, "jpg"] };

/** A folder with images/: so many outlines, of a width and height. JPEGs are on grainy paper, as scans are. */
export function pages(...layout) {
  const cwd = scratch();
  execFileSync(peerPython(), ["-B", peerScript("images"), ...layout.map(String)], { cwd });
  return cwd;
}
export const drawings = once((shape) => pages(...PAGES[shape]));

const onDrawings = { shapes: Object.keys(PAGES), folder: drawings };
const COUNTS = { small: 40, "many images": 2000, "large images": 40 };
const sideOf = (shape) => (shape === "large images" ? 1024 : 227);
const generating = (relation) => (shape) =>
  `relations generate ${relation} --count ${COUNTS[shape]} --size ${sideOf(shape)} -o out`.split(" ");

const races = [
  ...["hu", "hu-page", "hu-root", "low", "high", "overlap", "pixels"].map((kind) => ({
    ...onDrawings,
    feature: `\`features --kind ${kind}\``,
    peer: ["low", "high"].includes(kind) ? "OpenCV, SciPy" : "OpenCV",
    args: ["features", "images", "--kind", kind, "-o", "out/features.npy"],
    job: ["features", kind],
  })),
  { ...onDrawings, feature: "`clean`", peer: "OpenCV", args: ["clean", "images", "-o", "out/clean"], job: ["clean"] },
  {
    feature: "`relations generate sides`",
    peer: "OpenCV",
    shapes: Object.keys(COUNTS),
    folder: () => scratch(),
    args: generating("sides"),
    job: (shape) => ["polygons", COUNTS[shape], sideOf(shape)],
  },
  ...["same-different", "enclosure"].map((relation) => ({
    feature: `\`relations generate ${relation}\``,
    baseline: "saving as many finished images with OpenCV",
    shapes: Object.keys(COUNTS),
    folder: async (shape) => {
      const cwd = scratch();
      await tercetJson(["relations", "generate", relation, "--count", 2, "--size", sideOf(shape), "-o", "two"], {
        cwd,
      });
      return cwd;
    },
    args: generating(relation),
    job: (shape) => ["save", "two/train-00001.png", COUNTS[shape]],
  })),
];

export default (bench) => runRaces(bench, { script: "images" }, races);
