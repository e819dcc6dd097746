// What a running process uses, and has started.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** `field` is VmRSS for now, or VmHWM for the peak. */
export const memoryMb = ({ pid }, field) =>
  Math.round(readFileSync(`/proc/${pid}/status`, "utf8").match(`${field}:\\s+(\\d+) kB`)[1] / 1024);

export function cpuSeconds({ pid }) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** A server's forecast may run for a while after the last answer. */
export async function untilIdle(server) {
  for (let before = -1; cpuSeconds(server) - before > 0.03; await sleep(5000)) before = cpuSeconds(server);
}

/** The ids of a process's children, whichever of its threads started them. */
export const childrenOf = (pid) =>
  readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
  );
