#include "../support/unit.h"

#include "base/rng.h"
#include "media/media_format.h"

/* The EXIF blocks say "turn a quarter clockwise"; the full one also has a name in it. PNG checksums are
 * zlib's. */
#define EXIF_FULL "II\52\0\10\0\0\0\2\0\17\1\2\0\4\0\0\0Ann\0\22\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0"
#define EXIF_TURN "MM\0\52\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0"
#define PNG_HEAD "\211PNG\15\12\32\12\0\0\0\15IHDR\0\0\0\1\0\0\0\1\10\0\0\0\0\72\176\233U"
#define PNG_LOOK "\0\0\0\4gAMA\0\0\261\217\13\374a\5\0\0\0\2tRNS\0\0v\223\315\70"
#define PNG_TEXT "\0\0\0\12tEXtAuthor\0Ann\367\305\376\357"
#define PNG_EXIF_FULL                                                                                        \
    "\0\0\0\46eXIfII\52\0\10\0\0\0\2\0\17\1\2\0\4\0\0\0Ann\0\22\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0F\54n\173"
#define PNG_EXIF_TURN "\0\0\0\32eXIfMM\0\52\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0\326gKi"
#define PNG_PIXELS "\0\0\0\12IDATx\234ch\0\0\0\202\0\201w\315r\266"
#define PNG_END "\0\0\0\0IEND\256B`\202"

#define JPEG_JFIF(length, thumbnail) "\xff\xd8\xff\xe0\0" length "JFIF\0\1\1\0\0\1\0\1" thumbnail
#define JPEG_COLOUR                                                                                          \
    "\xff\xe2\0\x11ICC_PROFILE\0\1\1p"                                                                       \
    "\xff\xee\0\16Adobe\0d\0\0\0\0\1"
#define JPEG_FRAME(kind) "\xff" kind "\0\13\10\0\1\0\1\1\1\21\0"
#define JPEG_SCAN                                                                                            \
    "\xff\xda\0\10\1\1\0\0\77\0"                                                                             \
    "p\xff\0q\xff\xd0r"
#define JPEG_COMMENT "\xff\xfe\0\5Ann"

#define GIF_HEAD                                                                                             \
    "GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff"                                                               \
    "!\xff\vNETSCAPE2.0\3\1\0\0\0"
#define GIF_FRAME                                                                                            \
    "!\xf9\4\1\12\0\0\0"                                                                                     \
    ",\0\0\0\0\1\0\1\0\0\2\2D\1\0"

#define WEBP_HEAD(length, flags) "RIFF" length "\0\0\0WEBPVP8X\12\0\0\0" flags "\0\0\0\0\0\0\0\0\0"
#define WEBP_PIXELS "VP8L\5\0\0\0/\0\0\0\0\0"

#define SVG "<svg xmlns=\"http://www.w3.org/2000/svg\""

typedef struct {
    const char *data;
    size_t size;
} Bytes;
#define BYTES(literal)                                                                                       \
    { literal, sizeof(literal) - 1 }

static const struct {
    const char *extension;
    Bytes original, clean;
} samples[] = {
    {"png", BYTES(PNG_HEAD PNG_TEXT PNG_LOOK PNG_EXIF_FULL PNG_PIXELS PNG_TEXT PNG_END "Ann"),
     BYTES(PNG_HEAD PNG_LOOK PNG_EXIF_TURN PNG_PIXELS PNG_END)},
    {"jpg",
     BYTES(JPEG_JFIF("\23", "\1\1Ann") "\xff\xe1\0\56Exif\0\0" EXIF_FULL "\xff\xe1\0\11http://"
                                       "\xff\xed\0\5Ann" JPEG_COLOUR JPEG_FRAME("\xc2")
                                           JPEG_SCAN JPEG_COMMENT JPEG_SCAN "\xff\xd9"
                                                                            "Ann"),
     BYTES(JPEG_JFIF("\20", "\0\0") "\xff\xe1\0\42Exif\0\0" EXIF_TURN JPEG_COLOUR JPEG_FRAME("\xc2")
               JPEG_SCAN JPEG_SCAN "\xff\xd9")},
    {"gif", BYTES(GIF_HEAD "!\xfe\3Ann\0" GIF_FRAME "!\xff\vXMP DataXMP\3Ann\0" GIF_FRAME ";Ann"),
     BYTES(GIF_HEAD GIF_FRAME GIF_FRAME ";")},
    {"webp", BYTES(WEBP_HEAD("\136", "\34") WEBP_PIXELS "EXIF\46\0\0\0" EXIF_FULL "XMP \3\0\0\0Ann\0"),
     BYTES(WEBP_HEAD("\106", "\30") WEBP_PIXELS "EXIF\32\0\0\0" EXIF_TURN)},
    {"svg",
     BYTES("<?xml version='1.0' encoding='ISO-8859-1'?><!-- Ann --><!DOCTYPE svg [<!ENTITY ink 'red'>]>" SVG
           " xmlns:s='urn:sodipodi' s:docname='Ann.svg' xmlns:xlink='http://www.w3.org/1999/xlink'>"
           "<title>Ann</title><metadata><g>Ann</g></metadata><s:namedview><g/></s:namedview>"
           "<g id='Ann 5'/><text id='a' fill='&ink;' data-name='Ann'>caf\xe9 <![CDATA[<&]]></text><use "
           "xlink:href='#a'/></svg>"),
     BYTES(SVG " xmlns:xlink=\"http://www.w3.org/1999/xlink\"><g></g><text id=\"a\" fill=\"red\">café "
               "&#60;&#38;</text>"
               "<use xlink:href=\"#a\"></use></svg>")},
};

/* Works on a copy of the exact size, so that the sanitizer sees any read past the end. */
static GString *clean(Bytes bytes, GError **error) {
    g_autofree uint8_t *data = g_memdup2(bytes.data, bytes.size);
    const MediaFormat *format = media_format_of(data, bytes.size);
    g_autoptr(GString) out = g_string_new(NULL);
    return format && format->clean(data, bytes.size, out, error) ? g_steal_pointer(&out) : NULL;
}

static void assert_cleans_to(Bytes original, Bytes want) {
    g_autoptr(GString) got = clean(original, NULL);
    assert_non_null(got);
    assert_int_equal(got->len, want.size);
    assert_memory_equal(got->str, want.data, want.size);
}

TEST(metadata_goes_and_the_picture_stays) {
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        const Bytes original = samples[i].original;
        assert_string_equal(media_format_of((uint8_t *)original.data, original.size)->extension,
                            samples[i].extension);
        assert_cleans_to(original, samples[i].clean);
        assert_cleans_to(samples[i].clean, samples[i].clean);
    }
}

TEST(a_picture_within_an_svg_is_cleaned_too) {
    const Bytes original = samples[0].original, bare = samples[0].clean;
    g_autofree char *before = g_base64_encode((uint8_t *)original.data, original.size);
    g_autofree char *after = g_base64_encode((uint8_t *)bare.data, bare.size);
    g_autofree char *svg = g_strdup_printf(SVG "><image href='data:image/png;base64,%s'/></svg>", before);
    g_autofree char *want =
        g_strdup_printf(SVG "><image href=\"data:image/png;base64,%s\"></image></svg>", after);
    assert_cleans_to((Bytes){svg, strlen(svg)}, (Bytes){want, strlen(want)});
}

TEST(what_a_browser_would_not_show_is_refused_with_the_cause) {
    const struct {
        Bytes bytes;
        const char *cause;
    } cases[] = {
        {BYTES(PNG_HEAD PNG_END), "no picture"},
        {BYTES(PNG_HEAD "\0\0\0\1IDATpqrst" PNG_END), "checksum"},
        {BYTES("\xff\xd8" JPEG_FRAME("\xc9") JPEG_SCAN "\xff\xd9"), "arithmetic"},
        {BYTES("<svg><g/></svg>"), "xmlns"},
        {BYTES(SVG ">\n<g></svg>"), "line 2"},
        {BYTES(SVG "><image href='scan.png'/></svg>"), "links to the picture \"scan.png\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_null(clean(cases[i].bytes, &error));
        assert_error_says(error, cases[i].cause);
    }
    const char page[] = "<html>" SVG "/></html>";
    assert_null(media_format_of((uint8_t *)page, strlen(page)));
}

TEST(a_file_that_is_cut_short_is_refused) {
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        /* A GIF that ends after a whole frame is a shorter animation. */
        const bool is_gif = g_str_equal(samples[i].extension, "gif");
        const size_t whole = is_gif ? sizeof(GIF_HEAD GIF_FRAME) - 1 : samples[i].clean.size;
        for (size_t size = 0; size < whole; size++)
            assert_null(clean((Bytes){samples[i].clean.data, size}, NULL));
    }
}

TEST(damaged_files_are_refused_or_give_a_clean_file) {
    Rng rng = rng_stream(1, 0);
    for (size_t round = 0; round < 10000; round++) {
        const Bytes original = samples[round % G_N_ELEMENTS(samples)].original;
        g_autofree char *data = g_memdup2(original.data, original.size);
        for (size_t changes = 1 + rng_below(&rng, 3); changes > 0; changes--)
            data[rng_below(&rng, original.size)] = (char)rng_next(&rng);
        g_autoptr(GString) once = clean((Bytes){data, original.size}, NULL);
        if (once)
            assert_cleans_to((Bytes){once->str, once->len}, (Bytes){once->str, once->len});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metadata_goes_and_the_picture_stays),
        cmocka_unit_test(a_picture_within_an_svg_is_cleaned_too),
        cmocka_unit_test(what_a_browser_would_not_show_is_refused_with_the_cause),
        cmocka_unit_test(a_file_that_is_cut_short_is_refused),
        cmocka_unit_test(damaged_files_are_refused_or_give_a_clean_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
