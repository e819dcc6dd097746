// Cross-builds the packages for arm64, and runs the networks' kernels, a fit and the server under qemu.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";

import { answers, csv, space } from "../support/simulated.js";
import { assertNear } from "../support/tercet.js";
import { builder, Root } from "./roots.js";

const root = new Root("arm64", builder().path);
const run = (command, options) => root.run(command, { cwd: "/src", ...options });
run("dpkg --add-architecture arm64 && make deb CROSS=arm64");

// The same folder and tools as the package's build, so that only the tests are compiled.
root.install("libcmocka-dev:arm64 libcsv-dev:arm64");
const objects = "/src/build/deb/arm64/objects";
const tests = ["layers", "embed", "rank", "table", "image_decode"].map((name) => `${objects}/tests/unit/test_${name}`);
run(`make BUILD=${objects} CC=aarch64-linux-gnu-gcc PKG_CONFIG=aarch64-linux-gnu-pkg-config ${tests.join(" ")}`);
for (const test of tests) run(`qemu-aarch64 ${test}`);

run("apt-get install -y -qq --no-install-recommends ./build/deb/tercet_*_arm64.deb");
const tercet = "qemu-aarch64 /usr/bin/tercet";
const truth = space(20, 2);
const rows = answers(truth, 3000);
writeFileSync(root.at("src/train.csv"), csv("head,winner,loser", rows.slice(0, 2000)));
writeFileSync(root.at("src/test.csv"), csv("head,winner,loser", rows.slice(2000)));
writeFileSync(root.at("src/truth.csv"), csv("item,x,y", [...truth.entries()]));
const result = (words) => JSON.parse(run(`${tercet} ${words} --json`, { capture: true }));
const fit = result("fit train.csv --test test.csv --dims 2 --model ste --starts 2");
const best = result("score truth.csv test.csv").accuracy;
console.log(`The fit predicts ${fit.test_accuracy} of new answers, and the true space ${best}.`);
assertNear(fit.test_accuracy, best, 0.02);
assert.match(readFileSync(root.at("usr/share/bash-completion/completions/tercet"), "utf8"), /--dims/);

run(`${tercet} init /study`);
await root.assertServes(`${tercet} serve /study/study.yaml --data /data --port 0`);
root.remove();
