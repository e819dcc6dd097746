/* Analyses of a study, as jobs whose results are kept. */
#include "http/routes.h"
#include "hub/pull.h"
#include "results/staleness.h"
#include "results/workspace.h"
#include "system/time_text.h"

enum { MAX_ARGUMENTS = 200, MAX_FILES = 100, MAX_TITLE = 300 };

/* A job reads and writes in its own folder only. */
static bool check_argument(const char *word, GError **error) {
    if (!word)
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"command\" must be a list of at most %d texts",
                           MAX_ARGUMENTS);
    if (g_regex_match_simple("(^|[=:,])\\s*/|(^|[=:,/])\\s*\\.\\.\\s*([=:,/]|$)", word, 0, 0))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "\"%s\" leads out of the job's folder; upload the file, and name it in \"files\"",
                           word);
    return true;
}

static void add_option(GStrvBuilder *words, const char *option, const char *value) {
    g_autofree char *word = value ? g_strconcat(option, value, NULL) : NULL;
    if (word)
        g_strv_builder_add(words, word);
}

static bool reads_answers(const json_t *command) {
    for (size_t i = 0; i < json_array_size(command); i++)
        if (g_regex_match_simple("(^|[=:])@(?!(items|names)$)[a-z]+$",
                                 json_string_value(json_array_get(command, i)), 0, 0))
            return true;
    return false;
}

/* Whether it is given a file of an analysis that came from the answers. */
static bool inherits_answers(const Request *request, json_t *files) {
    g_autoptr(json_t) earlier = runner_list(request->service->runner, request->study->name);
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        const json_t *analysis = json_array_get(earlier, i), *source;
        const char *name;
        json_object_foreach(files, name, source) {
            if (json_is_true(json_object_get(analysis, "from_answers")) && json_is_string(source) &&
                g_str_has_prefix(json_string_value(source), json_text_at(analysis, "id")))
                return true;
        }
    }
    return false;
}

/* The files that it was given, by name. */
static json_t *inputs_of(json_t *files) {
    json_t *names = json_array();
    for (void *file = json_object_iter(files); file; file = json_object_iter_next(files, file))
        json_array_append_new(names, json_string(json_object_iter_key(file)));
    return names;
}

bool analysis_post(Request *request, GError **error) {
    const Study *study = request->study;
    json_t *command = json_object_get(request->body, "command"),
           *files = json_object_get(request->body, "files");
    const size_t count = json_array_size(command);
    if ((count == 0 || count > MAX_ARGUMENTS) && !check_argument(NULL, error))
        return false;
    if (files && (!json_is_object(files) || json_object_size(files) > MAX_FILES))
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"files\" must give up to %d names an upload each",
                           MAX_FILES);

    const char *title = json_text_at(request->body, "title");
    if (title && g_utf8_strlen(title, -1) > MAX_TITLE)
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"title\" may have %d characters", MAX_TITLE);

    const Cohort cohort = {
        study->id, json_is_true(json_object_get(request->body, "simulated")) ? POOL_SIMULATED : POOL_REAL};
    const char *task = json_text_at(request->body, "task"),
               *condition = json_text_at(request->body, "condition");
    g_autofree char *data = g_canonicalize_filename(request->service->folder, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "analyse", "--data", data, "--study", study->name, NULL);
    add_option(words, "--task=", task);
    add_option(words, "--condition=", condition);
    add_option(words, "--simulated", cohort.pool == POOL_SIMULATED ? "" : NULL);
    g_strv_builder_add(words, "--");
    /* The last command gives the result. Its name can be two words, so the option goes after those. */
    size_t named = 0;
    for (size_t i = 0; i < count; i++) {
        const char *word = json_string_value(json_array_get(command, i));
        if (!check_argument(word, error))
            return false;
        if (g_str_equal(word, WORKSPACE_THEN) || (i == named && word[0] != '-'))
            named = i + 1;
    }
    for (size_t i = 0; i < count; i++) {
        g_strv_builder_add(words, json_string_value(json_array_get(command, i)));
        if (i + 1 == named)
            g_strv_builder_add(words, "--json-file=" RUNNER_RESULT);
    }
    g_auto(GStrv) line = g_strv_builder_end(words);
    g_autoptr(json_t) about =
        json_pack("{s:s, s:s, s:s?, s:s?, s:O, s:s, s:s}", "study", study->name, "pool",
                  pool_names[cohort.pool], "task", task, "condition", condition, "analysis", command,
                  "asked_at", time_text(store_now()).text, "program", TERCET_VERSION);
    json_object_update_new(about, json_pack("{s:s?, s:o, s:b}", "title", title, "inputs", inputs_of(files),
                                            "from_answers",
                                            reads_answers(command) || inherits_answers(request, files)));
    json_object_set_new(about, "aside", json_boolean(json_is_true(json_object_get(request->body, "aside"))));
    if (title)
        request_detail(request, "%s", title);
    staleness_stamp(about, request->store, study);
    return reply_new_job(request, (Order){.words = line, .files = files, .about = about}, error);
}

bool analyses_get(Request *request, G_GNUC_UNUSED GError **error) {
    json_t *analyses = runner_list(request->service->runner, request->study->name);
    for (size_t i = 0; i < json_array_size(analyses); i++)
        staleness_mark(json_array_get(analyses, i), request->store, request->study);
    return reply_json(request, json_pack("{s:o, s:O?}", "analyses", analyses, "fit",
                                         json_object_get(request->study->settings, "fit")));
}

bool networks_get(Request *request, G_GNUC_UNUSED GError **error) {
    json_t *networks = json_array();
    const Pretrained *model;
    for (size_t i = 0; (model = pretrained_at(i)); i++) {
        if (pretrained_named(model->architecture, NULL) != model)
            continue;
        g_autofree char *path = pretrained_find(model);
        json_array_append_new(networks, json_pack("{s:s, s:s, s:i, s:b}", "kind", model->architecture,
                                                  "model", model->name, "megabytes", (int)model->megabytes,
                                                  "here", path != NULL));
    }
    return reply_json(request,
                      json_pack("{s:o, s:b}", "networks", networks, "offline", pull_forbidden_by() != NULL));
}
