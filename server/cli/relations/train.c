#include "cli/relations/grid.h"
#include "cli/relations/run.h"
#include "cli/shared/further_output.h"
#include "cli/shared/lists.h"
#include "cli/shared/network_options.h"
#include "features/chosen_network.h"

enum { MAX_EPOCHS = 10000, MAX_BATCH = 4096, MIN_SIZE = 32, MAX_SIZE = 1024, MAX_STEPS = 1000000 };
#define MIN_RATE 1e-12
#define MAX_RATE 10

typedef struct {
    char *folder, *model, *weights, *transfer, *preset, *stop_on, *encoding, *rate;
    int count, size, epochs, batch, check_every, patience, seeds;
    double validation, checkpoint_seconds;
    gint64 seed;
    const Cli *cli;
    TrainingGrid grid;
    Sharding sharding;
} Request;

static void request_clear(Request *request) {
    char *const texts[] = {request->folder, request->model,   request->weights,  request->transfer,
                           request->preset, request->stop_on, request->encoding, request->rate};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(request->grid.models);
    g_strfreev(request->grid.transfers);
    g_clear_pointer(&request->grid.rates, g_array_unref);
    sharding_clear(&request->sharding);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool parse(Cli *cli, Request *r, GError **error) {
    r->count = r->size = r->epochs = r->batch = r->check_every = r->patience = NOT_GIVEN;
    r->validation = NOT_GIVEN;
    r->seeds = 1;
    r->checkpoint_seconds = 120;
    r->seed = RELATIONS_DEFAULT_SEED;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &r->folder, "A folder for the run", "DIR"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &r->model, "The pretrained network (default: resnet50)",
         "NAME"},
        {"weights", 0, 0, G_OPTION_ARG_FILENAME, &r->weights, "Your own weights for that network", "FILE"},
        {"transfer", 0, 0, G_OPTION_ARG_FILENAME, &r->transfer,
         "restricted (the default) trains the last layer, unrestricted all", "KIND"},
        {"preset", 0, 0, G_OPTION_ARG_FILENAME, &r->preset,
         "paper (the default), or reduced, which takes minutes", "NAME"},
        {"count", 0, 0, G_OPTION_ARG_INT, &r->count, "How many images to use", "N"},
        {"validation", 0, 0, G_OPTION_ARG_DOUBLE, &r->validation, "The share of them to hold out",
         "0.01-0.9"},
        {"size", 0, 0, G_OPTION_ARG_INT, &r->size, "The side of the network's input", "PIXELS"},
        {"epochs", 0, 0, G_OPTION_ARG_INT, &r->epochs, "Passes over the training images, at most", "N"},
        {"batch", 0, 0, G_OPTION_ARG_INT, &r->batch, "Images in a step", "N"},
        {"rate", 0, 0, G_OPTION_ARG_FILENAME, &r->rate, "The learning rate", "X"},
        {"check-every", 0, 0, G_OPTION_ARG_INT, &r->check_every, "Steps between validations; 0 for an epoch",
         "N"},
        {"patience", 0, 0, G_OPTION_ARG_INT, &r->patience,
         "Stop after so many bad ones in a row; 0 for never", "N"},
        {"stop-on", 0, 0, G_OPTION_ARG_FILENAME, &r->stop_on,
         "Bad is more errors than last time (default), or no new lowest loss", "errors|loss"},
        {"checkpoint-every", 0, 0, G_OPTION_ARG_DOUBLE, &r->checkpoint_seconds,
         "Time between checkpoints (default: 120)", "SECONDS"},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &r->encoding, "That of labels.csv (default: UTF-8)",
         "NAME"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &r->seed, "Fixes chance (default: 1)", "N"},
        {"seeds", 0, 0, G_OPTION_ARG_INT, &r->seeds, "Train with so many seeds, from that one up", "N"},
        {0},
    };
    sharding_add_options(cli, &r->sharding);
    return cli_parse(cli, entries, error) && cli_check_range("--seeds", r->seeds, 1, MAX_TRAININGS, error) &&
           cli_check_range("--checkpoint-every", r->checkpoint_seconds, 0, 1e9, error) &&
           ((r->folder && *r->folder) ||
            tercet_fail(error, TERCET_ERROR_USAGE, "-o must name a folder for the run"));
}

static bool choose(const char *option, const char *given, const char *usual, const char *other,
                   bool *is_other, GError **error) {
    *is_other = given && g_str_equal(given, other);
    return !given || *is_other || g_str_equal(given, usual) ||
           tercet_fail(error, TERCET_ERROR_USAGE, "%s must be %s or %s", option, usual, other);
}

static bool set_number(const char *option, double given, double min, double max, double *value,
                       GError **error) {
    if (given != NOT_GIVEN)
        *value = given;
    return given == NOT_GIVEN || cli_check_range(option, given, min, max, error);
}

static bool set_count(const char *option, int given, int min, int max, size_t *value, GError **error) {
    if (given != NOT_GIVEN)
        *value = (size_t)given;
    return given == NOT_GIVEN || cli_check_range(option, given, min, max, error);
}

/* *preset becomes custom if the options make the paper's settings into others. */
static bool settle(const Request *r, const TrainingCell *cell, const char *architecture, Protocol *p,
                   const char **preset, GError **error) {
    bool unrestricted, reduced;
    if (!choose("--transfer", cell->transfer, "restricted", "unrestricted", &unrestricted, error) ||
        !choose("--preset", r->preset, "paper", "reduced", &reduced, error))
        return false;
    *p = protocol_preset(relation_named(r->cli->args[0]), architecture, !unrestricted, reduced);
    p->seed = (uint64_t)cell->seed;
    g_autoptr(json_t) before = protocol_to_json(p);
    if (!set_count("--count", r->count, 4, RELATIONS_MAX_IMAGES, &p->count, error) ||
        !set_number("--validation", r->validation, 0.01, 0.9, &p->validation, error) ||
        !set_count("--size", r->size, MIN_SIZE, MAX_SIZE, &p->size, error) ||
        !set_count("--epochs", r->epochs, 1, MAX_EPOCHS, &p->epochs, error) ||
        !set_count("--batch", r->batch, 2, MAX_BATCH, &p->batch, error) ||
        !set_number("--rate", cell->rate, MIN_RATE, MAX_RATE, &p->rate, error) ||
        !set_count("--check-every", r->check_every, 0, MAX_STEPS, &p->check_every, error) ||
        !set_count("--patience", r->patience, 0, MAX_STEPS, &p->patience, error) ||
        !choose("--stop-on", r->stop_on, "errors", "loss", &p->stop_on_loss, error))
        return false;
    g_autoptr(json_t) after = protocol_to_json(p);
    *preset = reduced ? "reduced" : json_equal(before, after) ? "paper" : "custom";
    return true;
}

static json_t *describe_run(const Training *training, const char *architecture, const char *preset,
                            const ModelFile *file, const char *fingerprint) {
    const Examples *examples = training->examples;
    json_t *labels = json_array();
    for (uint32_t k = 0; k < training->classes; k++)
        json_array_append_new(labels, json_string(names_get(examples->labels->names, k)));
    g_autofree char *preprocessing = preprocess_describe(training->frozen.preprocessing);
    return json_pack("{ss? ss ss so ss so s{ss ss ss}}", "relation",
                     examples->files ? NULL : examples->series.relation->name, "model", architecture,
                     "transfer", training->protocol.restricted ? "restricted" : "unrestricted", "settings",
                     protocol_to_json(&training->protocol), "preset", preset, "labels", labels, "inputs",
                     "weights", file->sha256.hex, "preprocessing", preprocessing, "images", fingerprint);
}

static void report(const Cli *cli, const Training *training, json_t *result, const char *folder) {
    json_decref(relations_introduce(cli, result));
    const Protocol *protocol = &training->protocol;
    const json_t *validation = json_object_get(result, "validation");
    double accuracy = NAN, low = NAN, high = NAN;
    json_unpack((json_t *)validation, "{sF sF sF}", "accuracy", &accuracy, "low", &low, "high", &high);
    cli_say(cli, "Images      %zu to train on and %zu held out, with %zu labels\n",
            training->split.training_count, training->split.validation_count, training->classes);
    cli_say(cli, "Training    %" JSON_INTEGER_FORMAT " steps of %zu images at rate %g; epochs: %.4g%s\n",
            json_integer_at(result, "steps"), protocol->batch, protocol->rate,
            json_number_value(json_object_get(result, "epochs")),
            json_is_true(json_object_get(result, "stopped_early")) ? ", ended by the stopping rule" : "");
    cli_say(cli, "Validation  %.1f%% correct (95%% interval %.1f to %.1f%%)\n", 100 * accuracy, 100 * low,
            100 * high);
    cli_say(cli, "%s has " TRAINED_FILE ", curve.csv, split.csv and training.json\n", folder);
}

static Examples *open_examples(const char *source, const Request *request, const Protocol *protocol,
                               GError **error) {
    const Relation *relation = relation_named(source);
    const bool exists = g_file_test(source, G_FILE_TEST_EXISTS);
    if (relation && exists && !same_file(source, request->folder))
        fprintf(stderr, "Tercet draws the images of %s itself. For your folder, write ./%s\n", source,
                source);
    if (relation)
        return examples_drawn(&(Series){relation, relation->sets, FRAME_OF_PAPER, protocol->seed},
                              protocol->count);
    return relations_open_folder(source, request->encoding, error);
}

static json_t *train(const void *user, const TrainingCell *cell, GError **error) {
    const Request *request = user;
    const Cli *cli = request->cli;
    const Pretrained *model = pretrained_named(cell->model, error);
    Protocol protocol;
    const char *preset;
    if (!model || !settle(request, cell, model->architecture, &protocol, &preset, error))
        return NULL;
    g_autoptr(Examples) examples = open_examples(cli->args[0], request, &protocol, error);
    g_autofree char *fingerprint = examples ? examples_survey(examples, error) : NULL;
    if (!fingerprint)
        return NULL;
    size_t copies = 0;
    for (size_t i = 0; examples->copies && i < examples->count; i++)
        copies += examples->copies[i];
    if (copies)
        fprintf(stderr, "%s: Left out %zu of the images, which repeat others.\n", cli->args[0], copies);

    g_autoptr(Progress) progress = progress_new();
    NetworkChoice choice = network_choice_new(&(NetworkOptions){.no_cache = !protocol.restricted}, progress);
    choice.model = request->weights ? NULL : model->name;
    choice.weights = request->weights;
    choice.side = protocol.size;
    choice.framing = FRAMING_PAD; /* a crop could cut a stimulus */
    g_auto(ChosenNetwork) chosen = {0};
    if (!chosen_network_open(&chosen, model->architecture, &choice, error) ||
        !chosen_network_build(&chosen, error))
        return NULL;
    if (network_layer(chosen.network, network_layer_count(chosen.network) / 2)->tokens) {
        tercet_fail(error, TERCET_ERROR_USAGE, "%s is a transformer; choose a convolutional network",
                    model->name);
        return NULL;
    }
    Pace pace = pace_start(progress, NULL);
    const Frozen frozen = {chosen.network, &chosen.preprocessing, .carry_on = pace_carry_on,
                           .listener = &pace};
    g_autoptr(Training) training = training_new(&protocol, examples, &frozen, error);
    if (!training)
        return NULL;
    g_autoptr(Shelf) shelf = training->frozen.shelf = chosen_network_shelf(
        &chosen, "the last layer's input, by framed pixels", frozen_width(&training->frozen) * sizeof(float));
    g_autoptr(json_t) description =
        describe_run(training, model->architecture, preset, chosen.file, fingerprint);
    json_t *result =
        run_complete(training, description, cell->folder, request->checkpoint_seconds, &pace, error);
    if (result && training_grid_size(&request->grid) == 1)
        report(cli, training, result, cell->folder);
    return result;
}

static bool parse_grid(Request *r, GError **error) {
    TrainingGrid *grid = &r->grid;
    *grid = (TrainingGrid){r->folder, .first_seed = r->seed, .seeds = r->seeds, .train = train, .user = r};
    if (!(grid->models = list_of_words("--model", r->model ? r->model : "resnet50", error)) ||
        !(grid->transfers = list_of_words("--transfer", r->transfer ? r->transfer : "restricted", error)))
        return false;
    grid->rates =
        r->rate ? list_of_numbers("--rate", r->rate, MIN_RATE, MAX_RATE, false, error)
                : g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(double)), &(double){NOT_GIVEN}, 1);
    if (!grid->rates)
        return false;
    if (r->weights && grid->models[1])
        return tercet_fail(error, TERCET_ERROR_USAGE, "--weights belong to one --model");
    return training_grid_size(grid) <= MAX_TRAININGS ||
           tercet_fail(error, TERCET_ERROR_USAGE, "that is %zu trainings, and the most is %d",
                       training_grid_size(grid), MAX_TRAININGS);
}

/* Finds a wrong value before the first training. The last one's settings go in `protocol`. */
static bool check_cells(const Request *r, Protocol *protocol, GError **error) {
    for (size_t i = 0; i < training_grid_size(&r->grid); i++) {
        const TrainingCell cell = training_grid_cell(&r->grid, i);
        const Pretrained *model = pretrained_named(cell.model, error);
        const char *preset;
        if (!model || !settle(r, &cell, model->architecture, protocol, &preset, error))
            return false;
    }
    return true;
}

static json_t *if_given(double value) {
    return value == NOT_GIVEN ? NULL : json_real(value);
}

static bool open_shards(Request *r, const Protocol *protocol, GError **error) {
    if (training_grid_size(&r->grid) == 1)
        return tercet_fail(error, TERCET_ERROR_USAGE,
                           "shards share out whole trainings, and this is one; add --seeds, or a list for "
                           "--model, --transfer or --rate");
    g_autoptr(Examples) examples = open_examples(r->cli->args[0], r, protocol, error);
    g_autofree char *images = examples ? examples_survey(examples, error) : NULL;
    Sha256 weights;
    if (!images || (r->weights && !weights_hash(r->weights, &weights, error)))
        return false;
    g_autoptr(json_t) options = json_pack(
        "{ss* ss* ss* ss* ss* ss* ss* sI si so* so* so* so* so* so* so*}", "relation",
        examples->files ? NULL : r->cli->args[0], "model", r->model, "transfer", r->transfer, "rate", r->rate,
        "preset", r->preset, "stop-on", r->stop_on, "weights", r->weights ? weights.hex : NULL, "seed",
        (json_int_t)r->seed, "seeds", r->seeds, "count", if_given(r->count), "validation",
        if_given(r->validation), "size", if_given(r->size), "epochs", if_given(r->epochs), "batch",
        if_given(r->batch), "check-every", if_given(r->check_every), "patience", if_given(r->patience));
    return sharding_open(&r->sharding, "relations train", images, options, error);
}

static bool run(Cli *cli, GError **error) {
    g_auto(Request) request = {.cli = cli};
    Protocol protocol = {0};
    if (!parse(cli, &request, error) || !parse_grid(&request, error) ||
        !check_cells(&request, &protocol, error) ||
        (sharding_wanted(&request.sharding) && !open_shards(&request, &protocol, error)))
        return false;
    if (training_grid_size(&request.grid) > 1)
        return training_grid_run(cli, &request.grid, &request.sharding, error);
    const TrainingCell only = training_grid_cell(&request.grid, 0);
    json_t *result = train(&request, &only, error);
    return result && cli_result(cli, result);
}

const Command relations_train = {
    .name = "train",
    .arguments = "RELATION|IMAGES -o DIR",
    .min_args = 1,
    .max_args = 1,
    .summary = "Teach a pretrained network a relation, or the labels of any images",
    .details =
        "RELATION is same-different, enclosure or sides, whose images are drawn as they are needed.\n"
        "IMAGES is a folder or ZIP with a labels.csv (item,label), or with a subfolder for each label.\n"
        "The preset gives every setting that you leave out. The paper's can take hours.\n"
        "--seeds, and lists such as --model alexnet,resnet50 (or --transfer or --rate), train each\n"
        "combination in a subfolder.\n"
        "After Ctrl-C or a crash, the same command goes on from the last checkpoint.\n\n"
        "Examples:\n"
        "  tercet relations train enclosure --transfer unrestricted --preset reduced -o run\n"
        "  tercet relations train photos --model resnet18 -o photos-run\n",
    .run = run,
};
