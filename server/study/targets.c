#include "study/targets.h"

#include "media/stimuli.h"

static const char *base_of(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

static bool is_numbered(const char *base) {
    return g_ascii_isdigit(*base) && strspn(base, G_CSET_DIGITS) == strcspn(base, ".");
}

int targets_compare_files(const char *a, const char *b) {
    const char *x = base_of(a), *y = base_of(b);
    if (is_numbered(x) != is_numbered(y))
        return is_numbered(x) ? -1 : 1;
    const guint64 m = is_numbered(x) ? g_ascii_strtoull(x, NULL, 10) : 0,
                  n = is_numbered(y) ? g_ascii_strtoull(y, NULL, 10) : 0;
    return m != n ? (m < n ? -1 : 1) : strcmp(x, y) != 0 ? strcmp(x, y) : strcmp(a, b);
}

const Task *targets_task(const Study *study) {
    for (const Task *task = study->tasks; task < study->tasks + study->task_count; task++)
        if (g_str_equal(task->type->name, "triplet"))
            return task;
    return NULL;
}

static int compare_items(const void *a, const void *b, void *names) {
    return targets_compare_files(names_get(names, *(const uint32_t *)a),
                                 names_get(names, *(const uint32_t *)b));
}

void targets_sort(GArray *items, const Study *study) {
    g_array_sort_with_data(items, compare_items, study->item_names);
}

GArray *targets_in_order(const Study *study) {
    const Task *task = targets_task(study);
    GArray *order = task ? g_array_copy(task->items) : g_array_new(false, false, sizeof(uint32_t));
    if (task && study_item(study, g_array_index(order, uint32_t, 0))->file)
        targets_sort(order, study);
    g_autofree bool *listed = g_new0(bool, study->items->len);
    for (size_t i = 0; i < order->len; i++)
        listed[g_array_index(order, uint32_t, i)] = true;
    for (uint32_t item = 0; item < study->items->len; item++)
        if (!listed[item])
            g_array_append_val(order, item);
    return order;
}

uint32_t *targets_invert(const uint32_t *order, size_t count) {
    uint32_t *positions = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        positions[order[i]] = i;
    return positions;
}

json_t *targets_element(const char *file, const char *address) {
    const char *type = stimulus_media_type(strrchr(file, '.') + 1);
    g_autofree char *source = g_markup_escape_text(address, -1);
    if (g_str_has_prefix(type, "image/"))
        return json_sprintf("<img src='%s' />", source);
    return json_sprintf("<video autoplay controls><source src='%s' type='%s' /></video>", source, type);
}
