// Runs config/cluster/slurm-submit on a real Slurm of one node, which it starts and stops. That has its own key and
// configuration, and lives in a network namespace with only a loopback interface, so it can meet no other Slurm.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { twoConditions } from "../support/conditions.js";
import { space } from "../support/simulated.js";
import { binary, root, scratch } from "../support/tercet.js";

const PATH = `${process.env.PATH}:/usr/sbin`;
if (process.getuid() !== 0 || spawnSync("slurmd", ["-V"], { env: { PATH } }).error) {
  console.log("Slurm: skipped. It needs root, and `scripts/install-packages slurm`.");
  process.exit(0);
}
if (process.argv[2] !== "isolated") {
  const again = ["--net", "--uts", process.execPath, process.argv[1], "isolated"];
  process.exit(spawnSync("unshare", again, { stdio: "inherit" }).status ?? 1);
}

const home = scratch({ key: randomBytes(128) });
const env = { PATH, SLURM_CONF: `${home}/slurm.conf`, TERCET: binary, OMP_WAIT_POLICY: "passive" };
const run = (program, args, cwd, more) =>
  execFileSync(program, args, { cwd, env: { ...env, ...more }, encoding: "utf8", stdio: "pipe" });
chmodSync(`${home}/key`, 0o600);
writeFileSync(
  env.SLURM_CONF,
  `ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=${home}/munge
StateSaveLocation=${home}/state
SlurmdSpoolDir=${home}/spool
SlurmctldPidFile=${home}/slurmctld.pid
SlurmdPidFile=${home}/slurmd.pid
SlurmctldLogFile=${home}/slurmctld.log
SlurmdLogFile=${home}/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=all Nodes=localhost Default=YES
`,
);

async function until(what, holds) {
  for (const end = Date.now() + 60_000; !holds(); await sleep(250)) assert.ok(Date.now() < end, `no ${what}`);
}
const drained = () => until("end to the jobs", () => !run("squeue", ["--noheader"]));

const points = space(20, 2);
const answers = readFileSync(twoConditions([points, points]));
const read = (...parts) => readFileSync(path.join(...parts), "utf8");

async function submit(count, words, more) {
  const cwd = scratch({ "my answers.csv": answers });
  const said = run(path.join(root, "config/cluster/slurm-submit"), [count, ...words], cwd, more);
  await drained();
  return { cwd, folder: said.match(/shards-\w+/)[0] };
}

function assertAsOnOneMachine(words, cwd, summary) {
  const alone = scratch({ "my answers.csv": answers });
  assert.equal(summary, run(binary, words, alone));
  for (const file of words.filter((word) => /^\w+\.csv$/.test(word))) assert.equal(read(cwd, file), read(alone, file));
}

async function check() {
  const fit = ["fit", "my answers.csv", "--condition", "a", "-o", "map.csv"];
  const contrast = ["contrast", "my answers.csv", "--permutations", "99", "-o", "shifts.csv"];
  for (const words of [[...fit, "--ellipses", "ellipses.csv"], [...fit, "--grid", "--dims", "1-3"], contrast]) {
    const { cwd, folder } = await submit("4", words);
    assertAsOnOneMachine(words, cwd, read(cwd, folder, "summary.txt"));
    console.log(`4 shards give the bytes of one machine: ${words.join(" ")}`);
  }

  const failing = `${home}/failing`;
  writeFileSync(failing, `#!/bin/sh\n[ "$SLURM_ARRAY_TASK_ID" != 2 ] && exec '${binary}' "$@"`, { mode: 0o755 });
  const { cwd, folder } = await submit("3", contrast, { TERCET: failing });
  assert.match(read(cwd, folder, "merge.log"), /lacks shard 2 of 3/);
  const again = [...contrast, "--shard-folder", folder];
  run("sbatch", ["--array=2", path.join(root, "config/cluster/tercet.sbatch"), ...again], cwd, { TERCET_SHARDS: "3" });
  await drained();
  assertAsOnOneMachine(contrast, cwd, run(binary, [...again, "--merge"], cwd));
  console.log("The merge names a shard that failed, and running that one again mends it");

  const wrong = await submit("3", [...fit, "--elipses", "ellipses.csv"]);
  assert.match(read(wrong.cwd, wrong.folder, "prepare.log"), /Unknown option --elipses/);
  assert.ok(!existsSync(path.join(wrong.cwd, wrong.folder, "1.log")));
  console.log("A mistake in the command cancels the shards and the merge");
}

const daemons = [];
function start(program, args) {
  const child = spawn(program, args, { env, stdio: "ignore" });
  daemons.unshift({ child, ended: once(child, "exit") });
}

try {
  run("ip", ["link", "set", "lo", "up"]);
  run("ip", ["address", "add", "127.0.0.2/8", "dev", "lo"]); // with only 127.0.0.1, glibc resolves no name for Slurm
  run("hostname", ["localhost"]);
  const files = ["key-file=key", "socket=munge", "pid-file=munged.pid", "seed-file=seed", "log-file=munged.log"];
  // Without --force it refuses a folder that other users cannot enter.
  start("munged", ["--foreground", "--force", ...files.map((file) => `--${file.replace("=", `=${home}/`)}`)]);
  await until("munged", () => existsSync(`${home}/munge`));
  start("slurmctld", ["-D"]);
  start("slurmd", ["-D"]);
  await until("idle node", () => /idle\n/.test(spawnSync("sinfo", ["-h", "-o", "%T"], { env }).stdout));
  console.log(run("slurmd", ["-V"]).trim());
  await check();
} catch (error) {
  for (const log of [`${home}/slurmctld.log`, `${home}/slurmd.log`]) if (existsSync(log)) console.error(read(log));
  throw error;
} finally {
  for (const { child, ended } of daemons) {
    child.kill();
    await ended;
  }
}
