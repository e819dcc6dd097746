// A disk that can fill: a tmpfs that only the server sees, and others at /proc/PID/root.
import { spawnSync } from "node:child_process";

import { scratch } from "./tercet.js";

const inOwnMounts = ["unshare", "--map-root-user", "--mount"];
export const canMount = spawnSync(inOwnMounts[0], [...inOwnMounts.slice(1), "true"]).status === 0;

/** Options for `serve`. */
export function smallDisk(mebibytes) {
  const data = scratch();
  const mount = `mount -t tmpfs -o size=${mebibytes}m tmpfs "$0" && exec "$@"`;
  return { data, wrapper: [...inOwnMounts, "sh", "-c", mount, data] };
}
