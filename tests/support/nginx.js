// One nginx worker on loopback, to measure against.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";

import { eventually } from "./server.js";
import { scratch } from "./tercet.js";

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** `rules` say what it does with every request. Their paths are within `folder`. */
export async function startNginx(rules) {
  const port = await freePort();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const folder = scratch({
    "nginx.conf": `daemon off; master_process off; pid nginx.pid; error_log stderr;
      events { worker_connections 1024; }
      http {
        access_log off; log_not_found off; keepalive_requests 1000000000; ${temporary.join(" ")}
        server { listen 127.0.0.1:${port}; location / { ${rules} } }
      }`,
  });
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
    stdio: "inherit",
  });
  const closed = once(nginx, "close");
  const stop = () => (nginx.kill(), closed);
  const url = `http://127.0.0.1:${port}`;
  await eventually(() => fetch(`${url}/ready`).catch(() => false), 5000).catch((error) => {
    stop();
    throw error;
  });
  return { url, port, folder, pid: nginx.pid, stop };
}
