#include "cli/compare/comparison.h"
#include "cli/shared/further_output.h"
#include "embed/scoring.h"
#include "io/csv_writer.h"

#define MAX_DIMS 100
#define MAX_PERMUTATIONS 1000000

static void candidate_free(void *data) {
    Candidate *candidate = data;
    g_free(candidate->name);
    matrix_free(candidate->distances);
    components_clear(&candidate->components);
    explanation_free(candidate->explanation);
    json_decref(candidate->json);
    dissimilarity_free(candidate->network);
    g_free(candidate);
}

static void additive_free(void *data) {
    Additive *model = data;
    g_free(model->name);
    g_ptr_array_unref(model->members);
    explanation_free(model->explanation);
    json_decref(model->json);
    g_free(model);
}

static void comparison_clear(Comparison *comparison) {
    CompareOptions *options = &comparison->options;
    char **const lists[] = {options->with, options->given, options->routes, options->triplets};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_free(options->base);
    g_free(options->axes);
    g_free(options->role);
    judgment_input_clear(&options->input);
    selection_options_clear(&options->wanted);
    network_options_clear(&options->networks);
    answers_free(comparison->answers);
    tables_free(comparison->tables);
    json_decref(comparison->result);
    names_free(comparison->listed);
    names_free(comparison->items);
    matrix_free(comparison->targets);
    matrix_free(comparison->distances);
    g_ptr_array_unref(comparison->candidates);
    g_ptr_array_unref(comparison->additives);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

bool comparison_step(const Comparison *comparison, const char *doing, const char *name, GError **error) {
    progress_say(comparison->progress, "%s %s", doing, name);
    return !*progress_stop_flag(comparison->progress) ||
           tercet_fail(error, TERCET_ERROR_CANCELLED, "stopped");
}

/* `choices` has commas between them. */
static bool check_choice(const char *option, const char *value, const char *choices, GError **error) {
    g_auto(GStrv) words = g_strsplit(choices, ", ", -1);
    g_autofree char *lower = value ? g_ascii_strdown(value, -1) : NULL;
    return !value || g_strv_contains((const char *const *)words, lower) ||
           tercet_fail(error, TERCET_ERROR_USAGE, "%s takes one of %s, not \"%s\"", option, choices, value);
}

static bool parse(Cli *cli, CompareOptions *o, GError **error) {
    *o = (CompareOptions){.dims = 3,
                          .interactions = 3,
                          .neighbours = 10,
                          .permutations = 999,
                          .rows_from = BY_ITEM_NAME,
                          .seed = 1};
    const GOptionEntry entries[] = {
        {"with", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->with,
         "A model: features, distances, categories or KIND:IMAGES; repeat it for more", "NAME=SOURCE"},
        {"triplets", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->triplets, "Score the models on these judgments",
         "JUDGMENTS"},
        {"base", 0, 0, G_OPTION_ARG_FILENAME, &o->base,
         "Add each other model to these (default: fit all models together)", "NAME,..."},
        {"dims", 0, 0, G_OPTION_ARG_INT, &o->dims, "Components of each model (default: 3)", "N"},
        {"interactions", 0, 0, G_OPTION_ARG_INT, &o->interactions,
         "Multiply up to this many components; 1 for no products (default: 3)", "N"},
        {"route", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->routes,
         "How components are found: rdm (default), features, mds or mds-plain", "[NAME,...=]ROUTE"},
        {"components", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->given,
         "Take a model's components from the columns NAME_1, NAME_2, ...", "NAME,...=FILE"},
        {"axes", 0, 0, G_OPTION_ARG_FILENAME, &o->axes, "The embedding's axes (default: principal)",
         "principal|given"},
        {"centre", 0, 0, G_OPTION_ARG_NONE, &o->centre,
         "Take the column means off networks' features and those from elsewhere", NULL},
        {"reduced", 0, 0, G_OPTION_ARG_NONE, &o->reduced,
         "Use the distances between components in place of the whole matrices", NULL},
        {"no-curve", 0, 0, G_OPTION_ARG_NONE, &o->no_curve, "Do not go through the networks layer by layer",
         NULL},

        {"neighbours", 0, 0, G_OPTION_ARG_INT, &o->neighbours, "Size of a neighbourhood (default: 10)", "N"},
        {"permutations", 0, 0, G_OPTION_ARG_INT, &o->permutations,
         "Shuffles behind each permutation p; 0 for none (default: 999)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &o->seed, "Seed of the shuffles (default: 1)", "N"},
        {"role", 0, 0, G_OPTION_ARG_FILENAME, &o->role, "Score only the train, test or validation answers",
         "ROLE"},
        {"rows-from", 0, 0, G_OPTION_ARG_INT, &o->rows_from,
         "The judgments give items as row numbers of the embedding, counted from 0 or 1", "0|1"},
        {0},
    };
    cli_add_options(cli, entries);
    network_options_add(cli, &o->networks, true);
    judgment_input_add_options(cli, &o->input);
    selection_add_options(cli, &o->wanted);
    return cli_parse(cli, NULL, error) && cli_check_range("--dims", o->dims, 1, MAX_DIMS, error) &&
           cli_check_range("--interactions", o->interactions, 1, MAX_DIMS, error) &&
           cli_check_range("--neighbours", o->neighbours, 1, G_MAXINT, error) &&
           cli_check_range("--permutations", o->permutations, 0, MAX_PERMUTATIONS, error) &&
           (o->rows_from == BY_ITEM_NAME || cli_check_range("--rows-from", o->rows_from, 0, 1, error)) &&
           check_choice("--axes", o->axes, "principal, given", error) && scoring_find_roles(o->role, error);
}

static Judgments *read_judgments(const Comparison *comparison, GError **error) {
    const CompareOptions *options = &comparison->options;
    Cli files = {.command = comparison->cli->command,
                 .args = options->triplets,
                 .count = g_strv_length(options->triplets)};
    g_autoptr(Judgments) judgments = judgment_input_read(&files, &options->input, error);
    if (!judgments)
        return NULL;
    SelectionOptions wanted = options->wanted;
    wanted.dropped = NULL; /* they are named as in the embedding, and go unscored */
    g_autoptr(Selection) selection =
        selection_apply(judgments, selection_embedded_kind(judgments, &wanted), &wanted, error);
    if (!selection)
        return NULL;
    selection_say(comparison->cli, selection);
    json_object_update_new(comparison->result, selection_json(selection));
    return g_steal_pointer(&judgments);
}

static void write_components(const Comparison *comparison, FILE *file) {
    CsvWriter csv = {.file = file};
    for (size_t row = 0; row <= comparison->targets->rows; row++) {
        csv_put_text(&csv, row ? names_get(comparison->items, row - 1) : "item");
        for (size_t i = 0; i <= comparison->candidates->len; i++) {
            const Candidate *candidate = i ? comparison->candidates->pdata[i - 1] : NULL;
            const Matrix *scores = i ? candidate->components.scores : comparison->targets;
            for (size_t k = 0; k < scores->cols; k++) {
                g_autofree char *name =
                    row ? NULL : g_strdup_printf("%s_%zu", i ? candidate->name : EMBEDDING_NAME, k + 1);
                if (row)
                    csv_put_number(&csv, matrix_row(scores, row - 1)[k]);
                else
                    csv_put_text(&csv, name);
            }
        }
        csv_end_row(&csv);
    }
}

static void write_distances(const Comparison *comparison, FILE *file) {
    g_autoptr(GPtrArray) matrices = g_ptr_array_new();
    CsvWriter csv = {.file = file};
    csv_put_text(&csv, "item_a");
    csv_put_text(&csv, "item_b");
    csv_put_text(&csv, EMBEDDING_NAME);
    g_ptr_array_add(matrices, comparison->distances);
    for (size_t i = 0; i < comparison->candidates->len; i++) {
        const Candidate *candidate = comparison->candidates->pdata[i];
        if (candidate->distances) {
            csv_put_text(&csv, candidate->name);
            g_ptr_array_add(matrices, candidate->distances);
        }
    }
    csv_end_row(&csv);
    for (uint32_t a = 0; a < comparison->targets->rows; a++)
        for (uint32_t b = a + 1; b < comparison->targets->rows; b++) {
            csv_put_text(&csv, names_get(comparison->items, a));
            csv_put_text(&csv, names_get(comparison->items, b));
            for (size_t i = 0; i < matrices->len; i++)
                csv_put_number(&csv, matrix_row(matrices->pdata[i], a)[b]);
            csv_end_row(&csv);
        }
}

static bool save(const Comparison *comparison, Output *output, void (*write)(const Comparison *, FILE *),
                 GError **error) {
    if (output)
        write(comparison, output_file(output));
    return !output || output_commit(output, error);
}

static bool run(Cli *cli, GError **error) {
    g_autoptr(Progress) progress = progress_new();
    g_auto(Comparison) comparison = {.cli = cli,
                                     .progress = progress,
                                     .tables = tables_new(cli),
                                     .result = json_object(),
                                     .candidates = g_ptr_array_new_with_free_func(candidate_free),
                                     .additives = g_ptr_array_new_with_free_func(additive_free)};
    g_auto(FurtherOutput) components = {0};
    g_auto(FurtherOutput) distances = {0};
    further_output_add_option(cli, &components, "save-components", "Write each item's components");
    further_output_add_option(cli, &distances, "save-distances", "Write each pair's dissimilarities");
    if (!parse(cli, &comparison.options, error) || !comparison_name_candidates(&comparison, error) ||
        !tables_open(comparison.tables, error) || !further_output_open(&components, error) ||
        !further_output_open(&distances, error) || !comparison_read_embedding(&comparison, error))
        return false;
    g_autoptr(Judgments) judgments = NULL;
    if (comparison.options.triplets && !(judgments = read_judgments(&comparison, error)))
        return false;
    if (!comparison_read_candidates(&comparison, error) || !comparison_fit_candidates(&comparison, error) ||
        !comparison_fit_additives(&comparison, error) ||
        (judgments && !comparison_score(&comparison, judgments, error)) ||
        !comparison_relate_distances(&comparison, error) || !comparison_trace_layers(&comparison, error) ||
        !comparison_step(&comparison, "writing", "the tables", error) ||
        !save(&comparison, components.output, write_components, error) ||
        !save(&comparison, distances.output, write_distances, error))
        return false;
    progress_hide(progress);
    comparison_describe_spaces(&comparison);
    json_object_update_new(comparison.result,
                           json_pack("{si sI ss}", "permutations", comparison.options.permutations, "seed",
                                     (json_int_t)comparison.options.seed, "version", TERCET_VERSION));
    return tables_finish(comparison.tables, g_steal_pointer(&comparison.result), error);
}

const Command command_compare = {
    .name = "compare",
    .arguments = "EMBEDDING --with NAME=SOURCE...",
    .min_args = 1,
    .max_args = 1,
    .summary = "Measure how well features, categories and networks explain an embedding",
    .details =
        "SOURCE is a CSV or .npy of features or distances, a table of categories (FILE.csv#COLUMN), or\n"
        "KIND:IMAGES for a kind of `tercet features`. A metric can go first, as in euclidean:clip.npy.\n"
        "A model that is named after a kind needs only the images.\n\n"
        "Examples:\n"
        "  tercet compare embedding.csv --with vgg19=images --with clip=images --triplets responses.csv\n"
        "  tercet compare embedding.csv --with clip=clip.npy --with hu=hu.csv --triplets responses.csv\n"
        "  tercet compare embedding.csv --with kind=items.csv#category --with clip=clip.npy --base kind -o "
        "out\n",
    .group = GROUP_ANALYSIS,
    .figures = FIGURES_OF_ITEMS,
    .run = run,
};
