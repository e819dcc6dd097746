/* Features and metrics against closed forms. */
#include "../support/unit.h"
#include "features/clean.h"
#include "features/dissimilarity.h"
#include "features/feature_file.h"
#include "media/image_encode.h"

#include <complex.h>
#include <stdio.h>

static Image *page_new(size_t width, size_t height) {
    Image *page = g_new(Image, 1);
    *page = (Image){width, height, IMAGE_GREY, memset(g_malloc(width * height), 255, width * height), false};
    return page;
}

static void paint(const Image *page, size_t left, size_t top, size_t width, size_t height, int grey) {
    for (size_t y = top; y < top + height; y++)
        memset(page->pixels + y * page->width + left, grey, width);
}

static void outline(const Image *page, size_t left, size_t top, size_t side) {
    paint(page, left, top, side, side, 0);
    paint(page, left + 1, top + 1, side - 2, side - 2, 255);
}

/* Saves the page, and makes it white again. */
static void save(const Image *page, const char *folder, const char *name) {
    g_autofree char *made = scratch_path(folder), *path = g_build_filename(made, name, NULL);
    g_mkdir_with_parents(made, 0700);
    g_autoptr(GBytes) png = image_encode(page);
    assert_true(g_file_set_contents_full(path, g_bytes_get_data(png, NULL), (gssize)g_bytes_get_size(png), 0,
                                         0600, NULL));
    paint(page, 0, 0, page->width, page->height, 255);
}

static Features *compute(const char *kind, const char *folder, GError **error) {
    g_autofree char *path = scratch_path(folder);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    return features_compute(feature_kind_named(kind), &(FeatureRequest){.path = path, .notes = notes}, error);
}

/* For items named by single letters. */
static Dissimilarity *model_of(const char *prefix, const char *name, const char *letters, GError **error) {
    g_autoptr(Names) items = names_new();
    for (; *letters; letters++)
        names_add(items, (char[]){*letters, 0});
    g_autofree char *path = scratch_path(name), *source = g_strconcat(prefix, path, NULL);
    return dissimilarity_read(source, items, &(DissimilarityOptions){0}, error);
}

static double between(const char *prefix, const char *name, const char *pair) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Dissimilarity) model = model_of(prefix, name, pair, &error);
    assert_string_equal(error ? error->message : "", "");
    assert_true(model->distances->data[1] == model->distances->data[2] && model->distances->data[3] == 0);
    return model->distances->data[1];
}

static void assert_refused(const char *prefix, const char *name, const char *part) {
    g_autoptr(GError) error = NULL;
    assert_null(model_of(prefix, name, "ab", &error));
    assert_error_says(error, part);
}

static void table(const char *name, const char *text) {
    g_free(scratch_file(name, text, -1));
}

TEST(hu_moments_of_a_rectangle_wherever_it_lies) {
    g_autoptr(Image) page = page_new(61, 50);
    paint(page, 3, 5, 30, 7, 0);
    save(page, "bars", "a.png");
    paint(page, 50, 18, 7, 30, 0);
    save(page, "bars", "b.png");
    g_autoptr(Features) hu = compute("hu", "bars", NULL);
    const double across = (30 * 30 - 1) / (12.0 * 210), down = (7 * 7 - 1) / (12.0 * 210);
    for (size_t i = 0; i < 2; i++) {
        const double *h = matrix_row(hu->values, i);
        assert_near(h[0], across + down, 1e-13);
        assert_near(h[1], pow(across - down, 2), 1e-13);
        for (size_t k = 2; k < 7; k++)
            assert_near(h[k], 0, 0);
    }
    assert_near(between("hu:", "bars", "ab"), 0, 1e-12);
}

TEST(a_mirror_changes_only_the_sign_of_the_seventh_moment) {
    g_autoptr(Image) page = page_new(40, 40);
    paint(page, 5, 5, 4, 25, 0);
    paint(page, 9, 26, 11, 4, 90);
    save(page, "ells", "a.png");
    paint(page, 30, 9, 4, 25, 0);
    paint(page, 19, 30, 11, 4, 90);
    save(page, "ells", "b.png");
    g_autoptr(Features) hu = compute("hu", "ells", NULL);
    const double *h = hu->values->data;
    for (size_t k = 0; k < 7; k++)
        assert_near(h[7 + k] / h[k], k == 6 ? -1 : 1, 1e-9);
    assert_near(between("hu:", "ells", "ab"), 2 / fabs(log10(fabs(h[6]))), 1e-9);
}

TEST(the_hu_distance_skips_small_moments_only_with_the_cutoff) {
    table("h.csv", "item,h1,h2,h3,h4\na,0.1,1e-6,0,1\nb,-0.01,1e-4,0.1,0.1\n");
    assert_near(between("hu-cutoff:", "h.csv", "ab"), 1.5, 1e-14);
    assert_near(between("hu-log:", "h.csv", "ab"), 1.5 + 1.0 / 4 - 1.0 / 6, 1e-14);
}

/* The low-pass image by the definition of the Fourier transform. Gives the number of coefficients kept. */
static int low_pass(const Image *page, double complex *low) {
    const int width = (int)page->width, height = (int)page->height, count = width * height;
    g_autofree double complex *wave = g_new(double complex, count);
    int kept = 0;
    for (int ky = -(height / 2); 2 * ky < height; ky++)
        for (int kx = -(width / 2); 2 * kx < width; kx++) {
            if (kx * kx + ky * ky > 100)
                continue;
            double complex coefficient = 0;
            for (int i = 0; i < count; i++) {
                const div_t at = div(i, width);
                wave[i] = cexp(2 * G_PI * I * ((double)kx * at.rem / width + (double)ky * at.quot / height));
                coefficient += page->pixels[i] * conj(wave[i]) / count;
            }
            for (int i = 0; i < count; i++)
                low[i] += coefficient * wave[i];
            kept++;
        }
    return kept;
}

TEST(the_filters_are_the_fourier_transform_with_317_coefficients) {
    const size_t sizes[][2] = {{37, 26}, {20, 7}, {1, 12}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
        const size_t width = sizes[s][0], height = sizes[s][1];
        g_autoptr(Image) page = page_new(width, height);
        for (size_t i = 0; i < width * height; i++)
            page->pixels[i] = (uint8_t)(255 * g_rand_boolean(random));
        g_autofree uint8_t *grey = g_memdup2(page->pixels, width * height);
        g_autofree double complex *want = g_new0(double complex, width *height);
        assert_true(low_pass(page, want) == 317 || s > 0);
        save(page, "noise", "a.png");
        g_autoptr(Features) low = compute("low", "noise", NULL), high = compute("high", "noise", NULL);
        float got[2][37];
        for (size_t y = 0; y < height; y++) {
            low->lines.draw(low->lines.source, 0, y, got[0]);
            high->lines.draw(high->lines.source, 0, y, got[1]);
            for (size_t x = 0; x < width; x++) {
                assert_near(got[0][x] * low->lines.unit, cabs(want[y * width + x]) / 255, 2e-6);
                assert_near(got[1][x] * high->lines.unit,
                            cabs(grey[y * width + x] - want[y * width + x]) / 255, 2e-6);
            }
        }
    }
}

static void save_squares(void) {
    g_autoptr(Image) page = page_new(70, 60);
    outline(page, 10, 10, 20);
    save(page, "squares", "a.png");
    paint(page, 20, 10, 20, 20, 180); /* solid, and pale */
    save(page, "squares", "b.png");
    outline(page, 10, 10, 20);
    paint(page, 15, 10, 2, 1, 255); /* a gap */
    save(page, "squares", "c.png");
    outline(page, 10, 0, 20);
    paint(page, 11, 0, 18, 1, 255); /* runs off the page */
    save(page, "squares", "d.png");
}

TEST(overlap_fills_what_is_closed_and_names_what_is_open) {
    save_squares();
    g_autoptr(Dissimilarity) model = model_of("overlap:", "squares", "abcd", NULL);
    assert_near(model->distances->data[1], 1 - 200.0 / 600, 1e-15);
    assert_near(model->distances->data[2], 1 - 74.0 / 400, 1e-15);
    assert_near(model->distances->data[3], 1 - 200.0 / 600, 1e-15);
    assert_int_equal(model->notes->len, 1);
    assert_true(g_str_has_suffix(model->notes->pdata[0], "count: c.png."));
}

TEST(pixel_distances_count_the_pixels_that_differ) {
    save_squares();
    const double a = 4200 - 76, c = a + 2;
    assert_near(between("euclidean:pixels:", "squares", "ac"), sqrt(2), 1e-14);
    assert_near(between("pixels:", "squares", "ac"), 1 - a / sqrt(a * c), 1e-14);
    assert_near(between("correlation:pixels:", "squares", "ac"), 1 - sqrt(a * 74 / (c * 76)), 1e-12);
}

TEST(a_saved_file_gives_the_distances_of_its_kind) {
    save_squares();
    const char *const kinds[] = {"hu", "hu-page", "low", "high", "overlap", "pixels"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(kinds); i++) {
        const char *name = i % 2 ? "saved.npy" : "saved.csv";
        g_autofree char *prefix = g_strconcat(kinds[i / 2], ":", NULL), *path = scratch_path(name);
        g_autoptr(Features) features = compute(kinds[i / 2], "squares", NULL);
        assert_true(feature_file_write(path, features, NULL));
        const double want = between(prefix, "squares", "cb");
        assert_true(want > 0);
        assert_near(between("", name, "cb"), want, 1e-5 * want);
    }
}

static void check_formulas(size_t cols) {
    enum { N = 37 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Matrix) values = matrix_new(N, cols);
    g_autoptr(Names) items = names_new();
    g_autofree double *means = g_new0(double, cols);
    for (size_t i = 0; i < (size_t)N * cols; i++) {
        values->data[i] = g_rand_double(random);
        means[i % cols] += values->data[i] / N;
        names_add(items, (char[]){(char)('0' + i % N), 0});
    }
    for (int centre = 0; centre < 2; centre++) {
        double u = 0, v = 0, uu = 0, uv = 0, vv = 0;
        for (size_t k = 0; k < cols; k++) {
            const double x = matrix_row(values, 1)[k] - centre * means[k],
                         y = matrix_row(values, N - 1)[k] - centre * means[k];
            u += x;
            v += y;
            uu += x * x;
            uv += x * y;
            vv += y * y;
        }
        const double want[] = {[METRIC_COSINE] = 1 - uv / sqrt(uu * vv),
                               [METRIC_EUCLIDEAN] = sqrt(uu + vv - 2 * uv),
                               [METRIC_CORRELATION] =
                                   1 - ((double)cols * uv - u * v) /
                                           sqrt(((double)cols * uu - u * u) * ((double)cols * vv - v * v))};
        for (size_t metric = 0; metric < G_N_ELEMENTS(want); metric++) {
            g_autoptr(Matrix) distances = metric_distances(values, (Metric)metric, centre, items, NULL);
            assert_near(matrix_row(distances, 1)[N - 1], want[metric], 1e-12);
        }
    }
}

TEST(metrics_follow_their_formulas_for_few_columns_and_many) {
    check_formulas(9);
    check_formulas(2100);
}

TEST(tables_are_told_apart_by_their_contents) {
    table("t.csv", "item,x,y\nb.png,0,4\na.png,3,0\nc.png,1,1\n");
    assert_near(between("", "t.csv", "ab"), 1, 1e-15);
    assert_near(between("euclidean:", "t.csv", "ab"), 5, 1e-15);
    table("t.csv", "item;size\na;2,5\nb;7\n");
    assert_near(between("", "t.csv", "ab"), 4.5, 0);
    table("t.csv", "item,legs,wings,fins\na,0,2,0\nb,2,0,0\nc,4,1,0\n"); /* z: (-1, 1), (0, -1), (1, 0) */
    assert_near(between("parts:", "t.csv", "ac"), 1 + sqrt(0.5), 1e-14);
    table("t.csv", "item,Category,habitat\na,Bird,sea\nb,bird ,land\nc,dog,land\n");
    assert_near(between("", "t.csv", "ab"), 0, 0);
    assert_near(between("", "t.csv", "bc"), 1, 0);
    assert_near(between("", "t.csv#habitat", "bc"), 0, 0);
    table("t.csv", "item,category\na,1\nb,3\n");
    assert_near(between("", "t.csv", "ab"), 1, 0);
    const char *const distances[] = {
        "item,c,a,b\na,5,0,3\nb,4,3,0\nc,0,5,4\n",
        "\"\",\"a\",\"b\",\"c\"\n\"a\",0,3,5\n\"b\",3,0,4\n\"c\",5,4,0\n",
        "item,V1,V2,V3\na,0,3,5\nb,3,0,4\nc,5,4,0\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(distances); i++) {
        table("t.csv", distances[i]);
        assert_near(between("", "t.csv", "cb"), 4, 0);
    }
}

TEST(what_has_no_answer_is_refused_by_name) {
    const char *const tables[][2] = {
        {"item,a,b\na,1,0.3\nb,0.3,1\n", "if these are similarities"},
        {"item,a,b\na,0,2\nb,3,0\n", "but back it is 2"},
        {"item,x,y,z\na,1,2,3\nb,0,0,0\n", "\"b\" has only zeros"},
        {"item,x,y,z\na,1,2,3\nb,1,,3\n", "y is missing"},
        {"item,x,y,z\na,1,2,3\nc,1,2,3\n", "no single match for 1 of 2 items: \"b\""},
        {"item,a,b\na,0,2\nb,2,0\nTotal,2,2\n", "3 rows and 2 columns"},
        {"item,x\na,about 1\nb,2\n", "not a plain number"},
        {"item,x\na,1\na,2\n", "listed twice"},
        {"item,family,size\na,x,1\nb,y,2\n", "#family"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        table("bad.csv", tables[i][0]);
        assert_refused("", "bad.csv", tables[i][1]);
    }
    g_autoptr(Image) page = page_new(9, 8), other = page_new(8, 9);
    save(page, "blank", "a.png");
    save(page, "blank", "b.png");
    assert_refused("hu:", "blank", "a.png is all white");
    assert_refused("overlap:", "blank", "\"a\" is blank");
    assert_refused("high:", "blank", "\"a\" has only zeros");
    assert_refused("", "blank", "say which features");
    assert_refused("hue:", "blank", "before a colon can come");
    save(other, "blank", "b.png");
    assert_refused("low:", "blank", "b.png is 8 x 9 but a.png is 9 x 8");
}

TEST(the_rows_of_a_npy_are_never_guessed) {
    table("sizes.csv", "item,size\nb,1\na,2\nc,6\n");
    g_autoptr(Features) features = compute("parts", "sizes.csv", NULL);
    g_autofree char *path = scratch_path("z.npy"), *rows = feature_file_rows_path(path);
    assert_true(feature_file_write(path, features, NULL));
    assert_near(between("euclidean:", "z.npy", "ac"), 4 / sqrt(7), 1e-15);
    assert_int_equal(remove(rows), 0);
    assert_refused("", "z.npy", "does not say which item each row is");
    table("rows.txt", "a\nb\n");
    assert_refused("", "z.npy", "rows.txt lists 2 items");
    table("rows.txt", "\uFEFFa.png\r\nb.png\r\nc.png\r\n\r\n");
    assert_near(between("", "z.npy", "ac"), 5 / sqrt(7), 1e-15);
}

TEST(cleaning_finds_faint_ink_on_grainy_paper_and_centres_it) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Image) page = page_new(400, 200);
    for (size_t i = 0; i < page->width * page->height; i++)
        page->pixels[i] = (uint8_t)g_rand_int_range(random, 210, 240);
    CleanOptions options = {.crop[SIDE_TOP] = 0.1, .size = 200};
    CleanFindings found;
    image_free(clean_drawing(page, &options, &found));
    assert_int_equal(found.ink, 0);

    paint(page, 0, 0, 60, 10, 0);    /* a label, which the crop removes */
    paint(page, 300, 50, 1, 1, 130); /* a speck */
    paint(page, 31, 150, 20, 8, 140);
    g_autoptr(Image) drawing = clean_drawing(page, &options, &found), want = page_new(200, 200);
    paint(want, 95, 98, 10, 4, 0);
    assert_memory_equal(drawing->pixels, want->pixels, 40000);
    assert_false(found.at_edge);

    options = (CleanOptions){.crop[SIDE_TOP] = 0.1, .threshold = 141, .trim = true, .size = 44};
    g_autoptr(Image) trimmed = clean_drawing(page, &options, &found), large = page_new(44, 44);
    paint(large, 2, 14, 40, 16, 0);
    assert_memory_equal(trimmed->pixels, large->pixels, 1936);
    image_free(clean_drawing(page, &(CleanOptions){.size = 50}, &found));
    assert_true(found.at_edge);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hu_moments_of_a_rectangle_wherever_it_lies),
        cmocka_unit_test(a_mirror_changes_only_the_sign_of_the_seventh_moment),
        cmocka_unit_test(the_hu_distance_skips_small_moments_only_with_the_cutoff),
        cmocka_unit_test(the_filters_are_the_fourier_transform_with_317_coefficients),
        cmocka_unit_test(overlap_fills_what_is_closed_and_names_what_is_open),
        cmocka_unit_test(pixel_distances_count_the_pixels_that_differ),
        cmocka_unit_test(a_saved_file_gives_the_distances_of_its_kind),
        cmocka_unit_test(metrics_follow_their_formulas_for_few_columns_and_many),
        cmocka_unit_test(tables_are_told_apart_by_their_contents),
        cmocka_unit_test(what_has_no_answer_is_refused_by_name),
        cmocka_unit_test(the_rows_of_a_npy_are_never_guessed),
        cmocka_unit_test(cleaning_finds_faint_ink_on_grainy_paper_and_centres_it),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
