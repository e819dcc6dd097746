// Every command, route and view, on a small input and on large ones, beside a peer or a stated baseline.
// PARTS=routes,views runs some of the files in everything/, and ONLY is a pattern for the features to time.
// A whole run with PUBLISH=1 rewrites the table in docs/performance.md.
import { readdirSync } from "node:fs";

import { tercet } from "../support/tercet.js";
import { byGap, publish } from "./everything/table.js";

const folder = new URL("everything/", import.meta.url);
const all = readdirSync(folder).flatMap((name) => name.match(/^(.+)\.part\.js$/)?.[1] ?? []);
const only = new RegExp(process.env.ONLY ?? "");

const timings = [];
const bench = {
  wants: (feature) => only.test(feature),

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

for (const part of process.env.PARTS?.split(",") ?? all) {
  const { default: run } = await import(new URL(`${part}.part.js`, folder));
  await run(bench);
}
console.table(byGap(timings));
const whole = !process.env.PARTS && !process.env.ONLY;
if (process.env.PUBLISH) {
  if (!whole) throw new Error("the published table comes from one whole run");
  publish(timings);
}
if (whole) {
  const commands = (await tercet(["--help"])).stdout.match(/(?<=^ {2})[a-z]+(?= )/gm);
  const untimed = commands.filter((name) => !timings.some(({ feature }) => feature.split(/[` ]/)[1] === name));
  if (untimed.length) throw new Error(`no part times ${untimed.join(", ")}`);
}
