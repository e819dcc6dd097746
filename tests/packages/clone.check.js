// The README's first command, on a system that has nothing but git and make.
import { builder } from "./roots.js";

await builder({ fresh: true }).assertServes("make run PORT=0", { cwd: "/src" });
