#include "cli/shared/network_options.h"

#include "cli/shared/model_weights.h"

const char *const network_option_names[NETWORK_OPTIONS] = {"model", "weights", "layer", "pooling", "framing"};

void network_options_clear(NetworkOptions *options) {
    for (size_t i = 0; i < NETWORK_OPTIONS; i++)
        g_strfreev(options->given[i]);
}

void network_options_add(Cli *cli, NetworkOptions *options, bool several) {
#define NAMES "[NAME,...=]"
    static const struct {
        const char *help, *value;
    } texts[NETWORK_OPTIONS] = {
        {"A network's pretrained weights, from `tercet models list`", NAMES "MODEL"},
        {"Or a file of them: .safetensors or .pth", NAMES "FILE"},
        {"Its layer (default: the usual one near its end)", NAMES "LAYER"},
        {"Of a layer with positions: mean, class or none (default: class if it has that token, else mean)",
         NAMES "POOLING"},
        {"How an image is made square: pad (default), crop or stretch", NAMES "FRAMING"},
    };
    GOptionEntry entries[NETWORK_OPTIONS + 2] = {
        [NETWORK_OPTIONS] = {"no-cache", 0, 0, G_OPTION_ARG_NONE, &options->no_cache,
                             "Neither recall nor keep activations", NULL}};
    for (size_t i = 0; i < NETWORK_OPTIONS; i++)
        entries[i] = (GOptionEntry){network_option_names[i],
                                    0,
                                    0,
                                    G_OPTION_ARG_FILENAME_ARRAY,
                                    &options->given[i],
                                    texts[i].help,
                                    &texts[i].value[several ? 0 : strlen(NAMES)]};
    cli_add_options(cli, entries);
}

static void say(const char *text, void *progress) {
    progress_say(progress, "%s", text);
}

static ModelFile *open_weights(const char *architecture, const NetworkChoice *choice, GError **error) {
    return model_weights_get(architecture, choice->model, choice->weights, choice->user, error);
}

NetworkChoice network_choice_new(const NetworkOptions *options, Progress *progress) {
    return (NetworkChoice){.open = open_weights,
                           .no_cache = options->no_cache,
                           .stop = progress_stop_flag(progress),
                           .say = say,
                           .user = progress};
}

/* `count` if it is none of them. */
static size_t place_among(const char *word, const char *const *names, size_t count) {
    size_t place = 0;
    while (place < count && g_ascii_strcasecmp(word, names[place]) != 0)
        place++;
    return place;
}

bool network_choice_set(NetworkChoice *choice, NetworkOption option, const char *value, GError **error) {
    if (option == NETWORK_MODEL)
        choice->model = value;
    if (option == NETWORK_WEIGHTS)
        choice->weights = value;
    if (option == NETWORK_POOLING &&
        (choice->pooling = place_among(value, pooling_names, POOLING_COUNT)) == POOLING_COUNT)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--pooling takes mean, class or none, not \"%s\"",
                           value);
    if (option == NETWORK_FRAMING &&
        (choice->framing = place_among(value, framing_names, FRAMING_COUNT)) == FRAMING_COUNT)
        return tercet_fail(error, TERCET_ERROR_USAGE, "--framing takes pad, crop or stretch, not \"%s\"",
                           value);
    return true;
}

char *network_model_text(const json_t *about) {
    return g_strdup_printf("%s (SHA-256 %.12s); images: %s", json_text_at(about, "model"),
                           json_text_at(about, "sha256"), json_text_at(about, "preprocessing"));
}

char *network_shape_text(const json_t *about) {
    GString *text = g_string_new(NULL);
    const json_t *shape = json_object_get(about, "shape");
    for (size_t i = 0; i < json_array_size(shape); i++)
        g_string_append_printf(text, "%s%" JSON_INTEGER_FORMAT, i ? " x " : "",
                               json_integer_value(json_array_get(shape, i)));
    return g_string_free(text, FALSE);
}

char *network_layer_text(const json_t *about) {
    g_autofree char *shape = network_shape_text(about);
    const size_t pooling = place_among(json_text_at(about, "pooling"), pooling_names, POOLING_COUNT);
    return g_strdup_printf("%s (%s)%s", json_text_at(about, "layer"), shape,
                           pooling == POOLING_MEAN    ? ", each channel's mean over the positions"
                           : pooling == POOLING_CLASS ? ", the class token"
                                                      : "");
}
