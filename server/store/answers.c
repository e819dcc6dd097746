#include "store/answers.h"

#include "store/sql.h"

enum { ROWS_PER_READ = 4096 };

/* Given "column = value", SQLite puts the value into the expressions of answer_once, no longer recognises
 * them, and reads the whole table. BETWEEN, or a + before the column, prevents that. */
#define OF_PARTICIPANT "participant BETWEEN ?1 AND ?1"

const char *const choice_names[CHOICE_COUNT] = {"", "left", "right", "middle", "skip", "broken", "form"};

static SqlValue sql_item(uint32_t item) {
    return item == NO_ITEM ? sql_null() : sql_int(item);
}

static uint32_t column_item(Rows *rows, int column) {
    return column_null(rows, column) ? NO_ITEM : column_int(rows, column);
}

void store_add_answer(Store *store, Cohort cohort, int64_t import, const Answer *answer) {
    const Circumstances *how = &answer->how;
    sql_run(store,
            "INSERT INTO answer (study, pool, import, participant, n, task, condition, role, sampler, head,"
            " left_item, right_item, sides_known, choice, rt_ms, answered_at, file_excluded, form, correct, "
            "hidden_ms, ignored, input, width, height)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            SQL_COHORT(cohort), sql_optional(import), sql_int(answer->participant), sql_int(answer->n),
            sql_int(answer->task), sql_text(answer->condition), sql_text(role_names[answer->role]),
            sql_text(sampler_names[answer->sampler]), sql_item(answer->head), sql_item(answer->left),
            sql_item(answer->right), sql_int(answer->sides_known), sql_text(choice_names[answer->choice]),
            sql_real(answer->rt_ms), sql_optional(answer->answered_at), sql_int(answer->file_excluded),
            sql_text(answer->form), answer->scored ? sql_int(answer->correct) : sql_null(),
            sql_real(how->known ? how->hidden_ms : NAN), how->known ? sql_int(how->ignored) : sql_null(),
            sql_text(how->input), sql_optional(how->width), sql_optional(how->height));
}

bool store_has_answer(Store *store, const Answer *answer) {
    return sql_run(
        store,
        "SELECT 1 FROM answer WHERE participant >> 6 = ?1 >> 6 AND n >> 3 = ?2 >> 3 AND " OF_PARTICIPANT
        " AND +n = ?2"
        " AND head = ? AND left_item = ? AND right_item = ? AND choice = ? AND rt_ms = ?",
        sql_int(answer->participant), sql_int(answer->n), sql_item(answer->head), sql_item(answer->left),
        sql_item(answer->right), sql_text(choice_names[answer->choice]), sql_real(answer->rt_ms));
}

bool store_has_condition(Store *store, int64_t study, const char *condition) {
    return sql_run(store, "SELECT 1 FROM visible_answer WHERE study = ? AND condition = ?", sql_int(study),
                   sql_text(condition));
}

int64_t store_last_answer(Store *store, Cohort cohort) {
    return sql_run(store,
                   "SELECT id FROM visible_answer WHERE study = ? AND pool = ? ORDER BY id DESC LIMIT 1",
                   SQL_COHORT(cohort));
}

#define SELECT_ANSWERS                                                                                       \
    "SELECT id, participant, n, task, condition, role, sampler, head, left_item, right_item, sides_known,"   \
    " choice, rt_ms, answered_at, file_excluded, form, correct, hidden_ms, ignored, width, height, input"    \
    " FROM visible_answer "

static void visit_row(Store *store, Rows *rows, AnswerVisitor visit, void *user) {
    const bool scored = !column_null(rows, 16), how_known = !column_null(rows, 17);
    const Answer answer = {
        .participant = column_int(rows, 1),
        .n = column_int(rows, 2),
        .task = column_int(rows, 3),
        .condition = column_text(rows, 4),
        .role = column_word(store, rows, 5, role_names, ROLE_COUNT),
        .sampler = column_word(store, rows, 6, sampler_names, SAMPLER_COUNT),
        .head = column_item(rows, 7),
        .left = column_item(rows, 8),
        .right = column_item(rows, 9),
        .sides_known = column_int(rows, 10),
        .choice = column_word(store, rows, 11, choice_names, CHOICE_COUNT),
        .rt_ms = column_null(rows, 12) ? NAN : sqlite3_column_double(rows, 12),
        .answered_at = column_int(rows, 13),
        .file_excluded = column_int(rows, 14),
        .form = column_text(rows, 15),
        .scored = scored,
        .correct = column_int(rows, 16),
        .how = {how_known, sqlite3_column_double(rows, 17), column_int(rows, 18), column_int(rows, 19),
                column_int(rows, 20), column_text(rows, 21)},
    };
    visit(&answer, user);
}

void store_each_answer(Store *store, Cohort cohort, int64_t after, int64_t last, AnswerVisitor visit,
                       void *user) {
    for (size_t read = ROWS_PER_READ; read == ROWS_PER_READ;) {
        g_autoptr(Rows) rows =
            sql_query(store, SELECT_ANSWERS "WHERE study = ? AND pool = ? AND id > ? AND id <= ? ORDER BY id",
                      SQL_COHORT(cohort), sql_int(after), sql_int(last));
        for (read = 0; read < ROWS_PER_READ && sql_next(store, rows); read++) {
            after = column_int(rows, 0);
            visit_row(store, rows, visit, user);
        }
    }
}

void store_each_answer_of(Store *store, int64_t participant, uint32_t trials, int64_t last,
                          AnswerVisitor visit, void *user) {
    for (uint32_t block = 0; block <= trials >> 3; block++) { /* as answer_once has them */
        g_autoptr(Rows) rows =
            sql_query(store,
                      SELECT_ANSWERS "WHERE participant >> 6 = ?1 >> 6 AND n >> 3 = ?2 AND " OF_PARTICIPANT
                                     " AND +id <= ?3 ORDER BY n",
                      sql_int(participant), sql_int(block), sql_int(last));
        while (sql_next(store, rows))
            visit_row(store, rows, visit, user);
    }
}
