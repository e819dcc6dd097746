// What the sqlite3 shell, zip and libsodium take for the server's jobs.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

const execute = promisify(execFile);

export async function seconds(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** The best of as many tries as fit into `allowance` seconds, and at least one. `attempt` resolves with its seconds. */
export async function bestOf(attempt, allowance = 0.3) {
  let best = Infinity;
  for (let spent = 0, tries = 0; spent < allowance && tries < 10; tries++) {
    const took = await attempt();
    spent += took;
    best = Math.min(best, took);
  }
  return best;
}

export const shell = (line, cwd) => execute("sh", ["-ec", line], { cwd, maxBuffer: 1 << 28 });
export const sqlite = (database, lines, cwd) =>
  execute("sqlite3", ["-bail", database, ...lines], { cwd, maxBuffer: 1 << 28 });

/** The code prints the seconds that it took, without its imports. */
export const python = async (program, code, ...words) =>
  Number((await execute(program, ["-c", code, ...words])).stdout);

const OF_S = "(SELECT id FROM study WHERE name = 's')";
const item = (alias, column) => `LEFT JOIN item ${alias} ON ${alias}.study = a.study AND ${alias}.number = ${column}`;

/** Much the same columns as Tercet's tables of the study `s`. */
export const tableQueries = {
  responses: `SELECT p.name, n, t.type, h.name, iif(sides_known, l.name, NULL), iif(sides_known, r.name, NULL),
      iif(choice = 'left', l.name, r.name), iif(choice = 'left', r.name, l.name), rt_ms, role,
      iif(rt_sum_ms < 1500 * rt_count, 'TRUE', 'FALSE'), t.name, a.condition, sampler, choice, answered_at, a.pool,
      NULL, correct, hidden_ms, ignored, input, width, height
    FROM visible_answer a CROSS JOIN participant p ON p.id = a.participant CROSS JOIN task t ON t.id = a.task
      ${item("h", "head")} ${item("l", "left_item")} ${item("r", "right_item")}
    WHERE a.study = ${OF_S} AND a.pool = 'real' ORDER BY a.id`,
  participants: `SELECT *, rt_sum_ms / rt_count FROM visible_participant WHERE study = ${OF_S} AND pool = 'real'`,
};

export const exportTable = (database, table, file) =>
  sqlite(database, [".mode csv", ".headers on", `.once '${file}'`, tableQueries[table]]);

/** Into the same tables, as the study `new`. */
export const importTriplets = (database, file) =>
  sqlite(database, [
    `.import --csv --schema temp '${file}' file`,
    `BEGIN;
    INSERT INTO study (id, name, seed, secret) VALUES (1000, 'new', 1, '');
    INSERT INTO item SELECT 1000, row_number() OVER () - 1, head, NULL, '' FROM (SELECT DISTINCT head FROM file);
    INSERT INTO participant (study, pool, name, total, condition, task_order, outcome, answered, rt_sum_ms, rt_count)
      SELECT 1000, 'real', participant, 0, '', 0, '', count(*), sum(rt_ms), count(*) FROM file GROUP BY participant;
    INSERT INTO answer (participant, n, study, pool, task, condition, role, sampler, head, left_item, right_item,
        sides_known, choice, rt_ms, file_excluded)
      SELECT p.id, f.rowid, 1000, 'real', 1, '', 'train', 'random', h.number, w.number, l.number, 0, 'left', rt_ms, 0
      FROM file f CROSS JOIN participant p ON p.study = 1000 AND p.pool = 'real' AND p.name = f.participant
        CROSS JOIN item h ON h.study = 1000 AND h.name = f.head
        CROSS JOIN item w ON w.study = 1000 AND w.name = f.winner
        CROSS JOIN item l ON l.study = 1000 AND l.name = f.loser;
    COMMIT`,
  ]);

export const eraseParticipant = (database, name) =>
  sqlite(database, [`DELETE FROM participant WHERE study = ${OF_S} AND name = '${name}'`, "VACUUM"]);

const HASH_ONCE = `import ctypes, ctypes.util, time
sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
sodium.sodium_init()
size = ctypes.c_ulonglong
began = time.perf_counter()
assert sodium.crypto_pwhash_str(ctypes.create_string_buffer(128), b"password", size(8), size(2), size(64 << 20)) == 0
print(time.perf_counter() - began)`;

export const argon2 = () => bestOf(() => python("python3", HASH_ONCE));
