#include "worker/run.h"

#include "io/file_set.h"
#include "store/folder.h"
#include "worker/child.h"

#define RECORD "job.json"

enum { LOG_BYTES = 64 << 10, TEXT_BYTES = 4 << 20 };

static const char *const state_names[] = {"queued", "running", "done", "failed", "cancelled"};

void run_free(Run *run) {
    if (!run->about)
        folder_remove(run->folder);
    json_decref(run->about);
    g_free(run->folder);
    g_strfreev(run->words);
    g_strfreev(run->inputs);
    g_free(run->product);
    g_free(run->study);
    g_free(run->failure);
    g_free(run);
}

json_t *run_summarise(const Run *run) {
    json_t *summary = json_pack("{s:s, s:s, s:s}", "id", run->id.text, "command", run->words[0], "state",
                                state_names[run->state == QUEUED && run->unwanted ? CANCELLED : run->state]);
    json_object_update(summary, run->about);
    return summary;
}

void run_save(const Run *run) {
    if (!run->about)
        return;
    g_autoptr(json_t) record = json_pack("{s:O, s:s, s:s?}", "about", run->about, "state",
                                         state_names[run->state], "failure", run->failure);
    g_autofree char *path = g_build_filename(run->folder, RECORD, NULL), *text = json_dumps(record, 0);
    g_file_set_contents(path, text, -1, NULL); /* without it, the analysis is only forgotten at a restart */
}

void run_mark_interrupted(Run *run) {
    run->state = FAILED;
    g_free(run->failure);
    run->failure = g_strdup("the server stopped before this had ended; run it again");
}

void run_discard_unfinished(const Run *run) {
    g_autoptr(GDir) listing = run->state == DONE ? NULL : g_dir_open(run->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(run->folder, name, NULL);
        if (!g_str_equal(name, RECORD) && !g_str_equal(name, CHILD_LOG))
            folder_remove(path);
    }
}

Run *run_load(const char *folder) {
    g_autofree char *path = g_build_filename(folder, RECORD, NULL), *id = g_path_get_basename(folder);
    g_autoptr(json_t) record = json_load_file(path, 0, NULL);
    if (!json_is_object(json_object_get(record, "about")))
        return NULL;
    Run *run = g_new(Run, 1);
    *run = (Run){.folder = g_strdup(folder),
                 .words = g_strsplit("analyse", " ", -1),
                 .about = json_incref(json_object_get(record, "about")),
                 .state = DONE,
                 .failure = g_strdup(json_text_at(record, "failure"))};
    run->study = g_strdup(json_text_at(run->about, "study"));
    g_strlcpy(run->id.text, id, sizeof run->id.text);
    while (run->state <= CANCELLED && g_strcmp0(json_text_at(record, "state"), state_names[run->state]) != 0)
        run->state++;
    if (run->state > CANCELLED)
        run_mark_interrupted(run);
    return run;
}

static char *read_end(const Run *run, const char *name, size_t most) {
    g_autofree char *path = g_build_filename(run->folder, name, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    const size_t size = file ? g_mapped_file_get_length(file) : 0, shown = MIN(size, most);
    return g_utf8_make_valid(size ? g_mapped_file_get_contents(file) + size - shown : "", (gssize)shown);
}

static bool is_own(const char *name) {
    return g_strv_contains((const char *[]){RECORD, RUNNER_RESULT, CHILD_OUTPUT, CHILD_LOG, NULL}, name);
}

bool run_takes_name(const char *name) {
    return g_regex_match_simple("^\\w[\\w.-]{0,100}\\z", name, 0, 0) && !is_own(name);
}

static json_t *list_files(const Run *run) {
    json_t *names = json_array();
    g_autoptr(FileSet) files = run->about && run->state == DONE ? file_set_open(run->folder, NULL) : NULL;
    for (size_t i = 0; files && i < file_set_count(files); i++)
        if (!is_own(file_set_name(files, i)))
            json_array_append_new(names, json_string(file_set_name(files, i)));
    return names;
}

char *run_file(const Run *run, const char *name) {
    g_autoptr(json_t) names = list_files(run);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (g_str_equal(name, json_string_value(json_array_get(names, i))))
            return g_build_filename(run->folder, name, NULL);
    return NULL;
}

json_t *run_describe(const Run *run) {
    g_autofree char *log = read_end(run, CHILD_LOG, LOG_BYTES),
                    *output = g_build_filename(run->folder, run->about ? RUNNER_RESULT : CHILD_OUTPUT, NULL);
    g_autofree char *prefix = g_strdup_printf("tercet %s: ", run->words[0]);
    const char *failure = run->failure;
    char *complaint = run->state == FAILED ? g_strrstr(log, prefix) : NULL;
    if (complaint) {
        *complaint = '\0';
        failure = g_strchomp(complaint + strlen(prefix));
    }
    const bool done = run->state == DONE;
    json_t *description = run_summarise(run);
    json_object_update_new(description, json_pack("{s:o?, s:s, s:s?, s:s?}", "result",
                                                  done ? json_load_file(output, 0, NULL) : NULL, "log", log,
                                                  "error", failure, "file", done ? run->product : NULL));
    g_autofree char *text = run->about && done ? read_end(run, CHILD_OUTPUT, TEXT_BYTES) : NULL;
    if (run->about)
        json_object_update_new(description, json_pack("{s:s?, s:o}", "text", text, "files", list_files(run)));
    return description;
}
