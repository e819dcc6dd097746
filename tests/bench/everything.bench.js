// Every command, route and view, on a small input and on large ones, beside a peer or a stated baseline.
// PARTS=routes,views runs some of the files in everything/, ONLY is a pattern for the features to time,
// and SHAPES one for their inputs. What fails is listed at the end, and the rest is timed all the same.
// A whole run with PUBLISH=1 rewrites the table in docs/performance.md.
import { readdirSync } from "node:fs";

import { tercet } from "../support/tercet.js";
import { byGap, incomplete, publish } from "./everything/table.js";

const folder = new URL("everything/", import.meta.url);
const all = readdirSync(folder).flatMap((name) => name.match(/^(.+)\.part\.js$/)?.[1] ?? []);
const [only, shapes] = [process.env.ONLY, process.env.SHAPES].map((pattern) => new RegExp(pattern ?? ""));
const whole = !process.env.PARTS && !process.env.ONLY && !process.env.SHAPES;
if (process.env.PUBLISH && !whole) throw new Error("the published table comes from one whole run");

const timings = [];
const failures = [];
function fail(what, error) {
  failures.push(`${what}: ${error.message}`);
  console.error(what, error);
}
process.on("uncaughtException", (error) => fail("between timings", error));

const bench = {
  wants: (feature, shape) => only.test(feature) && (!shape || shapes.test(shape)),

  /** Does `work`, whose failure is noted under the name `what`. */
  attempt: (what, work) => work().catch((error) => fail(what, error)),

  /**
   * `feature` is as the docs name it, and `shape` is "small" or the name of a large input. `ours` and `theirs`
   * are seconds. Either `peer` names another program that does the same job, or `baseline` a part of
   * that job, such as reading its input. `stopped` says that the peer had not finished by `theirs`.
   */
  record(timing) {
    timings.push(timing);
    const { feature, shape, ours, theirs } = timing;
    console.error(`${feature}, ${shape}: ${(1e3 * ours).toPrecision(3)} ms beside ${(1e3 * theirs).toPrecision(3)}`);
  },
};

for (const part of process.env.PARTS?.split(",") ?? all)
  await bench.attempt(part, async () => (await import(new URL(`${part}.part.js`, folder))).default(bench));
console.table(byGap(timings));
if (whole) {
  const commands = (await tercet(["--help"])).stdout.match(/(?<=^ {2})[a-z]+(?= )/gm);
  const untimed = commands.filter((name) => !timings.some(({ feature }) => feature.split(/[` ]/)[1] === name));
  failures.push(...untimed.map((name) => `no part times ${name}`));
  failures.push(...incomplete(timings).map((feature) => `${feature} needs a small input and a large one`));
}
if (process.env.PUBLISH) await bench.attempt("publishing", async () => publish(timings));
if (failures.length) {
  console.error(`The table is incomplete:\n${failures.join("\n")}`);
  process.exit(1); // what failed may have left a server open
}
