#include "cli/shared/model_weights.h"

#include "hub/pull.h"

#include <stdio.h>

typedef struct {
    const Pretrained *model;
    Progress *progress;
} Pulling;

static void report(uint64_t bytes, uint64_t total, void *user) {
    const Pulling *pulling = user;
    progress_say(pulling->progress, "%s: %.0f of %.0f MB", pulling->model->name, (double)bytes / 1e6,
                 total ? (double)total / 1e6 : pulling->model->megabytes);
}

static ModelFile *pull(const Pretrained *model, Progress *progress, GError **error) {
    if (pull_forbidden_by()) {
        tercet_fail(error, TERCET_ERROR_NOT_FOUND, "%s is set", pull_forbidden_by());
        return NULL;
    }
    fprintf(stderr, "Downloading %s (%u MB), which is needed only once.\n", model->name, model->megabytes);
    const DownloadWatcher watcher = {report, &(Pulling){model, progress}, progress_stop_flag(progress)};
    ModelFile *file = pull_model(model, &watcher, error);
    progress_hide(progress);
    if (!file && *watcher.stop)
        fputs("The download will go on from here the next time.\n", stderr);
    return file;
}

ModelFile *model_weights_fetch(const Pretrained *model, Progress *progress, GError **error) {
    g_autofree char *path = pretrained_find(model);
    g_autoptr(GError) damage = NULL, cause = NULL;
    ModelFile *file = path ? model_file_open_pretrained(path, model, &damage) : NULL;
    if (file)
        return file;
    progress_hide(progress);
    if (damage)
        fprintf(stderr, "%s.\n", damage->message);
    if ((file = pull(model, progress, &cause)))
        return file;
    g_autofree char *url = pull_browser_url(model);
    if (cause->code == TERCET_ERROR_STORE || cause->code == TERCET_ERROR_CANCELLED)
        g_propagate_error(error, g_steal_pointer(&cause));
    else
        tercet_fail(
            error, TERCET_ERROR_NOT_FOUND,
            "cannot download %s: %s.\nTry again with \"tercet models pull %s\". Or open this address in a "
            "browser, on any computer, and give the file to \"tercet models add FILE\":\n%s",
            model->name, cause->message, model->name, url);
    return NULL;
}

static ModelFile *open_own(const char *path, const char *architecture, Progress *progress, GError **error) {
    ModelFile *file = model_file_open(path, architecture, error);
    if (file && file->preprocessing_assumed) {
        const Preprocessing *how = &file->preprocessing;
        progress_hide(progress);
        fprintf(stderr,
                "Nothing says how %s wants its images, so the usual values for %s are taken: %zu pixels, "
                "mean %g %g "
                "%g, deviation %g %g %g.\n",
                path, architecture, how->side, how->mean[0], how->mean[1], how->mean[2], how->deviation[0],
                how->deviation[1], how->deviation[2]);
        if (g_str_equal(architecture, "clip"))
            fputs("It is run with QuickGELU, which is right for OpenAI's weights and wrong for LAION's.\n",
                  stderr);
    }
    return file;
}

ModelFile *model_weights_get(const char *architecture, const char *model, const char *path,
                             Progress *progress, GError **error) {
    if (model && path) {
        tercet_fail(error, TERCET_ERROR_USAGE, "give either --model or --weights, not both");
        return NULL;
    }
    if (path)
        return open_own(path, architecture, progress, error);
    const Pretrained *chosen = pretrained_named(model ? model : architecture, error);
    if (chosen && !g_str_equal(chosen->architecture, architecture)) {
        tercet_fail(error, TERCET_ERROR_USAGE, "the model %s is of the kind %s, not %s", chosen->name,
                    chosen->architecture, architecture);
        return NULL;
    }
    return chosen ? model_weights_fetch(chosen, progress, error) : NULL;
}
