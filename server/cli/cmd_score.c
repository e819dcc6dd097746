#include "cli/shared/judgment_input.h"
#include "cli/shared/scoring.h"
#include "cli/shared/selection.h"
#include "io/item_table.h"

#define BY_NAME G_MININT

typedef struct {
    unsigned roles;
    int rows_from;           /* or BY_NAME */
    const NoiseModel *model; /* or NULL */
} ScoreOptions;

static bool parse(Cli *cli, ScoreOptions *options, GError **error) {
    g_autofree char *role = NULL, *model = NULL;
    *options = (ScoreOptions){.rows_from = BY_NAME};
    const GOptionEntry entries[] = {
        {"role", 0, 0, G_OPTION_ARG_FILENAME, &role, "Score only the train, test or validation answers",
         "ROLE"},
        {"rows-from", 0, 0, G_OPTION_ARG_INT, &options->rows_from,
         "The judgments give items as row numbers of the embedding, counted from 0 or 1", "0|1"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model,
         "Also give the mean loss under this noise model. With spose, similarity is the dot product", "NAME"},
        {0},
    };
    if (!cli_parse(cli, entries, error))
        return false;
    options->model = model ? scoring_find_model(model, "", error) : NULL;
    if (model && !options->model)
        return false;
    if (!(options->roles = scoring_find_roles(role, error)))
        return false;
    return options->rows_from == BY_NAME || cli_check_range("--rows-from", options->rows_from, 0, 1, error);
}

static uint32_t *match_rows(const Names *judged, size_t rows, size_t first, GError **error) {
    g_autofree uint32_t *numbers = g_new(uint32_t, names_count(judged));
    for (uint32_t i = 0; i < names_count(judged); i++) {
        guint64 number;
        if (!g_ascii_string_to_unsigned(names_get(judged, i), 10, first, first + rows - 1, &number, NULL)) {
            tercet_fail(error, TERCET_ERROR_INPUT, "item \"%s\" is not a row number from %zu to %zu",
                        names_get(judged, i), first, first + rows - 1);
            return NULL;
        }
        numbers[i] = (uint32_t)(number - first);
    }
    return g_steal_pointer(&numbers);
}

/* A row for each item of the judgments. */
static Matrix *join(const Matrix *points, const Names *embedded, const Names *judged, int rows_from,
                    GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree uint32_t *numbers = rows_from == BY_NAME ? scoring_match_items(judged, embedded, &cause)
                                                        : match_rows(judged, points->rows, rows_from, &cause);
    if (numbers)
        return scoring_renumber(points, numbers, names_count(judged));
    g_autofree uint32_t *as_rows = match_rows(judged, points->rows + 1, 0, NULL);
    tercet_fail(error, TERCET_ERROR_INPUT, "the judgments' items are not those of the embedding: %s%s",
                cause->message,
                as_rows && rows_from == BY_NAME ? ". If they are its row numbers, add --rows-from 0 or 1"
                                                : "");
    return NULL;
}

static json_t *score_json(Score score) {
    return json_pack("{so so sI}", "accuracy", json_measure(score.accuracy.accuracy), "interval",
                     scoring_interval(score), "scored", (json_int_t)score.accuracy.rows);
}

/* The rows that an embedding was fitted to flatter it. */
static json_t *report_roles(const Cli *cli, const NoiseModel *model, const Matrix *points,
                            const Judgments *judgments, unsigned roles, Score all) {
    json_t *by_role = json_object();
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const size_t rows = roles & ROLE_BIT(role) ? judgments_count(judgments, only_role(role)) : 0;
        if (!rows)
            continue;
        const bool alone = rows == all.accuracy.rows + all.accuracy.unplaced;
        const Score score = alone ? all : score_measure(model, points, judgments, only_role(role));
        g_autofree char *what = g_strdup_printf("%s answers", role_names[role]);
        if (!alone)
            scoring_say(cli, "", score, what);
        json_object_set_new(by_role, role_names[role], score_json(score));
    }
    if (json_object_get(by_role, role_names[ROLE_TEST]))
        cli_say(cli,
                "              What `tercet fit` writes has seen the train and the test answers, so for it\n"
                "              only validation answers and new data are held out.\n");
    return by_role;
}

static bool run(Cli *cli, GError **error) {
    g_auto(JudgmentInput) input = {0};
    g_auto(SelectionOptions) wanted = {0};
    ScoreOptions options;
    judgment_input_add_options(cli, &input);
    selection_add_options(cli, &wanted);
    if (!parse(cli, &options, error))
        return false;
    g_autoptr(Names) embedded = NULL;
    g_autoptr(Matrix) table = item_matrix_read(cli->args[0], input.encoding, &embedded, error);
    Cli rest = {.command = cli->command, .args = cli->args + 1, .count = cli->count - 1};
    g_autoptr(Judgments) judgments = table ? judgment_input_read(&rest, &input, error) : NULL;
    if (!judgments)
        return false;
    g_autoptr(Selection) selection =
        selection_apply(judgments, selection_embedded_kind(judgments, &wanted), &wanted, error);
    g_autoptr(Matrix) points =
        selection ? join(table, embedded, judgments->items, options.rows_from, error) : NULL;
    if (!points)
        return false;

    const NoiseModel *model = options.model ? options.model : &model_ckl;
    const RowFilter scored = {ANY_QUESTION, options.roles};
    const Score score = score_measure(model, points, judgments, scored);
    if (!score.accuracy.rows)
        return tercet_fail(
            error, TERCET_ERROR_INPUT,
            "none of these %zu answers can be scored: %zu are excluded, %zu have an item that is "
            "not in %s, and the rest have another role",
            judgments->count, selection->excluded_rows, score.accuracy.unplaced, cli->args[0]);
    json_t *result = selection_json(selection),
           *missing = scoring_unplaced_items(points, judgments, options.roles);
    selection_say(cli, selection);
    cli_say(cli, "Embedding     %zu items in %zu-D, compared by %s\n", table->rows, table->cols,
            model->sparse ? "dot product" : "Euclidean distance");
    if (json_array_size(missing)) {
        cli_say(cli, "              it lacks %zu of the judged items:", json_array_size(missing));
        scoring_say_names(cli, missing);
    }
    scoring_say(cli, "Accuracy", score, "answers");
    json_object_update_new(
        result, json_pack("{sf so sI sI sI sI so so}", "accuracy", score.accuracy.accuracy, "interval",
                          scoring_interval(score), "scored", (json_int_t)score.accuracy.rows, "unscored",
                          (json_int_t)score.accuracy.unplaced, "questions", (json_int_t)score.questions,
                          "dims", (json_int_t)table->cols, "missing_items", missing, "by_role",
                          report_roles(cli, model, points, judgments, options.roles, score)));
    if (options.model) {
        const double loss = score_loss(model, points, judgments, scored);
        cli_say(cli, "Loss          %.4f (%s)\n", loss, model->title);
        json_object_set_new(result, "loss", json_measure(loss));
    }
    if (judgments_exclude_adaptive(judgments, scored)) {
        const Score others = score_measure(model, points, judgments, scored);
        cli_say(
            cli,
            "Adaptive      questions are harder, so this is the accuracy to compare with other studies:\n");
        scoring_say(cli, "", others, "other answers");
        json_object_set_new(result, "without_adaptive", score_json(others));
    }
    return cli_result(cli, result);
}

const Command command_score = {
    .name = "score",
    .arguments = "EMBEDDING JUDGMENTS...",
    .min_args = 2,
    .max_args = SIZE_MAX,
    .summary = "Measure how well any embedding predicts judgments",
    .details =
        "EMBEDDING is a table with an `item` column and one column for each dimension. Items are joined\n"
        "by name, and participants are excluded as by `tercet screen`.\n\n"
        "Examples:\n"
        "  tercet score embedding.csv responses.csv --role validation\n"
        "  tercet score embedding.csv test.csv --columns winner,loser,head --rows-from 0\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
