/* Reads a category task's labels, and finds the mistakes that would spoil its results. */
#include "study/category.h"

#include "io/csv_writer.h"
#include "media/labels.h"
#include "media/stimuli.h"

enum { LABELS_NAMED = 4 };

static const char *file_of(const Draft *draft, const Task *task, size_t position) {
    return draft->item_files->pdata[g_array_index(task->items, uint32_t, position)];
}

static const char *name_of(const Draft *draft, const Task *task, size_t position) {
    return names_get(draft->item_names, g_array_index(task->items, uint32_t, position));
}

/* Equal for items that look the same. */
static void *look_of(const Draft *draft, const Task *task, size_t position) {
    const char *file = file_of(draft, task, position);
    return (void *)(file ? file : name_of(draft, task, position));
}

static bool set_labels(const Draft *draft, Task *task, const Names *names, GError **error) {
    const char *items = json_text_at(task->settings, "items"),
               *given = json_text_at(task->settings, "labels");
    if (!items && !given)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "listed words need \"labels\": a table with the columns item and label");
    g_autofree char *source = study_file_beside(draft->file, items ? items : given);
    g_autofree char *table = given ? study_file_beside(draft->file, given) : NULL;
    g_autoptr(Labels) labels =
        labels_read(source, table, json_text_at(draft->file->settings, "encoding"), names, error);
    if (!labels)
        return false;
    const size_t count = names_count(labels->names);
    if (count != 2) {
        g_autoptr(GString) list = g_string_new(NULL);
        for (size_t i = 0; i < MIN(count, LABELS_NAMED); i++)
            g_string_append_printf(list, "%s\"%s\"", i ? ", " : "", names_get(labels->names, i));
        return tercet_fail(error, TERCET_ERROR_INPUT, "the items must have two labels, and have %zu: %s%s",
                           count, list->str, count > LABELS_NAMED ? ", ..." : "");
    }
    g_autofree char *of = g_malloc0(task->items->len + 1);
    for (size_t i = 0; i < task->items->len; i++)
        of[i] = "01"[labels->of[i]];
    task->labels = json_pack("{s:[ss], s:s}", "names", names_get(labels->names, 0),
                             names_get(labels->names, 1), "of", of);
    return true;
}

static bool check_items(Draft *draft, const Task *task, GError **error) {
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    size_t counts[2] = {0};
    for (size_t i = 0; i < task->items->len; i++) {
        const char *file = file_of(draft, task, i);
        if (file && !g_str_has_prefix(stimulus_media_type(strrchr(file, '.') + 1), "image/"))
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "%s is a clip; a category task shows images or words",
                               name_of(draft, task, i));
        const size_t twin = GPOINTER_TO_SIZE(g_hash_table_lookup(positions, look_of(draft, task, i)));
        if (twin && category_of(task, twin - 1) != category_of(task, i))
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s is the same as %s, but has the other label",
                               name_of(draft, task, i), name_of(draft, task, twin - 1));
        g_hash_table_insert(positions, look_of(draft, task, i), GSIZE_TO_POINTER(i + 1));
        counts[category_of(task, i)]++;
    }
    for (size_t label = 0; label < 2; label++)
        if (2 * counts[label] < task->trials)
            g_ptr_array_add(
                draft->notes,
                g_strdup_printf("Task \"%s\" has only %zu items labelled \"%s\" for half of its %zu "
                                "trials, so each participant will see some more than once.",
                                json_text_at(task->settings, "name"), counts[label],
                                category_name(task, label), task->trials));
    return true;
}

/* An earlier task with feedback on the same labels, which those of the condition are sure to do first. */
static const Task *teacher_of(const Draft *draft, const Task *task, const char *condition) {
    bool can_move_up = false;
    for (const Task *earlier = draft->tasks; earlier < task; earlier++) {
        if (!task_is_for(earlier->settings, condition))
            continue;
        can_move_up |= task_is_counterbalanced(earlier) && task_is_counterbalanced(task);
        if (!can_move_up && !task_is_counterbalanced(earlier) && category_gives_feedback(earlier) &&
            category_same_rule(earlier, task))
            return earlier;
    }
    return NULL;
}

static void note_taught_items(Draft *draft, const Task *teacher, const Task *task) {
    g_autoptr(GHashTable) taught = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < teacher->items->len; i++)
        g_hash_table_add(taught, look_of(draft, teacher, i));
    size_t shared = 0;
    for (size_t i = 0; i < task->items->len; i++)
        shared += g_hash_table_contains(taught, look_of(draft, task, i));
    if (shared)
        g_ptr_array_add(
            draft->notes,
            g_strdup_printf("Task \"%s\" shares %zu of its %u items with \"%s\", so it tests memory "
                            "as well as generalisation.",
                            json_text_at(task->settings, "name"), shared, task->items->len,
                            json_text_at(teacher->settings, "name")));
}

static bool check_taught(Draft *draft, const Task *task, GError **error) {
    const json_t *conditions = json_object_get(draft->file->settings, "conditions");
    const Task *teacher = NULL;
    for (size_t i = 0; i < MAX(1, json_array_size(conditions)); i++) {
        const char *condition = json_string_value(json_array_get(conditions, i));
        if (task_is_for(task->settings, condition) && !(teacher = teacher_of(draft, task, condition)))
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "nobody could know which category is \"%s\" and which \"%s\": a task with "
                               "feedback on these two labels must come first, for every condition, and "
                               "must not be counterbalanced",
                               category_name(task, 0), category_name(task, 1));
    }
    if (teacher)
        note_taught_items(draft, teacher, task);
    return true;
}

const char *category_read_labels(Draft *draft, Task *task, const Names *names, GError **error) {
    if (!task->labels && !set_labels(draft, task, names, error))
        return json_object_get(task->settings, "labels") ? "labels" : "items";
    if (!check_items(draft, task, error))
        return "items";
    return category_gives_feedback(task) || check_taught(draft, task, error) ? NULL : "feedback";
}

void category_write_labels(FILE *file, const Task *task, const Names *items) {
    CsvWriter csv = {.file = file};
    fputs("item,label\n", file);
    for (size_t i = 0; i < task->items->len; i++) {
        csv_put_text(&csv, names_get(items, g_array_index(task->items, uint32_t, i)));
        csv_put_text(&csv, category_name(task, category_of(task, i)));
        csv_end_row(&csv);
    }
}
