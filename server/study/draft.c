#include "study/draft.h"

#include "media/stimuli.h"
#include "store/media_intake.h"
#include "store/unused_media.h"
#include "study/category.h"
#include "study/item_columns.h"
#include "study/kept.h"
#include "study/question_file.h"
#include "study/study_keys.h"

typedef struct {
    Draft *draft;
    Intake *intake; /* without a folder if no files are to be kept */
    const Task *task;
    Names *names; /* within their source */
} Gathering;

static bool add_item(const Gathering *gathering, const char *given, const char *file, GError **error) {
    Draft *draft = gathering->draft;
    names_add(gathering->names, given);
    /* Labelled sets tend to number their files alike. */
    const uint32_t known = names_find(draft->item_names, given);
    g_autofree char *name =
        gathering->task->type->labelled && known != NAMES_NONE &&
                g_strcmp0(file, draft->item_files->pdata[known]) != 0
            ? g_strconcat(json_text_at(gathering->task->settings, "name"), "/", given, NULL)
            : g_strdup(given);
    const uint32_t index = names_add(draft->item_names, name);
    if (index == draft->item_files->len)
        g_ptr_array_add(draft->item_files, g_strdup(file));
    else if (g_strcmp0(file, draft->item_files->pdata[index]) != 0)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "another task has a different item called \"%s\"; rename one of them", given);
    g_array_append_val(gathering->task->items, index);
    return true;
}

static bool gather_item(const Stimulus *stimulus, void *user, GError **error) {
    const Gathering *gathering = user;
    g_autofree char *file = NULL;
    if (stimulus->extension) {
        size_t size;
        const void *bytes = g_bytes_get_data(stimulus->original, &size);
        file = g_strconcat(secret_hash(bytes, size).text, ".", stimulus->extension, NULL);
        if (gathering->intake->folder && !intake_add(gathering->intake, file, stimulus->clean, error))
            return false;
    }
    return add_item(gathering, stimulus->name, file, error);
}

/* Those that an upload has not replaced. */
static bool gather_kept(const Gathering *gathering, const Draft *kept, const Task *reader, GError **error) {
    for (size_t i = 0; i < reader->items->len; i++) {
        const uint32_t item = g_array_index(reader->items, uint32_t, i);
        const char *name = names_get(kept->item_names, item);
        if (names_find(gathering->names, name) == NAMES_NONE &&
            !add_item(gathering, name, kept->item_files->pdata[item], error))
            return false;
    }
    return true;
}

static bool is_out_of_reach(const Draft *draft, const Task *task, const char *key) {
    const char *path = json_text_at(task->settings, key);
    return path && !study_file_reaches(draft->file, path);
}

static bool refuse_path(const Task *task, const char *key, GError **error) {
    return tercet_fail(error, TERCET_ERROR_INPUT, "\"%s\" is not among the study's files; upload it",
                       json_text_at(task->settings, key));
}

/* Items are read once, however many tasks share them; but labels need their `names` within the source. */
static bool read_items(Draft *draft, const Draft *kept, Task *task, const char *folder, Names *names,
                       GError **error) {
    const json_t *source = json_object_get(task->settings, "items");
    for (const Task *earlier = draft->tasks; earlier < task && !task->type->labelled; earlier++)
        if (json_equal(source, json_object_get(earlier->settings, "items"))) {
            task->columns = json_incref(earlier->columns);
            return (task->items = g_array_ref(earlier->items));
        }
    task->items = g_array_new(false, false, sizeof(uint32_t));
    g_auto(Intake) intake = {.folder = folder};
    Gathering gathering = {draft, &intake, task, names};
    for (size_t i = 0; i < json_array_size(source); i++)
        if (!gather_item(&(Stimulus){.name = json_string_value(json_array_get(source, i))}, &gathering,
                         error))
            return false;
    if (!json_is_string(source))
        return true;
    const Task *reader = kept_reader(kept, task, "items");
    if (is_out_of_reach(draft, task, "items")) {
        task->columns = reader ? json_incref(reader->columns) : NULL;
        return reader ? gather_kept(&gathering, kept, reader, error) : refuse_path(task, "items", error);
    }
    const bool adds = reader && draft->file->upload.add;
    if (adds && task->type->labelled)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "labelled items cannot be added to; replace them all, together with their labels");
    g_autofree char *path = study_file_beside(draft->file, json_string_value(source));
    const char *encoding = json_text_at(draft->file->settings, "encoding");
    if (!stimuli_read(path, encoding, gather_item, &gathering, draft->notes, error) ||
        !intake_commit(&intake, error))
        return false;
    g_autoptr(json_t) columns =
        stimuli_are_files(path) ? NULL : item_columns_read(path, encoding, draft->notes);
    task->columns =
        adds && reader->columns ? item_columns_merge(reader->columns, columns) : json_incref(columns);
    return !adds || gather_kept(&gathering, kept, reader, error);
}

/* Labels stay with their items, unless either has been uploaded anew. */
static bool keep_labels(const Draft *draft, const Draft *kept, Task *task, GError **error) {
    const Task *reader = kept_reader(kept, task, "items");
    const char *table = json_text_at(task->settings, "labels");
    const bool same_items = !json_text_at(task->settings, "items") || is_out_of_reach(draft, task, "items");
    if (table && !is_out_of_reach(draft, task, "labels"))
        return true;
    if (reader && same_items && g_strcmp0(table, json_text_at(reader->settings, "labels")) == 0)
        task->labels = json_incref(reader->labels);
    return task->labels || !table || refuse_path(task, "labels", error);
}

/* A question that everybody sees for validation must not be trained on as well. */
static void drop_validation_from_fixed(Task *task) {
    const GArray *validation = task->lists[LIST_VALIDATION];
    GArray *fixed = task->lists[LIST_FIXED];
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < validation->len; i++)
        g_hash_table_add(
            taken, GSIZE_TO_POINTER(task->type->question_number(&g_array_index(validation, Fixed, i).trial)));
    for (size_t i = fixed->len; i-- > 0;)
        if (g_hash_table_contains(
                taken, GSIZE_TO_POINTER(task->type->question_number(&g_array_index(fixed, Fixed, i).trial))))
            g_array_remove_index(fixed, i);
}

/* Returns the key at fault, or NULL. */
static const char *check_sizes(Draft *draft, const Task *task, GError **error) {
    if (task_length(task) == task_count(task, LIST_PRACTICE))
        return tercet_fail(error, TERCET_ERROR_INPUT, "the task has no trials"), "trials";
    if (!task->type->question_count || task->type->labelled)
        return NULL;
    const GArray *fixed = task->lists[LIST_FIXED];
    const uint64_t questions = task->type->question_count(task->items->len),
                   validation = task_count(task, LIST_VALIDATION);
    if (fixed && validation && !task->lists[LIST_VALIDATION])
        return tercet_fail(error, TERCET_ERROR_INPUT, "with fixed questions, validation must be a file too"),
               "validation";
    if (fixed && fixed->len == 0 && task->trials > 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "all of its questions are validation questions"),
               "fixed";
    if (validation + (task->trials > 0) > questions)
        return tercet_fail(
                   error, TERCET_ERROR_INPUT,
                   "%u items allow only %lu different questions, too few to set %lu aside for validation",
                   task->items->len, questions, validation),
               "validation";
    const uint64_t available = fixed ? fixed->len : questions - validation;
    if (task->trials > available)
        g_ptr_array_add(draft->notes, g_strdup_printf("Task \"%s\" has only %lu different questions, so each "
                                                      "participant will see some more than once.",
                                                      json_text_at(task->settings, "name"), available));
    return NULL;
}

/* Returns the key at fault, or NULL. */
static const char *read_task(Draft *draft, const Draft *kept, Task *task, const char *folder,
                             GError **error) {
    g_autoptr(Names) names = names_new();
    if (!read_items(draft, kept, task, folder, names, error))
        return "items";
    if (task->items->len < task_type_items(task->type)) {
        tercet_fail(error, TERCET_ERROR_INPUT, "a %s task needs at least %zu items, and has %u",
                    task->type->name, task_type_items(task->type), task->items->len);
        return "items";
    }
    if (task->type->labelled && !keep_labels(draft, kept, task, error))
        return "labels";
    const char *key = task->type->labelled ? category_read_labels(draft, task, names, error) : NULL;
    if (key)
        return key;
    for (QuestionList list = 0; list < LIST_COUNT; list++) {
        if (is_out_of_reach(draft, task, list_keys[list])) {
            const Task *reader = kept_reader(kept, task, list_keys[list]);
            if (reader ? kept_copy_list(kept, reader, list, draft, task, error)
                       : refuse_path(task, list_keys[list], error))
                continue;
            return list_keys[list];
        }
        const json_t *inline_list = json_object_get(task->settings, list_keys[list]);
        if (json_is_array(inline_list) &&
            !(task->lists[list] = question_list_read(inline_list, task, list, draft->item_names, error)))
            return list_keys[list];
        const char *source = json_string_value(inline_list);
        g_autofree char *path = source ? study_file_beside(draft->file, source) : NULL;
        if (path &&
            !(task->lists[list] = question_file_read(path, json_text_at(draft->file->settings, "encoding"),
                                                     task, list, draft->item_names, error)))
            return list_keys[list];
    }
    if (task->lists[LIST_FIXED] && task->lists[LIST_VALIDATION])
        drop_validation_from_fixed(task);
    return check_sizes(draft, task, error);
}

size_t draft_longest_visit(const Draft *draft) {
    const json_t *conditions = json_object_get(draft->file->settings, "conditions");
    size_t longest = 0;
    for (size_t i = 0; i < MAX(1, json_array_size(conditions)); i++) {
        size_t length = 0;
        for (const Task *task = draft->tasks; task < draft->tasks + draft->task_count; task++)
            length += task_is_for(task->settings, json_string_value(json_array_get(conditions, i)))
                          ? task_length(task)
                          : 0;
        longest = MAX(longest, length);
    }
    return longest;
}

static Hex128 fingerprint(const Draft *draft) {
    g_autoptr(GString) all = g_string_new(draft->file->source);
    for (uint32_t i = 0; i < draft->item_files->len; i++) {
        const char *file = draft->item_files->pdata[i];
        g_string_append_printf(all, "\n%s %s", file ? file : "", names_get(draft->item_names, i));
    }
    for (size_t i = 0; i < draft->task_count; i++) {
        g_autoptr(json_t) task = task_to_json(&draft->tasks[i]);
        g_autofree char *text = json_dumps(task, JSON_COMPACT);
        g_string_append(all, text);
    }
    return secret_hash(all->str, all->len);
}

json_t *draft_list_notes(const Draft *draft) {
    json_t *notes = json_array();
    for (size_t i = 0; i < draft->notes->len; i++)
        json_array_append_new(notes, json_string(draft->notes->pdata[i]));
    return notes;
}

Draft *draft_new(StudyFile *file) {
    if (!file)
        return NULL;
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){file,
                     names_new(),
                     g_ptr_array_new_with_free_func(g_free),
                     g_new(Task, json_array_size(json_object_get(file->settings, "tasks"))),
                     .notes = file->notes,
                     .media_hold = -1};
    return draft;
}

Draft *draft_read(const char *path, const char *zip, const char *folder, GError **error) {
    return draft_revise(study_file_load(path, zip, error), NULL, folder, error);
}

Draft *draft_revise(StudyFile *file, const Draft *kept, const char *folder, GError **error) {
    g_autoptr(Draft) draft = draft_new(file);
    if (!draft)
        return NULL;
    if (folder)
        draft->media_hold = media_hold(folder);
    const json_t *tasks = json_object_get(file->settings, "tasks");
    for (size_t i = 0; i < json_array_size(tasks); i++) {
        json_t *settings = json_array_get(tasks, i);
        Task *task = &draft->tasks[draft->task_count++];
        *task = (Task){.type = task_type_find(json_text_at(settings, "type")),
                       .settings = settings,
                       .trials = json_integer_at(settings, "trials")};
        const char *key = read_task(draft, kept, task, folder, error);
        if (!key && draft_longest_visit(draft) > MAX_TRIALS) {
            tercet_fail(error, TERCET_ERROR_INPUT, "a participant can have at most %d trials", MAX_TRIALS);
            key = "trials";
        }
        if (key) {
            study_file_blame(draft->file, i, key, error);
            return NULL;
        }
    }
    draft->fingerprint = fingerprint(draft);
    return g_steal_pointer(&draft);
}

void draft_free(Draft *draft) {
    if (!draft)
        return;
    study_file_free(draft->file);
    names_free(draft->item_names);
    g_ptr_array_unref(draft->item_files);
    for (size_t i = 0; i < draft->task_count; i++)
        task_clear(&draft->tasks[i]);
    g_free(draft->tasks);
    if (draft->media_hold >= 0)
        close(draft->media_hold);

    g_free(draft);
}
