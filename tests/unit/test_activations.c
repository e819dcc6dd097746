#include "../support/unit.h"
#include "features/activation_cache.h"
#include "features/pooling.h"
#include "media/preprocess.h"

#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

/* The CRC-32 of what Pillow 13 and torchvision's Resize(256) and CenterCrop(224) make of the same noise. */
TEST(framing_gives_the_bytes_that_pillow_does) {
    static const Preprocessing ways[] = {{224, FRAMING_PAD, .filter = FILTER_BILINEAR},
                                         {224, FRAMING_PAD, .filter = FILTER_BICUBIC},
                                         {224, FRAMING_CROP, FILTER_BILINEAR, .short_side = 256},
                                         {224, FRAMING_STRETCH, .filter = FILTER_BICUBIC}};
    static const struct {
        size_t width, height, channels;
        uint32_t sums[G_N_ELEMENTS(ways)];
    } cases[] = {
        {301, 187, 3, {0x6f173906, 0xf53cbf2e, 0x63bd8d03, 0x7f7e6b34}},
        {90, 333, 1, {0xfe70afbb, 0x8b4a0071, 0xb7340bbd, 0xd91c5e2a}},
        {7, 5, 3, {0xcdf7605f, 0x16e11603, 0xe5c30dcc, 0x6f331b30}},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        const size_t size = cases[c].width * cases[c].height * cases[c].channels;
        g_autofree uint8_t *pixels = g_malloc(size);
        for (uint64_t i = 0; i < size; i++)
            pixels[i] = (uint8_t)(i * i * 2654435761U >> 13);
        const Image image = {cases[c].width, cases[c].height, cases[c].channels, pixels, false};
        for (size_t w = 0; w < G_N_ELEMENTS(ways); w++) {
            g_autoptr(Image) framed = preprocess_frame(&image, &ways[w]);
            assert_int_equal(crc32_z(0, framed->pixels, image.channels * 224 * 224), cases[c].sums[w]);
        }
    }
}

TEST(the_area_filter_weighs_each_pixel_by_what_it_covers) {
    const Image image = {3, 1, IMAGE_GREY, (uint8_t[]){0, 90, 240}, false};
    g_autoptr(Image) two = resample(&image, span_centred(3, 3, 2), span_centred(1, 1, 1), FILTER_AREA);
    assert_memory_equal(two->pixels, ((uint8_t[]){30, 190}), 2);
    g_autoptr(Image) laid = resample(&image, span_centred(3, 3, 1), span_centred(1, 2, 1), FILTER_AREA);
    assert_in_range(laid->pixels[0], 182, 183); /* halfway from 110 to white */
}

TEST(grey_is_normalised_as_three_equal_colours) {
    const Preprocessing how = {.mean = {0, 0.5F, 1}, .deviation = {1, 0.25F, 2}};
    float grey[3], colour[3];
    preprocess_normalise(&(Image){1, 1, IMAGE_GREY, (uint8_t[]){51}, false}, &how, grey);
    preprocess_normalise(&(Image){1, 1, IMAGE_RGB, (uint8_t[]){51, 255, 0}, false}, &how, colour);
    for (size_t c = 0; c < 3; c++) {
        assert_near(grey[c], ((double[]){0.2, -1.2, -0.4})[c], 1e-6);
        assert_near(colour[c], ((double[]){0.2, 2, -0.5})[c], 1e-6);
    }
}

static void assert_pooled(const Layer *layer, Pooling wanted, const float *expected, size_t width) {
    static const float values[] = {1, 10, 2, 20, 6, 60};
    float pooled[G_N_ELEMENTS(values)];
    const Pooling pooling = pooling_for(layer, wanted);
    assert_int_equal(pooling_width(layer, pooling), width);
    pooling_apply(layer, pooling, values, pooled);
    assert_memory_equal(pooled, expected, width * sizeof *pooled);
}

TEST(pooling_keeps_pytorchs_order_and_sets_the_class_token_apart) {
    const Layer map = {.channels = 2, .height = 1, .width = 3},
                flat = {.channels = 6, .height = 1, .width = 1};
    const Layer tokens = {.channels = 2, .height = 3, .width = 1, .tokens = true};
    assert_pooled(&map, POOLING_AUTO, (float[]){3, 30}, 2);
    assert_pooled(&map, POOLING_NONE, (float[]){1, 2, 6, 10, 20, 60}, 6);
    assert_pooled(&tokens, POOLING_AUTO, (float[]){1, 10}, 2);
    assert_pooled(&tokens, POOLING_MEAN, (float[]){4, 40}, 2);
    assert_pooled(&tokens, POOLING_NONE, (float[]){1, 10, 2, 20, 6, 60}, 6);
    assert_pooled(&flat, POOLING_MEAN, (float[]){1, 10, 2, 20, 6, 60}, 6);
}

enum { RECORD = 100 };

static void put_range(const ActivationCache *cache, const char *recipe, uint32_t from, uint32_t to) {
    g_autoptr(Shelf) shelf = shelf_open(cache, recipe, sizeof(uint32_t[RECORD]));
    for (uint32_t i = from; i < to; i++) {
        const CacheKey key = cache_key(&i, sizeof i);
        shelf_put(shelf, &key, (uint32_t[RECORD]){[0] = i, [RECORD - 1] = ~i});
    }
}

static size_t count_found(const ActivationCache *cache, const char *recipe, uint32_t to) {
    g_autoptr(Shelf) shelf = shelf_open(cache, recipe, sizeof(uint32_t[RECORD]));
    size_t found = 0;
    for (uint32_t i = 0, record[RECORD]; i < to; i++) {
        const CacheKey key = cache_key(&i, sizeof i);
        if (!shelf_get(shelf, &key, record))
            continue;
        assert_memory_equal(record, ((uint32_t[RECORD]){[0] = i, [RECORD - 1] = ~i}), sizeof record);
        found++;
    }
    return found;
}

TEST(two_processes_fill_one_shelf) {
    g_auto(ActivationCache) cache = {scratch_path("shared"), 1 << 30};
    const pid_t child = fork();
    put_range(&cache, "a", child ? 0 : 1000, child ? 1000 : 2000);
    if (!child)
        _exit(0);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_int_equal(count_found(&cache, "a", 3000), 2000);
    assert_int_equal(count_found(&cache, "b", 3000), 0);
}

TEST(a_damaged_or_unfinished_record_is_missed_and_can_be_put_again) {
    g_auto(ActivationCache) cache = {scratch_path("damaged"), 1 << 30};
    put_range(&cache, "a", 0, 10);
    g_autoptr(GDir) listing = g_dir_open(cache.folder, 0, NULL);
    g_autofree char *path = g_build_filename(cache.folder, g_dir_read_name(listing), NULL), *bytes = NULL;
    gsize size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    bytes[200] ^= 1;
    assert_true(g_file_set_contents(path, bytes, (gssize)size - 7, NULL));
    assert_int_equal(count_found(&cache, "a", 10), 8);
    put_range(&cache, "a", 0, 10);
    assert_int_equal(count_found(&cache, "a", 10), 10);
}

TEST(the_shelf_unused_for_longest_makes_room) {
    g_autofree char *folder = scratch_path("small");
    const ActivationCache cache = {folder, 10000};
    const char *const uses[] = {"a", "b", "a", "c"};
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        put_range(&cache, uses[i], 0, i == 2 ? 0 : 10);
        g_usleep(12000); /* a tick of the files' clock */
    }
    put_range(&cache, "too large", 0, 1000);
    assert_in_range(count_found(&cache, "too large", 1000), 1, 25);
    activation_cache_close(&(ActivationCache){g_strdup(folder), cache.limit});
    const char *const recipes[] = {"a", "b", "c", "too large"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        assert_int_equal(count_found(&cache, recipes[i], 10), i % 2 ? 0 : 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(framing_gives_the_bytes_that_pillow_does),
        cmocka_unit_test(the_area_filter_weighs_each_pixel_by_what_it_covers),
        cmocka_unit_test(grey_is_normalised_as_three_equal_colours),
        cmocka_unit_test(pooling_keeps_pytorchs_order_and_sets_the_class_token_apart),
        cmocka_unit_test(two_processes_fill_one_shelf),
        cmocka_unit_test(a_damaged_or_unfinished_record_is_missed_and_can_be_put_again),
        cmocka_unit_test(the_shelf_unused_for_longest_makes_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
