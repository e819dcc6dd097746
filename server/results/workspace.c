#include "results/workspace.h"

#include "io/csv_writer.h"
#include "io/output.h"
#include "media/labels.h"
#include "store/folder.h"
#include "study/category.h"

#include <errno.h>
#include <unistd.h>

#define TASK_PREFIX "task/"

typedef struct {
    const Study *study;
    bool *wanted;
} Wanting;

static void want_if_retired(const Answer *answer, void *user) {
    const Wanting *wanting = user;
    const uint32_t items[] = {answer->head, answer->left, answer->right};
    for (size_t i = 0; i < G_N_ELEMENTS(items) && answer_judges(answer); i++)
        if (items[i] < wanting->study->items->len && study_has_retired(wanting->study, items[i]))
            wanting->wanted[items[i]] = true;
}

/* A withdrawn item that has been judged is on the map, so it needs features. Others may be unreadable. */
static void want_judged(const Export *export, Wanting wanting) {
    const Cohort cohort = {export->study->id, export->pool};
    for (uint32_t i = 0; i < export->study->items->len; i++)
        if (study_has_retired(export->study, i)) {
            store_each_answer(export->store, cohort, 0, store_last_answer(export->store, cohort),
                              want_if_retired, &wanting);
            return;
        }
}

/* The stimuli of `only`, or else of the task asked for or of all, as links under their own names. */
static bool link_items(const Export *export, const Task *only, const char *folder, GError **error) {
    const Study *study = export->study;
    g_autofree bool *wanted = g_new0(bool, study->items->len);
    for (const Task *task = study->tasks; task < study->tasks + study->task_count; task++)
        for (size_t i = 0; i < task->items->len; i++)
            wanted[g_array_index(task->items, uint32_t, i)] |=
                only ? task == only
                     : !export->narrowing.task ||
                           g_str_equal(export->narrowing.task, json_text_at(task->settings, "name"));
    if (!only)
        want_judged(export, (Wanting){study, wanted});
    for (uint32_t i = 0; i < study->items->len; i++) {
        if (!wanted[i] || !study_item(study, i)->file)
            continue;
        g_autofree char *joined = g_build_filename(folder, names_get(study->item_names, i), NULL);
        g_autofree char *path = g_canonicalize_filename(joined, NULL), *parent = g_path_get_dirname(path);
        g_autofree char *stored = folder_media_path(store_folder(export->store), study_item(study, i)->file);
        if (!g_str_equal(path, joined))
            return tercet_fail(error, TERCET_ERROR_INPUT, "the item \"%s\" cannot be a file's name",
                               names_get(study->item_names, i));
        if (!folder_make(parent, error))
            return false;
        if (symlink(stored, path) != 0)
            return tercet_fail(error, TERCET_ERROR_STORE, "%s: %s", path, g_strerror(errno));
    }
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           tercet_fail(error, TERCET_ERROR_INPUT,
                       "there are no image files for @items or @task; a study of imported answers gets them "
                       "under Set up, or from `tercet import --study` with a study file");
}

/* One task's stimuli in a folder of its name, with their labels if they have any. */
static char *provide_task(const Export *export, const char *folder, const char *name, GError **error) {
    const Task *found = NULL;
    for (const Task *task = export->study->tasks; task < export->study->tasks + export->study->task_count;
         task++) {
        if (!g_str_equal(name, json_text_at(task->settings, "name")) ||
            (export->narrowing.condition && !task_is_for(task->settings, export->narrowing.condition)))
            continue;
        if (found)
            return tercet_fail(error, TERCET_ERROR_INPUT, "two tasks are called \"%s\"; choose a condition",
                               name),
                   NULL;
        found = task;
    }
    if (!found)
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "there is no task called \"%s\"", name), NULL;
    g_autofree char *relative = g_strconcat(TASK_PREFIX, name, NULL),
                    *path = g_canonicalize_filename(relative, folder),
                    *table = g_build_filename(path, LABELS_FILE, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    if (!link_items(export, found, path, error))
        return NULL;
    g_autoptr(Output) output = found->labels ? output_open(table, error) : NULL;
    if (output)
        category_write_labels(output_file(output), found, export->study->item_names);
    return !found->labels || (output && output_commit(output, error)) ? g_steal_pointer(&path) : NULL;
}

static bool write_names(const Export *export, FILE *file, G_GNUC_UNUSED GError **error) {
    CsvWriter csv = {.file = file};
    fputs("item\n", file);
    for (uint32_t i = 0; i < export->study->items->len; i++) {
        csv_put_text(&csv, names_get(export->study->item_names, i));
        csv_end_row(&csv);
    }
    return true;
}

static const ExportTable names_table = {"names", "csv", .write = write_names};

static char *provide(const Export *export, const char *folder, const char *name, GError **error) {
    const bool items = g_str_equal(name, "items");
    const ExportTable *table = items                                 ? NULL
                               : g_str_equal(name, names_table.name) ? &names_table
                                                                     : export_find(name, error);
    if (!items && !table)
        return NULL;
    g_autofree char *file = items ? g_strdup(name) : g_strconcat(table->name, ".", table->extension, NULL);
    g_autofree char *path = g_canonicalize_filename(file, folder);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    g_autoptr(Output) output = items ? NULL : output_open(path, error);
    const bool ok =
        items ? link_items(export, NULL, path, error)
              : output && table->write(export, output_file(output), error) && output_commit(output, error);
    return ok ? g_steal_pointer(&path) : NULL;
}

char **workspace_fill(const Export *export, const char *folder, char *const *words, GError **error) {
    g_autoptr(GStrvBuilder) filled = g_strv_builder_new();
    for (; *words; words++) {
        if (g_str_has_prefix(*words, "@" TASK_PREFIX)) {
            g_autofree char *path = provide_task(export, folder, *words + strlen("@" TASK_PREFIX), error);
            if (!path)
                return NULL;
            g_strv_builder_add(filled, path);
            continue;
        }
        /* At the start of a word, or after NAME= or KIND: */
        const char *mark = strrchr(*words, '@');
        if (!mark || (mark > *words && !strchr("=:", mark[-1])) || !mark[1] ||
            mark[1 + strspn(mark + 1, G_CSET_a_2_z)]) {
            g_strv_builder_add(filled, *words);
            continue;
        }
        g_autofree char *path = provide(export, folder, mark + 1, error);
        if (!path)
            return NULL;
        g_autofree char *word = g_strdup_printf("%.*s%s", (int)(mark - *words), *words, path);
        g_strv_builder_add(filled, word);
    }
    return g_strv_builder_end(filled);
}
