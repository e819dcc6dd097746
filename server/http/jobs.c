/* Uploads, the routes that start a job, and those that follow one. */
#include "http/routes.h"
#include "store/folder.h"
#include "study/study_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Other uploads and jobs take room meanwhile, so it is asked for each piece. */
static bool check_room(const Request *request, GError **error) {
    const size_t unwritten =
        request_announced_size(request) - request->received + (request->upload ? request->upload->len : 0);
    if (folder_check_room(request->service->folder, unwritten, error))
        return true;
    if (request->spool) /* which lasts until the rest has been received */
        (void)!ftruncate(fileno(output_file(request->spool)), 0);
    return false;
}

bool upload_post(Request *request, GError **error) {
    if (!check_room(request, error))
        return false;
    if (!request->spool) {
        g_autofree char *path =
            runner_new_input(request->service->runner, request->caller.actor.account, &request->spool_name);
        if (!(request->spool = output_open(path, error)))
            return false;
    }
    GString *piece = request->upload;
    if (piece && fwrite(piece->str, 1, piece->len, output_file(request->spool)) != piece->len)
        return tercet_fail(error, TERCET_ERROR_STORE, "cannot keep the upload: %s", g_strerror(errno));
    if (piece)
        g_string_truncate(piece, 0);
    return request->stage != STAGE_WHOLE ||
           (output_commit(request->spool, error) &&
            reply_json(request, json_pack("{s:s}", "upload", request->spool_name.text)));
}

static bool reply_job(Request *request, const char *id, GError **error) {
    json_t *job = runner_describe(request->service->runner, id, error);
    return job && reply_json(request, job);
}

bool reply_new_job(Request *request, Order order, GError **error) {
    order.maker = request->caller.actor.account;
    order.study = request->study ? request->study->name : NULL;
    Hex128 id;
    return runner_submit(request->service->runner, &order, &id, error) && reply_job(request, id.text, error);
}

bool start_job(Request *request, GStrvBuilder *words, const char *const *options, const char *other,
               Order order, GError **error) {
    const char *key;
    const json_t *value;
    json_object_foreach(request->body, key, value) {
        if (json_is_null(value) || json_is_false(value) || g_strcmp0(json_string_value(value), "") == 0 ||
            g_strcmp0(key, other) == 0)
            continue;
        g_autofree char *option =
            g_strdelimit(g_strconcat("--", key, json_is_true(value) ? "" : "=", NULL), "_", '-');
        if (!g_strv_contains(options, option) || json_is_object(value) || json_is_array(value))
            return tercet_fail(error, TERCET_ERROR_INPUT, "\"%s\" is unknown here, or has the wrong type",
                               key);
        g_autofree char *number = json_is_number(value) ? json_dumps(value, JSON_ENCODE_ANY) : NULL;
        g_autofree char *word = g_strconcat(option, number ? number : json_string_value(value), NULL);
        g_strv_builder_add(words, word);
    }
    g_autofree char *data = g_canonicalize_filename(request->service->folder, NULL);
    g_strv_builder_add_many(words, "--json", "--data", data, NULL);
    g_auto(GStrv) line = g_strv_builder_end(words);
    order.words = line;
    return reply_new_job(request, order, error);
}

bool import_post(Request *request, GError **error) {
    /* To the command, anything but a name would be the path of a study file. */
    const json_t *study = json_object_get(request->body, "study");
    if (json_is_number(study))
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"study\" must be text");
    g_autoptr(json_t) named = NULL;
    if (json_string_length(study) && !(named = study_file_blank(json_string_value(study), error)))
        return false;

    const json_t *uploads = json_object_get(request->body, "uploads");
    const size_t count = json_array_size(uploads);
    g_autofree char **inputs = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        inputs[i] = (char *)json_string_value(json_array_get(uploads, i));
    if (count == 0 || g_strv_length(inputs) != count)
        return tercet_fail(error, TERCET_ERROR_INPUT, "\"uploads\" must list the ids of uploaded files");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "import");
    g_strv_builder_addv(words, (const char **)inputs);
    static const char *const options[] = {"--study=",      "--columns=",   "--encoding=",       "--task=",
                                          "--same-people", "--id-prefix=", "--min-mean-rt-ms=", NULL};
    return start_job(request, words, options, "uploads", (Order){.inputs = inputs}, error);
}

bool bundle_post(Request *request, GError **error) {
    const Study *study = request->study;
    g_autofree char *file = g_strconcat(study->name, "-bundle.zip", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "export", "--study", study->name, "--output", file, NULL);
    static const char *const options[] = {"--with-stimuli", "--with-free-text", "--simulated", NULL};
    return start_job(request, words, options, NULL, (Order){.product = file}, error);
}

bool report_post(Request *request, GError **error) {
    const Study *study = request->study;
    const bool simulated = json_is_true(json_object_get(request->body, "simulated"));
    g_autofree char *file = g_strconcat(study->name, simulated ? "-simulated" : "", "-report.html", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "report", "--study", study->name, "--output", file, NULL);
    static const char *const options[] = {"--analyses=", "--no-pictures", "--with-reasons", "--simulated",
                                          NULL};
    return start_job(request, words, options, NULL, (Order){.product = file}, error);
}

bool plan_post(Request *request, GError **error) {
    const Study *study = request->study;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "plan", "--study", study->name, "--output", "plan.csv", NULL);
    static const char *const options[] = {
        "--task=",   "--target=",  "--dims=", "--ceiling=", "--items=",      "--trials=", "--pay=",
        "--hourly=", "--seconds=", "--fee=",  "--seed=",    "--exclusions=", NULL};
    return start_job(request, words, options, NULL, (Order){.product = "plan.csv"}, error);
}

bool job_get(Request *request, GError **error) {
    return reply_job(request, request->captures[0], error);
}

bool job_delete(Request *request, GError **error) {
    json_t *job = runner_cancel(request->service->runner, request->captures[0], error);
    return job && reply_json(request, job);
}

bool job_files_delete(Request *request, GError **error) {
    return runner_remove(request->service->runner, request->captures[0], error) &&
           reply_json(request, json_pack("{s:b}", "removed", true));
}

bool job_file_get(Request *request, GError **error) {
    g_autofree char *path =
        runner_product(request->service->runner, request->captures[0], request->captures[1], error);
    if (!path)
        return false;
    g_autofree char *name =
        g_strcanon(g_path_get_basename(path), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_", '_');
    return reply_attachment(request, open(path, O_RDONLY | O_CLOEXEC), name);
}
