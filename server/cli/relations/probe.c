#include "relations/probe.h"
#include "cli/relations/relations.h"
#include "io/csv_writer.h"
#include "media/image_encode.h"
#include "relations/sheet.h"

enum { SCENES = 2, PANELS = 3 };

static const char *const scene_names[SCENES] = {"alone", "fragments"};

static bool write_table(Probe *const *probes, Output *output, GError **error) {
    CsvWriter csv = {.file = output_file(output)};
    fputs("scene,x,y,place,p_inside\n", csv.file);
    for (size_t scene = 0; scene < SCENES; scene++) {
        const Probe *probe = probes[scene];
        for (size_t i = 0; i < probe->across * probe->across; i++) {
            csv_put_text(&csv, scene_names[scene]);
            csv_put_number(&csv, (double)probe_pixel(probe, i % probe->across) + 0.5);
            csv_put_number(&csv, (double)probe_pixel(probe, i / probe->across) + 0.5);
            csv_put_text(&csv, place_names[probe->places[i]]);
            csv_put_float(&csv, (float)probe->inside[i]);
            csv_end_row(&csv);
        }
    }
    return output_commit(output, error);
}

static bool write_picture(Probe *const *probes, const char *path, GError **error) {
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)image_free);
    Image *cells[SCENES * PANELS];
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        if (i % PANELS == 0)
            cells[i] = probes[i / PANELS]->scene;
        else
            g_ptr_array_add(maps, cells[i] = probe_picture(probes[i / PANELS], i % PANELS == 1));
    g_autoptr(Image) sheet = sheet_new(cells, G_N_ELEMENTS(cells), PANELS, 0);
    return image_write_png(sheet, path, error);
}

static json_t *summarise(const Cli *cli, const Probe *probe, const char *name) {
    json_t *summary = json_object();
    for (Place place = PLACE_INSIDE; place <= PLACE_OUTSIDE; place++) {
        size_t n = 0, correct = 0;
        for (size_t i = 0; i < probe->across * probe->across; i++)
            if (probe->places[i] == place) {
                n++;
                correct += (probe->inside[i] > 0.5) == (place == PLACE_INSIDE);
            }
        const double accuracy = n ? (double)correct / (double)n : NAN;
        if (n)
            cli_say(cli, "%-10s %5.1f%% correct at %zu positions %s\n", name, 100 * accuracy, n,
                    place_names[place]);
        json_object_set_new(summary, place_names[place],
                            json_pack("{sI so}", "n", (json_int_t)n, "accuracy", json_measure(accuracy)));
    }
    return summary;
}

/* The scene comes after any image that a network can have been trained on. */
static GPtrArray *probe_scenes(const Trained *trained, const Series *series, size_t step, Progress *progress,
                               GError **error) {
    Rng rng = series_stream(series, RELATIONS_MAX_IMAGES);
    Scene scene;
    enclosure_compose(series, &rng, &scene);
    g_autoptr(GPtrArray) probes = g_ptr_array_new_with_free_func((GDestroyNotify)probe_free);
    for (size_t i = 0; i < SCENES && probes->len == i; i++) {
        Pace pace = pace_start(progress, i ? "scene 2 of 2" : "scene 1 of 2");
        const Frozen scorer = relations_scorer(trained, &pace);
        Probe *probe = probe_run(&scene, i == 0, step, &scorer, names_find(trained->labels, "inside"), error);
        if (probe)
            g_ptr_array_add(probes, probe);
    }
    image_free(scene.image);
    progress_hide(progress);
    return probes->len == SCENES ? g_steal_pointer(&probes) : NULL;
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *set = NULL;
    int step = 1;
    gint64 seed = NOT_GIVEN;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "A folder for probe.csv and probe.png", "DIR"},
        {"step", 0, 0, G_OPTION_ARG_INT, &step, "From one position to the next (default: 1)", "PIXELS"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME, &set, "The kind of scene (default: train)", "SET"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &seed, "Draws the scene (default: that of the training)", "N"},
        {0},
    };
    if (!cli_parse(cli, entries, error) || !cli_check_range("--step", step, 1, FRAME_OF_PAPER, error))
        return false;
    if (!folder || !*folder)
        return tercet_fail(error, TERCET_ERROR_USAGE, "-o must name a folder for the map");
    const StimulusSet *kind = relation_set(&relation_enclosure, set ? set : "train", error);
    g_autoptr(Trained) trained = kind ? relations_open_run(cli->args[0], error) : NULL;
    if (!trained)
        return false;
    if (names_count(trained->labels) != RELATION_LABELS ||
        names_find(trained->labels, "inside") == NAMES_NONE ||
        names_find(trained->labels, "outside") == NAMES_NONE)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s has not learned the labels inside and outside; train it on enclosure",
                           cli->args[0]);
    const Series series = {&relation_enclosure, kind, FRAME_OF_PAPER,
                           seed == NOT_GIVEN ? relations_seed(trained) : (uint64_t)seed};
    g_autofree char *table_path = g_build_filename(folder, "probe.csv", NULL);
    g_autofree char *picture_path = g_build_filename(folder, "probe.png", NULL);
    g_autoptr(Progress) progress = progress_new();
    g_autoptr(Output) table = output_make_folder(folder, error) ? output_open(table_path, error) : NULL;
    g_autoptr(GPtrArray) list = table ? probe_scenes(trained, &series, (size_t)step, progress, error) : NULL;
    if (!list)
        return false;
    Probe *const *probes = (Probe *const *)list->pdata;
    if (!write_picture(probes, picture_path, error) || !write_table(probes, table, error))
        return false;

    json_t *result = relations_introduce(cli, trained->result), *scenes = json_object();
    for (size_t i = 0; i < SCENES; i++)
        json_object_set_new(scenes, scene_names[i], summarise(cli, probes[i], scene_names[i]));
    cli_say(cli, "Wrote %s and %s: each scene, the answer and its probability, with white for inside\n",
            table_path, picture_path);
    json_object_update_new(result, json_pack("{si sI so}", "step", step, "positions",
                                             (json_int_t)probes[0]->across * (json_int_t)probes[0]->across,
                                             "scenes", scenes));
    return cli_result(cli, result);
}

const Command relations_probe = {
    .name = "probe",
    .arguments = "RUN -o DIR",
    .min_args = 1,
    .max_args = 1,
    .summary = "Map the answer of a network that learned enclosure over all positions of the dot",
    .details = "It probes a new closed contour, alone and among fragments. That is 103,058 images with a\n"
               "step of 1, and 6,498 with a step of 4.\n\n"
               "Example:\n"
               "  tercet relations probe run --step 4 -o run\n",
    .run = run,
};
