// The studies that everything is timed on. A large study has 100,000 answers, 500 people or 200 items.
import { appendFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { answers, space, uniform } from "../../support/simulated.js";
import { scratch } from "../../support/tercet.js";

const LONG = "drawings/2026 second wave/école du quartier nord/";

export const shapes = {
  small: { items: 64, people: 50, triplets: 160, pairs: 40, name: (i) => `w${i}` },
  "many answers": { items: 40, people: 5000, triplets: 160, pairs: 40, name: (i) => `w${i}` },
  "many items": { items: 2000, people: 1000, triplets: 80, pairs: 20, name: (i) => `${LONG}${i}/${LONG}page ${i}` },
};

const made = new Map();

/**
 * A folder with items.csv, triplets.csv, pairs.csv and truth.csv, the three-dimensional map behind the answers.
 * Pairs go by its first dimension. A tenth of the people answer too fast.
 */
export function study(shape) {
  if (made.has(shape)) return made.get(shape);
  const { items, people, triplets, pairs, name } = shapes[shape];
  const points = space(items, 3, 11);
  const next = uniform(12);
  const folder = scratch();
  const file = (base, header, rows = []) =>
    writeFileSync(path.join(folder, base), [header, ...rows].map((row) => `${row}\n`).join(""));
  file(
    "items.csv",
    "item",
    points.map((_, i) => name(i)),
  );
  file(
    "truth.csv",
    "item,dim1,dim2,dim3",
    points.map((point, i) => [name(i), ...point]),
  );
  file("triplets.csv", "participant,head,winner,loser,rt_ms");
  file("pairs.csv", "participant,winner,loser,rt_ms");
  for (let person = 0; person < people; person++) {
    const line = (row) => `p${person},${row.map(name)},${Math.round((person % 10 ? 2000 : 300) + 2000 * next())}\n`;
    const add = (base, rows) => appendFileSync(path.join(folder, base), rows.map(line).join(""));
    add("triplets.csv", answers(points, triplets, { seed: 1e5 * person + 1 }));
    const better = answers(points, pairs, { seed: 1e5 * person + 2, rule: (_, option) => option[0] });
    add(
      "pairs.csv",
      better.map((row) => row.slice(1)),
    );
  }
  made.set(shape, folder);
  return folder;
}
