#include "cli/shared/figure_data.h"

#include "io/item_table.h"

json_t *point_json(const Matrix *points, size_t row, size_t most) {
    json_t *at = json_array();
    for (size_t k = 0; k < MIN(points->cols, most); k++)
        json_array_append_new(at, json_measure(matrix_row(points, row)[k]));
    return at;
}

json_t *map_json(const Names *items, const Matrix *points) {
    json_t *map = json_array();
    g_autofree uint32_t *order = items_in_order(items);
    for (const uint32_t *item = order; item < order + names_count(items); item++)
        if (!isnan(*matrix_row(points, *item)))
            json_array_append_new(map, json_pack("{ss so}", "item", names_get(items, *item), "at",
                                                 point_json(points, *item, SIZE_MAX)));
    return map;
}
