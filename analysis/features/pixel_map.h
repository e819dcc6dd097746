/* Features with one value for each pixel. Two thousand such maps would fill the memory, so each image is
 * kept as a digest, from which any line of its map can be drawn. */
#pragma once
#include "features/features.h"
#include "media/image_decode.h"

typedef struct {
    size_t width, height;
    void *shared; /* from `prepare` */
} MapPlan;

/* What `prepare` and `digest` give is freed with g_free. */
typedef struct {
    void *(*prepare)(size_t width, size_t height); /* may be NULL */
    /* Of a grey image, which it may change or take the pixels of. */
    void *(*digest)(const MapPlan *plan, Image *image, bool *doubtful);
    void (*draw)(const MapPlan *plan, const void *digest, size_t line, float *values);
    double unit;       /* what a drawn 1 stands for */
    const char *doubt; /* leads the note that names the doubtful images */
} MapRecipe;

/* Fails unless all the images have one size. */
Features *pixel_maps(const FeatureRequest *request, const MapRecipe *recipe, GError **error);
