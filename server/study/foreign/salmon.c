/* SALMON's init.yaml, as it is now and as it was before its `html` and `sampling` sections. */
#include "study/foreign/foreign.h"

#include "io/judgment_formats.h"
#include "study/targets.h"

enum { USUAL_QUERIES = 50, USUAL_VALIDATION = 20, UNLIMITED_QUERIES = 1000, MAX_NUMBERED_TARGETS = 100000 };

static json_t *take_html(Foreign *foreign, const char *key) {
    json_t *old = foreign_take(foreign, "%s", key), *current = foreign_take(foreign, "html.%s", key);
    return current ? current : old;
}

/* SALMON takes all of these for true. */
static bool is_yes(const json_t *value) {
    return json_is_true(value) || json_integer_value(value) == 1 ||
           (json_is_string(value) &&
            g_regex_match_simple("^(y|yes|on|true|1)$", json_string_value(value), G_REGEX_CASELESS, 0));
}

static bool set_items(Foreign *foreign, GError **error) {
    json_t *targets = foreign_take(foreign, "targets");
    g_autoptr(json_t) numbered = json_is_integer(targets) ? json_array() : NULL;
    if (targets && !json_is_array(targets) &&
        (!numbered || json_integer_value(targets) > MAX_NUMBERED_TARGETS))
        return foreign_fail(foreign, "targets", error, "targets must be a list, or a number up to %d",
                            MAX_NUMBERED_TARGETS);
    for (json_int_t i = 0; i < json_integer_value(targets); i++)
        json_array_append_new(numbered, json_integer(i));
    return foreign_set_items(foreign, "targets", numbered ? numbered : targets,
                             (GCompareFunc)targets_compare_files, error);
}

static bool set_sampler(Foreign *foreign, const char *name, GError **error) {
    const char *given = json_string_value(foreign_take(foreign, "samplers.%s.class", name)),
               *class = given ? given : name;
    g_autofree char *path = g_strconcat("samplers.", name, NULL),
                    *queries = g_strconcat(path, ".queries", NULL);
    const json_int_t share = foreign_integer(foreign_take(foreign, "sampling.probs.%s", name), 1);
    if (share == 0) {
        foreign_take(foreign, "%s", path); /* it is switched off */
    } else if (g_str_equal(class, "Validation")) {
        const json_t *count = foreign_take(foreign, "%s.n_queries", path);
        if (foreign_take(foreign, "%s", queries))
            return foreign_set_validation(foreign, queries, 3, 0, error);
        foreign_count_validation(foreign, path, foreign_integer(count, USUAL_VALIDATION));
    } else if (sampler_meaning(name).value != ROLE_TEST) {
        foreign_add_share(foreign, path, class, (double)share);
    }
    return true;
}

bool salmon_translate(Foreign *foreign, GError **error) {
    json_t *study = foreign->study, *task = foreign->task;
    json_object_set_new(task, "type", json_string("triplet"));
    json_object_set_new(study, "platform", json_pack("{s:s}", "id_parameter", "puid"));
    json_object_set_new(study, "salmon_api", json_string("on"));
    if (!set_items(foreign, error))
        return false;
    const char *name;
    json_t *sampler;
    json_object_foreach(json_object_get(foreign->config, "samplers"), name, sampler) {
        if (!set_sampler(foreign, name, error))
            return false;
    }
    if (json_object_size(foreign_take(foreign, "sampling.probs")) > 1)
        foreign_note(foreign, "sampling.probs",
                     "sampling.probs sets the shares of the training trials only: a tenth of the trials is "
                     "held out, and everybody sees each validation question once.");
    if (json_object_size(foreign_take(foreign, "sampling.details")))
        foreign_note(foreign, "sampling.details",
                     "sampling.details has no equivalent in Tercet's page, and is left out.");

    json_t *old_dims = foreign_take(foreign, "d"), *dims = foreign_take(foreign, "sampling.common.d");
    json_object_set_new(study, "fit", json_pack("{s:O*}", "dims", dims ? dims : old_dims));
    foreign_set_text(study, "title", take_html(foreign, "title"));
    foreign_set_text(task, "prompt", take_html(foreign, "instructions"));
    foreign_set_text(study, "debrief", take_html(foreign, "debrief"));
    json_object_set_new(task, "skip", json_boolean(is_yes(take_html(foreign, "skip_button"))));
    foreign_take_if(foreign, "html.arrow_keys", json_true());
    foreign_take_if(foreign, "html.query_params", json_pack("[s]", "puid"));
    foreign_take_if(foreign, "sampling.samplers_per_user", json_integer(0));

    const json_t *most = take_html(foreign, "max_queries");
    json_int_t total = most ? foreign_integer(most, G_MININT64) : USUAL_QUERIES;
    if (total == G_MININT64)
        return foreign_fail(foreign, "html.max_queries", error, "max_queries must be a whole number");
    if (total <= 0) {
        foreign_note(foreign, "html.max_queries",
                     "a visit cannot be endless, so it has %d trials and a button to leave.",
                     UNLIMITED_QUERIES);
        json_object_set_new(study, "early_exit", json_true());
        total = UNLIMITED_QUERIES;
    }
    foreign_set_trials(foreign, total);
    return true;
}
