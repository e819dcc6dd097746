#include "study/item_review.h"

#include "base/digest.h"
#include "base/order.h"
#include "media/image_decode.h"
#include "media/stimuli.h"

#include <math.h>

enum {
    HEAVY_IMAGE_MB = 2, /* a trial's three take 5 seconds at 10 Mbit/s */
    HEAVY_CLIP_MB = 10,
    LARGE_PIXELS = 4096 * 4096, /* 64 MB once a browser has decoded it */
    SMALL_SIDE = 64,
    FLAT_LEVELS = 4, /* of 255: room for a JPEG's noise */
    /* Images are decoded together until they reach one of these, which bounds the memory. */
    BATCH_PIXELS = 128 << 20,
    BATCH_BYTES = 64 << 20,
};

typedef struct {
    char *name, *fault, *repeats;
    size_t bytes;
    bool is_clip, is_raster, is_flat, is_white;
    ImageSize size;  /* 0 by 0 if it has none */
    GBytes *waiting; /* the file, until it is decoded */
    GBytes *digest;  /* of a still image's pixels */
} Item;

typedef struct {
    GArray *items;
    size_t batch_start, batch_bytes;
    double batch_pixels;
    const char *source;
    json_t *findings;
} Review;

static const Item *item_at(const Review *review, size_t index) {
    return index < review->items->len ? &g_array_index(review->items, Item, index) : NULL;
}

static const Item *item_after(const Review *review, const Item *item) {
    return item_at(review, item - item_at(review, 0) + 1);
}

static void item_clear(void *data) {
    Item *item = data;
    g_free(item->name);
    g_free(item->fault);
    g_free(item->repeats);
    g_bytes_unref(item->digest);
}

/* So that a picture has one digest, whether it was saved in greys or in colours. */
static void drop_unused_colours(Image *image) {
    const size_t count = image->width * image->height;
    uint8_t *pixels = image->pixels;
    if (image->channels == IMAGE_GREY)
        return;
    for (size_t i = 0; i < 3 * count; i += 3)
        if (pixels[i] != pixels[i + 1] || pixels[i] != pixels[i + 2])
            return;
    for (size_t i = 0; i < count; i++)
        pixels[i] = pixels[3 * i];
    image->channels = IMAGE_GREY;
}

static bool is_flat(const Image *image, size_t size) {
    for (size_t at = 0; at < size; at += image->channels)
        for (size_t c = 0; c < image->channels; c++)
            if (abs(image->pixels[at + c] - image->pixels[c]) > FLAT_LEVELS)
                return false;
    return true;
}

static void decode_item(Item *item) {
    g_autoptr(GBytes) file = g_steal_pointer(&item->waiting);
    if (!file)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image =
        image_decode(g_bytes_get_data(file, NULL), item->bytes, IMAGE_OWN_COLOURS, &error);
    if (!image) {
        item->fault = g_strdup(error->message);
        item->size = (ImageSize){0};
    } else if (!image->animated) {
        drop_unused_colours(image);
        const size_t row = image->width * image->channels;
        item->digest = digest_quick(image->pixels, row * image->height, 4 * image->width + image->channels);
        item->is_white = item->is_flat = is_flat(image, row * image->height);
        for (size_t c = 0; c < image->channels; c++)
            item->is_white &= image->pixels[c] >= 255 - FLAT_LEVELS;
    }
}

static void decode_batch(Review *review) {
#pragma omp parallel for schedule(dynamic)
    for (size_t i = review->batch_start; i < review->items->len; i++)
        decode_item(&g_array_index(review->items, Item, i));
    review->batch_start = review->items->len;
    review->batch_pixels = 0;
    review->batch_bytes = 0;
}

static bool add_item(const Stimulus *stimulus, void *user, G_GNUC_UNUSED GError **error) {
    Review *review = user;
    Item item = {.name = g_strdup(stimulus->name),
                 .fault = g_strdup(stimulus->fault),
                 .repeats = g_strdup(stimulus->repeats)};
    if (!item.fault) {
        const uint8_t *data = g_bytes_get_data(stimulus->clean, &item.bytes);
        g_autoptr(GError) fault = NULL;
        item.is_clip = !g_str_has_prefix(stimulus_media_type(stimulus->extension), "image/");
        if (!item.is_clip && !image_size(data, item.bytes, &item.size, &fault))
            item.fault = g_strdup(fault->message);
        item.is_raster = !item.is_clip && !fault && !g_str_equal(stimulus->extension, "svg");
    }
    if (item.is_raster) {
        const double pixels = item.size.width * item.size.height;
        if (review->batch_pixels + pixels > BATCH_PIXELS || review->batch_bytes + item.bytes > BATCH_BYTES)
            decode_batch(review);
        review->batch_pixels += pixels;
        review->batch_bytes += item.bytes;
        item.waiting = g_bytes_ref(stimulus->clean);
    }
    g_array_append_val(review->items, item);
    return true;
}

G_GNUC_PRINTF(4, 5)
static void find(const Review *review, const char *kind, const Item *item, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);
    const char *joint = g_str_equal(kind, FINDING_UNREADABLE) ? ": " : " "; /* as in any other error */
    json_array_append_new(review->findings,
                          json_pack("{s:s, s:s, s:s, s:s+++}", "kind", kind, "source", review->source, "item",
                                    item->name, "message", item->name, joint, what, "."));
}

static void find_duplicates(const Review *review) {
    g_autoptr(GHashTable) names_by_digest = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    for (const Item *item = item_at(review, 0); item; item = item_after(review, item)) {
        const char *first = item->digest ? g_hash_table_lookup(names_by_digest, item->digest) : NULL;
        if (item->repeats)
            find(review, "duplicate", item, STIMULUS_REPEATS, item->repeats);
        else if (first)
            find(review, "duplicate", item, "has the same pixels as %s", first);
        else if (item->digest)
            g_hash_table_insert(names_by_digest, item->digest, item->name);
    }
}

/* Where most images are of one colour, the study is about colours. */
static void find_blanks(const Review *review) {
    size_t flat = 0;
    for (const Item *item = item_at(review, 0); item; item = item_after(review, item))
        flat += item->is_flat;
    for (const Item *item = item_at(review, 0); item; item = item_after(review, item)) {
        if (item->is_white)
            find(review, "blank", item, "is blank: nothing shows on the page's white");
        else if (item->is_flat && 2 * flat < review->items->len)
            find(review, "blank", item, "is blank: it is one colour all over");
    }
}

static double long_side(const Item *item) {
    return item->is_raster ? fmax(item->size.width, item->size.height) : 0;
}

static double aspect(const Item *item) {
    return item->size.height > 0 ? item->size.width / item->size.height : 0;
}

static bool is_large(const Item *item) {
    return item->is_raster && item->size.width * item->size.height > LARGE_PIXELS;
}

static bool is_small(const Item *item) {
    return long_side(item) > 0 && long_side(item) < SMALL_SIDE;
}

static void find_extremes(const Review *review) {
    for (const Item *item = item_at(review, 0); item; item = item_after(review, item)) {
        if (item->bytes > (size_t)(item->is_clip ? HEAVY_CLIP_MB : HEAVY_IMAGE_MB) << 20)
            find(review, "heavy", item, "is %.1f MB, so participants may wait for it; save a smaller copy",
                 item->bytes / (double)(1 << 20));
    }
    for (const Item *item = item_at(review, 0); item; item = item_after(review, item)) {
        if (is_large(item))
            find(review, "large", item,
                 "is %.0f by %.0f pixels, which a phone may fail to show; save a smaller copy",
                 item->size.width, item->size.height);
    }
    for (const Item *item = item_at(review, 0); item; item = item_after(review, item)) {
        if (is_small(item))
            find(review, "small", item, "is only %.0f by %.0f pixels, and will be blurred when enlarged",
                 item->size.width, item->size.height);
    }
}

typedef struct {
    double median, low, high;
} Usual;

/* Tukey's far-out fences (3 interquartile ranges beyond the quartiles) on the log scale, and never closer to
 * the quartiles than the factor `slack`. A measure of 0 is missing. */
static Usual usual_range(const Review *review, double (*measure)(const Item *), double slack) {
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    for (const Item *item = item_at(review, 0); item; item = item_after(review, item)) {
        const double value = measure(item);
        if (value > 0)
            g_array_append_val(values, value);
    }
    if (values->len == 0)
        return (Usual){0};
    g_array_sort(values, doubles_ascending);
    const double *sorted = &g_array_index(values, double, 0);
    const size_t last = values->len - 1, quarter = values->len / 4;
    const double lower = sorted[quarter], upper = sorted[last - quarter];
    const double reach = fmax(pow(upper / lower, 3), slack);
    return (Usual){sorted[last / 2], lower / reach, upper * reach};
}

static bool stands_out(double value, Usual usual) {
    return value > 0 && (value < usual.low || value > usual.high);
}

static void find_odd_ones(const Review *review) {
    const Usual side = usual_range(review, long_side, 1.25), shape = usual_range(review, aspect, 1.15);
    for (const Item *item = item_at(review, 0); item; item = item_after(review, item)) {
        if (stands_out(long_side(item), side) && !is_large(item) && !is_small(item))
            find(review, "odd_size", item,
                 "is %.0f by %.0f pixels, where the usual longer side is %.0f; scaled to the same tile, it "
                 "is %s against the others",
                 item->size.width, item->size.height, side.median,
                 long_side(item) < side.median ? "enlarged" : "shrunk");
    }
    for (const Item *item = item_at(review, 0); item; item = item_after(review, item)) {
        if (stands_out(aspect(item), shape))
            find(review, "odd_shape", item,
                 "is %.2f times as wide as it is high, where %.2f is usual, so it fills its tile differently",
                 aspect(item), shape.median);
    }
}

void item_review_folder(const char *path, const char *source, json_t *findings) {
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(Item));
    g_array_set_clear_func(items, item_clear);
    Review review = {.items = items, .source = source, .findings = findings};
    stimuli_survey(path, add_item, &review, NULL);
    decode_batch(&review);
    for (const Item *item = item_at(&review, 0); item; item = item_after(&review, item)) {
        if (item->fault)
            find(&review, FINDING_UNREADABLE, item, "%s", item->fault);
    }
    find_duplicates(&review);
    find_blanks(&review);
    find_extremes(&review);
    find_odd_ones(&review);
}

json_t *item_review(const StudyFile *file) {
    json_t *findings = json_array();
    const json_t *tasks = json_object_get(file->settings, "tasks");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(tasks); i++) {
        const char *source = json_text_at(json_array_get(tasks, i), "items");
        g_autofree char *path = source ? study_file_beside(file, source) : NULL;
        if (source && g_hash_table_add(seen, (void *)source))
            item_review_folder(path, source, findings);
    }
    return findings;
}
