#include "cli/shared/analysis_files.h"
#include "cli/shared/figure_data.h"
#include "cli/shared/progress.h"
#include "cli/shared/sharding.h"
#include "embed/choice.h"
#include "embed/scoring.h"
#include "io/csv_writer.h"
#include "io/item_table.h"
#include "uncertainty/contrast.h"

enum { DEFAULT_PERMUTATIONS = 999, POOLED_STARTS = 10 };
#define FITTED_ROLES (ROLE_BIT(ROLE_TRAIN) | ROLE_BIT(ROLE_TEST))

/* The two conditions that are named, or else the only two; always of one task. */
static bool find_questions(const Judgments *judgments, const char *named, int questions[2], GError **error) {
    g_auto(GStrv) names = named ? g_strsplit(named, ",", -1) : NULL;
    if (names && g_strv_length(names) != 2)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--conditions takes two names, such as shape,use");
    g_autofree bool *present = g_new0(bool, judgments->question_count);
    for (size_t i = 0; i < judgments->count; i++)
        present[judgments->rows[i].question] = true;
    g_autoptr(GString) list = g_string_new(NULL);
    size_t found = 0;
    for (size_t side = 0; side < (names ? 2 : 1); side++)
        for (size_t i = 0; i < judgments->question_count; i++) {
            const Question *question = &judgments->questions[i];
            if (present[i] && side == 0)
                g_string_append_printf(list, "\n  task \"%s\", condition \"%s\"", question->task,
                                       question->condition);
            if (present[i] && (!names || g_str_equal(g_strstrip(names[side]), question->condition)) &&
                found++ < 2)
                questions[found - 1] = (int)i;
        }
    if (found == 2 && questions[0] != questions[1] &&
        g_str_equal(judgments->questions[questions[0]].task, judgments->questions[questions[1]].task))
        return true;
    return tercet_fail(error, TERCET_ERROR_INPUT,
                       "choose two conditions of one task, with --conditions and --task; there are:%s",
                       list->str);
}

static void write_items(FILE *file, const Names *items, const Contrast *contrast) {
    CsvWriter csv = {.file = file};
    const size_t dims = contrast->maps[0]->cols;
    fputs("item,shift,gain", file);
    for (size_t k = 0; k < 2 * dims; k++)
        fprintf(file, ",%s_dim%zu", k < dims ? "first" : "second", k % dims + 1);
    fputc('\n', file);
    g_autofree uint32_t *order = items_in_order(items);
    for (const uint32_t *item = order; item < order + names_count(items); item++) {
        if (isnan(contrast->shift[*item]))
            continue;
        csv_put_text(&csv, names_get(items, *item));
        csv_put_number(&csv, contrast->shift[*item]);
        csv_put_number(&csv, contrast->item_gain[*item]);

        for (size_t k = 0; k < 2 * dims; k++)
            csv_put_number(&csv, matrix_row(contrast->maps[k / dims], *item)[k % dims]);
        csv_end_row(&csv);
    }
}

static json_t *items_json(const Names *items, const Contrast *contrast) {
    json_t *list = json_array();
    g_autofree uint32_t *order = items_in_order(items);
    for (const uint32_t *item = order; item < order + names_count(items); item++)
        if (!isnan(contrast->shift[*item]))
            json_array_append_new(list, json_pack("{ss so so so so}", "item", names_get(items, *item),
                                                  "shift", json_measure(contrast->shift[*item]), "gain",
                                                  json_measure(contrast->item_gain[*item]), "first",
                                                  point_json(contrast->maps[0], *item, SIZE_MAX), "second",
                                                  point_json(contrast->maps[1], *item, SIZE_MAX)));
    return list;
}

static json_t *report(const Cli *cli, const Judgments *judgments, const int questions[2],
                      const FitOptions *fit, const Contrast *contrast, int permutations) {
    const char *first = judgments->questions[questions[0]].condition,
               *second = judgments->questions[questions[1]].condition;
    cli_say(cli, "Conditions    \"%s\" (%zu participants) and \"%s\" (%zu); %zu did both\n", first,
            contrast->participants[0], second, contrast->participants[1], contrast->in_both);
    cli_say(cli, "Fit           %s in %zu-D, penalty %g\n", fit->model->title, fit->dims, fit->penalty);
    cli_say(cli, "Procrustes r2 %.4f between their embeddings\n", contrast->r2);
    cli_say(cli, "              %.4f (95%% from %.4f to %.4f) if condition made no difference\n",
            contrast->chance_r2[1], contrast->chance_r2[0], contrast->chance_r2[2]);
    cli_say(cli,
            "Difference    a map each lowers the summed loss by %.1f; p = %.4g, from %d permutations of "
            "participants\n",
            contrast->gain, fmin(1, contrast->p), permutations);
    return json_pack("{s:[ss], s:[II], s:s, s:I, s:f, s:f, s:{s:f, s:f, s:f}, s:f, s:f, s:i}", "conditions",
                     first, second, "condition_participants", (json_int_t)contrast->participants[0],
                     (json_int_t)contrast->participants[1], "model", fit->model->name, "dims",
                     (json_int_t)fit->dims, "penalty", fit->penalty, "r2", contrast->r2, "permuted_r2", "low",
                     contrast->chance_r2[0], "median", contrast->chance_r2[1], "high", contrast->chance_r2[2],
                     "gain", contrast->gain, "p", fmin(1, contrast->p), "permutations", permutations);
}

static void say_done(void *progress, size_t done, size_t of) {
    progress_say(progress, "permutation %zu of %zu", done, of);
}

static bool run(Cli *cli, GError **error) {
    g_autoptr(Progress) progress = progress_new();
    g_auto(AnalysisFiles) files = {0};
    g_auto(Sharding) sharding = {0};
    g_autofree char *named = NULL, *model = NULL;
    int dims = 0, permutations = DEFAULT_PERMUTATIONS;
    gint64 seed = 1;
    const GOptionEntry entries[] = {
        {"conditions", 0, 0, G_OPTION_ARG_FILENAME, &named, "The two to compare, if there are more", "A,B"},
        {"dims", 0, 0, G_OPTION_ARG_INT, &dims, "Dimensions (default: chosen on both together)", "N"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model, "The noise model, as for `tercet fit` (default: ckl)",
         "NAME"},
        {"permutations", 0, 0, G_OPTION_ARG_INT, &permutations, "How many (default: 999)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Seed of the permutations and fits (default: 1)", "N"},
        {0},
    };
    analysis_files_add_options(cli, &files, "Write each item's shift, gain and two positions");
    sharding_add_options(cli, &sharding);
    if (!cli_parse(cli, entries, error) || !cli_check_range("--dims", dims, 0, FIT_MAX_DIMS, error) ||
        !cli_check_range("--permutations", permutations, 19, 1e6, error))
        return false;
    ChoiceOptions open = {scoring_find_model(model ? model : "ckl", "", error), dims, NAN, seed,
                          .stop = progress_stop_flag(progress)};
    if (!open.model)
        return false;
    if (!analysis_files_open(cli, &files, NULL, error))
        return false;
    files.wanted.pool = true;
    Judgments *judgments = files.judgments;
    g_autoptr(Selection) selection =
        selection_apply(judgments, selection_embedded_kind(judgments, &files.wanted), &files.wanted, error);
    int questions[2] = {0};
    if (!selection || !find_questions(judgments, named, questions, error))
        return false;
    for (Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++)
        row->excluded |= row->question != questions[0] && row->question != questions[1];

    g_autoptr(json_t) options =
        json_pack("{s[ss] si ss si sI}", "conditions", judgments->questions[questions[0]].condition,
                  judgments->questions[questions[1]].condition, "dims", dims, "model", open.model->name,
                  "permutations", permutations, "seed", (json_int_t)seed);
    g_autofree char *input = sharding_wanted(&sharding) ? sharding_hash_judgments(judgments) : NULL;
    if (input && !sharding_open(&sharding, "contrast", input, options, error))
        return false;
    open.shards = sharding.shards;

    /* The choice sees no labels, so it cannot favour the real ones. */
    g_autoptr(Choice) choice = choice_make(judgments, (RowFilter){ANY_QUESTION, FITTED_ROLES}, &open, error);
    if (!choice)
        return false;
    const Refits refits = {{choice->dims, choice->penalty, POOLED_STARTS, seed, .stop = open.stop,
                            .model = choice->model, .shards = open.shards},
                           say_done,
                           progress};
    g_autoptr(Contrast) contrast =
        contrast_run(judgments, questions, FITTED_ROLES, &refits, permutations, error);
    progress_hide(progress);
    if (!contrast)
        return pieces_left_to_others(error) && sharding_finish(cli, &sharding, error);
    if (files.output)
        write_items(output_file(files.output), judgments->items, contrast);
    if (!analysis_files_commit(&files, error))
        return false;
    if (files.table_on_stdout)
        return true;
    selection_say(cli, selection);
    json_t *result = selection_json(selection);
    json_object_update_new(result, report(cli, judgments, questions, &refits.fit, contrast, permutations));
    json_object_set_new(result, "shifts", items_json(judgments->items, contrast));
    analysis_files_say(cli, &files, "the items' shifts");
    return cli_result(cli, result);
}

const Command command_contrast = {
    .name = "contrast",
    .arguments = "JUDGMENTS...",
    .min_args = 1,
    .max_args = SIZE_MAX,
    .summary = "Test whether two conditions give different embeddings",
    .details =
        "Fits each condition, and sets how much they differ beside groups made by permuting participants.\n\n"
        "Example: tercet contrast responses.csv --conditions shape,use -o shifts.csv\n",
    .group = GROUP_ANALYSIS,
    .figures = FIGURES_OF_ITEMS,
    .run = run,
};
