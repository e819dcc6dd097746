// How evenly shards divide a command: the processor time of each step, as a share of that on one machine.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { twoConditions } from "../support/conditions.js";
import { writeRandomResnet } from "../support/resnet.js";
import { space } from "../support/simulated.js";
import { binary, scratch } from "../support/tercet.js";

const SHARDS = 4;
const points = space(300, 2);
const answers = twoConditions([points, points], { people: 50, trials: 400 });
const weights = path.join(scratch(), "random.safetensors");
writeRandomResnet(weights);

const network = `--model resnet18 --weights ${weights} --size 64 --count 200 --epochs 1 --transfer unrestricted`;
const jobs = {
  grid: `fit ${answers} --condition a --grid`,
  bootstrap: `fit ${answers} --condition a --ellipses e.csv --replicates 2000`,
  "other refits": `fit ${answers} --condition a --learning-curve c.csv --split-half --participants p.csv`,
  permutations: `contrast ${answers}`,
  trainings: `relations train sides ${network} --seeds 4 -o runs`,
};

/** Of the children that have ended, in seconds: cutime and cstime, which Linux counts in hundredths. */
function spent() {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

function timed(line, cwd) {
  const env = { ...process.env, OMP_NUM_THREADS: "1", TERCET_CACHE: path.join(cwd, "cache") };
  const before = spent();
  const summary = execFileSync(binary, line.split(" "), { cwd, env, encoding: "utf8", stdio: "pipe" });
  return { summary, seconds: spent() - before };
}

for (const [name, line] of Object.entries(jobs)) {
  const [alone, cwd] = [timed(line, scratch()), scratch()];
  const share = ({ seconds }) => `${((100 * seconds) / alone.seconds).toFixed(1)}%`;
  const prepare = timed(`${line} --prepare`, cwd);
  const shards = Array.from({ length: SHARDS }, (_, i) => timed(`${line} --shard ${i + 1}/${SHARDS}`, cwd));
  const merge = timed(`${line} --merge`, cwd);
  if (merge.summary !== alone.summary) throw new Error(`${name}: the merge differs from one machine`);
  console.log(
    `Shards, ${name}: ${alone.seconds.toFixed(1)} s on one machine; prepare ${share(prepare)}, ` +
      `shards ${shards.map(share).join(" ")}, merge ${share(merge)}`,
  );
}
