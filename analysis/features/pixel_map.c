#include "features/pixel_map.h"

#include "features/image_set.h"

/* A digest takes about a byte for each pixel at most. */
#define MAX_GIGAPIXELS 8

typedef struct {
    const MapRecipe *recipe;
    MapPlan plan;
    GPtrArray *digests;
} Maps;

typedef struct {
    Maps *maps;
    const char *first;
    bool *doubtful;
} Digesting;

static void maps_free(void *data) {
    Maps *maps = data;
    g_ptr_array_unref(maps->digests);
    g_free(maps->plan.shared);
    g_free(maps);
}

static bool digest(Image *image, size_t index, void *user, GError **error) {
    const Digesting *digesting = user;
    Maps *maps = digesting->maps;
    if (index == 0) {
        if (image->width * image->height * maps->digests->len > MAX_GIGAPIXELS * (size_t)1e9)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "is %zu x %zu, and %u such images have over %d billion pixels; `tercet clean "
                               "--size` makes smaller copies",
                               image->width, image->height, maps->digests->len, MAX_GIGAPIXELS);
        maps->plan =
            (MapPlan){image->width, image->height,
                      maps->recipe->prepare ? maps->recipe->prepare(image->width, image->height) : NULL};
    }
    if (image->width != maps->plan.width || image->height != maps->plan.height)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "is %zu x %zu but %s is %zu x %zu, and this feature compares them pixel by pixel; "
                           "`tercet clean` gives drawings one size",
                           image->width, image->height, digesting->first, maps->plan.width,
                           maps->plan.height);
    maps->digests->pdata[index] = maps->recipe->digest(&maps->plan, image, &digesting->doubtful[index]);
    return true;
}

static void draw(const void *source, size_t item, size_t line, float *values) {
    const Maps *maps = source;
    maps->recipe->draw(&maps->plan, maps->digests->pdata[item], line, values);
}

Features *pixel_maps(const FeatureRequest *request, const MapRecipe *recipe, GError **error) {
    g_autoptr(ImageSet) images = image_set_open(request->path, request->items, request->notes, error);
    if (!images)
        return NULL;
    Maps *maps = g_new(Maps, 1);
    *maps = (Maps){.recipe = recipe, .digests = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(maps->digests, (int)image_set_count(images));
    g_autofree bool *doubtful = g_new0(bool, image_set_count(images));
    if (!image_set_visit_after_first(images, IMAGE_GREY, digest,
                                     &(Digesting){maps, image_set_name(images, 0), doubtful}, error)) {
        maps_free(maps);
        return NULL;
    }
    image_set_note(images, doubtful, recipe->doubt, request->notes);
    Features *features = features_new(image_set_names(images), NULL, NULL);
    features->lines = (FeatureLines){maps->plan.height, maps->plan.width, recipe->unit, draw, maps};
    features->free_lines = maps_free;
    return features;
}
