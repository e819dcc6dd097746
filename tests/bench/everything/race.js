// Sets a whole command, start-up included, beside a function in one of the NAME_peer.py here that does the same job
// from the same files. Each side has the best of up to ten runs. A peer is stopped after PATIENCE (3) times
// Tercet's time, or about a second. On a busy machine, CLOCK=processor counts the processor's time instead.
import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { assertNear, binary, scratch, tercetJson } from "../../support/tercet.js";
import { peerPython } from "../peers.js";

export const peerScript = (name) => fileURLToPath(new URL(`${name}_peer.py`, import.meta.url));

/**
 * Runs `races`, each of which has:
 *   feature, and peer or baseline    as for bench.record
 *   shapes                           those of the inputs, of which `folder(shape)` makes one
 *   args, job                        Tercet's arguments, and the peer's function with its own; or functions from
 *                                    the shape and folder to those. Both write into out/.
 *   figure, within                   picks from Tercet's JSON what the peer returns, to check on the small input
 */
export async function runRaces(bench, { script, set }, races) {
  const wanted = races.filter(({ feature }) => bench.wants(feature));
  if (!wanted.length) return;
  const python = spawn(peerPython(set), ["-B", peerScript(script)], { stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  const cache = { TERCET_CACHE: scratch() };
  async function time(race, shape) {
    const { feature, peer, baseline, figure, within = 1e-6 } = race;
    const cwd = await race.folder(shape);
    const given = (part) => (typeof part === "function" ? part(shape, cwd) : part);
    const [args, job, env] = [await given(race.args), await given(race.job), given(race.env) ?? cache];
    const checked = Boolean(figure) && shape === "small";
    python.stdin.write(`${JSON.stringify({ cwd, env, command: [binary, ...args.map(String)], job, checked })}\n`);
    const { ours, seconds, stopped, value, error } = JSON.parse(
      (await replies.next()).value ?? '{"error": "the peer has ended"}',
    );
    if (error) throw new Error(error);
    if (checked) {
      mkdirSync(path.join(cwd, "out"));
      assertNear(figure(await tercetJson(args, { cwd, env })), value, within);
    }
    bench.record({ feature, shape, ours, theirs: seconds, stopped, peer, baseline });
  }
  for (const race of wanted)
    for (const shape of race.shapes)
      if (bench.wants(race.feature, shape)) await bench.attempt(`${race.feature}, ${shape}`, () => time(race, shape));
  python.stdin.end();
}

/** Makes each shape's folder once. */
export function once(make) {
  const made = new Map();
  return (shape) => made.get(shape) ?? made.set(shape, make(shape)).get(shape);
}
