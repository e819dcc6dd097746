#include "../support/unit.h"

#include "base/rng.h"
#include "media/image_encode.h"
#include "media/png_chunks.h"

#include <png.h>

/* Written by Pillow. On white, each shows red, green and blue above white, mid grey and black, or their
 * greys. */
static const uint8_t greys[] = {76, 150, 29, 255, 127, 0};
static const struct {
    const char *base64;
    int tolerance;
    bool animated;
} samples[] = {
    /* PNG with alpha */
    {"iVBORw0KGgoAAAANSUhEUgAAAAMAAAACCAYAAACddGYaAAAAGUlEQVR4nC3BsQEAAAjDIE7383QRRBLlHRp1Jwd6MH6+BgAAAABJ"
     "RU5ErkJggg==",
     0, false},
    /* PNG with a 4-bit palette */
    {"iVBORw0KGgoAAAANSUhEUgAAAAMAAAACBAMAAABvWnspAAAAElBMVEX/AAAA/wAAAP8JCQl/f38AAAA7RmAlAAAABHRSTlP///8A"
     "QCqp9AAAAA5JREFUeJxjZJRnMZYBAAEbAHURyWY/AAAAAElFTkSuQmCC",
     0, false},
    /* 16-bit PNG, whose low bytes are 255 */
    {"iVBORw0KGgoAAAANSUhEUgAAAAMAAAACEAAAAADoj+WFAAAAF0lEQVR4nGPw+T/tv+x/ps0MLxkeMwAAMu0GfvpvR8wAAAAASUVO"
     "RK5CYII=",
     0, false},
    /* JPEG stored on its side */
    {"/9j/4AAQSkZJRgABAQAAAQABAAD/4QAiRXhpZgAATU0AKgAAAAgAAQESAAMAAAABAAYAAAAAAAD/2wBDAAEBAQEBAQEBAQEBAQEB"
     "AQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/wAALCAADAAIBAREA/8QAFAABAAAAAAAA"
     "AAAAAAAAAAAACf/EAB0QAAICAwEBAQAAAAAAAAAAAAQFBgcBAwgJExT/2gAIAQEAAD8Afnk7xI8nLb5Y5ptawuDqBkM+s3n+mrCn"
     "D/MaKV5eTCaV1HJJJnGViVktTLss3TI03IClcAsD+/5wAhRderRr/9k=",
     1, false},
    /* CMYK JPEG */
    {"/9j/7gAOQWRvYmUAZAAAAAAA/9sAQwABAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"
     "AQEBAQEBAQEBAQEB/8AAFAgAAgADBEMRAE0RAFkRAEsRAP/EABUAAQEAAAAAAAAAAAAAAAAAAAoJ/8QAIBAAAgMAAwEBAAMAAAAA"
     "AAAABQYDBAcCCAkVARMUFv/aAA4EQwBNAFkASwAAPwBjLZ5k+bb61Mz09efPSB0dnRgMtji4tnVDBmNqbGpjI2TDCzMzCYQbhc8w"
     "HS9y4UMmSly0RKEbVm9esz2Z5ZeTGWbzJ823QjWMOPnz0gbC9NfU1OmUZuqGDHiNVVQlUMioqzWvFEG1ZgX0tJXF5OUw0UvEcuKo"
     "IMvB61MQLo04HcZbk+WYciAstxTNM/x/Mlf6f+ZzrLU1cz9EXftmCDEZ+EoqY0QviPrsBcqdJ/PH1/75gmQJ2v5bt2zPLEz249IP"
     "Q/KPWDvRnOW99O5+a56o7gVEqiIgdo9wTk1YFRhgssYxeV115HBAo+OWWWThSG0a1bjJJJz4x/nLny/f3//Z",
     2, false},
    /* GIF with a clear colour */
    {"R0lGODlhAwACAIIAAP8AAAD/AAAA/wkJCX9/fwAAAAAAAAAAACH5BAEAAAMALAAAAAADAAIAAAgJAAEEEDCAQIGAADs=", 0,
     false},
    /* WebP with alpha */
    {"UklGRjoAAABXRUJQVlA4TC0AAAAvAkAAEC8gEEjaH3oNAUGR/6MJCIr8H01AUHTdcgGYLY0EAQmZik2GiOh/5AAA", 0, false},
    /* Animated PNG */
    {"iVBORw0KGgoAAAANSUhEUgAAAAMAAAACCAYAAACddGYaAAAACGFjVEwAAAACAAAAAPONk3AAAAAaZmNUTAAAAAAAAAADAAAAAgAA"
     "AAAAAAAAAAAAAQAADoOaCQAAABlJREFUeJwtwbEBAAAIwyBO9/N0EUQS5R0adScHejB+vgYAAAAaZmNUTAAAAAEAAAADAAAAAgAA"
     "AAAAAAAAAAAAAQAAlfBw3QAAABdmZEFUAAAAAnicY/zPwPCfAQqYGJAAAC8fAgIWPJQUAAAAAElFTkSuQmCC",
     0, true},
    /* Animated WebP */
    {"UklGRqAAAABXRUJQVlA4WAoAAAASAAAAAgAAAQAAQU5JTQYAAAAAAAAAAABBTk1GQgAAAAAAAAAAAAIAAAEAAAAAAAJWUDhMKgAA"
     "AC8CQAAQLyAQSNofeo35FxAU+T+agKDoOdMDMGJLAYEAZaw44JSI/se7AEFOTUYqAAAAAAAAAAAAAgAAAQAAAAAAAFZQOEwSAAAA"
     "LwJAABAPEPMf8x+MGxxE9D8E",
     0, true},
    /* Animated GIF */
    {"R0lGODlhAwACAIIAAP8AAAD/AAAA/wkJCX9/fwAAAAAAAAAAACH5BAEAAAMALAAAAAADAAIAAAgJAAEEEDCAQIGAACH5BAEAAAMA"
     "LAAAAAADAAIAAAgGAAEIHBgQADs=",
     0, true},
};

TEST(every_format_gives_the_same_picture) {
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        size_t size;
        g_autofree uint8_t *data = g_base64_decode(samples[i].base64, &size);
        g_autoptr(Image) grey = image_decode(data, size, IMAGE_GREY, NULL);
        g_autoptr(Image) rgb = image_decode(data, size, IMAGE_RGB, NULL);
        ImageSize found;
        assert_true(grey && rgb && image_size(data, size, &found, NULL));
        assert_true(found.width == 3 && found.height == 2 && grey->width == 3 && grey->height == 2);
        assert_int_equal(grey->animated, samples[i].animated);
        for (size_t at = 0; at < sizeof greys; at++) {
            const uint8_t *pixel = rgb->pixels + 3 * at;
            assert_near(grey->pixels[at], greys[at], samples[i].tolerance);
            assert_near(0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2], greys[at],
                        samples[i].tolerance + 0.5);
        }
    }
}

static void append_written(png_structp png, png_bytep bytes, size_t size) {
    put(png_get_io_ptr(png), bytes, size);
}

static GString *written_by_libpng(const Image *image, int interlace) {
    GString *file = g_string_new(NULL);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, append_written, NULL);
    png_set_IHDR(png, info, image->width, image->height, 8,
                 image->channels == IMAGE_RGB ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, interlace, 0, 0);
    png_write_info(png, info);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (size_t y = 0; y < image->height; y++)
            png_write_row(png, image->pixels + y * image->width * image->channels);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return file;
}

/* 254 x 257 greys fill one stored block exactly. */
TEST(pngs_pass_to_and_from_libpng_unchanged) {
    Rng rng = {1};
    const Image shapes[] = {{1, 1, 1, NULL, false},
                            {1, 300, 3, NULL, false},
                            {254, 257, 1, NULL, false},
                            {301, 203, 3, NULL, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        Image image = shapes[i];
        const size_t size = image.width * image.height * image.channels;
        g_autofree uint8_t *pixels = image.pixels = g_malloc(size), *read = g_malloc(size);
        for (size_t at = 0; at < size; at++)
            pixels[at] = at % 999 < 500 ? 255 : (uint8_t)(256 * rng_uniform(&rng));
        for (int interlace = 0; interlace < 2; interlace++) {
            g_autoptr(GString) file = written_by_libpng(&image, interlace);
            g_autoptr(GString) plain = png_uncompressed((uint8_t *)file->str, file->len);
            g_autoptr(Image) decoded = image_decode((uint8_t *)file->str, file->len, IMAGE_OWN_COLOURS, NULL);
            assert_true(plain && decoded);
            assert_memory_equal(decoded->pixels, pixels, size);
        }
        g_autoptr(GBytes) ours = image_encode(&image);
        png_image png = {.version = PNG_IMAGE_VERSION};
        assert_true(
            png_image_begin_read_from_memory(&png, g_bytes_get_data(ours, NULL), g_bytes_get_size(ours)));
        assert_true(png_image_finish_read(&png, NULL, read, 0, NULL) && !png.warning_or_error);
        assert_memory_equal(read, pixels, size);
    }
}

TEST(a_file_cut_short_is_refused_or_loses_no_pixel) {
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        size_t size;
        g_autofree uint8_t *data = g_base64_decode(samples[i].base64, &size);
        g_autoptr(Image) whole = image_decode(data, size, IMAGE_GREY, NULL);
        while (size-- > 1) {
            g_autofree uint8_t *cut = g_memdup2(data, size);
            g_autoptr(GError) error = NULL;
            g_autoptr(Image) image = image_decode(cut, size, IMAGE_GREY, &error);
            assert_true(image ? !error && memcmp(image->pixels, whole->pixels, sizeof greys) == 0
                              : error != NULL);
        }
    }
}

TEST(a_changed_bit_gives_an_error_or_the_size_in_the_header) {
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        size_t size;
        g_autofree uint8_t *data = g_base64_decode(samples[i].base64, &size);
        for (size_t bit = 0; bit < 8 * size; bit++) {
            data[bit / 8] ^= 1 << bit % 8;
            g_autoptr(GError) error = NULL;
            ImageSize found = {0};
            const bool huge = image_size(data, size, &found, NULL) && found.width * found.height > 1e5;
            g_autoptr(Image) image = huge ? NULL : image_decode(data, size, IMAGE_RGB, &error);
            assert_true(image ? !error && image->width == found.width && image->height == found.height
                              : huge || error);
            data[bit / 8] ^= 1 << bit % 8;
        }
    }
}

TEST(the_pixel_limit_is_checked_before_decoding) {
    static const uint8_t gif[] =
        "GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\1\0\1\0\0\2\2D\1\0;";
    GError *error = NULL;
    assert_null(image_decode(gif, sizeof gif, IMAGE_RGB, &error));
    assert_error_says(error, "is 65535 by 65535 pixels, over the limit of 128 million");
}

TEST(an_svg_has_the_size_that_it_states) {
    static const struct {
        const char *attributes;
        double width, height;
    } drawings[] = {{"width='30' height=' 20px ' viewBox='0 0 1 1'", 30, 20},
                    {"width='25.4mm' height='36pt'", 96, 48},
                    {"width='100%' height='100%' viewBox='-5,-5, 1.5,0.5'", 1.5, 0.5},
                    {"height='10' viewBox='0 0 4 2'", 20, 10},
                    {"width='-3' height='nan' viewBox='0 0 4'", 0, 0},
                    {"", 0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(drawings); i++) {
        g_autofree char *svg =
            g_strdup_printf("<svg %s><svg width='7' height='7'/></svg>", drawings[i].attributes);
        ImageSize found;
        assert_true(image_size((uint8_t *)svg, strlen(svg), &found, NULL));
        assert_near(found.width, drawings[i].width, 1e-9);
        assert_near(found.height, drawings[i].height, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_picture),
        cmocka_unit_test(pngs_pass_to_and_from_libpng_unchanged),
        cmocka_unit_test(a_file_cut_short_is_refused_or_loses_no_pixel),
        cmocka_unit_test(a_changed_bit_gives_an_error_or_the_size_in_the_header),
        cmocka_unit_test(the_pixel_limit_is_checked_before_decoding),
        cmocka_unit_test(an_svg_has_the_size_that_it_states),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
