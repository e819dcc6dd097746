#include "cli/regress/report.h"

#include "stats/distributions.h"

#define ROWS_PER_COEFFICIENT 10
#define EXACT_FIT 1e-24
#define MAX_POINTS 5000

static double mcfadden_r2(const Logistic *fit) {
    return 1 - fit->deviance / fit->null_deviance;
}

static json_t *report_terms(ResultTable *table, const Regression *model, json_t *aliased) {
    const LeastSquares *linear = model->linear;
    const Logistic *logistic = model->logistic;
    const double *estimate = linear ? linear->estimate : logistic->estimate,
                 *se = linear ? linear->se : logistic->se, *ratio = linear ? linear->t : logistic->z,
                 *p = linear ? linear->p : logistic->p;
    const double reach = linear ? t_quantile(0.975, (double)linear->df) : normal_quantile(0.975);
    json_t *terms = json_object();
    for (size_t j = 0; j < model->names->len; j++) {
        const char *name = model->names->pdata[j];
        const double low = estimate[j] - reach * se[j], high = estimate[j] + reach * se[j];
        tables_row(table, name, estimate[j], se[j], low, high, ratio[j], p[j]);
        json_object_set_new(terms, name,
                            json_pack("{so so so so s[oo]}", "estimate", json_measure(estimate[j]), "se",
                                      json_measure(se[j]), linear ? "t" : "z", json_measure(ratio[j]), "p",
                                      json_measure(p[j]), "interval", json_measure(low), json_measure(high)));
        if (isnan(estimate[j]))
            json_array_append_new(aliased, json_string(name));
    }
    return terms;
}

/* Takes the text. */
static void warn(json_t *warnings, char *text) {
    json_array_append_new(warnings, json_string(text));
    g_free(text);
}

static void warn_of_model(json_t *warnings, const Rung *rung, size_t number, const Splits *splits) {
    const Regression *model = rung->model;
    const size_t rank = model->qr->rank, rows = splits->cases->count;
    g_autoptr(GString) aliased = g_string_new(NULL);
    for (size_t j = 0, k = 0; j < model->names->len; j++)
        if (k < rank && model->qr->kept[k] == j)
            k++;
        else if (j - k < 8)
            g_string_append_printf(aliased, "%s%s", j > k ? ", " : "", (char *)model->names->pdata[j]);
        else if (j - k == 8)
            g_string_append(aliased, " and more");
    if (aliased->len)
        warn(warnings,
             g_strdup_printf("Model %zu is collinear: the terms before them determine %s, which get "
                             "no estimate.",
                             number, aliased->str));
    if (rank > 1 && rows < ROWS_PER_COEFFICIENT * rank)
        warn(warnings,
             g_strdup_printf("Model %zu has %.1f rows for each coefficient; go by its held-out figure.",
                             number, (double)rows / (double)rank));
    if (model->linear && model->linear->rss < EXACT_FIT * model->linear->tss)
        warn(warnings, g_strdup_printf("Model %zu fits exactly, so its tests mean nothing.", number));
    if (model->logistic && model->logistic->separated)
        warn(warnings, g_strdup_printf("Model %zu separates the outcomes: it predicts some perfectly, so its "
                                       "estimates have a ridge penalty and no errors or p-values.",
                                       number));
    else if (rung->score.separated)
        warn(warnings, g_strdup_printf("Model %zu separates the outcomes in %zu hold-outs, which were fitted "
                                       "with a ridge penalty.",
                                       number, rung->score.separated));
}

static void report_model(ResultTable *table, const Rung *rung, size_t number, const Cases *cases) {
    const LeastSquares *linear = rung->model->linear;
    const Logistic *logistic = rung->model->logistic;
    const char *formula = rung->formula->whole->label;
    if (linear)
        tables_row(table, number, linear->rank, linear->r2, linear->adjusted_r2, rung->score.value, linear->f,
                   linear->f_p, formula);
    else
        tables_row(table, number, logistic->rank, logistic->deviance,
                   regression_cost(true, logistic->deviance, cases->count, logistic->rank),
                   area_under_curve(logistic->log_odds, cases->y, cases->count), rung->score.value, formula);
}

/* Returns the numbers of the models that were chosen. */
static json_t *report_models(Tables *tables, const Ladder *ladder, const Splits *splits, json_t *warnings) {
    const bool logistic = splits->cases->logistic;
    ResultTable *models = tables_add(
        tables, "models", "Models",
        logistic ? "model:i coefficients:i deviance:f aic:f in_sample_auc:f held_out_auc:f formula:s"
                 : "model:i coefficients:i r2:f adjusted_r2:f held_out_r2:f f:g p:p formula:s");
    g_autofree size_t *numbers = g_new0(size_t, ladder->count);
    json_t *chosen = json_array();
    size_t shown = 0;
    for (size_t i = 0; i < ladder->count; i++) {
        const Rung *rung = &ladder->rungs[i];
        if (!rung->shown)
            continue;
        report_model(models, rung, numbers[i] = ++shown, splits->cases);
        warn_of_model(warnings, rung, shown, splits);
        if (rung->chosen && rung->step) {
            tables_note(models, "  Step %zu takes model %zu, by %s.", rung->step, shown,
                        logistic ? "AIC" : "adjusted R2");
            json_array_append_new(chosen, json_integer((json_int_t)shown));
        }
    }
    ResultTable *tests = tables_add(
        tables, "tests", "Tests between nested models",
        logistic ? "base:i full:i df:i residual_df:i delta_r2:f delta_held_out_auc:f chi_square:g p:p"
                 : "base:i full:i df:i residual_df:i delta_r2:f delta_held_out_r2:f f:g p:p");
    for (size_t i = 0; i < ladder->contrasts->len; i++) {
        const Contrast *contrast = &g_array_index(ladder->contrasts, Contrast, i);
        const NestedTest *test = &contrast->test;
        tables_row(tests, numbers[contrast->base], numbers[contrast->full], test->df_added, test->df_residual,
                   test->delta_r2,
                   ladder->rungs[contrast->full].score.value - ladder->rungs[contrast->base].score.value,
                   test->f, test->p);
    }
    if (shown == 1) {
        tables_limit(models, 0);
        tables_limit(tests, 0);
    }
    return chosen;
}

static json_t *report_linear(const Cli *cli, const LeastSquares *fit, double held_out) {
    const size_t df_model = fit->rank - fit->has_constant;
    cli_say(cli, "R2            %.3f in sample%s, %.3f adjusted, %.3f held out\n", fit->r2,
            fit->has_constant ? "" : " (around 0, as there is no intercept)", fit->adjusted_r2, held_out);
    if (isfinite(fit->f))
        cli_say(cli, "Overall       F(%zu, %zu) = %.5g, p %s %.2g; residual SD %.5g\n", df_model, fit->df,
                fit->f, fit->f_p > 1e-300 ? "=" : "<", MAX(fit->f_p, 1e-300), fit->sigma);
    return json_pack("{ss so so so so so s[II] so}", "family", "gaussian", "r2", json_measure(fit->r2),
                     "adjusted_r2", json_measure(fit->adjusted_r2), "held_out_r2", json_measure(held_out),
                     "f", json_measure(fit->f), "p", json_measure(fit->f_p), "df", (json_int_t)df_model,
                     (json_int_t)fit->df, "sigma", json_measure(fit->sigma));
}

static json_t *report_logistic(const Cli *cli, const Logistic *fit, const Cases *cases, HoldOutScore score) {
    const double in_sample = area_under_curve(fit->log_odds, cases->y, cases->count);
    if (score.splits)
        cli_say(cli, "AUC           %.3f held out (the mean of %zu that had both outcomes), %.3f in sample\n",
                score.value, score.splits, in_sample);
    else
        cli_say(cli, "AUC           %.3f in sample; no hold-out had both outcomes, so try fewer --folds\n",
                in_sample);
    cli_say(cli, "Deviance      %.2f, from %.2f for a constant; McFadden's R2 %.3f in sample\n",
            fit->deviance, fit->null_deviance, mcfadden_r2(fit));
    return json_pack("{ss ss so so so so so sI sb}", "family", "binomial", "event", cases->event, "r2",
                     json_measure(mcfadden_r2(fit)), "deviance", json_measure(fit->deviance), "null_deviance",
                     json_measure(fit->null_deviance), "in_sample_auc", json_measure(in_sample),
                     "held_out_auc", json_measure(score.value), "auc_hold_outs", (json_int_t)score.splits,
                     "separated", fit->separated);
}

/* The step that offered each model, or 0. */
static json_t *steps_json(const Ladder *ladder) {
    json_t *steps = json_array();
    for (size_t i = 0; i < ladder->count; i++)
        if (ladder->rungs[i].shown)
            json_array_append_new(steps, json_integer((json_int_t)ladder->rungs[i].step));
    return steps;
}

/* Evenly spaced rows, for a scatter plot. A model with one predictor has that as `x`. */
static json_t *points_json(const Regression *model, const Cases *cases) {
    const FrameColumn *items = frame_find(cases->frame, "item");
    const bool simple = model->design->cols == 2 && g_str_equal(model->names->pdata[0], "(Intercept)");
    const size_t count = MIN(cases->count, MAX_POINTS);
    json_t *points = json_array();
    for (size_t k = 0; k < count; k++) {
        const size_t i = k * cases->count / count;
        const double fitted =
            model->linear ? model->linear->fitted[i] : 1 / (1 + exp(-model->logistic->log_odds[i]));
        json_array_append_new(
            points, json_pack("{ss? so* so so}", "item", items ? items->texts[cases->rows[i]] : NULL, "x",
                              simple ? json_measure(matrix_row(model->design, i)[1]) : NULL, "observed",
                              json_measure(cases->y[i]), "fitted", json_measure(fitted)));
    }
    return points;
}

json_t *regress_report(const Cli *cli, Tables *tables, const Ladder *ladder, const Splits *splits,
                       const char *group) {
    const Cases *cases = splits->cases;
    const Regression *model = ladder->rungs[ladder->final].model;
    const char *formula = model->formula->whole->label;
    if (model->linear)
        cli_say(cli, "Model         %s, by least squares\n", formula);
    else
        cli_say(cli, "Model         %s, logistic: the log odds of \"%s\"\n", formula, cases->event);
    json_t *result = model->linear ? report_linear(cli, model->linear, ladder->score.value)
                                   : report_logistic(cli, model->logistic, cases, ladder->score);
    cli_say(cli, "Held out      %zu folds, %zu times%s%s%s\n", splits->folds, splits->repeats,
            group ? ", keeping together the rows of each " : "", group ? group : "",
            ladder->stepwise ? "; the steps are chosen again without the held-out rows" : "");
    json_t *aliased = json_array(), *warnings = json_array();
    ResultTable *table = tables_add(tables, "terms", "Coefficients, with 95% intervals",
                                    model->linear ? "term:s estimate:g se:g low:g high:g t:f p:p"
                                                  : "term:s estimate:g se:g low:g high:g z:f p:p");
    json_t *terms = report_terms(table, model, aliased),
           *chosen = report_models(tables, ladder, splits, warnings);
    if (cases->group_count < cases->count)
        warn(warnings,
             g_strdup_printf("The p-values take the %zu rows as independent, but %s has %zu values, "
                             "so they may be too small. The held-out figures allow for it.",
                             cases->count, group, cases->group_count));
    for (size_t i = 0; i < json_array_size(warnings); i++)
        cli_say(cli, "Warning       %s\n", json_string_value(json_array_get(warnings, i)));
    json_object_update_new(result,
                           json_pack("{ss sI so so so so sI sI ss? sI}", "formula", formula, "n",
                                     (json_int_t)cases->count, "terms", terms, "aliased", aliased, "chosen",
                                     chosen, "notes", warnings, "folds", (json_int_t)splits->folds, "repeats",
                                     (json_int_t)splits->repeats, "group", group, "groups",
                                     (json_int_t)cases->group_count));
    json_object_update_new(
        result, json_pack("{so so}", "steps", steps_json(ladder), "points", points_json(model, cases)));
    return result;
}

void regress_report_predictions(Tables *tables, const Ladder *ladder, const Splits *splits) {
    const Cases *cases = splits->cases;
    const FrameColumn *items = frame_find(cases->frame, "item");
    ResultTable *table = tables_add(tables, "predictions", "Held-out predictions",
                                    "item:s line:i repeat:i fold:i observed:g predicted:g");
    tables_limit(table, 10);
    for (size_t repeat = 0; repeat < splits->repeats; repeat++)
        for (size_t i = 0; i < cases->count; i++) {
            const double predicted = matrix_row(ladder->held->predicted, repeat)[i];
            tables_row(table, items ? items->texts[cases->rows[i]] : NULL,
                       cases->frame->lines[cases->rows[i]], repeat + 1,
                       (size_t)splits->fold_of[repeat * cases->count + i] + 1, cases->y[i],
                       cases->logistic ? 1 / (1 + exp(-predicted)) : predicted);
        }
}
