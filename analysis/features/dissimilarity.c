#include "features/dissimilarity.h"

#include "base/item_names.h"
#include "features/feature_file.h"

#include <math.h>

#define ROUNDING 1e-5 /* of the largest distance: what single precision elsewhere may leave */

typedef struct {
    const FeatureKind *kind; /* NULL for a file */
    bool has_metric;
    Metric metric;
    const char *path;
} ModelSource;

/* A file whose own name has a colon is taken as it is. */
static ModelSource parse_source(const char *text, const char *name) {
    ModelSource source = {.path = text};
    const char *colon;
    while (!source.kind && !g_file_test(source.path, G_FILE_TEST_EXISTS) &&
           (colon = strchr(source.path, ':'))) {
        g_autofree char *word = g_strndup(source.path, (size_t)(colon - source.path));
        if (!source.has_metric && metric_named(word, &source.metric))
            source.has_metric = true;
        else if (!(source.kind = feature_kind_named(word)))
            break;
        source.path = colon + 1;
    }
    if (!source.kind && name &&
        (g_file_test(source.path, G_FILE_TEST_IS_DIR) ||
         g_regex_match_simple("\\.zip$", source.path, G_REGEX_CASELESS, 0)))
        source.kind = feature_kind_named(name);
    return source;
}

const FeatureKind *dissimilarity_kind(const char *source, const char *name) {
    return parse_source(source, name).kind;
}

static Features *read_features(const ModelSource *source, FeatureRequest *request, GError **error) {
    g_autofree char *path = feature_request_locate(request, source->path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *kinds = feature_kind_list();
        const bool prefixed = !source->kind && strchr(path, ':');
        tercet_fail(error, TERCET_ERROR_INPUT, "%s: there is no such folder or file%s%s", path,
                    prefixed ? "; before a colon can come cosine, euclidean, correlation, " : "",
                    prefixed ? kinds : "");
        return NULL;
    }
    if (!source->kind && g_file_test(path, G_FILE_TEST_IS_DIR)) {
        tercet_fail(error, TERCET_ERROR_INPUT, "%s is a folder; say which features to compute, as in hu:%s",
                    path, path);
        return NULL;
    }
    return source->kind ? features_compute(source->kind, request, error) : feature_file_read(request, error);
}

/* Whether a table that is not square is one of distances with rows or columns to spare, such as totals. */
static bool has_items_as_columns(const Features *features) {
    if (!features->columns)
        return false;
    const bool wide = features->values->cols > features->values->rows;
    g_autofree uint32_t *order = wide ? items_match(features->items, features->columns, NULL)
                                      : items_match(features->columns, features->items, NULL);
    return order != NULL;
}

/* Puts the columns in the order of the rows, if they are named after them. */
static bool align_columns(Features *features) {
    if (!features->columns)
        return false;
    g_autofree uint32_t *order = items_match(features->items, features->columns, NULL);
    const Matrix *values = features->values;
    for (size_t i = 0; order && i < values->rows; i++) {
        g_autofree double *row = g_memdup2(matrix_row(values, i), values->cols * sizeof *row);
        for (size_t j = 0; j < values->cols; j++)
            matrix_row(values, i)[j] = row[order[j]];
    }
    return order != NULL;
}

/* Distances must be symmetric, not negative, and zero on the diagonal. */
static bool check_distances(const Features *features, bool *symmetric, GError **error) {
    const Matrix *values = features->values;
    double largest = 0;
    for (size_t i = 0; i < values->rows * values->cols; i++)
        largest = MAX(largest, fabs(values->data[i]));
    const double slack = ROUNDING * largest;
    for (uint32_t i = 0; i < values->rows; i++)
        for (uint32_t j = 0; j < i; j++)
            if (fabs(matrix_row(values, i)[j] - matrix_row(values, j)[i]) > slack)
                return tercet_fail(error, TERCET_ERROR_INPUT,
                                   "the distance from \"%s\" to \"%s\" is %g, but back it is %g",
                                   names_get(features->items, i), names_get(features->items, j),
                                   matrix_row(values, i)[j], matrix_row(values, j)[i]);
    *symmetric = true;
    for (uint32_t i = 0; i < values->rows; i++)
        for (uint32_t j = 0; j <= i; j++) {
            const double value = matrix_row(values, i)[j];
            if (value < -slack || (i == j && value > slack))
                return tercet_fail(
                    error, TERCET_ERROR_INPUT,
                    "the distance from \"%s\" to \"%s\" is %g; if these are similarities, save "
                    "distances such as 1 - similarity, and if features, put cosine: in front",
                    names_get(features->items, i), names_get(features->items, j), value);
        }
    return true;
}

static bool has_column(const Features *features, const char *name) {
    return features->columns && names_find(features->columns, name) != NAMES_NONE;
}

static bool is_embedding(const Features *features) {
    size_t k = 0;
    while (features->columns && k < features->values->cols &&
           g_regex_match_simple("^dim[ _.]?[0-9]+$", names_get(features->columns, (uint32_t)k),
                                G_REGEX_CASELESS, 0))
        k++;
    return k == features->values->cols;
}

/* Refuses the tables of numbers that can be read in two ways, unless a metric or a kind says which. */
static bool check_meaning(const ModelSource *source, const FeatureRequest *request, const Features *features,
                          GError **error) {
    if (source->has_metric || features->kind)
        return true;
    if (has_column(features, "shown") && has_column(features, "chosen"))
        return tercet_fail(error, TERCET_ERROR_INPUT, "it holds tallies too; name a column, as in %s#score",
                           source->path);
    bool whole = request->column && features->values->cols == 1;
    for (size_t i = 0; whole && i < features->values->rows; i++)
        whole = features->values->data[i] == rint(features->values->data[i]);
    return !whole || tercet_fail(error, TERCET_ERROR_INPUT,
                                 "whole numbers can be amounts or codes; write euclidean:%s or category:%s",
                                 source->path, source->path);
}

/* A square table holds distances if it is symmetric or its columns are named after its rows. */
static bool settle_metric(const ModelSource *source, Features *features, Metric *metric, GError **error) {
    *metric = source->has_metric ? source->metric : features->kind ? features->kind->metric : METRIC_COSINE;
    const Matrix *values = features->values;
    if (!values && *metric != METRIC_OVERLAP && *metric > METRIC_CORRELATION)
        return tercet_fail(error, TERCET_ERROR_INPUT, "the metric %s is not for %s", metric_name(*metric),
                           features->activations ? "activations" : "pixels");
    const bool given = *metric == METRIC_GIVEN, undecided = !source->has_metric && !features->kind;
    if (!values || !(given || undecided))
        return true;
    if (values->cols == 1 || is_embedding(features)) /* one column's cosines could only be 1 or -1 */
        *metric = METRIC_EUCLIDEAN;
    if (values->rows != values->cols)
        return !(given || has_items_as_columns(features)) ||
               tercet_fail(
                   error, TERCET_ERROR_INPUT,
                   "distances need a row and a column for each item, but there are %zu rows and %zu columns",
                   values->rows, values->cols);
    const bool named = align_columns(features);
    bool symmetric = false;
    g_autoptr(GError) cause = NULL;
    if (check_distances(features, &symmetric, &cause))
        *metric = METRIC_GIVEN;
    else if (given || named || symmetric)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s", cause->message);
    return true;
}

static Matrix *chosen_distances(const Matrix *all, const uint32_t *rows, size_t n) {
    Matrix *distances = matrix_new(n, n);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            if (i != j)
                matrix_row(distances, i)[j] =
                    fabs(matrix_row(all, rows[i])[rows[j]] + matrix_row(all, rows[j])[rows[i]]) / 2;
    return distances;
}

static Matrix *chosen_rows(const Matrix *all, const uint32_t *rows, size_t n) {
    Matrix *chosen = matrix_new(n, all->cols);
    for (size_t i = 0; i < n; i++)
        memcpy(matrix_row(chosen, i), matrix_row(all, rows[i]), all->cols * sizeof(double));
    return chosen;
}

bool dissimilarity_show_layer(Dissimilarity *model, size_t which, const Names *items, GError **error) {
    const LayerValues *taken = &model->source->activations->layers[which];
    matrix_free(model->features);
    matrix_free(model->distances);
    model->features = matrix_new(names_count(items), taken->width);
    for (size_t i = 0; i < model->features->rows * taken->width; i++)
        model->features->data[i] = taken->values[i];
    model->distances = metric_distances(model->features, model->metric, model->centred, items, error);
    return model->distances != NULL;
}

static json_t *categories_of(const Matrix *members, const Names *labels) {
    json_t *categories = json_array();
    for (size_t i = 0; i < members->rows; i++) {
        uint32_t k = 0;
        while (k + 1 < members->cols && matrix_row(members, i)[k] == 0)
            k++;
        json_array_append_new(categories, json_string(names_get(labels, k)));
    }
    return categories;
}

static bool measure(Dissimilarity *model, Features *features, const Names *items, GError **error) {
    if (!features->values) {
        model->distances = metric_distances_of_lines(&features->lines, model->metric, items, error);
        return model->distances != NULL;
    }
    g_autofree uint32_t *rows = items_match(items, features->items, error);
    if (!rows)
        return false;
    if (model->metric == METRIC_GIVEN) {
        model->distances = chosen_distances(features->values, rows, names_count(items));
        return true;
    }
    model->features = chosen_rows(features->values, rows, names_count(items));
    if (features->kind == feature_kind_named("category") && features->columns)
        model->categories = categories_of(model->features, features->columns);
    g_clear_pointer(&features->values, matrix_free);
    model->distances = metric_distances(model->features, model->metric, model->centred, items, error);
    return model->distances != NULL;
}

Dissimilarity *dissimilarity_read(const char *source, const Names *items, const DissimilarityOptions *options,
                                  GError **error) {
    if (names_count(items) < 2 || names_count(items) > DISSIMILARITY_MAX_ITEMS) {
        tercet_fail(error, TERCET_ERROR_INPUT, "a dissimilarity matrix takes 2 to %d items, not %zu",
                    DISSIMILARITY_MAX_ITEMS, names_count(items));
        return NULL;
    }
    g_autoptr(Dissimilarity) model = g_new0(Dissimilarity, 1);
    model->notes = g_ptr_array_new_with_free_func(g_free);
    const ModelSource parsed = parse_source(source, options->name);
    FeatureRequest request = {
        .encoding = options->encoding, .items = items, .notes = model->notes, .network = options->network};
    g_autoptr(Features) features = read_features(&parsed, &request, error);
    if (!features)
        return NULL;
    model->about = json_incref(features->about);
    model->centred = options->centre && (!features->kind || feature_kind_is_network(features->kind));
    if (check_meaning(&parsed, &request, features, error) &&
        settle_metric(&parsed, features, &model->metric, error)) {
        if (features->activations)
            model->source = g_steal_pointer(&features);
        if (features ? measure(model, features, items, error)
                     : dissimilarity_show_layer(model, model->source->activations->first, items, error))
            return g_steal_pointer(&model);
    }
    g_prefix_error(error, "%s: ", parsed.path);
    return NULL;
}

void dissimilarity_free(Dissimilarity *model) {
    if (!model)
        return;
    matrix_free(model->distances);
    matrix_free(model->features);
    g_ptr_array_unref(model->notes);
    json_decref(model->about);
    json_decref(model->categories);
    features_free(model->source);
    g_free(model);
}
