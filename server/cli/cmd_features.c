#include "cli/shared/further_output.h"
#include "cli/shared/network_options.h"
#include "features/feature_file.h"

static const FeatureKind *choose_kind(const char *name, GError **error) {
    const FeatureKind *kind = name ? feature_kind_named(name) : NULL;
    g_autofree char *kinds = feature_kind_list();
    if (!kind)
        tercet_fail(error, TERCET_ERROR_USAGE, "--kind must be one of %s", kinds);
    return kind;
}

/* `layers` gets the names that the choice borrows. */
static bool choose_network(const NetworkOptions *options, const FeatureKind *kind, NetworkChoice *choice,
                           GStrv *layers, GError **error) {
    for (NetworkOption option = 0; option < NETWORK_OPTIONS; option++)
        for (char **value = options->given[option]; value && *value; value++) {
            if (!feature_kind_is_network(kind))
                return tercet_fail(error, TERCET_ERROR_USAGE, "--%s is for networks, and %s is not one",
                                   network_option_names[option], kind->name);
            if (!network_choice_set(choice, option, *value, error))
                return false;
        }
    if (!options->given[NETWORK_LAYER])
        return true;
    g_autofree char *list = g_strjoinv(",", options->given[NETWORK_LAYER]);
    *layers = g_strsplit(*list ? list : ",", ",", -1);
    for (char **name = *layers; *name; name++)
        g_strstrip(*name);
    choice->layers = (const char *const *)*layers;
    return true;
}

static bool list_layers(const Cli *cli, const FeatureKind *kind, const NetworkChoice *choice,
                        Progress *progress, GError **error) {
    if (!feature_kind_is_network(kind))
        return tercet_fail(error, TERCET_ERROR_USAGE, "only networks have layers, and %s is not one",
                           kind->name);
    g_autoptr(GArray) layers = activations_list_layers(kind->name, choice, error);
    progress_hide(progress);
    if (!layers)
        return false;
    json_t *list = json_array();
    for (size_t i = 0; i < layers->len; i++) {
        const ListedLayer *layer = &g_array_index(layers, ListedLayer, i);
        json_t *json = activations_describe_layer(layer);
        g_autofree char *shape = network_shape_text(json);
        cli_say(cli, "%-32s %16s%s\n", layer->name, shape,
                layer->is_default       ? "  the default"
                : layer->shape.landmark ? "  landmark"
                                        : "");
        json_object_update_new(
            json, json_pack("{sb sb}", "default", layer->is_default, "landmark", layer->shape.landmark));
        json_array_append_new(list, json);
    }
    return cli_result(cli, json_pack("{ss so}", "kind", kind->name, "layers", list));
}

static bool check_output(const char *input, const char *path, const NetworkChoice *choice, GError **error) {
    if (!path || g_str_equal(path, "-"))
        return tercet_fail(error, TERCET_ERROR_USAGE, "-o must name a .csv or .npy file");
    if (same_file(input, path) || (choice->weights && same_file(choice->weights, path)))
        return tercet_fail(error, TERCET_ERROR_USAGE, "-o would overwrite %s", path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
        return true; /* closing a pipe would end its reader */
    g_autoptr(Output) trial = output_open(path, error);
    return trial;
}

static bool save(const Cli *cli, const char *path, const Features *features, GError **error) {
    if (!feature_file_write(path, features, error))
        return false;
    cli_say(cli, "Wrote %zu values for each of %zu items to %s\n", features_width(features),
            names_count(features->items), path);
    return true;
}

/* x.LAYER.npy for x.npy. */
static char *layer_path(const char *path, const char *layer) {
    const char *dot = strrchr(path, '.'), *ending = dot && !strchr(dot, '/') ? dot : strchr(path, '\0');
    return g_strdup_printf("%.*s.%s%s", (int)(ending - path), path, layer, ending);
}

static bool save_layers(const Cli *cli, const char *path, Features *features, const atomic_bool *stop,
                        json_t *result, GError **error) {
    const Activations *activations = features->activations;
    for (size_t k = 0; k < activations->count; k++)
        if (!feature_file_check_width(path, activations->layers[k].width, error))
            return false;
    g_autofree char *model = network_model_text(features->about);
    cli_say(cli, "Model %s\n", model);
    json_t *files = json_array();
    json_object_update_new(result, json_pack("{sO sI so}", "network", features->about, "cached",
                                             (json_int_t)activations->cached, "layers", files));
    bool pooled = false;
    for (size_t k = 0; k < activations->count; k++) {
        if (*stop)
            return tercet_fail(error, TERCET_ERROR_CANCELLED, "stopped");
        const LayerValues *taken = &activations->layers[k];
        features_show_layer(features, k);
        g_autofree char *own = activations->count > 1 ? layer_path(path, taken->layer.name) : g_strdup(path),
                        *layer = network_layer_text(features->about);
        cli_say(cli, "Layer %s\n", layer);
        if (!save(cli, own, features, error))
            return false;
        json_t *json = activations_describe_layer(&taken->layer);
        json_object_update_new(json, json_pack("{ss sI ss}", "pooling", pooling_names[taken->pooling],
                                               "values", (json_int_t)taken->width, "file", own));
        json_array_append_new(files, json);
        pooled |= taken->pooling != POOLING_NONE;
    }
    if (pooled)
        cli_say(cli, "--pooling none keeps every position.\n");
    if (activations->cached)
        cli_say(cli, "The cache had %zu of the %zu images.\n", activations->cached, activations->images);
    cli_say(cli, "Keep the .json%s beside each file: %s how it was made.\n",
            feature_file_is_npy(path) ? " and the .rows.csv" : "",
            feature_file_is_npy(path) ? "they name its rows and say" : "it says");
    return true;
}

static bool report(const Cli *cli, const char *path, Features *features, const FeatureRequest *request,
                   GError **error) {
    const FeatureKind *kind = features->kind;
    g_autoptr(json_t) result = json_pack(
        "{ss ss sI sI s[]}", "kind", kind->name, "metric", metric_name(kind->metric), "items",
        (json_int_t)names_count(features->items), "values", (json_int_t)features_width(features), "notes");
    if (features->activations ? !save_layers(cli, path, features, request->network.stop, result, error)
                              : !save(cli, path, features, error))
        return false;
    if (!features->activations && feature_file_is_npy(path)) {
        g_autofree char *rows = feature_file_rows_path(path);
        cli_say(cli, "Keep %s beside it: it names the rows.\n", rows);
    }
    for (size_t i = 0; i < request->notes->len; i++) {
        cli_say(cli, "%s\n", (const char *)request->notes->pdata[i]);
        json_array_append_new(json_object_get(result, "notes"), json_string(request->notes->pdata[i]));
    }
    return cli_result(cli, g_steal_pointer(&result));
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *name = NULL, *path = NULL, *encoding = NULL;
    gboolean listing = false;
    g_auto(NetworkOptions) options = {0};
    const GOptionEntry entries[] = {
        {"kind", 0, 0, G_OPTION_ARG_FILENAME, &name, "What to measure: one of the kinds below", "KIND"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The file to write", "OUT.csv|OUT.npy"},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &encoding, "The table's encoding (default: UTF-8)", "NAME"},
        {"list-layers", 0, 0, G_OPTION_ARG_NONE, &listing, "Only list the network's layers", NULL},
        {0},
    };
    cli_add_options(cli, entries);
    network_options_add(cli, &options, false);
    const FeatureKind *kind = cli_parse(cli, NULL, error) ? choose_kind(name, error) : NULL;
    if (!kind)
        return false;
    /* The other kinds cannot be asked to stop, so for them a signal keeps its usual effect until they are
     * done. */
    g_autoptr(Progress) progress = feature_kind_is_network(kind) || listing ? progress_new() : NULL;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    FeatureRequest request = {
        .encoding = encoding, .notes = notes, .network = network_choice_new(&options, progress)};
    g_auto(GStrv) layers = NULL;
    if (!choose_network(&options, kind, &request.network, &layers, error))
        return false;
    if (listing)
        return list_layers(cli, kind, &request.network, progress, error);
    if (!cli->count)
        return tercet_fail(error, TERCET_ERROR_USAGE, "name a folder or ZIP of images");
    g_autofree char *input = feature_request_locate(&request, cli->args[0]);
    g_autoptr(Features) features =
        check_output(input, path, &request.network, error) ? features_compute(kind, &request, error) : NULL;
    if (!progress)
        progress = progress_new();
    progress_hide(progress);
    return features && report(cli, path, features, &request, error);
}

const Command command_features = {
    .name = "features",
    .arguments = "IMAGES --kind KIND -o OUT.csv|OUT.npy",
    .min_args = 0,
    .max_args = 1,
    .summary = "Measure images, for comparing with people's judgments",
    .details =
        "IMAGES is a folder or ZIP. The kinds:\n"
        "  hu        seven Hu moments of the ink, the same at any position, size and angle\n"
        "  hu-page   those of the white page, as Mukherjee and Rogers computed them\n"
        "  hu-root   the roots of those of the ink, which are steadier for line drawings\n"
        "  low       the image blurred to 10 cycles across\n"
        "  high      the detail that this blurring takes away\n"
        "  overlap   the silhouette: closed outlines are filled, and open ones named\n"
        "  pixels    the grey levels\n"
        "  alexnet, vgg19, resnet18, resnet50, vit, clip\n"
        "            a layer of that network, whose weights are downloaded the first time. --layer can\n"
        "            list several, or be `all` for the landmarks or `every`; x.npy then becomes\n"
        "            x.LAYER.npy\n"
        "These take a table with a column `item` in place of IMAGES:\n"
        "  category  its column `category`, its only other column, or TABLE#COLUMN\n"
        "  parts     its counts of parts, each column as z-scores\n\n"
        "Examples:\n"
        "  tercet features drawings --kind hu -o hu.csv\n"
        "  tercet features drawings.zip --kind low -o low.npy\n"
        "  tercet features drawings --kind vgg19 -o vgg19.npy\n"
        "  tercet features drawings --kind resnet50 --layer all -o resnet.npy\n"
        "  tercet features --kind vit --list-layers\n"
        "  tercet features items.csv#family --kind category -o family.csv\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
