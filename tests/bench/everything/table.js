// Turns timings into one line for each feature.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { root } from "../../support/tercet.js";

const UNTIMED = "not timed";
const speed = ({ ours, theirs }) => theirs / ours;
const round = (value) => Number(value.toPrecision(2)).toLocaleString("en-GB", { maximumFractionDigits: 4 });
const time = (timing) => (timing.ours < 1 ? `${round(1e3 * timing.ours)} ms` : `${round(timing.ours)} s`);
const ratio = (timing) => `${timing.stopped ? "over " : ""}${round(speed(timing))}`;

/** Of a feature's large inputs, the one where it does worst beside its peer. */
function lines(timings) {
  return [...new Set(timings.map(({ feature }) => feature))].map((feature) => {
    const own = timings.filter((timing) => timing.feature === feature).sort((a, b) => speed(a) - speed(b));
    const small = own.find(({ shape }) => shape === "small");
    const large = own.find(({ shape }) => shape !== "small");
    const { peer, baseline } = own[0];
    const cells = {
      Feature: feature,
      Small: small ? time(small) : UNTIMED,
      Ratio: small ? ratio(small) : "",
      Large: large ? time(large) : UNTIMED,
      "Its ratio": large ? ratio(large) : "",
      "Its shape": large?.shape ?? "",
      Beside: peer ?? `*${baseline}*`,
    };
    return { cells, worst: speed(own[0]), hasPeer: Boolean(peer) };
  });
}

/** The features that lack one of their two times. */
export const incomplete = (timings) =>
  lines(timings).flatMap(({ cells }) => ([cells.Small, cells.Large].includes(UNTIMED) ? cells.Feature : []));

/** Those with a peer, worst first, and then those with a baseline. */
export function byGap(timings) {
  const sorted = lines(timings).sort((a, b) => b.hasPeer - a.hasPeer || a.worst - b.worst);
  return Object.fromEntries(sorted.map(({ cells: { Feature, ...rest } }) => [Feature, rest]));
}

export function publish(timings) {
  const rows = lines(timings).map(({ cells }) => cells);
  const heads = Object.keys(rows[0]);
  const table = [heads, heads.map(() => "---"), ...rows.map(Object.values)].map((row) => `| ${row.join(" | ")} |\n`);
  const page = path.join(root, "docs/performance.md");
  const text = readFileSync(page, "utf8");
  const old = /^\| Feature +\| Small .*\n(\|.*\n)*/m;
  if (!old.test(text)) throw new Error(`${page} has no table of features`);
  writeFileSync(
    page,
    text.replace(old, () => table.join("")),
  );
}
