#include "cli/relations/relations.h"

Pace pace_start(Progress *progress, const char *task) {
    return (Pace){progress, task, g_get_monotonic_time()};
}

char *pace_time_left(const Pace *pace, double done, double left) {
    const double seconds = (double)(g_get_monotonic_time() - pace->began) / G_USEC_PER_SEC * left / done;
    return seconds < 100    ? g_strdup_printf("%.0f s", seconds)
           : seconds < 6000 ? g_strdup_printf("%.0f min", seconds / 60)
                            : g_strdup_printf("%.1f h", seconds / 3600);
}

bool pace_carry_on(size_t done, size_t total, void *user) {
    const Pace *pace = user;
    if (done) {
        g_autofree char *left = pace_time_left(pace, (double)done, (double)(total - done));
        progress_say(pace->progress, "%s: image %zu of %zu, %s left", pace->task, done, total, left);
    }
    return !*progress_stop_flag(pace->progress);
}

Trained *relations_open_run(const char *run, GError **error) {
    if (!g_file_test(run, G_FILE_TEST_IS_DIR))
        return trained_open(run, error);
    g_autofree char *path = g_build_filename(run, TRAINED_FILE, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return trained_open(path, error);
    tercet_fail(error, TERCET_ERROR_NOT_FOUND,
                "%s has no " TRAINED_FILE "; name a folder that `tercet relations train` has finished", run);
    return NULL;
}

Frozen relations_scorer(const Trained *trained, Pace *pace) {
    return (Frozen){trained->network, &trained->file->preprocessing,
                    network_layer_count(trained->network) - 1, .carry_on = pace_carry_on, .listener = pace};
}

uint64_t relations_seed(const Trained *trained) {
    return (uint64_t)json_integer_at(json_object_get(trained->result, "settings"), "seed");
}

json_t *relations_introduce(const Cli *cli, const json_t *result) {
    const char *relation = json_text_at(result, "relation"), *preset = json_text_at(result, "preset");
    cli_say(cli, "%s after %s transfer learning on %s, %s\n", json_text_at(result, "model"),
            json_text_at(result, "transfer"), relation ? relation : "a folder",
            g_str_equal(preset, "paper")     ? "with the paper's settings"
            : g_str_equal(preset, "reduced") ? "REDUCED: a smaller run than the paper's"
                                             : "with other settings than the paper's");
    static const char *const keys[] = {"relation", "model", "transfer", "preset", "labels"};
    json_t *start = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(start, keys[i], json_object_get(result, keys[i]));
    return start;
}

Examples *relations_open_folder(const char *path, const char *encoding, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        tercet_fail(error, TERCET_ERROR_NOT_FOUND,
                    "%s is neither a folder nor one of the relations same-different, enclosure and sides",
                    path);
        return NULL;
    }
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    Examples *examples = examples_open(path, encoding, notes, error);
    for (size_t i = 0; i < notes->len; i++)
        fprintf(stderr, "%s: %s\n", path, (const char *)notes->pdata[i]);
    return examples;
}
