#include "features/activations.h"

#include "features/chosen_network.h"
#include "features/extraction.h"

static json_t *describe_model(const ChosenNetwork *chosen) {
    const ModelFile *file = chosen->file;
    g_autofree char *preprocessing = preprocess_describe(&chosen->preprocessing),
                    *name = g_filename_display_basename(weights_path(file->weights));
    return json_pack("{ss ss ss ss sb}", "architecture", chosen->architecture->name, "model",
                     file->model ? file->model->name : name, "sha256", file->sha256.hex, "preprocessing",
                     preprocessing, "preprocessing_assumed", file->preprocessing_assumed);
}

json_t *activations_describe_layer(const ListedLayer *layer) {
    const json_int_t channels = (json_int_t)layer->shape.channels, height = (json_int_t)layer->shape.height,
                     width = (json_int_t)layer->shape.width;
    return json_pack("{ss so}", "layer", layer->name, "shape",
                     height * width == 1   ? json_pack("[I]", channels)
                     : layer->shape.tokens ? json_pack("[II]", height, channels)
                                           : json_pack("[III]", channels, height, width));
}

json_t *activations_describe(const Activations *activations, size_t which) {
    const LayerValues *taken = &activations->layers[which];
    json_t *about = json_copy(activations->about);
    json_object_update_new(about, activations_describe_layer(&taken->layer));
    json_object_update_new(
        about, json_pack("{ss ss}", "pooling", pooling_names[taken->pooling], "version", TERCET_VERSION));
    return about;
}

/* Flags the layers that are asked for, and sets *first. */
static bool flag_layers(ChosenNetwork *chosen, const char *const *names, bool *flags, size_t *first,
                        GError **error) {
    for (const char *const *name = names; *name; name++) {
        const bool every = g_ascii_strcasecmp(*name, LAYER_EVERY) == 0;
        const bool several = every || g_ascii_strcasecmp(*name, LAYER_LANDMARKS) == 0;
        size_t index;
        if (!chosen_network_find_layer(chosen, several ? LAYER_DEFAULT : *name, &index, error))
            return false;
        flags[index] = true;
        for (size_t i = 0; several && i < chosen->layers->len; i++)
            flags[i] |= every || g_array_index(chosen->layers, ListedLayer, i).shape.landmark;
        if (name == names)
            *first = index;
    }
    return true;
}

static bool choose_layers(Activations *activations, ChosenNetwork *chosen, const NetworkChoice *choice,
                          GError **error) {
    static const char *const usual[] = {LAYER_DEFAULT, NULL};
    g_autofree bool *flags = g_new0(bool, chosen->layers->len);
    size_t first = 0, total = 0;
    if (!flag_layers(chosen, choice->layers && *choice->layers ? choice->layers : usual, flags, &first,
                     error))
        return false;
    activations->layers = g_new(LayerValues, chosen->layers->len);
    for (size_t i = 0; i < chosen->layers->len; i++) {
        if (!flags[i])
            continue;
        const ListedLayer *layer = &g_array_index(chosen->layers, ListedLayer, i);
        const Pooling pooling = pooling_for(&layer->shape, choice->pooling);
        if (pooling == POOLING_CLASS && !layer->shape.tokens)
            return tercet_fail(error, TERCET_ERROR_USAGE,
                               "%s has no class token; --pooling can be mean or none", layer->name);
        if (i == first)
            activations->first = activations->count;
        const size_t width = pooling_width(&layer->shape, pooling);
        activations->layers[activations->count++] = (LayerValues){*layer, i, pooling, width, NULL};
        total += width;
    }
    if (total * activations->images > ACTIVATIONS_MAX_VALUES)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%zu values for each of %zu images are over the limit of %d million; take fewer "
                           "layers or images, or --pooling mean",
                           total, activations->images, ACTIVATIONS_MAX_VALUES / 1000000);
    for (size_t k = 0; k < activations->count; k++) {
        LayerValues *taken = &activations->layers[k];
        if (!(taken->values = g_try_new(float, taken->width * activations->images)))
            return tercet_fail(error, TERCET_ERROR_INPUT, "there is no memory for %zu values",
                               total * activations->images);
    }
    return true;
}

typedef struct {
    const NetworkChoice *choice;
    const char *architecture;
    ImageSet *images;
    atomic_size_t begun;
} Files;

static bool read_file(const Extraction *work, size_t image, CacheKey *key, Image **framed, GError **error) {
    Files *files = work->user;
    const NetworkChoice *choice = files->choice;
    if (choice->stop && *choice->stop)
        return false;
    if (choice->say) {
        g_autofree char *text =
            g_strdup_printf("%s: %s %zu of %zu", files->architecture, framed ? "image" : "looking up image",
                            ++files->begun, framed ? work->missing_count : work->images);
        choice->say(text, choice->user);
    }
    g_autoptr(GBytes) file = image_set_read(files->images, image, error);
    if (!file)
        return false;
    if (key)
        *key = cache_key(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    if (!framed)
        return true;
    g_autoptr(Image) whole =
        image_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file), IMAGE_OWN_COLOURS, error);
    return whole && (*framed = preprocess_frame(whole, work->preprocessing));
}

static bool extract(Activations *activations, ChosenNetwork *chosen, const NetworkChoice *choice,
                    ImageSet *images, GError **error) {
    g_autoptr(GPtrArray) shelves = g_ptr_array_new_with_free_func((GDestroyNotify)shelf_free);
    g_autofree Tap *taps = g_new(Tap, activations->count);
    for (size_t k = 0; k < activations->count; k++) {
        const LayerValues *taken = &activations->layers[k];
        g_autofree char *contents = g_strjoin("\n", taken->layer.name, pooling_names[taken->pooling], NULL);
        g_ptr_array_add(shelves, chosen_network_shelf(chosen, contents, taken->width * sizeof(float)));
        taps[k] = (Tap){&taken->layer.shape, taken->index, taken->pooling, shelves->pdata[k], taken->values};
    }
    Files files = {choice, chosen->architecture->name, images, 0};
    g_auto(Extraction) work = {activations->images,    taps,      activations->count,
                               &chosen->preprocessing, read_file, .user = &files};
    const bool recalled = extraction_recall(&work);
    activations->cached = activations->images - work.missing_count;
    files.begun = 0;
    if (work.missing_count && !chosen_network_build(chosen, error))
        return false;
    return (recalled && extraction_compute(&work, chosen->network)) ||
           (image_set_check(images, &work.failure, error) &&
            tercet_fail(error, TERCET_ERROR_CANCELLED, "stopped"));
}

Activations *activations_compute(const char *architecture, const NetworkChoice *choice, ImageSet *images,
                                 GError **error) {
    g_auto(ChosenNetwork) chosen = {0};
    g_autoptr(Activations) activations = g_new0(Activations, 1);
    activations->images = image_set_count(images);
    if (!chosen_network_open(&chosen, architecture, choice, error) ||
        !choose_layers(activations, &chosen, choice, error) ||
        !extract(activations, &chosen, choice, images, error))
        return NULL;
    activations->about = describe_model(&chosen);
    return g_steal_pointer(&activations);
}

void activations_free(Activations *activations) {
    if (!activations)
        return;
    for (size_t k = 0; k < activations->count; k++)
        g_free(activations->layers[k].values);
    g_free(activations->layers);
    json_decref(activations->about);
    g_free(activations);
}

GArray *activations_list_layers(const char *architecture, const NetworkChoice *choice, GError **error) {
    g_auto(ChosenNetwork) chosen = {0};
    return chosen_network_open(&chosen, architecture, choice, error) ? g_array_ref(chosen.layers) : NULL;
}
