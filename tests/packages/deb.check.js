// `make dist`, `make deb` in its tarball, and the packages on a bare system.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { builder, host, Root } from "./roots.js";

const source = builder();
source.run("make dist && rm -rf /dist && mkdir /dist && tar -xf build/*.tar.gz -C /dist --strip-components 1", {
  cwd: "/src",
});
source.run("make deb", { cwd: "/dist" });
source.install("lintian");
// The address of the maintainer is a placeholder.
source.run(
  "lintian --allow-root --suppress-tags bogus-mail-host,bogus-mail-host-in-debian-changelog --fail-on error build/deb/*.changes",
  { cwd: "/dist" },
);

const root = new Root("deb");
host("sh", "-c", 'cp "$0"/*.deb "$1"', source.at("dist/build/deb"), root.at("root"));
root.install("/root/tercet_*.deb");
root.run("test -L /etc/systemd/system/multi-user.target.wants/tercet.service");
assert.equal(root.run("systemd-analyze verify --man=no tercet.service 2>&1", { capture: true }), "");

// No systemd runs here, so this makes the unit's folders and starts its command as its user.
const unit = readFileSync(root.at("lib/systemd/system/tercet.service"), "utf8");
const setting = (name) => unit.match(new RegExp(`^${name}=(.*)`, "m"))[1];
root.run(`install -d -m 700 -o ${setting("User")} ${setting("StateDirectory")}`, { cwd: "/var/lib" });
root.run("tercet init /srv/my-study");
const start = `TERCET_OPTIONS='--port 0 /srv/my-study/study.yaml'; ${setting("ExecStart")}`;
await root.assertServes(start, { user: setting("User") });

root.install("/root/libtercet*.deb gcc libc6-dev pkg-config");
host("cp", "tests/packages/library_user.c", root.at("root"));
root.run("gcc library_user.c $(pkg-config --cflags --libs tercet)", { cwd: "/root" });
root.run("tercet export --data /var/lib/tercet -o /tmp/results", { user: setting("User") });
root.run("printf 'winner,loser\\na,b\\nb,c\\na,c\\n' >pairs.csv && ./a.out rank pairs.csv", { cwd: "/root" });

const data = () => root.run("find /var/lib/tercet* -type f -exec sha256sum {} + | sort", { capture: true });
const before = data();
assert.match(before, /\.db$/m);
root.run("apt-get purge -y -qq tercet libtercet0 libtercet-dev && test ! -e /usr/bin/tercet && id tercet");
assert.equal(data(), before);
root.remove();
