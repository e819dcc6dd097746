// Runs the manual's commands as a reader would type them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";

import { adminToken, eventually } from "../support/server.js";
import { binary, scratch } from "../support/tercet.js";

/** What is not run, and why: the commands of `page` that match `command`. Either can be left out. */
export const NOT_RUN = [
  { command: /^(sudo )?make\b/, why: "builds or installs; make check-packages does that on bare systems" },
  { page: /installing|library/, why: "needs root, Docker or an installed library; see make check-packages" },
  { page: /deploying/, command: /^(?!tercet serve --url)/, why: "needs root, Docker, a domain or its certificate" },
  { page: /clusters/, command: /slurm|sbatch|condor|XXXXXX/, why: "needs a cluster; see make check-peers CHECK=slurm" },
  { page: /papers/, why: "needs the authors' data; tests/cli runs these scripts where it is present" },
  {
    command: /models (pull|add)|relations (train|test|probe)|--network |(alexnet|vgg19|resnet50)\b(?! --list-layers)/,
    why: "needs pretrained weights, which are a download, or a network trained from them",
  },
];

export const excuses = (page, command) =>
  NOT_RUN.filter((entry) => (entry.page?.test(page) ?? true) && (entry.command?.test(command) ?? true));

/** One plain call of Tercet, or of curl to its server, that names nothing outside the folder and no other host. */
export function isSafeToRun(command) {
  const rest = command
    .replace(/^(tercet (?:serve|links) .*)--url \S+/, "$1")
    .replace(/^curl (.*)http:\/\/127\.0\.0\.1:8421\//, "tercet $1")
    .replace("$TERCET_ADMIN_TOKEN", "")
    .replace(/'[^'/]*'/g, "");
  return rest.startsWith("tercet ") && !/[;&|<>`$~]|[\s=:]\/|\.\.|--url/.test(rest);
}

/** A server stays up as if in a second terminal, but only on loopback and a free port. */
const FUNCTIONS = `
tercet() {
  case $1 in
    serve) exec "$TERCET" "$@" --host 127.0.0.1 --port 0 --json ;;
    demo) exec "$TERCET" "$@" --port 0 --json ;;
    *) exec "$TERCET" "$@" ;;
  esac
}
curl() { command curl --fail --silent --show-error --noproxy '*' "$@"; }`;

/** A terminal in the folder `cwd`. It can download nothing, and its server ends with the test `t`. */
export function terminal(t, cwd = scratch()) {
  const env = {
    ...process.env,
    TERCET: binary,
    TERCET_DATA: "tercet-data",
    TERCET_ADMIN_TOKEN: adminToken,
    TERCET_CACHE: path.join(cwd, ".cache"),
    HF_HUB_OFFLINE: "1",
  };
  let server = null;

  function start(command) {
    const child = spawn("bash", ["-c", `${FUNCTIONS}\n${command}`], { cwd, env });
    const running = { child, stdout: "", stderr: "", closed: once(child, "close") };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => (running[stream] += chunk));
    child.stdin.on("error", () => {}).end("a password to type\n");
    return running;
  }

  async function stopServer() {
    server?.child.kill();
    await server?.closed;
    server = null;
  }
  t.after(stopServer);

  /** Resolves with what the command prints, and fails unless it succeeds. */
  async function type(command) {
    assert.ok(isSafeToRun(command), command);
    if (/^tercet (serve|demo)\b/.test(command)) {
      await stopServer();
      server = start(command);
      await eventually(() => server.stdout.includes("\n") || server.child.exitCode !== null);
      assert.ok(server.stdout, `${command}\n${server.stderr}`);
      return server.stdout;
    }
    const calls = command.startsWith("curl");
    if (calls && !server) await type("tercet serve");
    const running = start(calls ? command.replace("http://127.0.0.1:8421", JSON.parse(server.stdout).url) : command);
    const [status] = await running.closed;
    assert.equal(status, 0, `${command}\n${running.stderr}`);
    return running.stdout;
  }

  return { cwd, type, stopServer };
}
