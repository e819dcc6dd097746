/* tercet compare: reads the embedding and the candidates. */
#include "cli/compare/comparison.h"
#include "compare/distances.h"
#include "io/item_table.h"
#include "io/table.h"
#include "stats/principal_axes.h"

#define MIN_ITEMS 5
#define MAX_CANDIDATES 64
#define MAX_DISTANCES 2e9 /* in all the matrices together, which is 16 GB */
#define MAX_COORDINATE 1e100
#define FLAT_AXIS 1e-10 /* relative to the first */

const char *const route_names[] = {"rdm", "features", "mds", "mds-plain", "given"};

static Candidate *candidate_named(const Comparison *comparison, const char *name) {
    for (size_t i = 0; i < comparison->candidates->len; i++) {
        Candidate *candidate = comparison->candidates->pdata[i];
        if (g_str_equal(candidate->name, name))
            return candidate;
    }
    return NULL;
}

/* Takes one NAME=SOURCE of --with, or one NAME,...=FILE of --components. */
static bool add_candidates(Comparison *comparison, const char *word, bool given, GError **error) {
    const char *equals = strchr(word, '='), *option = given ? "--components" : "--with";
    if (!equals || equals == word || !equals[1])
        return tercet_fail(error, TERCET_ERROR_USAGE, "%s needs NAME=FILE, not \"%s\"", option, word);
    g_autofree char *list = g_strndup(word, equals - word);
    g_auto(GStrv) names = g_strsplit(list, ",", given ? -1 : 1);
    for (char **name = names; *name; name++) {
        if (!*g_strstrip(*name) || strpbrk(*name, ",+") ||
            g_strv_contains((const char *const[]){EMBEDDING_NAME, "base", "all", NULL}, *name))
            return tercet_fail(error, TERCET_ERROR_USAGE,
                               "%s: a model cannot be called \"%s\": embedding, base and all are taken, and "
                               "a name has no comma or plus",
                               option, *name);
        Candidate *candidate = candidate_named(comparison, *name);
        if (candidate && (!given || candidate->given))
            return tercet_fail(error, TERCET_ERROR_USAGE, "%s names %s twice", option, *name);
        if (!candidate) {
            candidate = g_new0(Candidate, 1);
            *candidate =
                (Candidate){.name = g_strdup(*name),
                            .json = json_object(),
                            .choice = network_choice_new(&comparison->options.networks, comparison->progress),
                            .layers = {LAYER_DEFAULT, comparison->options.no_curve ? NULL : LAYER_LANDMARKS}};
            candidate->choice.layers = candidate->layers;
            g_ptr_array_add(comparison->candidates, candidate);
        }
        *(given ? &candidate->given : &candidate->source) = equals + 1;
    }
    return comparison->candidates->len <= MAX_CANDIDATES ||
           tercet_fail(error, TERCET_ERROR_USAGE, "at most %d models can be compared", MAX_CANDIDATES);
}

/* The candidates in a list with commas, or all of them for NULL. */
static GPtrArray *candidates_listed(const Comparison *comparison, const char *option, const char *list,
                                    GError **error) {
    if (!list)
        return g_ptr_array_ref(comparison->candidates);
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (char **name = names; *name; name++) {
        Candidate *candidate = candidate_named(comparison, g_strstrip(*name));
        if (!candidate) {
            tercet_fail(error, TERCET_ERROR_USAGE, "%s: no --with or --components is called \"%s\"", option,
                        *name);
            return NULL;
        }
        g_ptr_array_add(found, candidate);
    }
    return g_steal_pointer(&found);
}

static bool set_route(const Comparison *comparison, const char *word, GError **error) {
    const char *equals = strchr(word, '='), *wanted = equals ? equals + 1 : word;
    Route route = ROUTE_RDM;
    while (route < ROUTE_GIVEN && g_ascii_strcasecmp(wanted, route_names[route]) != 0)
        route++;
    if (route == ROUTE_GIVEN)
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "--route takes rdm, features, mds or mds-plain, not \"%s\"", wanted);
    g_autofree char *list = equals ? g_strndup(word, equals - word) : NULL;
    g_autoptr(GPtrArray) chosen = candidates_listed(comparison, "--route", list, error);
    for (size_t i = 0; chosen && i < chosen->len; i++)
        ((Candidate *)chosen->pdata[i])->route = route;
    return chosen;
}

/* Takes one [NAME,...=]VALUE of a network's option. Without names it is for every network. */
static bool set_network(const Comparison *comparison, NetworkOption option, const char *word,
                        GError **error) {
    const char *equals = g_file_test(word, G_FILE_TEST_EXISTS) ? NULL : strchr(word, '='),
               *value = equals ? equals + 1 : word;
    g_autofree char *list = equals ? g_strndup(word, equals - word) : NULL,
                    *flag = g_strconcat("--", network_option_names[option], NULL);
    if (option == NETWORK_LAYER && (strchr(value, ',') || g_ascii_strcasecmp(value, LAYER_LANDMARKS) == 0 ||
                                    g_ascii_strcasecmp(value, LAYER_EVERY) == 0))
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "--layer takes one layer for a model; the table `layers` has all the landmarks, "
                           "and a second --with can have another layer");
    g_autoptr(GPtrArray) chosen = candidates_listed(comparison, flag, list, error);
    if (!chosen)
        return false;
    size_t networks = 0;
    for (size_t i = 0; i < chosen->len; i++) {
        Candidate *candidate = chosen->pdata[i];
        if (!candidate->source ||
            !feature_kind_is_network(dissimilarity_kind(candidate->source, candidate->name)))
            continue;
        networks++;
        if (option == NETWORK_LAYER)
            candidate->layers[0] = value;
        if (!network_choice_set(&candidate->choice, option, value, error))
            return false;
    }
    return networks >= (list ? chosen->len : 1) ||
           tercet_fail(error, TERCET_ERROR_USAGE,
                       "%s %s is only for networks that are run now, as by --with NAME=vgg19:IMAGES", flag,
                       word);
}

bool comparison_name_candidates(Comparison *comparison, GError **error) {
    const CompareOptions *options = &comparison->options;
    for (char **word = options->with; word && *word; word++)
        if (!add_candidates(comparison, *word, false, error))
            return false;
    for (char **word = options->given; word && *word; word++)
        if (!add_candidates(comparison, *word, true, error))
            return false;
    if (!comparison->candidates->len)
        return tercet_fail(error, TERCET_ERROR_USAGE, "name a model with --with NAME=FEATURES");
    for (char **word = options->routes; word && *word; word++)
        if (!set_route(comparison, *word, error))
            return false;
    for (NetworkOption option = 0; option < NETWORK_OPTIONS; option++)
        for (char **word = options->networks.given[option]; word && *word; word++)
            if (!set_network(comparison, option, *word, error))
                return false;
    g_autoptr(GPtrArray) base = candidates_listed(
        comparison, "--base", options->base && *options->base ? options->base : NULL, error);
    for (size_t i = 0; base && i < base->len; i++)
        ((Candidate *)base->pdata[i])->in_base = true;
    return base;
}

static Matrix *take_part(const Matrix *from, const uint32_t *rows, size_t count, size_t columns) {
    Matrix *part = matrix_new(count, columns);
    for (size_t i = 0; i < count; i++)
        memcpy(matrix_row(part, i), matrix_row(from, rows ? rows[i] : i), columns * sizeof(double));
    return part;
}

static double column_reach(const Matrix *points, size_t column) {
    double reach = 0;
    for (size_t i = 0; i < points->rows; i++)
        reach = fmax(reach, fabs(matrix_row(points, i)[column] - points->data[column]));
    return reach;
}

/* Turns the targets to their principal axes, and leaves out those that hold only rounding. */
static bool orient(Comparison *comparison, GError **error) {
    g_autoptr(Matrix) points = matrix_copy(comparison->targets);
    if (!principal_axes_orient(points, error))
        return false;
    size_t dims = points->cols;
    while (dims > 1 && column_reach(points, dims - 1) < FLAT_AXIS * column_reach(points, 0))
        dims--;
    matrix_free(comparison->targets);
    comparison->targets = take_part(points, NULL, points->rows, dims);
    return true;
}

static bool keep_items(Comparison *comparison, const Matrix *table, GError **error) {
    g_autofree bool *dropped = selection_dropped(&comparison->options.wanted, comparison->listed, error);
    if (!dropped)
        return false;
    g_autofree uint32_t *rows = g_new(uint32_t, table->rows);
    comparison->items = names_new();
    for (uint32_t i = 0; i < table->rows; i++)
        if (!dropped[i])
            rows[names_add(comparison->items, names_get(comparison->listed, i))] = i;
    comparison->targets = take_part(table, rows, names_count(comparison->items), table->cols);
    return true;
}

bool comparison_read_embedding(Comparison *comparison, GError **error) {
    const CompareOptions *options = &comparison->options;
    const char *path = comparison->cli->args[0];
    g_autoptr(Matrix) table = item_matrix_read(path, options->input.encoding, &comparison->listed, error);
    if (!table || !keep_items(comparison, table, error))
        return false;
    const size_t n = comparison->targets->rows;
    const size_t most =
        MIN(DISSIMILARITY_MAX_ITEMS, (size_t)sqrt(MAX_DISTANCES / (comparison->candidates->len + 2)));
    if (n < MIN_ITEMS || n > most)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s has %zu items, and this comparison takes %d to %zu",
                           path, n, MIN_ITEMS, most);
    if (table->cols > MAX_COMPONENTS)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s has %zu dimensions, and an embedding has at most %d; features go in --with",
                           path, table->cols, MAX_COMPONENTS);
    double reach = 0;
    for (size_t k = 0; k < table->cols; k++)
        reach = fmax(reach, column_reach(comparison->targets, k));
    if (reach < 1 / MAX_COORDINATE || reach > MAX_COORDINATE)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s %s", path,
                           reach < 1 ? "puts every item in the same place" : "has coordinates beyond 1e100");
    comparison->distances = distances_between(comparison->targets);
    const bool as_given = options->axes && g_ascii_strcasecmp(options->axes, "given") == 0;
    if (!as_given && !orient(comparison, error))
        return false;
    cli_say(comparison->cli, "Embedding     %zu items in %zu-D, on %s axes\n", n, comparison->targets->cols,
            as_given ? "its own" : "its principal");
    json_object_update_new(comparison->result, json_pack("{sI sI ss}", "items", (json_int_t)n, "dims",
                                                         (json_int_t)comparison->targets->cols, "axes",
                                                         as_given ? "given" : "principal"));
    return true;
}

static bool has_items(const Table *table) {
    return table_column(table, "item") != NO_COLUMN;
}

/* Names are matched exactly, since table_column would take clip_1_1 and clip_11 for the same. */
static GArray *component_columns(const Table *table, const char *model) {
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(size_t));
    while (columns->len < MAX_COMPONENTS) {
        g_autofree char *name = g_strdup_printf("%s_%u", model, columns->len + 1);
        size_t column = 0;
        while (column < table->width && g_ascii_strcasecmp(table->names[column], name) != 0)
            column++;
        if (column == table->width)
            break;
        g_array_append_val(columns, column);
    }
    return columns;
}

static bool read_component_row(Table *table, const GArray *columns, Names *names, GArray *values,
                               GError **error) {
    const Cell cell = table_cell(table, table_column(table, "item"));
    g_autofree char *name = g_strndup(cell.text, cell.size);
    const size_t known = names_count(names);
    if (names_add(names, name) < known)
        return row_fail(&table->row, error, "item \"%.*s\" is listed twice", CELL_SHOWN(cell));
    for (size_t k = 0; k < columns->len; k++) {
        const size_t column = g_array_index(columns, size_t, k);
        double value;
        if (!table_number(table, column, &value, error))
            return false;
        if (!(fabs(value) <= MAX_COORDINATE))
            return row_fail(&table->row, error, "%s is %s", table->names[column],
                            isnan(value) ? "missing" : "beyond 1e100");
        g_array_append_val(values, value);
    }
    return true;
}

/* The columns NAME_1, NAME_2, ... of a table that may hold anything else besides. */
static bool read_given(const Comparison *comparison, Candidate *candidate, GError **error) {
    g_autoptr(Table) table = table_open(candidate->given, comparison->options.input.encoding, error);
    if (!table || !table_find_header(table, has_items, "a column named item", error))
        return false;
    g_autoptr(GArray) columns = component_columns(table, candidate->name);
    if (!columns->len)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s has no column named %s_1", candidate->given,
                           candidate->name);
    for (size_t k = 0; k < columns->len; k++)
        if (!table_check_unique(table, g_array_index(columns, size_t, k), error))
            return false;
    g_autoptr(Names) names = names_new();
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    RowStatus status;
    while ((status = table_next(table, table_column(table, "item") + 1, error)) == ROW_READ)
        if (!read_component_row(table, columns, names, values, error))
            return false;
    if (status != ROW_END)
        return false;
    g_autofree uint32_t *rows = items_match(comparison->items, names, error);
    if (!rows) {
        g_prefix_error(error, "%s: ", candidate->given);
        return false;
    }
    const Matrix all = {names_count(names), columns->len, (double *)values->data};
    candidate->components =
        (Components){take_part(&all, rows, names_count(comparison->items), all.cols), NULL, NAN};
    candidate->route = ROUTE_GIVEN;
    return true;
}

bool comparison_reduce(const Comparison *comparison, const Candidate *candidate, const Dissimilarity *model,
                       Components *components, GError **error) {
    g_autoptr(Matrix) euclidean = NULL;
    if (candidate->route == ROUTE_FEATURES && model->metric != METRIC_EUCLIDEAN) {
        if (!model->features)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "--route features needs a table of features, and %s gives only distances",
                               candidate->source);
        if (!(euclidean =
                  metric_distances(model->features, METRIC_EUCLIDEAN, false, comparison->items, error)))
            return false;
    }
    const bool angular = model->metric == METRIC_COSINE || model->metric == METRIC_CORRELATION;
    const Reduction reduction = candidate->route == ROUTE_RDM              ? REDUCE_SINGULAR
                                : candidate->route == ROUTE_MDS && angular ? REDUCE_CHORD_SCALING
                                                                           : REDUCE_SCALING;
    return components_find(euclidean ? euclidean : model->distances, reduction, comparison->options.dims,
                           components, error);
}

static void describe_network(const Comparison *comparison, const Candidate *candidate,
                             const Dissimilarity *model) {
    g_autofree char *weights = network_model_text(model->about), *layer = network_layer_text(model->about);
    cli_say(comparison->cli, "%-13s %s\n%13s layer %s%s\n", candidate->name, weights, "", layer,
            model->centred ? ", centred" : "");
    json_object_update_new(candidate->json,
                           json_pack("{sO sb}", "network", model->about, "centred", model->centred));
}

static bool read_candidate(const Comparison *comparison, Candidate *candidate, GError **error) {
    const CompareOptions *options = &comparison->options;
    if (candidate->given && !read_given(comparison, candidate, error))
        return false;
    if (candidate->source) {
        const DissimilarityOptions how = {options->input.encoding, options->centre, candidate->name,
                                          candidate->choice};
        g_autoptr(Dissimilarity) model =
            dissimilarity_read(candidate->source, comparison->items, &how, error);
        if (!model || (!candidate->given &&
                       !comparison_reduce(comparison, candidate, model, &candidate->components, error)))
            return false;
        json_t *notes = json_array();
        progress_hide(comparison->progress);
        for (size_t i = 0; i < model->notes->len; i++) {
            fprintf(stderr, "%s: %s\n", candidate->name, (const char *)model->notes->pdata[i]);
            json_array_append_new(notes, json_string(model->notes->pdata[i]));
        }
        json_object_set_new(candidate->json, "notes", notes);
        if (model->categories)
            json_object_set(candidate->json, "categories", model->categories);
        candidate->metric = metric_name(model->metric);
        candidate->distances = g_steal_pointer(&model->distances);
        g_clear_pointer(&model->features, matrix_free);
        if (model->about)
            describe_network(comparison, candidate, model);
        if (model->source && !candidate->given && !options->no_curve)
            candidate->network = g_steal_pointer(&model);
    }
    if (options->reduced) {
        matrix_free(candidate->distances);
        candidate->distances = distances_between(candidate->components.scores);
    }
    return true;
}

bool comparison_read_candidates(Comparison *comparison, GError **error) {
    for (size_t i = 0; i < comparison->candidates->len; i++) {
        Candidate *candidate = comparison->candidates->pdata[i];
        if (!comparison_step(comparison, "reading", candidate->name, error))
            return false;
        if (!read_candidate(comparison, candidate, error)) {
            g_prefix_error(error, "%s: ", candidate->name);
            return false;
        }
    }
    return true;
}
