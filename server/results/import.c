#include "results/import.h"

#include "io/item_table.h"
#include "results/import_rows.h"
#include "store/folder.h"
#include "store/imports.h"
#include "study/exclusion.h"
#include "study/study_file.h"

#include <unistd.h>

/* A live server's answers wait for one chunk at most, which is a few milliseconds. */
enum { ROWS_PER_CHUNK = 4000, PAUSE_US = 500 };

typedef struct {
    Store *store;
    const ImportOptions *options;
    ImportRows rows;
    Study *study; /* NULL if it is new */
    json_t *settings;
    int64_t id;
} Import;

static void import_clear(Import *import) {
    json_decref(import->settings);
    study_free(import->study);
    import_rows_clear(&import->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, import_clear)

static bool has_study_file(const Import *import) {
    return import->study && import->study->task_count > 0;
}

static bool put_items(Import *import, GError **error) {
    const Names *names = import->rows.judgments->items;
    if (has_study_file(import))
        return (import->rows.items = items_match(names, import->study->item_names, error));
    import->rows.items = g_new(uint32_t, names_count(names));
    for (uint32_t i = 0; i < names_count(names); i++)
        import->rows.items[i] =
            store_put_item(import->store, import->rows.cohort.study, names_get(names, i), NULL);
    return true;
}

/* Judgments without a task name go to the study's one task of their kind, whatever it is called. */
static const char *task_name(const Study *study, const Question *question, GError **error) {
    const char *found = NULL;
    size_t candidates = 0;
    for (size_t i = 0; study && i < study->task_count; i++) {
        const char *name = json_text_at(study->tasks[i].settings, "name");
        if (!study->tasks[i].type->options || study->tasks[i].type->kind != question->kind)
            continue;
        if (g_str_equal(name, question->task))
            return name;
        found = name;
        candidates++;
    }
    if (candidates == 0 || !g_str_equal(question->task, kind_names[question->kind]))
        return question->task;
    if (candidates == 1)
        return found;
    tercet_fail(error, TERCET_ERROR_INPUT,
                "the study has several %s tasks; name one with --task, such as \"%s\"", question->task,
                found);
    return NULL;
}

static bool put_tasks(Import *import, GError **error) {
    import->rows.tasks = g_new(int64_t, import->rows.judgments->question_count);
    for (size_t i = 0; i < import->rows.judgments->question_count; i++) {
        const Question *question = &import->rows.judgments->questions[i];
        const char *name = task_name(import->study, question, error);
        if (!name)
            return false;
        import->rows.tasks[i] =
            store_put_task(import->store, import->rows.cohort.study, name, kind_names[question->kind]);
    }
    return true;
}

static bool discard_unfinished(Store *store, GError **error) {
    int64_t cursor = 0;
    for (bool more = true; more; g_usleep(PAUSE_US)) {
        store_begin(store);
        more = store_discard_some_imported(store, &cursor);
        if (!store_commit(store, error))
            return false;
    }
    return true;
}

static bool choose_settings(Import *import, const StudyRow *row, GError **error) {
    const ImportOptions *options = import->options;
    if (row->version && !(import->study = study_load(import->store, row->version, error)))
        return false;
    import->settings =
        import->study ? json_deep_copy(import->study->settings) : study_file_blank(options->study, error);
    if (!import->settings || isnan(options->min_mean_rt_ms))
        return import->settings;
    if (has_study_file(import))
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "this study's threshold is exclude.min_mean_rt_ms in its study file");
    json_object_set_new(json_object_get(import->settings, "exclude"), "min_mean_rt_ms",
                        json_real(options->min_mean_rt_ms));
    return true;
}

static bool start(Import *import, GError **error) {
    Store *store = import->store;
    store_begin(store);
    StudyRow row;
    if (!store_claim_study(store, import->options->study, &row, error))
        return store_abandon(store, error);
    import->rows.cohort.study = row.id;
    import->id = store_add_import(store, import->rows.cohort.study, import->options->source);
    if (choose_settings(import, &row, error) && put_items(import, error) && put_tasks(import, error))
        return store_commit(store, error);
    return store_abandon(store, error);
}

static bool tally_rows(Import *import, ImportReport *report, GError **error) {
    const Judgments *judgments = import->rows.judgments;
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        if (import->rows.repeated[i])
            continue;
        Participant *participant = &import_guest(&import->rows, row)->row;
        if (participant->id && !participant->import)
            return tercet_fail(
                error, TERCET_ERROR_CONFLICT,
                "the participant \"%s\" took part here, and the file has other answers under that "
                "id; use --id-prefix, or import into another study",
                participant->name);
        const bool first = participant->progress.answered++ == 0;
        report->answers++;
        report->participants += first;
        if (first && judgments->has_excluded)
            participant->file_verdict = FILE_EXCLUDES;
        if (!row->excluded && participant->file_verdict == FILE_EXCLUDES)
            participant->file_verdict = FILE_KEEPS;
        if (row->participant != NAMES_NONE && import_task_type(&import->rows, row->question)->screened)
            conduct_add_time(&participant->progress.conduct, row->role, row->rt_ms);
    }
    report->already_stored = judgments->count - report->answers;
    return true;
}

/* As with a file on the command line, a threshold that nobody chose must not drop most of the data. */
static bool count_excluded(const Import *import, ImportReport *report, GError **error) {
    const Study study = {.rules = study_rules(import->settings)};
    size_t people = 0;
    for (const Guest *guest = import->rows.guests; guest < import->rows.guests + import->rows.guest_count;
         guest++) {
        people += guest->rows > 0;
        report->excluded += guest->rows > 0 && participant_excluded(&study, &guest->row);
    }
    if (import->study || !isnan(import->options->min_mean_rt_ms) || import->rows.judgments->has_excluded ||
        2 * report->excluded <= people)
        return true;
    return tercet_fail(
        error, TERCET_ERROR_INPUT,
        "the default threshold of %g ms would exclude %zu of %zu participants; choose one with "
        "--min-mean-rt-ms (0 keeps everybody)",
        study.rules.min_mean_rt_ms, report->excluded, people);
}

static void make_visible(Import *import) {
    const int64_t study = import->rows.cohort.study;
    for (const Guest *guest = import->rows.guests; guest < import->rows.guests + import->rows.guest_count;
         guest++)
        if (guest->row.import != import->id && guest->rows && guest->row.import) {
            store_set_progress(import->store, guest->row.id, &guest->row.progress);
            store_set_file_verdict(import->store, guest->row.id, guest->row.file_verdict);
        }
    /* A study of imports alone has gained items, unless a study file has taken it over meanwhile. */
    const int64_t version = store_find_study(import->store, import->options->study).version;
    if (!has_study_file(import) && version == (import->study ? import->study->version : 0))
        study_save(import->store, study, import->settings, NULL, 0, "", NULL);
    store_complete_import(import->store, import->id);
    store_revise_study(import->store, study);
}

bool import_pace(Store *store, size_t written, GError **error) {
    if (written % ROWS_PER_CHUNK != 0)
        return true;
    if (!store_commit(store, error))
        return false;
    g_usleep(PAUSE_US); /* the lock is not fair: give a waiting server the time to take it */
    store_begin(store);
    return true;
}

static bool write_rows(Import *import, GError **error) {
    const ImportRows *rows = &import->rows;
    store_begin(import->store);
    Answer batch[ANSWER_BATCH];
    size_t written = 0;
    for (size_t i = 0; i < rows->judgments->count; i++) {
        if (rows->repeated[i])
            continue;
        Guest *guest = import_guest(rows, &rows->judgments->rows[i]);
        if (!guest->row.id) {
            guest->row.import = import->id;
            guest->row.id = store_add_participant(import->store, &guest->row);
        }
        Answer *answer = &batch[written++ % ANSWER_BATCH];
        *answer = import_answer(rows, &rows->judgments->rows[i]);
        answer->n = ++guest->stored;
        if (written % ANSWER_BATCH == 0)
            store_add_batch(import->store, rows->cohort, import->id, batch);
        if (!import_pace(import->store, written, error))
            return false;
    }
    for (size_t i = 0; i < written % ANSWER_BATCH; i++)
        store_add_answer(import->store, rows->cohort, import->id, &batch[i]);
    make_visible(import);
    return store_commit(import->store, error);
}

static bool import_locked(Store *store, const Judgments *judgments, const ImportOptions *options,
                          ImportReport *report, GError **error) {
    g_auto(Import) import = {
        store, options,
        .rows = {judgments, .cohort.pool = judgments->simulated ? POOL_SIMULATED : POOL_REAL}};
    if (!start(&import, error))
        return false;
    *report = (ImportReport){.new_study = !import.study, .simulated = judgments->simulated};
    if (!import_rows_match(&import.rows, store, options, error) || !tally_rows(&import, report, error) ||
        !count_excluded(&import, report, error))
        return false;
    return (report->answers == 0 && isnan(options->min_mean_rt_ms)) || write_rows(&import, error);
}

int import_begin(Store *store, GError **error) {
    const int claim = folder_claim(store_folder(store), "import.lock", "another import", error);
    if (claim < 0 || discard_unfinished(store, error))
        return claim;
    close(claim);
    return -1;
}

void import_end(Store *store, int claim) {
    discard_unfinished(store, NULL); /* what it cannot remove now is invisible, and the next import will */
    close(claim);
}

bool import_judgments(Store *store, const Judgments *judgments, const ImportOptions *options,
                      ImportReport *report, GError **error) {
    const int claim = import_begin(store, error);
    if (claim < 0)
        return false;
    const bool ok = import_locked(store, judgments, options, report, error);
    import_end(store, claim);
    return ok;
}
