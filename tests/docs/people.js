// Participants for the manual's studies of the example creatures.
import { readFileSync } from "node:fs";

import { serve } from "../support/server.js";
import { uniform } from "../support/simulated.js";
import { parseCsv } from "../support/tercet.js";

/** Has p1, p2, ... take a stored study as real participants, going by `truthFile` with some noise. */
export async function takePart(t, data, study, truthFile, count) {
  const server = await serve(t, [], { data });
  const truth = parseCsv(readFileSync(truthFile, "utf8"));
  const { items } = await server.admin(`/api/studies/${study}/items`);
  const rows = new Map(items.map(({ id, item }) => [id, truth.find((row) => row.item === item)]));
  const next = uniform(1);
  const blur = (value) => value - 0.3 * next();
  const quality = ({ id }) => blur(Number(rows.get(id).quality));
  const apart = (a, b) => blur(Math.hypot(...["dim1", "dim2"].map((k) => rows.get(a.id)[k] - rows.get(b.id)[k])));
  const respond = {
    triplet: ({ head, left, right }) => ({ choice: apart(head, left) < apart(head, right) ? "left" : "right" }),
    pair: ({ left, right }) => ({ choice: quality(left) > quality(right) ? "left" : "right" }),
    checklist: ({ head }) => ({ ticked: ["eyes", "nose", "tail"].filter((_, k) => quality(head) > k / 4) }),
    survey: () => ({ values: {} }),
  };
  for (let i = 1; i <= count; i++) {
    const { token, consent } = await server.enrol(study, { participant: `p${i}` });
    if (consent) await server.request("POST", "/api/consent", { token, body: { agree: true } });
    await server.play(study, `p${i}`, (trial) => ({ ...respond[trial.task](trial), rt_ms: 2000 }));
  }
  await server.settled(study);
  await server.stop();
}
