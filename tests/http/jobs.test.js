// What keeps jobs and uploads from doing harm.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { caller } from "../support/accounts.js";
import { canMount, smallDisk } from "../support/disk.js";
import { childrenOf } from "../support/processes.js";
import { adminToken, eventually, serve, wordStudy } from "../support/server.js";
import { dial } from "../support/sockets.js";
import { scratch, tercet, tercetJson } from "../support/tercet.js";

const MIB = 1 << 20;
const hasLandlock = spawnSync("perl", ["-e", "exit(syscall(444, 0, 0, 1) < 1)"]).status === 0;
const study = () => wordStudy("{name: s, items: words.csv, tasks: [{type: triplet, trials: 30}]}");
const endless = ["relations", "generate", "sides", "--count", "99998", "-o", "many"];

async function answered(t, options) {
  const server = await serve(t, [study()], options);
  await server.play("s", "p");
  const admin = caller(server, { token: adminToken });
  const start = (command) => admin.call("POST", "/api/studies/s/analyses", { command });
  const ended = ({ body }) =>
    eventually(async () => {
      const job = await admin.ok("GET", `/api/jobs/${body.id}`);
      return !/queued|running/.test(job.state) && job;
    });
  return { server, admin, start, ended };
}

const list = (folder) => readdirSync(folder).sort();

test("the kernel keeps an analysis to its own files, whatever its arguments", { skip: !hasLandlock }, async (t) => {
  const server = await serve(t, [(await tercetJson(["init", path.join(scratch(), "ours")])).study]);
  const [media, cwd, outside] = [
    path.join(server.data, "media"),
    scratch(),
    scratch({ "a.csv": "item,x\na,1\nb,2\n" }),
  ];
  const env = { TERCET_JOB_ACCOUNT: "0", TMPDIR: cwd, TERCET_CACHE: scratch() };
  const job = (...words) => tercet(["analyse", "--data", server.data, "--study", "ours", "--", ...words], { cwd, env });
  const hu = (images, output) => job("features", images, "--kind", "hu", "-o", output);

  assert.equal((await hu("@items", "hu.csv")).status, 0);
  const foreign = path.join(media, "0123.png");
  writeFileSync(foreign, "an item of another study");
  for (const refused of [
    await hu(media, "all.csv"),
    await hu("@items", path.join(outside, "new.csv")),
    await hu("@items", path.join(outside, "a.csv")),
    await job("inspect", foreign),
    await job("inspect", path.join(outside, "a.csv")),
    await job("inspect", path.join(server.data, "server.json")),
    await job("rank", path.join(server.data, "tercet.db")),
  ])
    assert.match(refused.stderr, /Permission denied/);
  assert.deepEqual([list(outside), list(cwd)], [["a.csv"], ["hu.csv"]]);
});

test("a job ends with a server that is killed, and leaves no answers behind", async (t) => {
  const { server, start } = await answered(t);
  const { id } = (await start(["screen", "@responses", "--then", ...endless])).body;
  const folder = path.join(server.data, "tercet-analyses", id);
  await eventually(() => list(folder).includes("many"));
  const [child] = childrenOf(server.pid);
  for (const thread of hasLandlock ? list(`/proc/${child}/task`) : [])
    assert.match(readFileSync(`/proc/${child}/task/${thread}/status`, "utf8"), /^NoNewPrivs:\s1$/m);
  await server.stop("SIGKILL");
  await eventually(() => /State:\sZ|^$/.test(spawnSync("cat", [`/proc/${child}/status`]).stdout), 5000);
  const next = await serve(t, [], { data: server.data });
  assert.match((await next.admin(`/api/jobs/${id}`)).error, /run it again/);
  assert.deepEqual(list(folder), ["job.json", "stderr"]);
});

test("uploads and jobs stop while the disk still has room for answers", { skip: !canMount }, async (t) => {
  const { server, admin, start, ended } = await answered(t, smallDisk(256 + 6));
  const disk = `/proc/${server.pid}/root${server.data}`;
  const noRoom = /no room.*256 MiB are kept for answers/;
  const upload = (bytes) => admin.call("POST", "/api/uploads", "x".repeat(bytes));
  assert.equal((await upload(MIB)).status, 200);
  assert.match((await upload(5.5 * MIB)).body.error, noRoom);

  const drawing = await ended(await start(endless));
  assert.match(drawing.error, noRoom);
  assert.deepEqual(list(path.join(disk, "tercet-analyses", drawing.id)), ["job.json", "stderr"]);
  assert.equal((await ended(await start(["screen", "@responses"]))).state, "done");

  const head = `POST /api/uploads HTTP/1.1\r\nHost: x\r\nConnection: close\r\nAuthorization: Bearer ${adminToken}\r\n`;
  const slow = await dial(server, `${head}Content-Length: ${3 * MIB}\r\n\r\n`);
  await eventually(() => list(path.join(disk, "tercet-jobs/inputs")).length === 2);
  writeFileSync(path.join(disk, "ballast"), Buffer.alloc(6 * MIB));
  slow.socket.write(Buffer.alloc(3 * MIB));
  assert.match(await slow.reply, noRoom);
  assert.match((await start(["screen", "@responses"])).body.error, noRoom);
  assert.ok((await server.play("s", "q")).done);
  assert.equal((await server.csv("/api/studies/s/responses.csv")).length, 60);
  rmSync(path.join(disk, "ballast"));
  assert.equal((await upload(MIB)).status, 200);
});
