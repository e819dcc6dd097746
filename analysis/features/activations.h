/* From a set of images to the activations of a network's layers, by way of the cache. */
#pragma once
#include "base/json.h"
#include "features/image_set.h"
#include "features/pooling.h"
#include "nets/models.h"

#include <stdatomic.h>

#define ACTIVATIONS_MAX_VALUES 500000000 /* over all images and layers */

/* Besides a layer's own name, these can be asked for. */
#define LAYER_DEFAULT "default"
#define LAYER_LANDMARKS "all"
#define LAYER_EVERY "every"

/* Zeros give the defaults, but for `open`. A command starts from network_choice_new. */
typedef struct NetworkChoice NetworkChoice;
struct NetworkChoice {
    const char *model;   /* in the catalogue */
    const char *weights; /* a file, in place of that */
    ModelFile *(*open)(const char *architecture, const NetworkChoice *choice, GError **error); /* either */
    const char *const *layers; /* ends with NULL */
    Pooling pooling;
    Framing framing;
    size_t side; /* in place of the one that belongs to the weights */
    bool no_cache;
    const atomic_bool *stop;
    void (*say)(const char *progress, void *user); /* from any thread */
    void *user;
};

typedef struct {
    char name[96];
    Layer shape; /* its own `name` is NULL */
    bool is_default;
} ListedLayer;

typedef struct {
    ListedLayer layer;
    size_t index; /* in the network */
    Pooling pooling;
    size_t width;
    float *values; /* images x width */
} LayerValues;

typedef struct {
    LayerValues *layers; /* those asked for, each once, in the network's order */
    size_t count;
    size_t first;          /* the one that was asked for first */
    size_t images, cached; /* the network was not run on the cached ones */
    json_t *about;         /* architecture, model, sha256, preprocessing and preprocessing_assumed */
} Activations;

/* If all is cached, no network is built. */
Activations *activations_compute(const char *architecture, const NetworkChoice *choice, ImageSet *images,
                                 GError **error);
void activations_free(Activations *activations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Activations, activations_free)

/* A new object with the `layer`'s name and its `shape` in PyTorch. */
json_t *activations_describe_layer(const ListedLayer *layer);
/* The same, with `about`, the `pooling` and this program's `version`. */
json_t *activations_describe(const Activations *activations, size_t which);

/* Every layer that can be asked for, as ListedLayer. Free it with g_array_unref. */
GArray *activations_list_layers(const char *architecture, const NetworkChoice *choice, GError **error);
