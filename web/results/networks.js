// The saved analyses that give a network to set beside people who learned its categories.

/** @typedef {import("../figures/learning.js").Network & { job: string, labels: string[], source: string, at: string }} Network */

export const UPLOADED = "network.json";

/**
 * @param {{ id: string, asked_at: string, analysis: string[], result: any }} job
 * @returns {Network}
 */
export function networkOf({ id, asked_at, analysis, result }) {
  const { model, transfer, preset, labels, sets, tables, validation } = result.networks?.[0] ?? result;
  const own = analysis.some((word) => word.startsWith("@task/"));
  const note = own ? " (this study’s images)" : preset === "paper" ? "" : ` (${preset})`;
  const source = sets ? "Uploaded" : "Trained here";
  const found = sets ?? tables?.sets ?? [{ set: "validation", ...validation }];
  return { name: `${model}, ${transfer}${note}`, sets: found, labels, source, job: id, at: asked_at };
}

/** @param {{ analysis: string[] }} job */
export const givesNetwork = ({ analysis }) =>
  analysis.includes(UPLOADED) || /^relations (train|test) /.test(analysis.join(" "));

/**
 * One whose name an earlier one has gets its place in the list added.
 * @param {Network[]} networks
 */
export const withOwnNames = (networks) =>
  networks.map((network, i) =>
    networks.findIndex(({ name }) => name === network.name) < i
      ? { ...network, name: `${network.name} #${i + 1}` }
      : network,
  );
