#include "cli/fit/report.h"

#include "cli/shared/figure_data.h"
#include "embed/coverage.h"
#include "io/item_table.h"
#include "screen/agreement.h"

#define MAX_LISTED_GROUPS 6

void fit_report_fit(const FitOutcome *outcome) {
    const Fit *fit = outcome->fit;
    const FitOptions *options = outcome->options;
    const size_t starts = options->starts + (options->warm != NULL);
    cli_say(outcome->cli,
            "Fit           %zu items in %zu-D from %zu answers; %s, penalty %g\n"
            "              loss %.5f, objective %.5f; best of %zu start%s with seed %" G_GINT64_FORMAT "\n"
            "              %s after %zu iterations\n",
            fit->items, options->dims, fit->rows, options->model->title, options->penalty, fit->loss,
            fit->objective, starts, starts == 1 ? "" : "s", (gint64)options->seed,
            fit->converged ? "converged" : "NOT converged", fit->iterations);
    if (options->model->sparse)
        cli_say(outcome->cli,
                "              similarity is the dot product of two items, not their distance\n");
    json_object_update_new(
        outcome->result,
        json_pack("{sI ss ss sf sI sI sI sI sf sf sb sI ss}", "dims", (json_int_t)options->dims, "model",
                  options->model->name, "similarity", options->model->sparse ? "dot_product" : "distance",
                  "penalty", options->penalty, "starts", (json_int_t)starts, "seed",
                  (json_int_t)options->seed, "items", (json_int_t)fit->items, "fitted", (json_int_t)fit->rows,
                  "loss", fit->loss, "objective", fit->objective, "converged", fit->converged, "iterations",
                  (json_int_t)fit->iterations, "version", TERCET_VERSION));
}

static void say_groups(const Cli *cli, const json_t *groups) {
    const size_t count = json_array_size(groups);
    fprintf(stderr,
            "tercet fit: the items form %zu groups that no judgment connects, so distances between groups "
            "mean nothing\n",
            count);
    cli_say(cli, "              %zu groups that no judgment connects:\n", count);
    for (size_t i = 0; i < MIN(count, MAX_LISTED_GROUPS); i++) {
        cli_say(cli, "                %zu items:", json_array_size(json_array_get(groups, i)));
        scoring_say_names(cli, json_array_get(groups, i));
    }
    if (count > MAX_LISTED_GROUPS)
        cli_say(cli, "                ... (--json lists all)\n");
}

void fit_report_items(const FitOutcome *outcome) {
    const Cli *cli = outcome->cli;
    const Names *items = outcome->judgments->items;
    g_autoptr(Coverage) coverage = coverage_measure(outcome->judgments, outcome->filter);
    g_autofree uint32_t *order = items_in_order(items);
    const size_t enough = COVERAGE_ANSWERS_PER_DIM * outcome->options->dims;
    json_t *unplaced =
        scoring_unplaced_items(outcome->fit->points, outcome->judgments, ROLE_BIT(ROLE_COUNT) - 1);
    json_t *rare = json_array(), *groups = json_array();
    for (size_t group = 0; coverage->groups > 1 && group < coverage->groups; group++)
        json_array_append_new(groups, json_array());
    for (size_t i = 0; i < names_count(items); i++) {
        const uint32_t item = order[i];
        if (coverage->answers[item] && coverage->answers[item] < enough)
            json_array_append_new(rare, json_string(names_get(items, item)));
        if (coverage->answers[item] && coverage->groups > 1)
            json_array_append_new(json_array_get(groups, coverage->group[item]),
                                  json_string(names_get(items, item)));
    }
    if (json_array_size(unplaced)) {
        cli_say(cli,
                "              %zu left off the map, being in no fitted answer:", json_array_size(unplaced));
        scoring_say_names(cli, unplaced);
    }
    if (json_array_size(rare)) {
        cli_say(cli,
                "              %zu poorly placed, being in fewer than %zu answers:", json_array_size(rare),
                enough);
        scoring_say_names(cli, rare);
    }
    if (coverage->groups > 1)
        say_groups(cli, groups);
    json_object_update_new(outcome->result,
                           json_pack("{so so so so}", "map", map_json(items, outcome->fit->points),
                                     "unplaced_items", unplaced, "rare_items", rare, "unconnected_groups",
                                     groups));
}

void fit_report_scores(const FitOutcome *outcome, const FitScores *scores) {
    const Cli *cli = outcome->cli;
    const Agreement agreement = agreement_measure(outcome->judgments, ANY_QUESTION);
    const Score test = scores->has_test_file ? scores->test_file : scores->held_out;
    cli_say(cli, "Accuracy      %.4f on the %zu training answers, which flatters the fit\n",
            scores->train.accuracy, scores->train.rows);
    const json_t *crossed = json_object_get(json_object_get(outcome->result, "choice"), "accuracy");
    if (crossed)
        cli_say(cli, "              %.4f in cross-validation\n", json_number_value(crossed));
    scoring_say(cli, "", scores->held_out, "held-out answers");
    scoring_say(cli, "", scores->test_file, "answers of the test file");
    scoring_say(cli, "", scores->validation, "validation answers");
    if (outcome->fit->rows > scores->train.rows)
        cli_say(cli, "              these come from a first fit to the training answers alone\n");
    if (agreement.rows)
        cli_say(cli, "Agreement     %.4f between participants on the validation answers\n",
                agreement.majority);
    json_object_update_new(
        outcome->result,
        json_pack("{sI so sI sI so so so sI so so so}", "train", (json_int_t)scores->train.rows,
                  "train_accuracy", json_measure(scores->train.accuracy), "test",
                  (json_int_t)test.accuracy.rows, "test_unscored", (json_int_t)test.accuracy.unplaced,
                  "test_accuracy", json_measure(test.accuracy.accuracy), "test_interval",
                  scoring_interval(test), "held_out_accuracy",
                  json_measure(scores->held_out.accuracy.accuracy), "validation",
                  (json_int_t)scores->validation.accuracy.rows, "validation_accuracy",
                  json_measure(scores->validation.accuracy.accuracy), "validation_interval",
                  scoring_interval(scores->validation), "agreement", json_measure(agreement.majority)));
}
