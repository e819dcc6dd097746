/* Layers' values for many images: from the cache where it has them, and otherwise from the network. */
#pragma once
#include "features/activation_cache.h"
#include "features/image_set.h"
#include "features/pooling.h"
#include "media/preprocess.h"

#include <stdatomic.h>

typedef struct {
    const Layer *layer;
    size_t index; /* in the network */
    Pooling pooling;
    Shelf *shelf;  /* may be NULL */
    float *values; /* to be filled: images x pooling_width */
} Tap;

/* Set the first group of members, and zero the rest. */
typedef struct Extraction Extraction;
struct Extraction {
    size_t images;
    const Tap *taps;
    size_t tap_count;
    const Preprocessing *preprocessing;
    /* Gives an image's key, and the image framed; either may be unwanted, and NULL. False ends the work,
     * with or without an error. Called from several threads. */
    bool (*read)(const Extraction *work, size_t image, CacheKey *key, Image **framed, GError **error);
    void *user;

    size_t missing_count; /* of images that the network must be run on */
    atomic_size_t done;   /* of those */
    ImageFailure failure; /* that of values which are not finite reads on from the image's name */

    const Network *network;
    CacheKey *keys;            /* of each image; NULL without a shelf */
    bool *found;               /* images x taps */
    size_t *missing, *lacking; /* those images, and the taps that any of them lacks */
};

/* Call these in turn; the second needs no network if nothing is missing. False if the work was ended. */
bool extraction_recall(Extraction *work);
bool extraction_compute(Extraction *work, const Network *network);

void extraction_clear(Extraction *work);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extraction, extraction_clear)
