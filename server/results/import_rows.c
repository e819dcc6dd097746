#include "results/import_rows.h"

#include "base/rng.h"

#include <math.h>

#define ANONYMOUS "unknown-"

/* To the microsecond, so that 1234.56 does not come back from single precision as 1234.560059. */
static double tidy_time(float rt_ms) {
    return rt_ms >= 0 ? round(rt_ms * 1000.0) / 1000 : NAN;
}

Answer import_answer(const ImportRows *rows, const Judgment *row) {
    const uint32_t winner = rows->items[row->winner], loser = rows->items[row->loser];
    const bool odd = rows->judgments->questions[row->question].kind == KIND_ODD_ONE_OUT;
    const uint32_t chosen = odd ? loser : winner, other = odd ? winner : loser;
    const bool on_right = !odd && row->side == SIDE_RIGHT;
    return (Answer){
        .participant = import_guest(rows, row)->row.id,
        .task = rows->tasks[row->question],
        .condition = rows->judgments->questions[row->question].condition,
        .role = row->role,
        .sampler = row->sampler,
        .head = row->head == NO_ITEM ? NO_ITEM : rows->items[row->head],
        .left = on_right ? other : chosen,
        .right = on_right ? chosen : other,
        .sides_known = !odd && row->side != SIDE_UNKNOWN,
        .choice = on_right ? CHOICE_RIGHT : CHOICE_LEFT,
        .rt_ms = tidy_time(row->rt_ms),
        .file_excluded = row->excluded,
    };
}

/* Sets a file's rows against the stored answers of the guests that have an id. */
typedef struct {
    ImportRows *rows;
    GHashTable *guests; /* by id */
    GHashTable *counts; /* of stored answers, by key */
    size_t *comparable; /* for each guest: stored answers to the file's questions */
    size_t *matched;
} Comparison;

/* The same for an answer however a file spelt it. */
static void *answer_key(const ImportRows *rows, const Guest *guest, size_t question, const Answer *answer) {
    const Judgment row = answer_judgment(import_task_type(rows, question), answer);
    const double rt_ms = tidy_time((float)answer->rt_ms);
    const bool flags_count = rows->judgments->has_excluded && guest->row.file_verdict != FILE_SILENT;
    const uint64_t parts[] = {answer->participant,
                              answer->task,
                              g_str_hash(answer->condition),
                              row.head,
                              row.winner,
                              row.loser,
                              flags_count && answer->file_excluded,
                              isnan(rt_ms) ? 0 : (uint64_t)fmin(rt_ms * 1000, 1e18)};
    uint64_t key = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        key = rng_mix(key + parts[i] + 1);
    return GSIZE_TO_POINTER(key);
}

static void count_stored(const Answer *answer, void *user) {
    const Comparison *comparison = user;
    const ImportRows *rows = comparison->rows;
    const Guest *guest = g_hash_table_lookup(comparison->guests, GSIZE_TO_POINTER(answer->participant));
    for (size_t i = 0; guest && answer_judges(answer) && i < rows->judgments->question_count; i++) {
        if (answer->task != rows->tasks[i] ||
            !g_str_equal(answer->condition, rows->judgments->questions[i].condition))
            continue;
        void *key = answer_key(rows, guest, i, answer);
        const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(comparison->counts, key));
        g_hash_table_insert(comparison->counts, key, GSIZE_TO_POINTER(count + 1));
        comparison->comparable[guest - rows->guests]++;
        return;
    }
}

/* Each stored answer cancels one equal row. */
static void cancel_rows(const Comparison *comparison) {
    const ImportRows *rows = comparison->rows;
    for (size_t i = 0; i < rows->judgments->count; i++) {
        const Guest *guest = import_guest(rows, &rows->judgments->rows[i]);
        const Answer answer = import_answer(rows, &rows->judgments->rows[i]);
        void *key = answer_key(rows, guest, rows->judgments->rows[i].question, &answer);
        const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(comparison->counts, key));
        if (count == 0)
            continue;
        g_hash_table_insert(comparison->counts, key, GSIZE_TO_POINTER(count - 1));
        comparison->matched[guest - rows->guests]++;
        rows->repeated[i] = true;
    }
}

/* Marks the repeated rows of guests first .. end - 1. Returns one who is known but is not repeated, or NULL.
 */
static const Guest *mark_repeated(ImportRows *rows, Store *store, size_t first, size_t end) {
    g_autoptr(GHashTable) guests = g_hash_table_new(NULL, NULL);
    for (size_t i = first; i < end; i++)
        if (rows->guests[i].row.id && rows->guests[i].rows)
            g_hash_table_insert(guests, GSIZE_TO_POINTER(rows->guests[i].row.id), &rows->guests[i]);
    if (g_hash_table_size(guests) == 0)
        return NULL;
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autofree size_t *comparable = g_new0(size_t, rows->guest_count),
                      *matched = g_new0(size_t, rows->guest_count);
    Comparison comparison = {rows, guests, counts, comparable, matched};
    store_each_answer(store, rows->cohort, 0, INT64_MAX, count_stored, &comparison);
    cancel_rows(&comparison);

    const Guest *stranger = NULL;
    for (size_t i = 0; i < rows->judgments->count; i++) {
        const Guest *guest = import_guest(rows, &rows->judgments->rows[i]);
        const size_t at = guest - rows->guests;
        if (at < first || at >= end || !guest->row.id ||
            (matched[at] > 0 && matched[at] == MIN(comparable[at], guest->rows)))
            continue;
        rows->repeated[i] = false; /* equal by chance */
        stranger = stranger ? stranger : guest;
    }
    return stranger;
}

/* Takes the name over. */
static void look_up(ImportRows *rows, Store *store, Guest *guest, char *name) {
    g_autofree Participant *known = store_participant_named(store, rows->cohort, name);
    g_free(guest->name);
    guest->row = known ? *known : (Participant){.cohort = rows->cohort};
    guest->row.name = guest->name = name;
    guest->row.secret = guest->row.code = guest->row.params = guest->row.browser = guest->row.condition =
        guest->row.ruling_reason = NULL;
    guest->stored = guest->row.progress.answered;
}

bool import_rows_match(ImportRows *rows, Store *store, const ImportOptions *options, GError **error) {
    const Judgments *judgments = rows->judgments;
    const size_t named = names_count(judgments->participants);
    const char *prefix = options->id_prefix ? options->id_prefix : "";
    rows->guest_count = named + 1;
    rows->guests = g_new0(Guest, rows->guest_count);
    rows->repeated = g_new0(bool, judgments->count);
    for (size_t i = 0; i < judgments->count; i++)
        import_guest(rows, &judgments->rows[i])->rows++;
    for (uint32_t i = 0; i < named; i++)
        look_up(rows, store, &rows->guests[i],
                g_strconcat(prefix, names_get(judgments->participants, i), NULL));
    const Guest *stranger = mark_repeated(rows, store, 0, named);

    /* Rows without an id belong with the earlier such file that they repeat, or else to somebody new. */
    unsigned number = 0;
    do
        look_up(rows, store, &rows->guests[named], g_strdup_printf("%s" ANONYMOUS "%u", prefix, ++number));
    while (mark_repeated(rows, store, named, named + 1));

    if (!store_check(store, error))
        return false;
    if (stranger && !options->same_people)
        return tercet_fail(
            error, TERCET_ERROR_CONFLICT,
            "the study already has a participant \"%s\", with other answers or exclusions. If equal ids "
            "are the same people and these are further answers, add --same-people; if they are other "
            "people, add --id-prefix; if this file corrects an earlier one, import it into a new study",
            stranger->name);
    return true;
}

void import_rows_clear(ImportRows *rows) {
    for (size_t i = 0; i < rows->guest_count; i++)
        g_free(rows->guests[i].name);
    g_free(rows->guests);
    g_free(rows->items);
    g_free(rows->tasks);
    g_free(rows->repeated);
}
