/* tercet compare: the regressions of the embedding on one candidate at a time, and on several together. */
#include "cli/compare/comparison.h"
#include "features/metric.h"
#include "stats/estimate.h"
#include "stats/procrustes.h"

void comparison_add_differences(const Comparison *comparison, const char *name, const char *title,
                                const GArray *contenders, double sign, const double *sizes, size_t units) {
    const size_t count = contenders->len;
    if (count < 2)
        return;
    const Contender *list = (const Contender *)contenders->data;
    g_autofree Estimate *estimates = g_new(Estimate, count * count);
    g_autofree double *adjusted = g_new(double, (count * count));
    size_t pair = 0;
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++, pair++) {
            /* Fits that overlap make the parts depend on each other, and the plain test too eager. */
            estimates[pair] = estimate_widened(estimate_ratio(list[a].parts, list[b].parts, sizes, units),
                                               1 / (1 - fmax(list[a].leverage, list[b].leverage)));
            adjusted[pair] = estimates[pair].p;
        }
    estimate_holm(adjusted, pair);
    ResultTable *table =
        tables_add(comparison->tables, name, title, "a:s b:s difference:f low:f high:f p:p p_holm:p");
    tables_limit(table, SHOWN_ROWS);
    pair = 0;
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++, pair++) {
            const Estimate e = estimates[pair];
            tables_row(table, list[a].name, list[b].name, sign * e.value, sign * e.value - e.half_width,
                       sign * e.value + e.half_width, e.p, adjusted[pair]);
        }
}

/* A row for each dimension of the targets, unless the design leaves nothing to test with. */
static void add_dimensions(ResultTable *table, const char *name, const Matrix *design, const Matrix *targets,
                           const Explanation *explanation) {
    for (size_t k = 0; k < targets->cols; k++) {
        g_autoptr(LeastSquares) fit = explanation_of_dimension(design, targets, k, NULL);
        if (!fit) {
            tables_note(table, "There are too few items for %s.", name);
            return;
        }
        tables_row(table, name, k + 1, fit->r2, fit->adjusted_r2, explanation_held_out_r2(explanation, k),
                   fit->f, fit->rank - 1, fit->df, fit->f_p);
    }
}

#define FIT_COLUMNS "r2:f adjusted_r2:f held_out_r2:f f:f df:i residual_df:i p:p"

/* A model that sets one item far from all the others has to extrapolate to it, and can miss by any amount. */
static void note_wild_prediction(const Comparison *comparison, const Candidate *candidate,
                                 ResultTable *table) {
    const Explanation *e = candidate->explanation;
    uint32_t worst = 0;
    double missed = 0;
    for (uint32_t i = 0; i < e->targets->rows; i++) {
        missed += e->errors[i];
        if (e->errors[i] > e->errors[worst])
            worst = i;
    }
    if (2 * e->errors[worst] > MAX(missed, e->total))
        tables_note(table,
                    "%s's held-out r2 hangs on one item: %s is far from the others in that model, and has "
                    "%.0f%% of its held-out error.%s",
                    candidate->name, names_get(comparison->items, worst), 100 * e->errors[worst] / missed,
                    g_strcmp0(candidate->metric, metric_name(METRIC_HU)) == 0
                        ? " This distance explodes where a moment is near 1; that of hu-root does not."
                        : "");
}

static void report_candidate(const Comparison *comparison, const Candidate *candidate, ResultTable *table) {
    const CompareOptions *options = &comparison->options;
    const Explanation *e = candidate->explanation;
    const Components *components = &candidate->components;
    const size_t count = components->scores->cols, terms = e->qr->rank - 1;
    const double p = explanation_permutation_p(e, options->permutations, options->seed);
    tables_row(table, candidate->name, candidate->metric, route_names[candidate->route], count,
               components->kept, terms, e->r2, e->held_out_r2, p);
    if (components->values && count > (size_t)options->dims)
        tables_note(table, "%s keeps %zu components, because they are equally strong.", candidate->name,
                    count);
    note_wild_prediction(comparison, candidate, table);
    json_t *values = json_array();
    for (size_t k = 0; components->values && k < count; k++)
        json_array_append_new(values, json_measure(components->values[k]));
    json_object_update_new(candidate->json,
                           json_pack("{so so so so sn ss? ss sI sI so so}", "r2", json_measure(e->r2),
                                     "held_out_r2", json_measure(e->held_out_r2), "r2_leave_one_out",
                                     json_measure(procrustes_r2(e->held_out, e->targets)), "p",
                                     json_measure(p), "accuracy", "metric", candidate->metric, "route",
                                     route_names[candidate->route], "components", (json_int_t)count, "terms",
                                     (json_int_t)terms, "variance_kept", json_measure(components->kept),
                                     "eigenvalues", values));
    json_object_set_new(candidate->json, "in_base", json_boolean(options->base && candidate->in_base));
    json_object_set(json_object_get(comparison->result, "models"), candidate->name, candidate->json);
}

static void test_candidates(const Comparison *comparison) {
    const size_t n = comparison->targets->rows;
    g_autoptr(GArray) contenders = g_array_new(FALSE, FALSE, sizeof(Contender));
    for (size_t i = 0; i < comparison->candidates->len; i++) {
        const Candidate *candidate = comparison->candidates->pdata[i];
        const Explanation *e = candidate->explanation;
        g_array_append_vals(contenders, &(Contender){candidate->name, e->errors, (double)e->qr->rank / n}, 1);
    }
    g_autofree double *sizes = g_new(double, n);
    for (size_t i = 0; i < n; i++)
        sizes[i] = ((const Candidate *)comparison->candidates->pdata[0])->explanation->total / n;
    comparison_add_differences(comparison, "r2_differences", "Held-out r2 of a, less that of b", contenders,
                               -1, sizes, n);
}

bool comparison_fit_candidates(Comparison *comparison, GError **error) {
    const Matrix *targets = comparison->targets;
    const size_t order = comparison->options.interactions;
    ResultTable *models =
        tables_add(comparison->tables, "models", "Each model's components and their products (Procrustes r2)",
                   "model:s metric:s route:s components:i variance_kept:f terms:i r2:f held_out_r2:f p:p");
    ResultTable *forward = tables_add(comparison->tables, "dimensions", "The same for each dimension",
                                      "model:s dim:i " FIT_COLUMNS);
    ResultTable *reverse = tables_add(comparison->tables, "reverse",
                                      "Each component from the embedding's dimensions and their products",
                                      "model:s component:i " FIT_COLUMNS);
    tables_limit(forward, SHOWN_ROWS);
    tables_limit(reverse, SHOWN_ROWS);
    json_object_set_new(comparison->result, "models", json_object());
    g_autoptr(Matrix) reverse_design = design_with_products(targets, order);
    for (size_t i = 0; i < comparison->candidates->len; i++) {
        Candidate *candidate = comparison->candidates->pdata[i];
        if (!comparison_step(comparison, "fitting", candidate->name, error))
            return false;
        const Matrix *scores = candidate->components.scores;
        g_autoptr(Matrix) design = design_with_products(scores, order);
        candidate->explanation = explanation_new(design, targets);
        if (candidate->explanation->qr->rank >= targets->rows)
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s: its %zu components would fit any %zu items%s",
                               candidate->name, scores->cols, targets->rows,
                               candidate->given ? ""
                               : scores->cols > (size_t)comparison->options.dims
                                   ? ", and none leads: are all items equally far apart?"
                                   : "; lower --dims");
        report_candidate(comparison, candidate, models);
        add_dimensions(forward, candidate->name, design, targets, candidate->explanation);
        g_autoptr(Explanation) back = explanation_new(reverse_design, scores);
        add_dimensions(reverse, candidate->name, reverse_design, scores, back);
    }
    test_candidates(comparison);
    return true;
}

typedef struct {
    ResultTable *fits, *dimensions, *partition, *nested, *coefficients;
} AdditiveTables;

/* Of the members that are `chosen`, or of all the others. */
static Matrix *design_of(const Comparison *comparison, const Additive *model, const Candidate *chosen,
                         bool others) {
    g_autofree const Matrix **parts = g_new(const Matrix *, model->members->len);
    size_t count = 0;
    for (size_t i = 0; i < model->members->len; i++) {
        const Candidate *member = model->members->pdata[i];
        if ((member == chosen) != others)
            parts[count++] = member->components.scores;
    }
    return design_additive(parts, count, comparison->targets->rows);
}

static void add_coefficients(ResultTable *table, const Additive *model, size_t dim, const LeastSquares *fit) {
    size_t column = 1;
    for (size_t i = 0; i < model->members->len; i++) {
        const Candidate *member = model->members->pdata[i];
        for (size_t k = 0; k < member->components.scores->cols; k++, column++) {
            g_autofree char *term = g_strdup_printf("%s_%zu", member->name, k + 1);
            tables_row(table, model->name, dim, term, fit->estimate[column], fit->se[column], fit->t[column],
                       fit->p[column]);
        }
    }
}

/* What a model would lose without one member. `fits` has the whole model's fit to each dimension. */
static bool weigh_member(const Comparison *comparison, const AdditiveTables *tables, const Additive *model,
                         const Candidate *member, const GPtrArray *fits, GError **error) {
    const Matrix *targets = comparison->targets;
    const Explanation *whole = model->explanation;
    g_autoptr(Matrix) own = design_of(comparison, model, member, false),
                      others = design_of(comparison, model, member, true);
    g_autoptr(Explanation) alone = explanation_new(own, targets), rest = explanation_new(others, targets);
    const double unique = MAX(whole->r2 - rest->r2, 0), held_out = whole->held_out_r2 - rest->held_out_r2;
    tables_row(tables->partition, model->name, member->name, alone->r2, unique, alone->r2 - unique,
               alone->held_out_r2, held_out, alone->held_out_r2 - held_out);
    for (size_t k = 0; (!model->added || member == model->added) && k < targets->cols; k++) {
        const LeastSquares *full = fits->pdata[k];
        g_autoptr(LeastSquares) base = explanation_of_dimension(others, targets, k, error);
        NestedTest test;
        if (!base || !least_squares_nested(base, full, &test, error))
            return false;
        tables_row(tables->nested, model->name, member->name, k + 1, test.delta_r2,
                   full->adjusted_r2 - base->adjusted_r2,
                   explanation_held_out_r2(whole, k) - explanation_held_out_r2(rest, k), test.f,
                   test.df_added, test.df_residual, test.p);
    }
    return true;
}

static bool fit_additive(const Comparison *comparison, const AdditiveTables *tables, Additive *model,
                         GError **error) {
    const Matrix *targets = comparison->targets;
    g_autoptr(Matrix) design = design_of(comparison, model, NULL, true);
    g_autoptr(Explanation) whole = explanation_new(design, targets);
    const size_t terms = whole->qr->rank - 1;
    if (whole->qr->rank >= targets->rows) {
        tables_note(tables->fits, "%s is left out: its %zu components would fit any %zu items.", model->name,
                    design->cols - 1, targets->rows);
        return true;
    }
    if (terms + 1 < design->cols)
        tables_note(tables->fits, "In %s, %zu components add nothing to the others, and have no coefficient.",
                    model->name, design->cols - 1 - terms);
    tables_row(tables->fits, model->name, terms, whole->r2, whole->held_out_r2);
    add_dimensions(tables->dimensions, model->name, design, targets, whole);
    model->json = json_pack("{so so sI}", "r2", json_measure(whole->r2), "held_out_r2",
                            json_measure(whole->held_out_r2), "terms", (json_int_t)terms);
    json_object_set(json_object_get(comparison->result, "additive"), model->name, model->json);
    model->explanation = g_steal_pointer(&whole);

    g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)least_squares_free);
    for (size_t k = 0; k < targets->cols; k++) {
        LeastSquares *fit = explanation_of_dimension(design, targets, k, error);
        if (!fit)
            return false;
        g_ptr_array_add(fits, fit);
        add_coefficients(tables->coefficients, model, k + 1, fit);
    }
    for (size_t i = 0; i < model->members->len; i++)
        if (!comparison_step(comparison, "fitting", model->name, error) ||
            !weigh_member(comparison, tables, model, model->members->pdata[i], fits, error))
            return false;
    return true;
}

/* The base, and then the base with each other candidate. Without --base, all candidates are in it. */
static void list_additives(const Comparison *comparison) {
    const GPtrArray *candidates = comparison->candidates;
    for (size_t number = 0; number <= candidates->len; number++) {
        Candidate *added = number ? candidates->pdata[number - 1] : NULL;
        if (added && added->in_base)
            continue;
        Additive *model = g_new0(Additive, 1);
        model->name = g_strconcat(comparison->options.base ? "base" : "all", added ? "+" : NULL,
                                  added ? added->name : NULL, NULL);
        model->members = g_ptr_array_new();
        model->added = added;
        for (size_t i = 0; i < candidates->len; i++)
            if (((const Candidate *)candidates->pdata[i])->in_base)
                g_ptr_array_add(model->members, candidates->pdata[i]);
        if (added)
            g_ptr_array_add(model->members, added);
        g_ptr_array_add(comparison->additives, model);
    }
}

bool comparison_fit_additives(Comparison *comparison, GError **error) {
    json_object_set_new(comparison->result, "additive", json_object());
    if (comparison->candidates->len < 2)
        return true;
    list_additives(comparison);
    Tables *all = comparison->tables;
    AdditiveTables tables;
    tables.fits = tables_add(all, "additive", "Models together, without products",
                             "model:s terms:i r2:f held_out_r2:f");
    tables.dimensions =
        tables_add(all, "additive_dimensions", "The same for each dimension", "model:s dim:i " FIT_COLUMNS);
    tables.nested = tables_add(all, "nested", "What a member adds to the others, for each dimension",
                               "model:s member:s dim:i delta_r2:f delta_adjusted_r2:f delta_held_out_r2:f "
                               "f:f df:i residual_df:i p:p");
    tables.partition =
        tables_add(all, "partition", "A member's r2 alone: unique to it, or shared with the rest",
                   "model:s member:s alone:f unique:f shared:f held_out_alone:f "
                   "held_out_unique:f held_out_shared:f");
    tables.coefficients = tables_add(all, "coefficients", "Slopes on the standardised components",
                                     "model:s dim:i term:s estimate:g se:g t:f p:p");
    tables_limit(tables.dimensions, SHOWN_ROWS);
    tables_limit(tables.nested, SHOWN_ROWS);
    tables_limit(tables.partition, SHOWN_ROWS);
    tables_limit(tables.coefficients, SHOWN_ROWS);
    for (size_t i = 0; i < comparison->additives->len; i++)
        if (!fit_additive(comparison, &tables, comparison->additives->pdata[i], error))
            return false;
    return true;
}
