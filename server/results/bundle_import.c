#include "results/bundle_parts.h"

#include "media/stimuli.h"
#include "results/bundle_rows.h"
#include "store/folder.h"
#include "store/imports.h"
#include "store/media_intake.h"
#include "store/unused_media.h"
#include "study/apply.h"
#include "study/exclusion.h"

typedef struct {
    Participant row;
    uint32_t promised, last_trial; /* answers, by participants.csv; the newest trial number */
} Newcomer;

typedef struct {
    Store *store;
    ScratchFolder folder;
    Hex128 data;
    json_t *settings;
    Draft *draft;  /* NULL for a study without tasks */
    Study *before; /* NULL for a new study */
    Cohort cohort;
    int64_t id;
    Names *items, *names; /* of the study's items, and of the newcomers, by number */
    GArray *newcomers;
    size_t written;
    Intake withdrawn;
} Restore;

static void restore_clear(Restore *restore) {
    g_clear_pointer(&restore->folder, scratch_folder_free);
    intake_clear(&restore->withdrawn);
    json_decref(restore->settings);
    draft_free(restore->draft);
    study_free(restore->before);
    names_free(restore->items);
    names_free(restore->names);
    g_array_unref(restore->newcomers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Restore, restore_clear)

static bool read_manifest(Restore *restore, GError **error) {
    g_autoptr(json_t) manifest = bundle_get_json(restore->folder, BUNDLE_MANIFEST, error);
    if (!manifest)
        return false;
    const bool simulated = g_strcmp0(json_text_at(manifest, "pool"), pool_names[POOL_SIMULATED]) == 0;
    restore->cohort.pool = simulated ? POOL_SIMULATED : POOL_REAL;
    return json_integer_at(manifest, "format") == BUNDLE_FORMAT ||
           tercet_fail(error, TERCET_ERROR_INPUT, "this kind of bundle needs a newer Tercet");
}

static void pace(Restore *restore, Sheet *sheet) {
    if (!sheet->failure && !import_pace(restore->store, ++restore->written, &sheet->failure))
        store_begin(restore->store); /* for the caller to abandon */
}

/* They keep their numbers, on which it depends which questions are held out. */
static bool put_items(Restore *restore, GError **error) {
    for (uint32_t i = 0; restore->before && i < restore->before->items->len; i++)
        names_add(restore->items, names_get(restore->before->item_names, i));
    Sheet sheet = {0};
    for (sheet_open(&sheet, restore->folder, SHEET_ITEMS); sheet_next(&sheet); pace(restore, &sheet)) {
        const char *name = sheet_subject(&sheet);
        if (!restore->before)
            store_put_item(restore->store, restore->cohort.study,
                           names_get(restore->items, names_add(restore->items, name)), NULL);
        else if (names_find(restore->items, name) == NAMES_NONE)
            sheet_fail(&sheet, "the study has no item \"%s\"; import the bundle under a new name", name);
    }
    return sheet_close(&sheet, error);
}

static bool put_withdrawn(const Stimulus *stimulus, void *user, GError **error) {
    Restore *restore = user;
    size_t size;
    const void *bytes = g_bytes_get_data(stimulus->original, &size);
    g_autofree char *file = g_strconcat(secret_hash(bytes, size).text, ".", stimulus->extension, NULL);
    if (names_find(restore->items, stimulus->name) != NAMES_NONE)
        store_put_item(restore->store, restore->cohort.study, stimulus->name, file);
    return intake_add(&restore->withdrawn, file, stimulus->clean, error);
}

static bool put_withdrawn_files(Restore *restore, GError **error) {
    g_autofree char *path = g_build_filename(restore->folder, BUNDLE_WITHDRAWN, NULL);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    return restore->before || !g_file_test(path, G_FILE_TEST_IS_DIR) ||
           (stimuli_read(path, NULL, put_withdrawn, restore, notes, error) &&
            intake_commit(&restore->withdrawn, error));
}

static bool put_participants(Restore *restore, GError **error) {
    Sheet sheet = {0};
    for (sheet_open(&sheet, restore->folder, SHEET_PARTICIPANTS); sheet_next(&sheet); pace(restore, &sheet)) {
        Newcomer newcomer = {.row = sheet_participant(&sheet)};
        Participant *row = &newcomer.row;
        if (names_add(restore->names, row->name) < restore->newcomers->len) {
            sheet_fail(&sheet, "\"%s\" is listed twice", row->name);
            break;
        }
        newcomer.promised = row->progress.answered;
        row->progress.answered = 0;
        row->total = MAX(row->total, newcomer.promised);
        row->cohort = restore->cohort;
        row->import = restore->id;
        row->id = store_add_participant(restore->store, row);
        store_set_standing(restore->store, row);
        row->name = row->condition = NULL;
        g_array_append_val(restore->newcomers, newcomer);
    }
    return sheet_close(&sheet, error);
}

static bool put_answers(Restore *restore, GError **error) {
    g_autoptr(GHashTable) tasks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Sheet sheet = {0};
    for (sheet_open(&sheet, restore->folder, SHEET_RESPONSES); sheet_next(&sheet); pace(restore, &sheet)) {
        TaskLabel task;
        Answer answer = sheet_answer(&sheet, restore->items, &task);
        const uint32_t who = names_find(restore->names, sheet_subject(&sheet));
        if (who == NAMES_NONE)
            sheet_fail(&sheet, "\"%s\" is not in participants.csv", sheet_subject(&sheet));
        if (sheet.failure)
            break;
        Newcomer *newcomer = &g_array_index(restore->newcomers, Newcomer, who);
        if (answer.n <= newcomer->last_trial || answer.n > newcomer->row.total) {
            sheet_fail(&sheet, "trial %u is repeated, out of order, or beyond this participant's total",
                       answer.n);
            break;
        }
        g_autofree char *key = g_strconcat(task.type->name, " ", task.name, NULL);
        if (!(answer.task = (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(tasks, key)))) {
            answer.task = store_put_task(restore->store, restore->cohort.study, task.name, task.type->name);
            g_hash_table_insert(tasks, g_steal_pointer(&key), GSIZE_TO_POINTER(answer.task));
        }
        newcomer->last_trial = answer.n;
        answer.participant = newcomer->row.id;
        answer.file_excluded &= newcomer->row.file_verdict == FILE_KEEPS;
        store_add_answer(restore->store, restore->cohort, restore->id, &answer);
        progress_count(&newcomer->row.progress, task.type, &answer);
    }
    return sheet_close(&sheet, error);
}

/* Where the study's own rules give the bundle's verdict, they stay in charge, and so keep their reasons. */
static bool sum_up(const Restore *restore, ImportReport *report, GError **error) {
    const Study study = {.rules =
                             study_rules(restore->before ? restore->before->settings : restore->settings)};
    for (uint32_t i = 0; i < restore->newcomers->len; i++) {
        const Newcomer *newcomer = &g_array_index(restore->newcomers, Newcomer, i);
        Participant row = newcomer->row;
        if (row.progress.answered != newcomer->promised)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "participants.csv gives \"%s\" %u answers, but responses.csv has %u",
                               names_get(restore->names, i), newcomer->promised, row.progress.answered);
        const bool excluded = row.file_verdict == FILE_EXCLUDES;
        row.file_verdict = FILE_SILENT;
        if (participant_excluded(&study, &row) == excluded)
            store_set_file_verdict(restore->store, row.id, FILE_SILENT);
        store_set_progress(restore->store, row.id, &row.progress);
        report->participants++;
        report->answers += row.progress.answered;
        report->excluded += excluded;
    }
    return true;
}

static bool restore_locked(Restore *restore, const char *name, ImportReport *report, GError **error) {
    Store *store = restore->store;
    store_begin(store);
    StudyRow row;
    if (!store_claim_study(store, name, &row, error) ||
        (row.version && !(restore->before = study_load(store, row.version, error))))
        return store_abandon(store, error);
    restore->cohort.study = row.id;
    *report = (ImportReport){.new_study = !row.version, .simulated = restore->cohort.pool == POOL_SIMULATED};
    const Headcount present = store_headcount(store, restore->cohort);
    if (present.participants && store_has_import(store, row.id, restore->data.text)) {
        report->already_stored = store_count_imported(store, restore->cohort, restore->data.text);
        return store_commit(store, error);
    }
    if (present.participants) {
        tercet_fail(
            error, TERCET_ERROR_CONFLICT,
            "the study \"%s\" has participants already, and a bundle's are renamed, so some could be counted "
            "twice; import it under a new name, with --study",
            name);
        return store_abandon(store, error);
    }
    restore->id = store_add_import(store, restore->cohort.study, restore->data.text);
    if (!put_items(restore, error) || !put_withdrawn_files(restore, error) ||
        !put_participants(restore, error) || !put_answers(restore, error) || !sum_up(restore, report, error))
        return store_abandon(store, error);
    store_complete_import(store, restore->id);
    store_revise_study(store, restore->cohort.study);
    if (!restore->before && !restore->draft)
        study_save(store, restore->cohort.study, restore->settings, NULL, 0, "", NULL);
    /* A new study stays invisible, answers and all, until it has a version. */
    return store_commit(store, error) &&
           (restore->before || !restore->draft || study_apply(store, restore->draft, error));
}

static bool restore_unpacked(Restore *restore, char **name, ImportReport *report, GError **error) {
    if (!read_manifest(restore, error) ||
        !(restore->settings =
              bundle_get_study(restore->folder, *name, store_folder(restore->store), &restore->draft, error)))
        return false;
    if (!*name)
        *name = g_strdup(json_text_at(restore->settings, "name"));
    const int claim = import_begin(restore->store, error);
    if (claim < 0)
        return false;
    const bool ok = restore_locked(restore, *name, report, error);
    import_end(restore->store, claim);
    return ok;
}

bool bundle_import(Store *store, const char *path, char **name, ImportReport *report, GError **error) {
    G_GNUC_UNUSED g_auto(MediaHold) hold = media_hold(store_folder(store));
    g_auto(Restore) restore = {store,
                               g_dir_make_tmp("tercet-XXXXXX", error),
                               .items = names_new(),
                               .names = names_new(),
                               .withdrawn.folder = store_folder(store),
                               .newcomers = g_array_new(false, false, sizeof(Newcomer))};
    if (!restore.folder || !bundle_unpack(path, restore.folder, &restore.data, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (restore_unpacked(&restore, name, report, &cause))
        return true;
    g_autoptr(GString) message = g_string_new(cause->message);
    g_autofree char *scratch = g_strconcat(restore.folder, "/", NULL);
    g_string_replace(message, scratch, "", 0);
    g_set_error_literal(error, cause->domain, cause->code, message->str);
    return false;
}
