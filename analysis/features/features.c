#include "features/features.h"

#include "features/kinds.h"

static const FeatureKind kinds[] = {
    {"hu", "hu_h", METRIC_HU, features_hu},
    {"hu-page", "hu_page_h", METRIC_HU_CUTOFF, features_hu_page},
    {"hu-root", "hu_root_h", METRIC_EUCLIDEAN, features_hu_root},
    {"low", "low_px", METRIC_COSINE, features_low},
    {"high", "high_px", METRIC_COSINE, features_high},
    {"overlap", "overlap_px", METRIC_OVERLAP, features_overlap},
    {"pixels", "pixels_px", METRIC_COSINE, features_pixels},
    {"category", "category_is_", METRIC_COSINE, features_category},
    {"parts", "parts_z_", METRIC_COSINE, features_parts},
    {"alexnet", "alexnet_unit", METRIC_COSINE, NULL},
    {"vgg19", "vgg19_unit", METRIC_COSINE, NULL},
    {"resnet18", "resnet18_unit", METRIC_COSINE, NULL},
    {"resnet50", "resnet50_unit", METRIC_COSINE, NULL},
    {"vit", "vit_unit", METRIC_COSINE, NULL},
    {"clip", "clip_unit", METRIC_COSINE, NULL},
};

const FeatureKind *feature_kind_named(const char *name) {
    g_autofree char *wanted = g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(wanted, kinds[i].name))
            return &kinds[i];
    return NULL;
}

const FeatureKind *feature_kind_of_columns(const Names *columns) {
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        uint32_t k = 0;
        while (k < names_count(columns) && g_str_has_prefix(names_get(columns, k), kinds[i].prefix))
            k++;
        if (k == names_count(columns))
            return &kinds[i];
    }
    return NULL;
}

char *feature_kind_list(void) {
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", kinds[i].name);
    return g_string_free(list, FALSE);
}

Features *features_compute(const FeatureKind *kind, const FeatureRequest *request, GError **error) {
    Features *features =
        kind->compute ? kind->compute(request, error) : features_of_network(kind->name, request, error);
    if (features)
        features->kind = kind;
    return features;
}

Features *features_new(Names *items, Names *columns, Matrix *values) {
    Features *features = g_new(Features, 1);
    *features = (Features){.items = items, .columns = columns, .values = values};
    return features;
}

size_t features_width(const Features *features) {
    return features->values ? features->values->cols : features->lines.lines * features->lines.width;
}

void features_free(Features *features) {
    if (!features)
        return;
    if (features->free_lines)
        features->free_lines((void *)features->lines.source);
    activations_free(features->activations);
    json_decref(features->about);
    matrix_free(features->values);
    names_free(features->columns);
    names_free(features->items);
    g_free(features);
}

char *feature_request_locate(FeatureRequest *request, const char *place) {
    const char *mark = g_file_test(place, G_FILE_TEST_EXISTS) ? NULL : strrchr(place, '#');
    char *path = mark ? g_strndup(place, (size_t)(mark - place)) : g_strdup(place);
    request->path = path;
    request->column = mark ? mark + 1 : NULL;
    return path;
}
