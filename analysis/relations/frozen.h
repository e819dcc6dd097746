/* One layer's values for many images, from a network that does not change. */
#pragma once
#include "features/activation_cache.h"
#include "media/preprocess.h"
#include "nets/network.h"

typedef struct {
    const Network *network;
    const Preprocessing *preprocessing;
    size_t layer;
    Shelf *shelf; /* of that layer's values, by the framed pixels; may be NULL */
    /* Hears how far the network has come; `total` is 0 while the shelf is searched. False stops the run.
     * Called from any thread. */
    bool (*carry_on)(size_t done, size_t total, void *listener);
    void *listener;
} Frozen;

/* Called from several threads. */
typedef Image *(*ImageSource)(size_t index, const void *user, GError **error);

size_t frozen_width(const Frozen *frozen);

/* Gives count x width values (g_free). Fails with TERCET_ERROR_CANCELLED if it was stopped. */
float *frozen_run(const Frozen *frozen, size_t count, ImageSource source, const void *user, GError **error);
