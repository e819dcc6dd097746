#include "cli/relations/run.h"

#include "io/csv_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define CHECKPOINT_FILE "checkpoint.safetensors"
#define CURVE_FILE "curve.csv"
#define SPLIT_FILE "split.csv"
#define RESULT_FILE "training.json"
#define DRAFT_PREFIX ".tercet-" /* of an Output whose process was killed */

typedef struct {
    Training *training;
    const json_t *run;
    const char *folder, *checkpoint, *weights;
    double checkpoint_seconds;
    Pace *pace;
} Job;

static Output *open_in(const Job *job, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    return output_open(path, error);
}

static bool write_curve(const Job *job, GError **error) {
    static const char *const columns[] = {"step",     "epoch",           "loss",
                                          "accuracy", "validation_loss", "validation_accuracy"};
    g_autoptr(Output) output = open_in(job, CURVE_FILE, error);
    if (!output)
        return false;
    CsvWriter csv = {.file = output_file(output)};
    for (size_t k = 0; k < G_N_ELEMENTS(columns); k++)
        csv_put_text(&csv, columns[k]);
    csv_end_row(&csv);
    const json_t *curve = job->training->curve;
    for (size_t i = 0; i < json_array_size(curve); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(columns); k++)
            csv_put_number(&csv, json_number_value(json_object_get(json_array_get(curve, i), columns[k])));
        csv_end_row(&csv);
    }
    return output_commit(output, error);
}

static void put_part(CsvWriter *csv, const Examples *examples, const size_t *part, size_t count,
                     const char *name) {
    for (size_t i = 0; i < count; i++) {
        csv_put_text(csv, names_get(examples->items, (uint32_t)part[i]));
        csv_put_text(csv, names_get(examples->labels->names, examples->labels->of[part[i]]));
        csv_put_text(csv, name);
        csv_end_row(csv);
    }
}

static bool write_split(const Job *job, GError **error) {
    g_autoptr(Output) output = open_in(job, SPLIT_FILE, error);
    if (!output)
        return false;
    CsvWriter csv = {.file = output_file(output)};
    const Split *split = &job->training->split;
    fputs("item,label,role\n", csv.file);
    put_part(&csv, job->training->examples, split->training, split->training_count, "train");
    put_part(&csv, job->training->examples, split->validation, split->validation_count, "validation");
    return output_commit(output, error);
}

static bool write_result(const Job *job, const json_t *result, GError **error) {
    g_autoptr(Output) output = open_in(job, RESULT_FILE, error);
    if (!output)
        return false;
    json_dumpf(result, output_file(output), JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', output_file(output));
    return output_commit(output, error);
}

static bool save(const Job *job, GError **error) {
    return checkpoint_write(job->training, job->run, job->checkpoint, error) && write_curve(job, error);
}

static void say_step(const Job *job, size_t first_step) {
    const Training *training = job->training;
    const size_t most = training_most_steps(training), checks = json_array_size(training->curve);
    if (training->step == first_step)
        return;
    const json_t *last = json_object_get(json_array_get(training->curve, checks - 1), "validation_accuracy");
    g_autofree char *validation =
        last ? g_strdup_printf(", validation %.1f%%", 100 * json_number_value(last)) : g_strdup("");
    g_autofree char *left =
        pace_time_left(job->pace, (double)(training->step - first_step), (double)(most - training->step));
    progress_say(job->pace->progress, "epoch %zu of %zu, step %zu of %zu%s, %s%s left",
                 (training->step - 1) / training->steps_per_epoch + 1, training->protocol.epochs,
                 training->step, most, validation, training->protocol.patience ? "up to " : "", left);
}

static bool keep_for_later(const Job *job, GError **error) {
    if (job->training->step > 0 && g_error_matches(*error, TERCET_ERROR, TERCET_ERROR_CANCELLED)) {
        g_autoptr(GError) cause = NULL;
        progress_hide(job->pace->progress);
        if (save(job, &cause))
            fprintf(stderr, "Saved step %zu. The same command goes on from there.\n", job->training->step);
        else
            fprintf(stderr, "%s\n", cause->message);
    }
    return false;
}

static bool train(const Job *job, GError **error) {
    Training *training = job->training;
    *job->pace = pace_start(job->pace->progress, "activations");
    if (!training_prepare(training, error))
        return false;
    *job->pace = pace_start(job->pace->progress, NULL);
    g_autoptr(GTimer) unsaved = g_timer_new();
    for (const size_t first_step = training->step; !training_is_over(training);) {
        if (g_timer_elapsed(unsaved, NULL) >= job->checkpoint_seconds) {
            if (!save(job, error))
                return false;
            g_timer_start(unsaved);
        }
        if (!training_advance(training, error))
            return keep_for_later(job, error);
        say_step(job, first_step);
    }
    return true;
}

static json_t *outcome(const Job *job) {
    const Training *training = job->training;
    const Verdict verdict = training_verdict(training);
    json_t *result = json_deep_copy(job->run);
    json_object_update_new(
        result,
        json_pack("{sI sf sb s{sI sI sf sf sf so} sO}", "steps", (json_int_t)training->step, "epochs",
                  (double)training->step / (double)training->steps_per_epoch, "stopped_early",
                  training->step < training_most_steps(training), "validation", "n", (json_int_t)verdict.n,
                  "correct", (json_int_t)verdict.correct, "accuracy", verdict.accuracy, "low", verdict.low,
                  "high", verdict.high, "p", json_measure(verdict.p), "curve", training->curve));
    return result;
}

static json_t *earlier_result(const Job *job, GError **error) {
    g_autoptr(Trained) trained = trained_open(job->weights, error);
    if (!trained || !run_check_same(job->run, trained->result, job->weights, error))
        return NULL;
    fprintf(stderr, "%s holds this run, finished.\n", job->folder);
    return json_incref(trained->result);
}

/* The weights come last, since they mark the run as finished. */
static json_t *new_result(const Job *job, GError **error) {
    if (g_file_test(job->checkpoint, G_FILE_TEST_EXISTS)) {
        if (!checkpoint_read(job->training, job->run, job->checkpoint, error))
            return NULL;
        fprintf(stderr, "Going on from step %zu of %zu.\n", job->training->step,
                training_most_steps(job->training));
    }
    if (!write_split(job, error) || !train(job, error))
        return NULL;
    g_autoptr(json_t) result = outcome(job);
    return write_curve(job, error) && write_result(job, result, error) &&
                   trained_write(job->training, result, job->weights, error)
               ? g_steal_pointer(&result)
               : NULL;
}

static void remove_drafts(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_prefix(name, DRAFT_PREFIX)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            g_remove(path);
        }
}

/* A run writes its split first, so a folder without one is somebody else's. */
static bool check_is_ours(const char *folder, GError **error) {
    g_autofree char *split = g_build_filename(folder, SPLIT_FILE, NULL);
    g_autoptr(GDir) listing = g_file_test(split, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (name[0] != '.' && !g_str_has_suffix(name, ".safetensors"))
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s holds %s; name a new folder for the run",
                               folder, name);
    return true;
}

json_t *run_complete(Training *training, const json_t *run, const char *folder, double checkpoint_seconds,
                     Pace *pace, GError **error) {
    if (!output_make_folder(folder, error) || !check_is_ours(folder, error))
        return NULL;
    g_autofree char *checkpoint = g_build_filename(folder, CHECKPOINT_FILE, NULL);
    g_autofree char *weights = g_build_filename(folder, TRAINED_FILE, NULL);
    const Job job = {training, run, folder, checkpoint, weights, checkpoint_seconds, pace};
    json_t *result = NULL;
    const int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        tercet_fail(error, TERCET_ERROR_CONFLICT, "another process is training in %s", folder);
    } else {
        remove_drafts(folder);
        result =
            g_file_test(weights, G_FILE_TEST_EXISTS) ? earlier_result(&job, error) : new_result(&job, error);
    }
    if (result)
        g_remove(checkpoint);
    close(lock);
    progress_hide(pace->progress);
    return result;
}
