// Every HTTP route, one request at a time. Of a row's routes the slowest counts.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import path from "node:path";

import { captchaStandIn } from "../../support/captcha.js";
import { startNginx } from "../../support/nginx.js";
import { memoryMb, untilIdle } from "../../support/processes.js";
import { adminToken } from "../../support/server.js";
import { root } from "../../support/tercet.js";
import { shapes } from "./inputs.js";
import { bestOf } from "./lab-peers.js";
import { lab, labs, untilCurrent, wants, withServer } from "./labs.js";
import { exportRows, firstRows, lastRows, rows } from "./route-calls.js";

const MOST_EXPORT_MB = 8;
const MOST_KEPT_BYTES = 8 << 20;
const agent = new Agent({ keepAlive: true });

/** Each row of the server's table, as { name, pattern }, in its order. */
function readRouteTable() {
  const source = readFileSync(path.join(root, "server/http/routes.c"), "utf8");
  const prefixes = [...source.matchAll(/^ +SALMON_ROUTES\("(.*)"\)/gm)].map(([, prefix]) => prefix);
  const table = [...source.matchAll(/\{"([A-Z]+)", (prefix )?"(.*?)"/g)].flatMap(([, method, prefixed, route]) =>
    (prefixed ? prefixes : [""]).map((prefix) => `${method} ${prefix}${route}`),
  );
  assert.ok(table.length > 0 && prefixes.length > 0, "the route table was not recognised");
  const wildcard = (stars) => (stars === "*" ? "[^/?]+" : ".+");
  return table.map((name) => ({ name, pattern: new RegExp(`^${name.replace(/\*+/g, wildcard)}(\\?|$)`) }));
}

/** Resolves with the seconds until the last byte, the reply's `size`, and its `bytes` unless it is very large. */
function send(url, method, payload, headers) {
  return new Promise((resolve, reject) => {
    const began = performance.now();
    const options = { method, agent, headers: { "content-type": "application/json", ...headers } };
    const call = request(url, options, (reply) => {
      const pieces = [];
      let size = 0;
      reply.on("data", (piece) => (size += piece.length) < MOST_KEPT_BYTES && pieces.push(piece));
      reply.on("end", () => {
        const took = (performance.now() - began) / 1000;
        const bytes = Buffer.concat(pieces);
        if (reply.statusCode >= 400) reject(new Error(`${method} ${url}: ${reply.statusCode} ${bytes}`));
        const isJson = reply.headers["content-type"] === "application/json" && size < MOST_KEPT_BYTES;
        resolve({ took, size, json: isJson && !reply.headers["content-encoding"] ? JSON.parse(bytes) : undefined });
      });
    });
    call.on("error", reject).end(payload);
  });
}

/** It stores an upload, and answers anything else with a file of that size. */
function nginxSeconds(nginx, { method, payload, size }) {
  const file = path.join(nginx.folder, "reply");
  writeFileSync(file, "");
  truncateSync(file, size);
  const [verb, name] = Buffer.isBuffer(payload) ? ["PUT", "upload"] : [method === "GET" ? "GET" : "POST", "reply"];
  return bestOf(async () => (await send(`${nginx.url}/${name}`, verb, payload)).took);
}

async function timeLab(bench, shape, server, nginx, note) {
  const folder = await lab(shape);
  let count = 0;
  const context = {
    server,
    folder,
    spare: path.join(server.data, "spare.db"),
    people: Array.from({ length: shapes[labs[shape].judgments].people }, (_, i) => `p${i}`),
    fresh: () => `new-${count++}`,
  };
  const caller =
    (seen) =>
    async (method, route, body, headers = { authorization: `Bearer ${adminToken}` }) => {
      const payload = Buffer.isBuffer(body) ? body : JSON.stringify(body);
      const compressed = route.startsWith("/assets") && { "accept-encoding": "gzip" };
      const { json, ...reply } = await send(server.url + route, method, payload, { ...headers, ...compressed });
      seen({ method, route, payload, ...reply });
      return json;
    };
  context.untimed = caller(() => {});

  async function measure([feature, , act, beside], allowance) {
    const best = []; // of each of its calls
    const whole = await bestOf(async () => {
      const calls = [];
      context.call = caller((call) => calls.push(call));
      const took = await act(context);
      calls.forEach((call, i) => (note(call), best[i]?.took < call.took || (best[i] = call)));
      return took ?? calls.reduce((sum, call) => sum + call.took, 0);
    }, allowance);
    const [slowest] = best.sort((a, b) => b.took - a.took);
    const { time, ...label } = beside ?? { baseline: "nginx", time: () => nginxSeconds(nginx, slowest) };
    const theirs = await bestOf(() => time(context), beside ? allowance : 1e-9);
    bench.record({ feature, shape, ours: slowest?.took ?? whole, theirs, ...label });
  }

  const time = (row, allowance) =>
    wants(bench, shape)(row) && bench.attempt(`${row[0]}, ${shape}`, () => measure(row, allowance));

  await untilCurrent(server);
  for (const row of firstRows) await time(row, 1e-9);
  await untilIdle(server);
  for (const row of exportRows) {
    writeFileSync(`/proc/${server.pid}/clear_refs`, "5"); // resets the peak
    const before = memoryMb(server, "VmRSS");
    await time(row);
    const extra = memoryMb(server, "VmHWM") - before;
    await bench.attempt(`${row[0]}, ${shape}`, async () =>
      assert.ok(extra < MOST_EXPORT_MB, `the server took ${extra} MB more`),
    );
  }
  for (const row of rows) await time(row);
  copyFileSync(path.join(folder, "data/tercet.db"), context.spare);
  for (const row of lastRows) await time(row, 1e-9);
}

export default async function (bench) {
  const all = [...firstRows, ...exportRows, ...rows, ...lastRows];
  const wanted = all.filter(([feature]) => bench.wants(feature));
  const table = readRouteTable();
  const untimed = new Set(table.map(({ name }) => name));
  const note = ({ method, route }) =>
    untimed.delete(table.find(({ pattern }) => pattern.test(`${method} ${route}`)).name);

  const cleanups = [() => agent.destroy()];
  const nginx = await startNginx(
    "root .; sendfile on; dav_methods PUT; client_max_body_size 0; error_page 405 =200 $uri;",
  );
  try {
    const { env } = await captchaStandIn({ after: (cleanup) => cleanups.push(cleanup) });
    for (const shape of Object.keys(labs))
      if (wanted.some(wants(bench, shape)))
        await bench.attempt(`routes, ${shape}`, () =>
          withServer(shape, (server) => timeLab(bench, shape, server, nginx, note), { env }),
        );
  } finally {
    for (const cleanup of [...cleanups, nginx.stop]) await cleanup();
  }
  if (wanted.length === all.length) assert.deepEqual([...untimed], [], "these routes need a row in route-calls.js");
}
