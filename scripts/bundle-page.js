// Writes the participant page as one file, so that a bad network has only one request to lose, and beside it
// the part of the content security policy that lets its script and styles run. Writes the template of reports too,
// and the dashboard's scripts and styles.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { gzipSync } from "node:zlib";

const { buildSync } = createRequire(path.resolve("web/package.json"))("esbuild");
const [folder] = process.argv.slice(2);

const bundle = (options) => buildSync({ bundle: true, minify: true, write: false, ...options }).outputFiles[0].text;
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const script = bundle({
  entryPoints: ["web/participant/main.js"],
  format: "esm",
  target: "es2022",
  // server.js finds the server's root from its own address.
  define: { "import.meta.url": "serverModule" },
  banner: { js: 'const serverModule=new URL("../assets/shared/server.js",location.href);' },
});
const styles = ["shared/base", "participant/participant", "participant/player"]
  .map((name) => bundle({ entryPoints: [`web/${name}.css`] }))
  .join("");
const icon = readFileSync("web/shared/icon.svg", "base64");
const iconLink = `<link rel="icon" href="data:image/svg+xml;base64,${icon}" />`;

const parts = `${iconLink}
<style>${styles}</style>
<script type="module">${script}</script>`;
const page = readFileSync("web/participant/index.html", "utf8").replace("<!-- filled in by the build -->", () => parts);
writeFileSync(path.join(folder, "page.policy"), `style-src ${hash(styles)} {more}; script-src ${hash(script)} {more}`);
writeFileSync(path.join(folder, "page.html"), page);

/** With a compressed copy, so that the server need not make one. */
function writeAsset(name, contents) {
  writeFileSync(path.join(folder, name), contents);
  writeFileSync(path.join(folder, `${name}.gz`), gzipSync(contents));
}

// A browser would ask for each of a hundred modules at every visit.
for (const name of ["main.js", "main.css"])
  writeAsset(name, bundle({ entryPoints: [`web/dashboard/${name}`], format: "esm", target: "es2022", minify: false }));
writeAsset("d3.js", readFileSync("web/node_modules/d3/dist/d3.min.js"));
writeAsset("plot.js", readFileSync("web/node_modules/@observablehq/plot/dist/plot.umd.min.js"));

// The dashboard's YAML library comes as many modules.
const yaml = {
  contents: 'export { LineCounter, isCollection, isScalar, parseDocument, visit } from "yaml"',
  resolveDir: "web",
};
writeAsset("yaml.js", bundle({ stdin: yaml, format: "esm", target: "es2022" }));

/** @param {string} name of a package, whose licence asks to go with every copy */
const library = (name, file) =>
  `/*\n${readFileSync(`web/node_modules/${name}/LICENSE`, "utf8")}*/\n${readFileSync(`web/node_modules/${name}/dist/${file}`, "utf8")}`;
const reportScripts = [
  library("d3", "d3.min.js"),
  library("@observablehq/plot", "plot.umd.min.js"),
  bundle({ entryPoints: ["web/report/main.js"], format: "iife", target: "es2022" }),
];
const reportStyles = bundle({ entryPoints: ["web/report/report.css"] });
const policy = [
  "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:",
  `style-src ${hash(reportStyles)}`,
  `script-src ${reportScripts.map(hash).join(" ")}`,
].join("; ");
const head = `<meta http-equiv="Content-Security-Policy" content="${policy}" />${iconLink}<style>${reportStyles}</style>`;
const report = readFileSync("web/report/index.html", "utf8")
  .replace("<!-- the build's styles -->", () => head)
  .replace("<!-- the build's scripts -->", () => reportScripts.map((text) => `<script>${text}</script>`).join("\n"));
writeFileSync(path.join(folder, "report.html"), report);
