#include "store/participants.h"

#include "store/sql.h"
#include "store/studies.h"

const char *const outcome_names[OUTCOME_COUNT] = {"",     "complete", "no_consent", "screened_out",
                                                  "full", "repeat",   "left_early"};

#define PROGRESS_COLUMNS                                                                                     \
    "answered, next_trial, answered_ahead, rt_sum_ms, rt_count, checks, failed_checks, skipped, broken, "    \
    "last_answer_at"
#define PROGRESS_MARKS "?, ?, ?, ?, ?, ?, ?, ?, ?, ?"
#define SQL_PROGRESS(progress)                                                                               \
    sql_int((progress)->answered), sql_int((progress)->next_trial), sql_int((progress)->answered_ahead),     \
        sql_real((progress)->conduct.rt_sum_ms), sql_int((progress)->conduct.rt_count),                      \
        sql_int((progress)->checks), sql_int((progress)->failed_checks), sql_int((progress)->skipped),       \
        sql_int((progress)->broken), sql_optional((progress)->last_answer_at)

#define COLUMNS                                                                                              \
    "study, pool, name, version, import, secret, code, params, browser, other_browsers, file_verdict,"       \
    " total, condition, task_order, started_at, consented_at, ended_at, outcome, " PROGRESS_COLUMNS
#define SELECT_PARTICIPANT "SELECT id, " COLUMNS ", ruling, ruling_reason"
#define SELECT_COHORT SELECT_PARTICIPANT " FROM visible_participant WHERE study = ? AND pool = ? "

static Participant read_participant(Store *store, Rows *rows) {
    return (Participant){
        .id = column_int(rows, 0),
        .cohort = {column_int(rows, 1), column_word(store, rows, 2, pool_names, POOL_COUNT)},
        .name = column_text(rows, 3),
        .version = column_int(rows, 4),
        .import = column_int(rows, 5),
        .secret = column_text(rows, 6),
        .code = column_text(rows, 7),
        .params = column_text(rows, 8),
        .browser = column_text(rows, 9),
        .other_browsers = column_int(rows, 10),
        .file_verdict = column_int(rows, 11),
        .total = column_int(rows, 12),
        .condition = column_text(rows, 13),
        .task_order = column_int(rows, 14),
        .started_at = column_int(rows, 15),
        .consented_at = column_int(rows, 16),
        .ended_at = column_int(rows, 17),
        .outcome = column_word(store, rows, 18, outcome_names, OUTCOME_COUNT),
        .progress = {.answered = column_int(rows, 19),
                     .next_trial = column_int(rows, 20),
                     .answered_ahead = column_int(rows, 21),
                     .conduct = {.rt_sum_ms = sqlite3_column_double(rows, 22),
                                 .rt_count = column_int(rows, 23)},
                     .checks = column_int(rows, 24),
                     .failed_checks = column_int(rows, 25),
                     .skipped = column_int(rows, 26),
                     .broken = column_int(rows, 27),
                     .last_answer_at = column_int(rows, 28)},
        .ruling = column_int(rows, 29),
        .ruling_reason = column_text(rows, 30),
    };
}

static void visit_rows(Store *store, Rows *rows, ParticipantVisitor visit, void *user) {
    while (sql_next(store, rows)) {
        const Participant participant = read_participant(store, rows);
        visit(&participant, user);
    }
}

int64_t store_add_participant(Store *store, const Participant *participant) {
    sql_run(store,
            "INSERT INTO participant (" COLUMNS
            ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, NULL, NULL, '', " PROGRESS_MARKS ")",
            SQL_COHORT(participant->cohort), sql_text(participant->name), sql_optional(participant->version),
            sql_optional(participant->import), sql_text(participant->secret), sql_text(participant->code),
            sql_text(participant->params), sql_text(participant->browser), sql_int(participant->file_verdict),
            sql_int(participant->total), sql_text(participant->condition ? participant->condition : ""),
            sql_int(participant->task_order), sql_optional(participant->started_at),
            SQL_PROGRESS(&participant->progress));
    return sqlite3_last_insert_rowid(store->db);
}

int64_t store_find_participant(Store *store, Cohort cohort, const char *name) {
    return sql_run(store, "SELECT id FROM participant WHERE study = ? AND pool = ? AND name = ?",
                   SQL_COHORT(cohort), sql_text(name));
}

Participant *store_get_participant(Store *store, int64_t id) {
    g_autoptr(Rows) rows = sql_query(store, SELECT_PARTICIPANT " FROM participant WHERE id = ?", sql_int(id));
    if (!sql_next(store, rows))
        return NULL;
    Participant row = read_participant(store, rows);
    const char **texts[] = {&row.name,    &row.secret,    &row.code,         &row.params,
                            &row.browser, &row.condition, &row.ruling_reason};
    size_t size = sizeof row;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    Participant *copy = g_malloc(size);
    char *room = (char *)(copy + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (!*texts[i])
            continue;
        char *text = room;
        room = g_stpcpy(text, *texts[i]) + 1;
        *texts[i] = text;
    }
    *copy = row;
    return copy;
}

Participant *store_participant_named(Store *store, Cohort cohort, const char *name) {
    const int64_t id = store_find_participant(store, cohort, name);
    return id ? store_get_participant(store, id) : NULL;
}

void store_set_progress(Store *store, int64_t participant, const Progress *progress) {
    /* Any failure undoes the whole transaction, so OR FAIL spares a journal for this statement alone. */
    sql_run(store,
            "UPDATE OR FAIL participant SET (" PROGRESS_COLUMNS ") = (" PROGRESS_MARKS ") WHERE id = ?",
            SQL_PROGRESS(progress), sql_int(participant));
}

void store_set_standing(Store *store, const Participant *participant) {
    sql_run(store,
            "UPDATE participant SET params = ?, consented_at = ?, outcome = ?, ended_at = ?, code = ?"
            " WHERE id = ?",
            sql_text(participant->params), sql_optional(participant->consented_at),
            sql_text(outcome_names[participant->outcome]), sql_optional(participant->ended_at),
            sql_text(participant->code), sql_int(participant->id));
}

void store_remove_participant(Store *store, int64_t participant) {
    sql_run(store, "DELETE FROM participant WHERE id = ?", sql_int(participant));
}

/* CROSS JOIN fixes the order. SQLite would otherwise read every participant, at each enrolment. */
bool store_took_part_in_series(Store *store, Cohort cohort, const char *name) {
    return sql_run(
        store,
        "SELECT 1 FROM study AS this"
        " CROSS JOIN study AS other ON other.series = this.series AND other.id != this.id"
        " CROSS JOIN visible_participant AS person ON study = other.id AND pool = ?2"
        " AND person.name = ?3 WHERE this.id = ?1 AND outcome NOT IN ('no_consent', 'full', 'repeat')",
        SQL_COHORT(cohort), sql_text(name));
}

size_t store_count_planned(Store *store, Cohort cohort, const char *condition) {
    return sql_run(
        store,
        "SELECT count(*) FROM participant WHERE study = ? AND pool = ? AND condition = ? AND total > 0",
        SQL_COHORT(cohort), sql_text(condition));
}

void store_set_file_verdict(Store *store, int64_t participant, FileVerdict verdict) {
    sql_run(store, "UPDATE participant SET file_verdict = ? WHERE id = ?", sql_int(verdict),
            sql_int(participant));
}

void store_note_browser(Store *store, int64_t participant, const char *browser) {
    sql_run(store,
            "UPDATE participant SET browser = ?2, other_browsers = other_browsers + 1"
            " WHERE id = ?1 AND (browser = ?2) IS NOT TRUE",
            sql_int(participant), sql_text(browser));
}

void store_each_participant(Store *store, Cohort cohort, ParticipantVisitor visit, void *user) {
    g_autoptr(Rows) rows = sql_query(store, SELECT_COHORT "ORDER BY id", SQL_COHORT(cohort));
    visit_rows(store, rows, visit, user);
}

void store_page_participants(Store *store, Cohort cohort, size_t offset, size_t limit,
                             ParticipantVisitor visit, void *user) {
    g_autoptr(Rows) rows = sql_query(store, SELECT_COHORT "ORDER BY id DESC LIMIT ? OFFSET ?",
                                     SQL_COHORT(cohort), sql_int((int64_t)limit), sql_int((int64_t)offset));
    visit_rows(store, rows, visit, user);
}

#define VISIBLE_HEADS "(import = 0 OR (SELECT complete FROM import WHERE id = headcount.import))"

Headcount store_headcount(Store *store, Cohort cohort) {
    g_autoptr(Rows) rows =
        sql_query(store,
                  "SELECT sum(participants), sum(answers), sum(broken), sum(changes) FROM headcount"
                  " WHERE study = ? AND pool = ? AND " VISIBLE_HEADS,
                  SQL_COHORT(cohort));
    return sql_next(store, rows) ? (Headcount){column_int(rows, 0), column_int(rows, 1), column_int(rows, 2),
                                               column_int(rows, 3)}
                                 : (Headcount){0};
}

bool cohort_marks_equal(CohortMark a, CohortMark b) {
    return a.version == b.version && a.revision == b.revision && a.changes == b.changes;
}

GArray *store_list_cohorts(Store *store) {
    GArray *marks = g_array_new(false, false, sizeof(CohortMark));
    g_autoptr(Rows) rows =
        sql_query(store, "SELECT id, version, revision, pool, changes FROM study LEFT JOIN headcount"
                         " ON study = id AND " VISIBLE_HEADS " WHERE version IS NOT NULL ORDER BY name");
    for (int64_t previous = 0; sql_next(store, rows); previous = column_int(rows, 0)) {
        const int64_t study = column_int(rows, 0);
        for (Pool pool = 0; study != previous && pool < POOL_COUNT; pool++)
            g_array_append_vals(marks,
                                &(CohortMark){{study, pool}, column_int(rows, 1), column_int(rows, 2), 0}, 1);
        if (!column_null(rows, 3)) {
            const Pool pool = column_word(store, rows, 3, pool_names, POOL_COUNT);
            g_array_index(marks, CohortMark, marks->len - POOL_COUNT + pool).changes += column_int(rows, 4);
        }
    }
    return marks;
}

bool store_has_enrolled(Store *store, Cohort cohort) {
    return sql_run(store, "SELECT 1 FROM participant WHERE study = ? AND pool = ? AND import IS NULL",
                   SQL_COHORT(cohort));
}

bool store_has_consents(Store *store, Cohort cohort) {
    return sql_run(store, "SELECT 1 FROM participant WHERE study = ? AND pool = ? AND consented_at",
                   SQL_COHORT(cohort));
}

bool store_remove_some(Store *store, Cohort cohort) {
    g_assert(cohort.pool != POOL_REAL);
    store_revise_study(store, cohort.study);
    sql_run(store, "DELETE FROM fit WHERE study = ? AND pool = ?", SQL_COHORT(cohort));
    /* A block of answer_once at a time, which the trigger would search again for each of its participants. */
    const int64_t first =
        sql_run(store, "SELECT min(id) FROM participant WHERE study = ? AND pool = ?", SQL_COHORT(cohort));
    sql_run(store, "DELETE FROM answer WHERE +study = ? AND +pool = ? AND participant >> 6 = ? >> 6",
            SQL_COHORT(cohort), sql_int(first));
    sql_run(store, "DELETE FROM participant WHERE study = ? AND pool = ? AND id <= ? | 63",
            SQL_COHORT(cohort), sql_int(first));
    return first;
}
