/* tercet compare: the main figures again for each landmark layer of a network. */
#include "cli/compare/comparison.h"
#include "compare/distances.h"
#include "stats/estimate.h"

/* A layer may be the same for all images, as the class token is before the first block. That costs a row. */
static json_t *measure_layer(const Comparison *comparison, const Candidate *candidate, size_t which,
                             GError **error) {
    Dissimilarity *model = candidate->network;
    g_auto(Components) components = {0};
    if (!dissimilarity_show_layer(model, which, comparison->items, error) ||
        !comparison_reduce(comparison, candidate, model, &components, error))
        return NULL;
    g_autoptr(Matrix) design = design_with_products(components.scores, comparison->options.interactions);
    g_autoptr(Explanation) fit = explanation_new(design, comparison->targets);
    g_autoptr(Matrix) reduced = comparison->options.reduced ? distances_between(components.scores) : NULL;
    const Matrix *distances = reduced ? reduced : model->distances;
    json_t *json = json_pack(
        "{so so so sn}", "r2", json_measure(fit->r2), "held_out_r2", json_measure(fit->held_out_r2),
        "distance_r", json_measure(distances_correlation(comparison->distances, distances)), "accuracy");
    if (comparison->answers) {
        const Answers *answers = comparison->answers;
        g_autofree double *hits = answers_hits(answers, distances);
        const Estimate accuracy = estimate_ratio(hits, NULL, answers->sizes, answers->questions);
        json_object_set_new(json, "accuracy", json_measure(accuracy.value));
    }
    return json;
}

static double figure(const json_t *json, const char *key) {
    const json_t *value = json_object_get(json, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool trace(const Comparison *comparison, const Candidate *candidate, ResultTable *table,
                  GError **error) {
    const Activations *activations = candidate->network->source->activations;
    json_t *curve = json_array();
    json_object_set_new(candidate->json, "layers", curve);
    for (size_t k = 0; k < activations->count; k++) {
        const LayerValues *taken = &activations->layers[k];
        const char *name = taken->layer.name, *pooling = pooling_names[taken->pooling];
        if (!comparison_step(comparison, "fitting", name, error))
            return false;
        g_autoptr(GError) cause = NULL;
        g_autoptr(json_t) figures = measure_layer(comparison, candidate, k, &cause);
        if (!figures) {
            tables_note(table, "%s is left out of %s: %s", name, candidate->name, cause->message);
            continue;
        }
        tables_row(table, candidate->name, name, pooling, taken->width, figure(figures, "r2"),
                   figure(figures, "held_out_r2"), figure(figures, "distance_r"),
                   figure(figures, "accuracy"));
        json_t *point = json_pack("{ss ss}", "layer", name, "pooling", pooling);
        json_object_update(point, figures);
        json_array_append_new(curve, point);
    }
    return true;
}

bool comparison_trace_layers(Comparison *comparison, GError **error) {
    ResultTable *table = NULL;
    for (size_t i = 0; i < comparison->candidates->len; i++) {
        Candidate *candidate = comparison->candidates->pdata[i];
        if (!candidate->network)
            continue;
        if (!table) {
            table =
                tables_add(comparison->tables, "layers", "Each network, layer by layer",
                           "model:s layer:s pooling:s values:i r2:f held_out_r2:f distance_r:f accuracy:f");
            tables_note(table, "The best of many layers owes something to luck; test it on other items.");
        }
        if (!trace(comparison, candidate, table, error))
            return false;
        g_clear_pointer(&candidate->network, dissimilarity_free);
    }
    return true;
}
