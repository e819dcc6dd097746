#include "cli/cli.h"
#include "cli/shared/model_weights.h"
#include "hub/pull.h"
#include "io/cache.h"

static json_t *path_json(const char *path) {
    g_autofree char *text = path ? g_filename_display_name(path) : NULL;
    return text ? json_string(text) : json_null();
}

static bool is_default(const Pretrained *model) {
    return pretrained_named(model->architecture, NULL) == model;
}

static json_t *model_json(const Pretrained *model, const char *path, const char *sha256) {
    g_autofree char *url = pull_browser_url(model);
    return json_pack("{s:s, s:s, s:b, s:i, s:s, s:s, s:s, s:o, s:o, s:s*}", "name", model->name, "kind",
                     model->architecture, "default", is_default(model), "megabytes", (int)model->megabytes,
                     "credit", model->credit, "licence", model->licence, "url", url, "preprocessing",
                     preprocessing_to_json(&model->preprocessing), "path", path_json(path), "sha256", sha256);
}

static void list(const Cli *cli, json_t *models) {
    cli_say(cli, "%-10s %-33s %4s  %-5s %-13s %s\n", "kind", "model", "MB", "here", "licence", "by");
    const Pretrained *model;
    for (size_t i = 0; (model = pretrained_at(i)); i++) {
        g_autofree char *path = pretrained_find(model);
        cli_say(cli, "%-9s%c %-33s %4u  %-5s %-13s %s\n", model->architecture, is_default(model) ? '*' : ' ',
                model->name, model->megabytes, path ? "yes" : "no", model->licence, model->credit);
        json_array_append_new(models, model_json(model, path, NULL));
    }
    g_autofree char *folder = cache_path("models");
    cli_say(cli, "\n* is the kind's default. Models are downloaded when first used, into %s\n", folder);
}

static bool obtain(const Cli *cli, bool by_name, json_t *models, GError **error) {
    for (size_t i = 1; by_name && i < cli->count; i++) /* a misspelt name is found before any download */
        if (!pretrained_named(cli->args[i], error))
            return false;
    g_autoptr(Progress) progress = progress_new();
    for (size_t i = 1; i < cli->count && !*progress_stop_flag(progress); i++) {
        g_autoptr(ModelFile) file =
            by_name ? model_weights_fetch(pretrained_named(cli->args[i], NULL), progress, error)
                    : pull_from_file(cli->args[i], error);
        if (!file)
            return false;
        const char *path = weights_path(file->weights);
        cli_say(cli, "%s is ready, in %s\n", file->model->name, path);
        json_array_append_new(models, model_json(file->model, path, file->sha256.hex));
    }
    return true;
}

static bool run(Cli *cli, GError **error) {
    if (!cli_parse(cli, NULL, error))
        return false;
    const char *action = cli->count ? cli->args[0] : "list";
    const bool by_name = g_str_equal(action, "pull");
    g_autoptr(json_t) models = json_array();
    if (g_str_equal(action, "list") && cli->count <= 1)
        list(cli, models);
    else if (cli->count < 2 || !(by_name || g_str_equal(action, "add")))
        return tercet_fail(error, TERCET_ERROR_USAGE, "say list, pull NAME or add FILE");
    else if (!obtain(cli, by_name, models, error))
        return false;
    return cli_result(cli, json_pack("{s:O}", "models", models));
}

const Command command_models = {
    .name = "models",
    .arguments = "list | pull NAME... | add FILE...",
    .max_args = SIZE_MAX,
    .summary = "List and download pretrained networks",
    .details =
        "pull takes a model's name, or a kind for its default model, and resumes a download that broke off.\n"
        "add takes a model's file that you have downloaded yourself.\n"
        "TERCET_CACHE names the folder; the usual proxy and HF_ variables apply.\n\n"
        "Example: tercet models pull resnet50 clip\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
