import { readdirSync, readFileSync } from "node:fs";

/** The ids of a process's children, whichever of its threads started them. */
export const childrenOf = (pid) =>
  readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
  );
