// Bare Debian systems in folders under $ROOTS, made by debootstrap and entered by chroot.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";

import { root as checkout } from "../support/tercet.js";

const { ROOTS, MIRROR, SUITE = "bookworm" } = process.env;
const folder = (name) => path.resolve(ROOTS, SUITE, name);
const EXTRA_CERTIFICATES = "/etc/extra-certificates.pem";

/** Runs a program of this machine, and throws if it fails. */
export function host(program, ...args) {
  execFileSync(program, args, { cwd: checkout, stdio: "inherit" });
}

export class Root {
  /** A copy of another root, by default of one with nothing installed; or, with null, an empty folder. */
  constructor(name, original = bare()) {
    this.path = folder(name);
    if (original === this.path) return;
    this.remove();
    if (!original) {
      mkdirSync(this.path, { recursive: true });
      return;
    }
    host("cp", "-a", "--reflink=auto", original, this.path);
    if (process.env.NODE_EXTRA_CA_CERTS) copyFileSync(process.env.NODE_EXTRA_CA_CERTS, this.at(EXTRA_CERTIFICATES));
  }

  /** Where a path inside the root lies on this machine. */
  at(inside) {
    return path.join(this.path, inside);
  }

  /** Its mounts and processes have namespaces of their own, so they end with the command. */
  #enter(command, { cwd = "/", user = "0:0" }) {
    // The shell stays as the first process, since one that changes its user is no longer reached by --kill-child.
    const mount = 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && chroot "$@"; exit $?';
    const inside = [`--userspec=${user}`, this.path, "bash", "-euo", "pipefail", "-c", `cd ${cwd}\n${command}`];
    const env = {
      HOME: "/root",
      PATH: "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
      DEBIAN_FRONTEND: "noninteractive",
      NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS && EXTRA_CERTIFICATES,
    };
    for (const name of ["http_proxy", "https_proxy", "no_proxy", "OMP_WAIT_POLICY"]) env[name] = process.env[name];
    return { args: ["--mount", "--pid", "--kill-child", "sh", "-c", mount, this.path, ...inside], env };
  }

  /** Runs a shell command, and throws if it fails. With `capture`, it returns what that printed. */
  run(command, options = {}) {
    console.log(`[${path.basename(this.path)}] ${command}`);
    const { args, env } = this.#enter(command, options);
    const stdio = ["ignore", options.capture ? "pipe" : "inherit", "inherit"];
    return execFileSync("unshare", args, { env, stdio, encoding: "utf8" });
  }

  install(packages) {
    this.run(`apt-get update -qq && apt-get install -y -qq --no-install-recommends ${packages}`);
  }

  /** Starts a server, takes part in its first study, and kills it. */
  async assertServes(command, options = {}) {
    console.log(`[${path.basename(this.path)}] ${command}`);
    const { args, env } = this.#enter(command, options);
    const child = spawn("unshare", args, { env, stdio: ["ignore", "pipe", "inherit"] });
    const closed = once(child, "close");
    try {
      for await (const line of createInterface(child.stdout)) {
        console.log(line);
        const link = line.match(/Participants: +(http:\/\/127\.0\.0\.1:\d+)\/s\/([\w-]+)/);
        if (link) return await takePart(link[1], link[2]);
      }
      assert.fail("it ended without serving a study");
    } finally {
      child.kill("SIGKILL");
      child.stdout.destroy();
      await closed;
    }
  }

  /** Puts a clone of the last commit in /src, by way of a git URL. */
  clone() {
    this.run("rm -rf /origin.git /src");
    host("git", "clone", "--quiet", "--bare", "--no-local", ".", this.at("origin.git"));
    this.run("git clone --quiet file:///origin.git /src");
  }

  remove() {
    rmSync(this.path, { recursive: true, force: true });
  }
}

function bare() {
  if (!existsSync(folder("bare"))) {
    const partial = folder("bare.partial");
    rmSync(partial, { recursive: true, force: true });
    mkdirSync(partial, { recursive: true });
    host("debootstrap", "--variant=minbase", SUITE, partial, ...(MIRROR ? [MIRROR] : []));
    renameSync(partial, folder("bare"));
  }
  return folder("bare");
}

/** A root with git, make and a new clone. Unless `fresh`, it keeps the packages that earlier checks installed. */
export function builder({ fresh = false } = {}) {
  const root = new Root("builder", !fresh && existsSync(folder("builder")) ? folder("builder") : bare());
  root.install("git make");
  root.clone();
  return root;
}

async function takePart(origin, study) {
  const request = async (route, body, token) => {
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const reply = await fetch(origin + route, body && { method: "POST", headers, body: JSON.stringify(body) });
    assert.ok(reply.ok, `${route} gave ${reply.status}`);
    return reply;
  };
  for (const page of ["/admin", `/s/${study}`]) assert.match(await (await request(page)).text(), /<html/);
  const { token } = await (await request(`/api/studies/${study}/participants`, { params: {} })).json();
  const { trials } = await (await request("/api/consent", { agree: true }, token)).json();
  const image = await request(trials[0].left.url);
  assert.match(image.headers.get("content-type"), /^image\//);
  const answers = [{ n: 1, choice: "left", rt_ms: 2000 }];
  assert.equal((await (await request("/api/answers", { answers }, token)).json()).answered, 1);
  console.log(`It served ${study}, and stored an answer.`);
}
