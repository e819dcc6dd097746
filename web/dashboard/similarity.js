// The live embedding of a triplet or odd-one-out question, and how well it predicts people.
import { drawAccuracy } from "../figures/accuracy.js";
import { metricOf } from "../figures/space.js";
import { element } from "../shared/dom.js";
import { request } from "../shared/server.js";
import { changesOnly, studyRoute, withAddresses } from "./api.js";
import { covariateSource } from "./explore/covariates.js";
import { mapCard } from "./explore/map-card.js";
import { dimensionsCard, heatMapCard, stripsCard } from "./explore/space-cards.js";
import { liveFigure } from "./live-figure.js";
import { card, count, novelty, questionChooser } from "./parts.js";

/** @param {import("./api.js").Context} context */
function accuracyCard({ pool, signal }) {
  const figure = liveFigure(signal);
  const rows = element("dl", { class: "facts" });
  const warning = element("p", { class: "warning" }, "The fit has not converged yet, so the map may still move.");
  const advice = element(
    "p",
    { class: "caption" },
    "Agreement needs validation trials. Add some under Set up, as “Same for everybody”.",
  );
  const meaning = [
    "Accuracy is how often the map predicts an answer that it was not fitted to.",
    "Agreement is how often people side with the majority on the questions that everyone sees. " +
      "It is about the best that any map can do on those.",
    "This live fit is provisional. For a paper, make the final one under Analyse.",
  ].map((text) => element("p", { class: "caption" }, text));
  const isNew = novelty();
  return {
    node: card({ title: "Accuracy and agreement", pool }, figure.node, rows, warning, ...meaning, advice),
    /** @param {import("./api.js").Question} question */
    update(question) {
      if (!isNew(question)) return;
      figure.show((width) => drawAccuracy(question, width));
      advice.hidden = Boolean(question.validation);
      warning.hidden = question.converged !== false;
      const used = { "Fitted to": question.train, "Held out": question.test, Validation: question.validation };
      rows.replaceChildren(
        ...Object.entries(used).flatMap(([name, answers]) => [
          element("dt", {}, name),
          element("dd", {}, count(answers ?? 0, "answer")),
        ]),
      );
    },
  };
}

/**
 * @param {import("./api.js").Context} context
 * @param {boolean} inDepth adds the other views of the embedding, and what takes further fits
 * @returns {import("./api.js").Panel}
 */
function embeddingPanel(context, inDepth) {
  /** @type {import("../figures/map.js").EmbeddedItem[]} */
  let items = [];
  const load = changesOnly();
  const loadCovariates = covariateSource(context);
  const questions = questionChooser(["triplet", "odd_one_out"], context.refresh);
  const map = mapCard(context, questions.node);
  const accuracy = accuracyCard(context);
  const [strips, heatMap, dimensions] = [stripsCard(context), heatMapCard(context), dimensionsCard(context)];
  const refits = inDepth && context.pool !== "preview"; // analyses never take previews
  const further = inDepth
    ? [strips.node, element("div", { class: "similarity" }, heatMap.node, accuracy.node), refits && dimensions.node]
    : [accuracy.node];
  const node = element("div", { class: "stack", hidden: "" }, map.node, ...further);
  return {
    node,
    async update(status) {
      const question = questions.chosen(status);
      node.hidden = !question;
      if (!question) return;
      accuracy.update(question);
      const { task, condition } = question;
      const { analyses } = await request("GET", studyRoute(context, "analyses"));
      const covariates = await loadCovariates(status, analyses);
      const reply = await load(studyRoute(context, "embedding", { task, condition }), question);
      if (reply) items = withAddresses(reply.items);
      for (const { node } of [strips, heatMap, dimensions]) node.hidden = !items.length;
      if (reply && inDepth && items.length) {
        strips.show(items);
        heatMap.show(items, metricOf(question.model));
      }
      const kept = refits ? { analyses, owner: status.role === "owner" } : undefined;
      await map.update(question, { items, covariates, kept });
      if (kept && items.length) await dimensions.update(question, kept);
    },
  };
}

/** @param {import("./api.js").Context} context */
export const similarityPanel = (context) => embeddingPanel(context, false);

/** @param {import("./api.js").Context} context */
export const spacePanel = (context) => embeddingPanel(context, true);
