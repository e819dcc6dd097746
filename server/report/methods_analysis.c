#include "report/prose.h"

#include "embed/model.h"

static const struct {
    const char *model;
    Source source;
} origins[] = {
    {"ckl", SOURCE_TAMUZ},     {"ste", SOURCE_VAN_DER_MAATEN}, {"tste", SOURCE_VAN_DER_MAATEN},
    {"gnmds", SOURCE_AGARWAL}, {"soe", SOURCE_TERADA},         {"spose", SOURCE_HEBART},
};

static void say_question(Prose *prose, const json_t *entry) {
    const char *condition = json_text_at(entry, "condition");
    change_topic(prose);
    say(prose, "For the task “%s”", json_text_at(entry, "task"));
    if (*condition)
        say(prose, " in the condition “%s”", condition);
}

static void describe_choice(Prose *prose, const json_t *fit, const json_t *settings) {
    const json_t *choice = json_object_get(fit, "choice");
    const bool model_set = !g_str_equal(json_text_at(settings, "model"), "auto"),
               dims_set = json_integer_at(settings, "dims");
    json_t *set = json_array(), *chosen = json_array();
    json_array_append_new(model_set ? set : chosen, json_string("the model"));
    json_array_append_new(dims_set ? set : chosen, json_string("the number of dimensions"));
    json_array_append_new(chosen, json_string("the penalty"));
    say_sentence(prose, "The study’s settings gave ", set);
    const json_int_t folds = json_integer_at(choice, "fits_per_setting");
    if (!folds)
        say(prose, "The answers were too few for cross-validation, so defaults gave ");
    else if (folds > 1)
        say(prose, "Cross-validation in %lld folds of the training answers chose ", folds);
    else
        say(prose, "The loss on a held-out share of the training answers chose ");
    say_list(prose, chosen, "and", false);
    if (folds)
        say(prose, " from %s", counted(json_integer_at(choice, "settings_tried"), "setting").text);
    if (folds && !dims_set)
        say(prose, ", taking the fewest dimensions within one standard error of the best loss");
    say(prose, ". ");
    if (json_is_false(json_object_get(choice, "beats_guessing")))
        say(prose, "No setting predicted held-out answers clearly better than guessing. ");
}

static void add_accuracy(json_t *parts, const json_t *fit, const char *role, const char *noun) {
    g_autofree char *accuracy_key = g_strconcat(role, "_accuracy", NULL),
                    *interval_key = g_strconcat(role, "_interval", NULL);
    const json_t *accuracy = json_object_get(fit, accuracy_key),
                 *interval = json_object_get(fit, interval_key);
    g_autofree char *range =
        json_is_array(interval)
            ? g_strdup_printf(" (95%% CI %s to %s)", percent(json_array_get(interval, 0)).text,
                              percent(json_array_get(interval, 1)).text)
            : g_strdup("");
    if (json_is_number(accuracy))
        json_array_append_new(parts, json_sprintf("%s of %s%s", percent(accuracy).text,
                                                  counted(json_integer_at(fit, role), noun).text, range));
}

static void describe_scores(Prose *prose, const json_t *fit) {
    json_t *parts = json_array();
    add_accuracy(parts, fit, "test", "held-out answer");
    add_accuracy(parts, fit, "validation", "validation answer");
    const bool scored = json_array_size(parts);
    if (scored)
        say(prose, "Fitted to the %s, it predicted ",
            counted(json_integer_at(fit, "train"), "training answer").text);
    say_list(prose, parts, "and", false);
    say(prose, "%s. ", scored ? "" : "No answers were held out to test it");
    if (json_is_number(json_object_get(fit, "agreement")))
        say(prose, "On the average validation question, %s of answers agreed with the majority (%s). ",
            percent(json_object_get(fit, "agreement")).text, cite(prose, SOURCE_MUKHERJEE));
    if (json_integer_at(fit, "fitted") > json_integer_at(fit, "train"))
        say(prose,
            "The reported coordinates come from a second fit, to all %s training and held-out answers. ",
            whole((double)json_integer_at(fit, "fitted")).text);
}

static void describe_fit(Prose *prose, const json_t *entry, const json_t *settings) {
    const json_t *fit = json_object_get(entry, "result");
    const NoiseModel *model = model_find(json_text_at(fit, "model"));
    say_question(prose, entry);
    say(prose, ", %s %s embedded in %s with the %s model",
        counted(json_integer_at(fit, "items"), "item").text,
        json_integer_at(fit, "items") == 1 ? "was" : "were",
        counted(json_integer_at(fit, "dims"), "dimension").text, model->title);
    for (size_t i = 0; i < G_N_ELEMENTS(origins); i++)
        if (g_str_equal(model->name, origins[i].model))
            say(prose, " (%s)", cite(prose, origins[i].source));
    say(prose, " and a penalty of %g on the points’ mean %s. ",
        json_number_value(json_object_get(fit, "penalty")),
        model->sparse ? "sum of coordinates" : "squared norm");
    describe_choice(prose, fit, settings);
    const json_int_t starts = json_integer_at(fit, "starts");
    say(prose, "The fit was %s%s of L-BFGS with seed %lld, and %s. ", starts > 1 ? "the best of " : "",
        counted(starts, "run").text, json_integer_at(fit, "seed"),
        json_is_true(json_object_get(fit, "converged")) ? "converged" : "did not converge");
    const size_t groups = json_array_size(json_object_get(fit, "unconnected_groups"));
    if (groups > 1)
        say(prose, "The items formed %zu groups that no answer connected. ", groups);
    describe_scores(prose, fit);
}

static void describe_ranking(Prose *prose, const json_t *entry) {
    const json_t *ranking = json_object_get(entry, "result"), *prior = json_object_get(ranking, "prior_sd");
    say_question(prose, entry);
    say(prose, ", %s were scaled from %s with the Bradley–Terry model (%s)",
        counted(json_integer_at(ranking, "items"), "item").text,
        counted(json_integer_at(ranking, "pairs"), "pair").text, cite(prose, SOURCE_BRADLEY));
    if (json_is_number(prior))
        say(prose,
            ", under a normal prior whose standard deviation, %.2f log-odds, was estimated from the data",
            json_number_value(prior));
    say(prose, ". ");
    if (json_integer_at(ranking, "groups") > 1)
        say(prose,
            "The items formed %lld groups that no pair connected, and scores compare only within a group. ",
            json_integer_at(ranking, "groups"));
    if (json_integer_at(ranking, "random_pairs"))
        say(prose,
            "An item’s quality rank (%s) is the share of its showings in which it was chosen, over %s. ",
            cite(prose, SOURCE_JENSEN),
            counted(json_integer_at(ranking, "random_pairs"), "non-adaptive pair").text);
}

static void describe_learning(Prose *prose, const json_t *learning) {
    say(prose,
        "Category learning was analysed in the %s who finished, with t-tests of accuracy over participants "
        "(%s). A participant counted as having learned with over %g%% right in the last block with "
        "feedback. ",
        counted(json_integer_at(learning, "participants"), "retained participant").text,
        cite(prose, SOURCE_BAKER), 100 * json_number_value(json_object_get(learning, "criterion")));
}

static void describe_comparison(Prose *prose, const json_t *saved) {
    json_t *result = json_object_get(saved, "result"), *models = json_object_get(result, "models"),
           *names = json_array();
    for (void *at = json_object_iter(models); at; at = json_object_iter_next(models, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    change_topic(prose);
    say(prose, "%s map of %s in %s was regressed on the components of ",
        json_is_true(json_object_get(saved, "stale")) ? "Before the data last changed, a" : "A",
        counted(json_integer_at(result, "items"), "item").text,
        counted(json_integer_at(result, "dims"), "dimension").text);
    say(prose, json_array_size(names) == 1 ? "the model " : "each of the models ");
    say_list(prose, names, "and", true);
    say(prose, ", and scored by Procrustes R², both as fitted and with items held out");
    if (json_integer_at(result, "permutations"))
        say(prose, "; p-values come from %s with seed %lld",
            counted(json_integer_at(result, "permutations"), "permutation").text,
            json_integer_at(result, "seed"));
    say(prose, ". ");
}

void describe_analysis(Prose *prose, const json_t *contents) {
    const json_t *results = json_object_get(contents, "results"),
                 *saved = json_object_get(contents, "analyses");
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *entry = json_array_get(results, i), *result = json_object_get(entry, "result");
        const char *command = json_is_object(result) ? json_text_at(entry, "command") : "";
        if (g_str_equal(command, "fit"))
            describe_fit(prose, entry, json_object_get(contents, "fit"));
        else if (g_str_equal(command, "rank"))
            describe_ranking(prose, entry);
        else if (g_str_equal(command, "categories"))
            describe_learning(prose, result);
    }
    json_int_t stale = 0;
    for (size_t i = 0; i < json_array_size(saved); i++) {
        const json_t *analysis = json_array_get(saved, i);
        stale += json_is_true(json_object_get(analysis, "stale"));
        if (g_str_equal(json_text_at(analysis, "command"), "compare"))
            describe_comparison(prose, analysis);
    }
    if (json_array_size(saved))
        say(prose, "Each saved analysis is given with its command%s. ",
            stale ? ", and is marked if the data have changed since it was run" : "");
    say(prose, "These results were computed with Tercet " TERCET_VERSION ". ");
}
