// The networks that a study's people are set beside. Each is an analysis that the server keeps.
import { labelsOf } from "../../results/categories.js";
import { givesNetwork, networkOf, UPLOADED, withOwnNames } from "../../results/networks.js";
import { element, setText } from "../../shared/dom.js";
import { request } from "../../shared/server.js";
import { explain, studyRoute } from "../api.js";
import { jobView } from "../jobs.js";
import { dataTable, localTime } from "../parts.js";
import { upload } from "../upload.js";

/** @typedef {import("../../results/networks.js").Network} Network */
/** @typedef {{ phase: string, items: number, feedback: boolean, labels: string[], conditions: string[] | null }} Phase */

const MODELS = ["resnet50", "resnet18", "alexnet"];
// The paper's 10 epochs of 20,000 images. Ten of a study's 150 would leave the network all but untrained.
const IMAGES_SEEN = 200_000;
const EPOCHS = { least: 10, most: 10_000 };

/**
 * @param {import("../api.js").Context} context
 * @param {() => { labels: string[], condition: string, phases: Phase[] }} shown what the chart is about
 */
export function networkTools(context, shown) {
  /** @type {Map<string, Network>} by job, which never changes once it is done */
  const known = new Map();
  const route = studyRoute(context, "analyses");
  const problem = element("p", { class: "problem", role: "alert" });
  const waiting = element("p", { class: "caption" });

  /** @param {Network} network */
  function removeButton({ job, name }) {
    const button = element("button", { type: "button", class: "button", "aria-label": `Remove ${name}` }, "Remove");
    button.addEventListener("click", async () => {
      if (!confirm(`Remove ${name} from this study?`)) return;
      const failure = await request("DELETE", `/api/jobs/${job}/files`).then(() => "", explain);
      setText(problem, failure);
      context.refresh();
    });
    return button;
  }
  /** @type {import("../parts.js").Column<Network>[]} */
  const columns = [
    { title: "Network", cell: ({ name }) => name },
    { title: "Labels", cell: labelsOf },
    { title: "Source", cell: ({ source, at }) => `${source}, ${localTime(at)}` },
    { title: "Actions", style: "owner-only", cell: removeButton },
  ];
  const table = dataTable("Table of networks", columns);
  /** @param {import("../jobs.js").Job} job */
  function show({ result }) {
    context.refresh();
    const { labels } = result.networks?.[0] ?? result;
    const fits = labelsOf({ labels }) === labelsOf(shown());
    return [fits ? "Added to the chart." : `Kept, but not in this chart: its labels are ${labels.join(" and ")}.`];
  }

  const model = element("select", {}, ...MODELS.map((name) => element("option", {}, name)));
  const train = element(
    "form",
    { class: "fields owner-only" },
    element("label", {}, "Pretrained network", model),
    element("button", { class: "button" }, "Train on this study’s images"),
  );
  const training = jobView(train, {
    doing: "Training the last layer, then testing. It goes on if you leave this page…",
    start() {
      const { phases, condition } = shown();
      const taught = /** @type {Phase} */ (phases.find(({ feedback }) => feedback));
      const tests = phases.flatMap(({ phase, feedback }) => (feedback ? [] : `@task/${phase}`));
      const epochs = Math.min(Math.max(Math.round(IMAGES_SEEN / taught.items), EPOCHS.least), EPOCHS.most);
      const command = ["relations", "train", `@task/${taught.phase}`, "--model", model.value, "-o", "run"];
      command.push(
        "--epochs",
        String(epochs),
        ...(tests.length ? ["--then", "relations", "test", "run", ...tests] : []),
      );
      return request("POST", route, { body: { command, condition: condition || null } });
    },
    show,
  });

  const file = element("input", { type: "file", accept: ".json,application/json", required: "" });
  const send = element(
    "form",
    { class: "fields owner-only" },
    element(
      "label",
      {},
      element("span", {}, "Or the output of ", element("code", {}, "tercet relations test --json")),
      file,
    ),
    element("button", { class: "button" }, "Upload"),
  );
  const sending = jobView(send, {
    doing: "Reading…",
    reword: (text) => text.replaceAll(UPLOADED, file.files?.[0]?.name ?? UPLOADED),
    async start(_, signal) {
      const files = { [UPLOADED]: await upload(/** @type {FileList} */ (file.files)[0], signal) };
      const command = ["categories", "--network", UPLOADED];
      return request("POST", route, { body: { command, files } });
    },
    show,
  });

  return {
    node: element(
      "div",
      { class: "networks" },
      element("h3", {}, "Networks"),
      table.node,
      problem,
      waiting,
      train,
      training,
      send,
      sending,
    ),

    /** Resolves with the study's networks, oldest first, each under a name of its own. */
    async list() {
      /** @type {{ id: string, state: string, analysis: string[] }[]} */
      const jobs = (await request("GET", route)).analyses.filter(givesNetwork).reverse();
      /** @type {Network[]} */
      const found = [];
      for (const { id } of jobs.filter(({ state }) => state === "done")) {
        const network = known.get(id) ?? networkOf(await request("GET", `/api/jobs/${id}`));
        known.set(id, network);
        found.push(network);
      }
      const networks = withOwnNames(found);
      const busy = jobs.some(({ state }) => state === "queued" || state === "running");
      setText(waiting, busy ? "A network is on its way, and will appear in the chart by itself." : "");
      table.node.hidden = networks.length === 0;
      table.show(networks);
      return networks;
    },
  };
}
