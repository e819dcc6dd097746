/* tercet compare: the items' places in each space, for figures. */
#include "cli/compare/comparison.h"
#include "cli/shared/figure_data.h"

enum { DRAWN_DIMS = 3, EXAMPLES = 5, NEAREST = 5 };

static json_t *rows_json(const Matrix *points) {
    json_t *rows = json_array();
    for (size_t i = 0; i < points->rows; i++)
        json_array_append_new(rows, point_json(points, i, DRAWN_DIMS));
    return rows;
}

static int by_value(const void *a, const void *b, void *values) {
    const double x = ((const double *)values)[*(const uint32_t *)a],
                 y = ((const double *)values)[*(const uint32_t *)b];
    return (x > y) - (x < y);
}

/* The numbers of `count` values, lowest first. Ties keep their order. */
static GArray *ascending(const double *values, size_t count) {
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), count);
    for (uint32_t i = 0; i < count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, by_value, (void *)values);
    return order;
}

/* For each example: its number, and then those of its nearest others. */
static json_t *nearest_json(const Matrix *distances, const uint32_t examples[EXAMPLES]) {
    json_t *lists = json_array();
    for (const uint32_t *example = examples; distances && example < examples + EXAMPLES; example++) {
        g_autoptr(GArray) order = ascending(matrix_row(distances, *example), distances->rows);
        json_t *list = json_pack("[i]", (int)*example);
        for (size_t i = 0; i < order->len && json_array_size(list) <= NEAREST; i++)
            if (g_array_index(order, uint32_t, i) != *example)
                json_array_append_new(list, json_integer(g_array_index(order, uint32_t, i)));
        json_array_append_new(lists, list);
    }
    return lists;
}

void comparison_describe_spaces(const Comparison *comparison) {
    const Matrix *targets = comparison->targets;
    json_t *items = json_array(), *models = json_object();
    g_autofree double *first = g_new(double, targets->rows);
    for (uint32_t i = 0; i < targets->rows; i++) {
        json_array_append_new(items, json_string(names_get(comparison->items, i)));
        first[i] = *matrix_row(targets, i);
    }
    /* Evenly spaced along the first dimension, so that no model has a say in them. */
    g_autoptr(GArray) order = ascending(first, targets->rows);
    uint32_t examples[EXAMPLES];
    for (size_t i = 0; i < EXAMPLES; i++)
        examples[i] = g_array_index(order, uint32_t, (2 * i + 1) * targets->rows / EXAMPLES / 2);
    for (size_t i = 0; i < comparison->candidates->len; i++) {
        const Candidate *candidate = comparison->candidates->pdata[i];
        json_object_set_new(models, candidate->name,
                            json_pack("{so so so}", "at", rows_json(candidate->components.scores), "fitted",
                                      rows_json(candidate->explanation->fitted), "nearest",
                                      nearest_json(candidate->distances, examples)));
    }
    json_object_set_new(comparison->result, "spaces",
                        json_pack("{so s{so so} so}", "items", items, EMBEDDING_NAME, "at",
                                  rows_json(targets), "nearest",
                                  nearest_json(comparison->distances, examples), "models", models));
}
