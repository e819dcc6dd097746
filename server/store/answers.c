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

#define INTO_ANSWER                                                                                          \
    " INTO answer (study, pool, import, participant, n, task, condition, role, sampler, head, left_item,"    \
    " right_item, sides_known, choice, rt_ms, answered_at, file_excluded, form, correct, hidden_ms, "        \
    "ignored,"                                                                                               \
    " input, width, height) VALUES "
#define ONE_ROW "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
#define TWICE(rows) rows ", " rows
#define BATCH_OF_ROWS TWICE(TWICE(TWICE(TWICE(TWICE(ONE_ROW)))))
enum { VALUES_PER_ROW = 24 };

static void list_values(SqlValue *values, Cohort cohort, int64_t import, const Answer *answer) {
    const Circumstances *how = &answer->how;
    const SqlValue row[VALUES_PER_ROW] = {SQL_COHORT(cohort),
                                          sql_optional(import),
                                          sql_int(answer->participant),
                                          sql_int(answer->n),
                                          sql_int(answer->task),
                                          sql_text(answer->condition),
                                          sql_text(role_names[answer->role]),
                                          sql_text(sampler_names[answer->sampler]),
                                          sql_item(answer->head),
                                          sql_item(answer->left),
                                          sql_item(answer->right),
                                          sql_int(answer->sides_known),
                                          sql_text(choice_names[answer->choice]),
                                          sql_real(answer->rt_ms),
                                          sql_optional(answer->answered_at),
                                          sql_int(answer->file_excluded),
                                          sql_text(answer->form),
                                          answer->scored ? sql_int(answer->correct) : sql_null(),
                                          sql_real(how->known ? how->hidden_ms : NAN),
                                          how->known ? sql_int(how->ignored) : sql_null(),
                                          sql_text(how->input),
                                          sql_optional(how->width),
                                          sql_optional(how->height)};
    memcpy(values, row, sizeof row);
}

void store_add_answer(Store *store, Cohort cohort, int64_t import, const Answer *answer) {
    SqlValue values[VALUES_PER_ROW + 1] = {0};
    list_values(values, cohort, import, answer);
    sql_run_with(store, "INSERT" INTO_ANSWER ONE_ROW, values);
}

void store_add_batch(Store *store, Cohort cohort, int64_t import, const Answer answers[ANSWER_BATCH]) {
    SqlValue values[ANSWER_BATCH * VALUES_PER_ROW + 1] = {0};
    for (size_t i = 0; i < ANSWER_BATCH; i++)
        list_values(values + i * VALUES_PER_ROW, cohort, import, &answers[i]);
    /* A failure undoes the whole transaction, so the statement needs no journal of its own. */
    sql_run_with(store, "INSERT OR FAIL" INTO_ANSWER BATCH_OF_ROWS, values);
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

typedef struct {
    Store *store;
    AnswerVisitor visit;
    void *user;
} Scan;

#define SCAN "scan"
/* The columns go to a function, since fetching them one by one takes as long as the rest of a scan. */
#define VISIT_ANSWERS                                                                                        \
    "SELECT id, visit_answer(participant, n, task, condition, role, sampler, head, left_item, right_item,"   \
    " sides_known, choice, rt_ms, answered_at, file_excluded, form, correct, hidden_ms, ignored, width,"     \
    " height, input, ?5) FROM visible_answer "
enum { SCAN_PARAMETER = 5, VISIT_ARGUMENTS = 22 };

static bool is_null(sqlite3_value *value) {
    return sqlite3_value_type(value) == SQLITE_NULL;
}

static const char *text_of(sqlite3_value *value) {
    return (const char *)sqlite3_value_text(value);
}

static uint32_t item_of(sqlite3_value *value) {
    return is_null(value) ? NO_ITEM : sqlite3_value_int64(value);
}

static void visit_answer(G_GNUC_UNUSED sqlite3_context *context, int count, sqlite3_value **values) {
    const Scan *scan = sqlite3_value_pointer(values[count - 1], SCAN);
    const bool scored = !is_null(values[15]), how_known = !is_null(values[16]);
    const Answer answer = {
        .participant = sqlite3_value_int64(values[0]),
        .n = sqlite3_value_int64(values[1]),
        .task = sqlite3_value_int64(values[2]),
        .condition = text_of(values[3]),
        .role = sql_word(scan->store, "role", text_of(values[4]), role_names, ROLE_COUNT),
        .sampler = sql_word(scan->store, "sampler", text_of(values[5]), sampler_names, SAMPLER_COUNT),
        .head = item_of(values[6]),
        .left = item_of(values[7]),
        .right = item_of(values[8]),
        .sides_known = sqlite3_value_int64(values[9]),
        .choice = sql_word(scan->store, "choice", text_of(values[10]), choice_names, CHOICE_COUNT),
        .rt_ms = is_null(values[11]) ? NAN : sqlite3_value_double(values[11]),
        .answered_at = sqlite3_value_int64(values[12]),
        .file_excluded = sqlite3_value_int64(values[13]),
        .form = text_of(values[14]),
        .scored = scored,
        .correct = sqlite3_value_int64(values[15]),
        .how = {how_known, sqlite3_value_double(values[16]), sqlite3_value_int64(values[17]),
                sqlite3_value_int64(values[18]), sqlite3_value_int64(values[19]), text_of(values[20])},
    };
    scan->visit(&answer, scan->user);
}

int sql_define_answer_visits(sqlite3 *db) {
    return sqlite3_create_function(db, "visit_answer", VISIT_ARGUMENTS, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL,
                                   visit_answer, NULL, NULL);
}

/* Visits at most `most`, and returns how many. Sets *last to the id of each. */
static size_t scan_rows(Rows *given, Scan scan, size_t most, int64_t *last) {
    g_autoptr(Rows) rows = given;
    size_t read = 0;
    if (rows)
        sqlite3_bind_pointer(rows, SCAN_PARAMETER, &scan, SCAN, NULL);
    for (; read < most && sql_next(scan.store, rows); read++)
        *last = column_int(rows, 0);
    return read;
}

void store_each_answer(Store *store, Cohort cohort, int64_t after, int64_t last, AnswerVisitor visit,
                       void *user) {
    for (size_t read = ROWS_PER_READ; read == ROWS_PER_READ;)
        read = scan_rows(sql_query(store,
                                   VISIT_ANSWERS
                                   "WHERE study = ?1 AND pool = ?2 AND id > ?3 AND id <= ?4 ORDER BY id",
                                   SQL_COHORT(cohort), sql_int(after), sql_int(last)),
                         (Scan){store, visit, user}, ROWS_PER_READ, &after);
}

void store_each_answer_of(Store *store, int64_t participant, uint32_t trials, int64_t last,
                          AnswerVisitor visit, void *user) {
    /* It goes by the blocks of trials that answer_once has. */
    scan_rows(sql_query(store,
                        "WITH block (b) AS (VALUES (0) UNION ALL SELECT b + 1 FROM block WHERE b < ?2 >> "
                        "3) " VISIT_ANSWERS
                        "WHERE participant >> 6 = ?1 >> 6 AND n >> 3 IN block AND " OF_PARTICIPANT
                        " AND +id <= ?3 ORDER BY n >> 3, participant, n",
                        sql_int(participant), sql_int(trials), sql_int(last)),
              (Scan){store, visit, user}, SIZE_MAX, &last);
}

void store_each_question(Store *store, Cohort cohort, int64_t last, QuestionVisitor visit, void *user) {
    g_autoptr(Rows) rows =
        sql_query(store,
                  "SELECT DISTINCT task, condition FROM visible_answer"
                  " WHERE study = ? AND pool = ? AND id <= ? AND choice IN (?, ?, ?)",
                  SQL_COHORT(cohort), sql_int(last), sql_text(choice_names[CHOICE_LEFT]),
                  sql_text(choice_names[CHOICE_RIGHT]), sql_text(choice_names[CHOICE_MIDDLE]));
    while (sql_next(store, rows))
        visit(column_int(rows, 0), column_text(rows, 1), user);
}
