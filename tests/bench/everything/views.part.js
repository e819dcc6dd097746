// The participant page and each view of the dashboard in Chromium, until it is drawn.
import { openDashboard, launch } from "../../support/browser.js";
import { listen } from "../../support/proxy.js";
import { bestOf, seconds } from "./lab-peers.js";
import { labs, PATIENCE_MS, untilCurrent, wants, withServer } from "./labs.js";

const [ANSWERS, ITEMS, IMAGES, STUDIES] = ["many answers", "many items", "large images", "many studies"];
const stage = (name) => `study=s&stage=${name}`;

// Each with its large shapes, and for each of its addresses what is there once it is drawn.
const VIEWS = [
  ["Dashboard: the list of studies", [STUDIES], { "": ".studies" }],
  ["Dashboard: Set up", [ITEMS, IMAGES], { [stage("setup")]: "section[aria-label=Settings] input" }],
  ["Dashboard: Rehearse", [ANSWERS, ITEMS], { [stage("rehearse")]: ".rehearsal" }],
  [
    "Dashboard: Collect",
    [ANSWERS, ITEMS],
    { [stage("collect")]: "section[aria-label=Participants] td, section[aria-label='Coverage of items'] svg" },
  ],
  ["Dashboard: Explore", [ANSWERS, ITEMS, IMAGES], { [stage("explore")]: "section[aria-label='Similarity map'] svg" }],
  ["Dashboard: Analyse", [ANSWERS, ITEMS], { [stage("analyse")]: "section.panel" }],
  ["Dashboard: Publish", [ANSWERS, ITEMS], { [stage("publish")]: "section.panel" }],
  [
    "Dashboard: accounts, members, a new study",
    [STUDIES],
    { people: ".entries li", "members=s": ".entries li", account: ".accounts", new: "input[type=radio]" },
  ],
];

// These are opened with nothing in the browser's cache.
const PAGES = [
  ["Dashboard: the first load", [STUDIES], () => "/admin", ".studies"],
  [
    "Participant page: the first trial",
    [ITEMS, IMAGES],
    (visitor) => `/s/s?participant=${visitor}`,
    "[data-trial] [data-place] img",
  ],
];

/** Runs in the page. It presses whatever leads on from the instructions. */
async function drawn([hash, marks]) {
  const began = performance.now();
  if (hash !== null && hash !== location.hash.slice(1)) {
    location.hash = hash;
    await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true })); // the old view has gone
  }
  while (!marks.split(", ").every((mark) => document.querySelector(mark))) {
    if (performance.now() - began > 60_000) throw new Error(`${location.href} never showed ${marks}`);
    if (location.pathname.startsWith("/s/")) document.querySelector("main button")?.click();
    await new Promise(requestAnimationFrame);
  }
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return (performance.now() - began) / 1000;
}

const load = (page, url, marks) =>
  seconds(async () => {
    await page.goto(url, { waitUntil: "commit", timeout: PATIENCE_MS });
    await page.evaluate(drawn, [null, marks]);
  });

async function timeLab(bench, shape, server, page, blank) {
  const record = (feature, ours) => bench.record({ feature, shape, ours, theirs: blank, baseline: "a blank page" });
  await untilCurrent(server);
  await openDashboard(page, server, "linked", "publish");
  const show = async (hash, marks) => {
    await page.evaluate(drawn, hash === "account" ? ["", ".studies"] : ["account", ".accounts input[type=password]"]);
    return page.evaluate(drawn, [hash, marks]);
  };
  for (const [feature, , addresses] of VIEWS.filter(wants(bench, shape))) {
    const times = [];
    for (const [hash, marks] of Object.entries(addresses)) times.push(await bestOf(() => show(hash, marks), 0.2));
    record(feature, Math.max(...times));
  }

  const session = await page.context().newCDPSession(page);
  let visitors = 0;
  for (const [feature, , address, marks] of PAGES.filter(wants(bench, shape))) {
    const attempt = async () => {
      await page.goto("about:blank");
      await session.send("Network.clearBrowserCache");
      return load(page, server.url + address(`new-${visitors++}`), marks);
    };
    record(feature, await bestOf(attempt, 1));
  }
}

export default async function (bench) {
  const wanted = [...VIEWS, ...PAGES].filter(([feature]) => bench.wants(feature));
  if (wanted.length === 0) return;
  const browser = await launch();
  const cleanups = [() => browser.close()];
  try {
    const { url } = await listen({ after: (cleanup) => cleanups.push(cleanup) }, (_, reply) =>
      reply.setHeader("content-type", "text/html").end("<!doctype html><p>Blank"),
    );
    const empty = await browser.newPage();
    const blank = await bestOf(() => load(empty, url, "p"), 1);
    for (const shape of Object.keys(labs))
      if (wanted.some(wants(bench, shape)))
        await bench.attempt(`views, ${shape}`, () =>
          withServer(shape, async (server) => {
            const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
            await timeLab(bench, shape, server, page, blank);
            await page.close();
          }),
        );
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
