#include "cli/fit/choice.h"

#include "cli/shared/scoring.h"
#include "screen/agreement.h"
#include "stats/distributions.h"

#define LOWER_TAIL 0.025 /* of the paper's two-sided test at 5% */

/* A one-sample t test of the answers' scores. */
static bool significantly_below(Accuracy score, double agreement) {
    const double df = (double)score.rows - 1, error = sqrt(score.accuracy * (1 - score.accuracy) / df);
    return score.accuracy < agreement &&
           (error == 0 || t_tail((agreement - score.accuracy) / error, df) < LOWER_TAIL);
}

bool agreement_rule_apply(AgreementRule *rule, const Choice *choice, const Judgments *judgments,
                          FitOptions options, GError **error) {
    const Agreement agreement = agreement_measure(judgments, ANY_QUESTION);
    *rule = (AgreementRule){.agreement = NAN};
    if (choice->by_dims->len < 2 || agreement.rows == agreement.questions)
        return true;
    rule->agreement = agreement.majority;
    g_autoptr(Triplets) triplets = triplets_collect(judgments, only_role(ROLE_TRAIN));
    for (size_t i = 0; i < choice->by_dims->len; i++) {
        const Candidate *candidate = choice->by_dims->pdata[i];
        options.dims = candidate->dims;
        options.penalty = candidate->penalty;
        options.warm = candidate->maps[0];
        options.starts = 0;
        g_autoptr(Fit) fit = fit_in_common(triplets, &options, error);
        if (!fit)
            return false;
        const Accuracy score =
            accuracy_under(options.model, fit->points, judgments, only_role(ROLE_VALIDATION));
        rule->accuracy[candidate->dims] = score.accuracy;
        if (!rule->dims && score.rows > 1 && !significantly_below(score, rule->agreement))
            rule->dims = candidate->dims;
    }
    return true;
}

static void say_header(const Cli *cli, const char *label, bool validation) {
    cli_say(cli, "%-14smodel  dims  penalty     loss  above best ± SE   accuracy%s\n", label,
            validation ? "  validation" : "");
}

/* `validation` is NaN for none. */
static json_t *report_row(const Cli *cli, const Candidate *row, const Candidate *best, double validation,
                          bool chosen) {
    const HeldOut *held_out = &row->held_out;
    const double excess = held_out->loss - best->held_out.loss,
                 error = held_out_paired_error(held_out, &best->held_out);
    cli_say(cli, "              %-5s  %4zu  %7g  %.5f  %.5f ± %.5f   %.4f", row->model->name, row->dims,
            row->penalty, held_out->loss, excess, error, held_out->accuracy);
    if (!isnan(validation))
        cli_say(cli, "      %.4f", validation);
    cli_say(cli, chosen ? "  <- chosen\n" : "\n");
    return json_pack("{ss sI sf sf sf sf sf so}", "model", row->model->name, "dims", (json_int_t)row->dims,
                     "penalty", row->penalty, "loss", held_out->loss, "above_best", excess, "standard_error",
                     error, "accuracy", held_out->accuracy, "validation_accuracy", json_measure(validation));
}

static json_t *report_models(const Cli *cli, const Choice *choice) {
    json_t *rows = json_array();
    const GPtrArray *table = choice->by_model;
    if (table->len < 2)
        return rows;
    const Candidate *best = table->pdata[0];
    for (size_t i = 1; i < table->len; i++)
        if (((Candidate *)table->pdata[i])->held_out.loss < best->held_out.loss)
            best = table->pdata[i];
    say_header(cli, "Models", false);
    for (size_t i = 0; i < table->len; i++) {
        const Candidate *row = table->pdata[i];
        json_array_append_new(rows, report_row(cli, row, best, NAN, row->model == choice->model));
    }
    return rows;
}

static json_t *report_dims(const Cli *cli, const Choice *choice, const AgreementRule *rule) {
    json_t *rows = json_array();
    const bool ruled = !isnan(rule->agreement);
    if (choice->by_dims->len < 2)
        return rows;
    say_header(cli, "Dimensions", ruled);
    for (size_t i = 0; i < choice->by_dims->len; i++) {
        const Candidate *row = choice->by_dims->pdata[i];
        json_array_append_new(rows,
                              report_row(cli, row, choice->lowest_loss,
                                         ruled ? rule->accuracy[row->dims] : NAN, row == choice->chosen));
    }
    cli_say(cli, "              %zu-D is the lowest within one standard error of the best loss\n",
            choice->dims);
    if (rule->dims)
        cli_say(cli,
                "              %zu-D is the lowest not significantly below agreement (%.4f) on validation\n",
                rule->dims, rule->agreement);
    else if (ruled)
        cli_say(cli, "              all are significantly below agreement (%.4f) on validation\n",
                rule->agreement);
    else
        cli_say(cli, "              comparing them with agreement needs repeated validation questions\n");
    return rows;
}

void fit_choice_report(const Cli *cli, const Choice *choice, const AgreementRule *rule, json_t *result) {
    if (choice->too_few)
        cli_say(cli, "Choice        none: cross-validation needs %d distinct training answers\n",
                CHOICE_MIN_ROWS);
    if (!choice->chosen) {
        json_object_set_new(result, "choice", json_null());
        return;
    }
    cli_say(cli, "Choice        %zu settings tried on %s of the training answers\n", choice->trials,
            choice->fits_per_trial > 1 ? G_STRINGIFY(FOLDS) " folds" : "one held-out share");
    json_t *by_model = report_models(cli, choice), *by_dims = report_dims(cli, choice, rule);
    json_object_set_new(
        result, "choice",
        json_pack("{sI sI sf sf sb sI sI so so so}", "settings_tried", (json_int_t)choice->trials,
                  "fits_per_setting", (json_int_t)choice->fits_per_trial, "loss",
                  choice->chosen->held_out.loss, "accuracy", choice->chosen->held_out.accuracy,
                  "beats_guessing", choice->beats_guessing, "dims_by_one_standard_error",
                  (json_int_t)choice->dims, "dims_by_lowest_loss", (json_int_t)choice->lowest_loss->dims,
                  "dims_by_agreement", rule->dims ? json_integer((json_int_t)rule->dims) : json_null(),
                  "by_model", by_model, "by_dims", by_dims));
}
