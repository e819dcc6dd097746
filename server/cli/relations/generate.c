#include "cli/relations/relations.h"
#include "io/csv_writer.h"
#include "media/image_encode.h"

#include <glib/gstdio.h>

typedef struct {
    Series series;
    size_t count;
    const char *folder;
    double (*parameters)[RELATION_MAX_PARAMETERS];
} Batch;

static char *image_path(const Batch *batch, size_t index) {
    g_autofree char *item = series_item(&batch->series, index);
    return g_build_filename(batch->folder, item, NULL);
}

/* labels.csv, which comes last, is what marks a folder as whole. */
static bool write_image(const Batch *batch, size_t index, GError **error) {
    g_autoptr(Image) image = series_draw(&batch->series, index, batch->parameters[index]);
    g_autoptr(GBytes) png = image_encode(image);
    g_autofree char *path = image_path(batch, index);
    return image_write_encoded(png, path, error);
}

static bool write_images(const Batch *batch, Progress *progress, GError **error) {
    atomic_size_t done = 0;
    atomic_bool failed = false;
#pragma omp parallel for schedule(dynamic, 4)
    for (size_t i = 0; i < batch->count; i++) {
        g_autoptr(GError) cause = NULL;
        if (failed || *progress_stop_flag(progress))
            continue;
        if (write_image(batch, i, &cause))
            progress_say(progress, "image %zu of %zu", ++done, batch->count);
        else if (!atomic_exchange(&failed, true))
            g_propagate_error(error, g_steal_pointer(&cause));
    }
    progress_hide(progress);
    return !failed && (done == batch->count || tercet_fail(error, TERCET_ERROR_CANCELLED, "stopped"));
}

static bool write_labels(const Batch *batch, GError **error) {
    const Relation *relation = batch->series.relation;
    g_autofree char *path = g_build_filename(batch->folder, "labels.csv", NULL);
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return false;
    CsvWriter csv = {.file = output_file(output)};
    csv_put_text(&csv, "item");
    csv_put_text(&csv, "label");
    for (size_t k = 0; relation->parameters[k]; k++)
        csv_put_text(&csv, relation->parameters[k]);
    csv_end_row(&csv);
    for (size_t i = 0; i < batch->count; i++) {
        g_autofree char *item = series_item(&batch->series, i);
        csv_put_text(&csv, item);
        csv_put_text(&csv, relation->labels[series_label(i)]);
        for (size_t k = 0; relation->parameters[k]; k++)
            csv_put_number(&csv, round(batch->parameters[i][k] * 1000) / 1000);
        csv_end_row(&csv);
    }
    return output_commit(output, error);
}

static bool write_sheet(const Batch *batch, const char *path, GError **error) {
    g_autoptr(Image) sheet = series_sheet(&batch->series, batch->count);
    return image_write_png(sheet, path, error);
}

static bool write_folder(const Batch *batch, const char *sheet, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(batch->folder, 0, NULL);
    if (listing && g_dir_read_name(listing))
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s is not empty; delete it, or name another folder",
                           batch->folder);
    if (!output_make_folder(batch->folder, error))
        return false;
    g_autoptr(Progress) progress = progress_new();
    if ((!sheet || write_sheet(batch, sheet, error)) && write_images(batch, progress, error) &&
        write_labels(batch, error))
        return true;
    for (size_t i = 0; i < batch->count; i++) {
        g_autofree char *path = image_path(batch, i);
        g_remove(path);
    }
    return false;
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *set = NULL, *sheet = NULL;
    int count = NOT_GIVEN, size = FRAME_OF_PAPER;
    gint64 seed = RELATIONS_DEFAULT_SEED;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "A new or empty folder", "DIR"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME, &set, "Which of the relation's sets (default: train)", "SET"},
        {"count", 0, 0, G_OPTION_ARG_INT, &count, "How many images (default: as in the paper)", "N"},
        {"size", 0, 0, G_OPTION_ARG_INT, &size, "Their side (default: 227)", "PIXELS"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Fixes chance (default: 1)", "N"},
        {"sheet", 0, 0, G_OPTION_ARG_FILENAME, &sheet, "Put the first 24 on a contact sheet too", "FILE.png"},
        {0},
    };
    if (!cli_parse(cli, entries, error) || !cli_check_range("--size", size, FRAME_MIN, FRAME_MAX, error) ||
        (count != NOT_GIVEN && !cli_check_range("--count", count, 1, RELATIONS_MAX_IMAGES, error)))
        return false;
    const Relation *relation = relation_named(cli->args[0]);
    if (!relation)
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "expected same-different, enclosure or sides, not \"%s\"", cli->args[0]);
    const Series series = {relation, relation_set(relation, set ? set : "train", error), (size_t)size,
                           (uint64_t)seed};
    if (!series.set)
        return false;
    if (!folder || !*folder)
        return tercet_fail(error, TERCET_ERROR_USAGE, "-o must name a folder for the images");
    const size_t total = count > 0 ? (size_t)count : series.set->count;
    g_autofree void *parameters = g_new(double, total *RELATION_MAX_PARAMETERS);
    if (!write_folder(&(Batch){series, total, folder, parameters}, sheet, error))
        return false;

    const char *const *labels = relation->labels;
    const size_t second = total / 2, first = total - second;
    cli_say(cli, "Wrote %zu %s and %zu %s, %d x %d, and labels.csv to %s\n", first, labels[0], second,
            labels[1], size, size, folder);
    if (sheet)
        cli_say(cli, "%s has %s on the left and %s on the right\n", sheet, labels[0], labels[1]);
    return cli_result(cli, json_pack("{ss ss sI si sI s{sI sI}}", "relation", relation->name, "set",
                                     series.set->name, "items", (json_int_t)total, "size", size, "seed",
                                     (json_int_t)seed, "labels", labels[0], (json_int_t)first, labels[1],
                                     (json_int_t)second));
}

const Command relations_generate = {
    .name = "generate",
    .arguments = "RELATION -o DIR",
    .min_args = 1,
    .max_args = 1,
    .summary = "Draw the stimuli of Baker et al. (2023), half of each label",
    .details =
        "RELATION        Labels           Sets\n"
        "same-different  same, different  train, new-shapes, rectangles\n"
        "enclosure       inside, outside  train, 16-points, squares, large\n"
        "sides           more, fewer      train, doubled\n\n"
        "labels.csv gives each image's label and parameters.\n\n"
        "Example:\n"
        "  tercet relations generate enclosure --set squares --count 40 -o squares --sheet squares.png\n",
    .run = run,
};
