#include "cli/shared/further_output.h"
#include "features/clean.h"
#include "features/image_set.h"
#include "io/item_table.h"
#include "media/image_encode.h"

enum { DEFAULT_SIZE = 450, MAX_SIZE = 4096, THUMBNAIL = 128 };

typedef struct {
    GBytes *png;
    char *figure; /* for the contact sheet */
} Cleaned;

typedef struct {
    CleanOptions options;
    ImageSet *images;
    Names *names; /* of the new files */
    Cleaned *cleaned;
    bool *blank, *at_edge;
} Cleaning;

static void cleaning_clear(Cleaning *cleaning) {
    for (size_t i = 0; cleaning->cleaned && i < image_set_count(cleaning->images); i++) {
        g_bytes_unref(cleaning->cleaned[i].png);
        g_free(cleaning->cleaned[i].figure);
    }
    g_free(cleaning->cleaned);
    g_free(cleaning->blank);
    g_free(cleaning->at_edge);
    names_free(cleaning->names);
    image_set_free(cleaning->images);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cleaning, cleaning_clear)

static bool parse_crop(const char *text, double *crop, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text ? text : "0", ",", -1);
    const size_t count = g_strv_length(parts);
    bool ok = count == 1 || count == SIDES;
    for (size_t side = 0; ok && side < SIDES; side++) {
        const char *part = g_strstrip(parts[side % count]);
        char *end;
        crop[side] = g_ascii_strtod(part, &end) / 100;
        ok = end > part && (!*end || g_str_equal(end, "%")) && crop[side] >= 0;
    }
    return (ok && crop[SIDE_TOP] + crop[SIDE_BOTTOM] <= 0.99 && crop[SIDE_LEFT] + crop[SIDE_RIGHT] <= 0.99) ||
           tercet_fail(error, TERCET_ERROR_USAGE,
                       "--crop takes one percentage, or four as TOP,RIGHT,BOTTOM,LEFT, and must leave some "
                       "of the page");
}

static bool name_files(Cleaning *cleaning, GError **error) {
    cleaning->names = names_new();
    for (size_t i = 0; i < image_set_count(cleaning->images); i++) {
        const char *old = image_set_name(cleaning->images, i);
        g_autofree char *name = g_strdup_printf("%.*s.png", (int)item_stem_size(old), old);
        const size_t earlier = names_add(cleaning->names, name);
        if (earlier < i)
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s and %s would both become %s; rename one",
                               image_set_name(cleaning->images, earlier), old, name);
    }
    return true;
}

static char *thumbnail_base64(const Image *image) {
    g_autoptr(Image) small = clean_thumbnail(image, THUMBNAIL);
    g_autoptr(GBytes) png = image_encode(small);
    return g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
}

static bool clean_one(Image *page, size_t index, void *user, G_GNUC_UNUSED GError **error) {
    const Cleaning *cleaning = user;
    CleanFindings found;
    g_autoptr(Image) drawing = clean_drawing(page, &cleaning->options, &found);
    g_autofree char *before = thumbnail_base64(page), *after = thumbnail_base64(drawing);
    cleaning->cleaned[index].png = image_encode(drawing);

    cleaning->blank[index] = found.ink == 0;
    cleaning->at_edge[index] = found.at_edge;
    const char *warning = found.at_edge ? "ink at the edge" : "";
    cleaning->cleaned[index].figure = g_markup_printf_escaped(
        "<figure><img alt=\"Before\" src=\"data:image/png;base64,%s\"><img alt=\"After\" "
        "src=\"data:image/png;base64,%s\"><figcaption>%s<br>threshold %d "
        "<strong>%s</strong></figcaption></figure>\n",
        before, after, image_set_name(cleaning->images, index), found.threshold,
        found.ink ? warning : "blank");
    return true;
}

static bool write_drawing(const char *folder, const char *name, GBytes *png, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *parent = g_path_get_dirname(path);
    return output_make_folder(parent, error) && image_write_encoded(png, path, error);
}

static bool write_all(const Cleaning *cleaning, const char *folder, const char *sheet_path, GError **error) {
    for (uint32_t i = 0; i < names_count(cleaning->names); i++)
        if (!write_drawing(folder, names_get(cleaning->names, i), cleaning->cleaned[i].png, error))
            return false;
    g_autoptr(Output) sheet = output_open(sheet_path, error);
    if (!sheet)
        return false;
    fprintf(output_file(sheet),
            "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><title>Contact sheet</title><style>"
            "body{font:12px system-ui,sans-serif;margin:16px}main{display:flex;flex-wrap:wrap;gap:14px}"
            "figure{margin:0;width:%dpx;overflow-wrap:anywhere;break-inside:avoid}img{border:1px solid #bbb}"
            "strong{color:#b00020}</style><h1>Each page, before and after</h1><main>\n",
            2 * THUMBNAIL + 4);
    for (size_t i = 0; i < names_count(cleaning->names); i++)
        fputs(cleaning->cleaned[i].figure, output_file(sheet));
    fputs("</main></html>\n", output_file(sheet));
    return output_commit(sheet, error);
}

/* Originals must be safe, and an earlier run's drawings must not pass for this one's. */
static bool check_folder(const char *folder, const char *input, GError **error) {
    g_autofree char *real = realpath(input, NULL), *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *inside = g_strconcat(real, "/", NULL);
    if (same_file(folder, input) || (real && g_str_has_prefix(absolute, inside)))
        return tercet_fail(error, TERCET_ERROR_USAGE, "-o must be outside %s", input);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return !listing || !g_dir_read_name(listing) ||
           tercet_fail(error, TERCET_ERROR_INPUT, "%s is not empty; delete it, or name another folder",
                       folder);
}

static bool run(Cli *cli, GError **error) {
    g_autofree char *folder = NULL, *crop = NULL;
    int size = DEFAULT_SIZE, threshold = 0;
    gboolean trim = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "A new or empty folder for the drawings", "DIR"},
        {"crop", 0, 0, G_OPTION_ARG_FILENAME, &crop, "Percent to cut from all sides, or from each",
         "TOP,RIGHT,BOTTOM,LEFT"},
        {"threshold", 0, 0, G_OPTION_ARG_INT, &threshold,
         "Ink is darker than this (default: chosen for each page)", "1-255"},
        {"trim", 0, 0, G_OPTION_ARG_NONE, &trim, "Enlarge each drawing to fill the square", NULL},
        {"size", 0, 0, G_OPTION_ARG_INT, &size, "The square's side (default: 450)", "PIXELS"},
        {0},
    };
    g_auto(Cleaning) cleaning = {0};
    if (!cli_parse(cli, entries, error) || !parse_crop(crop, cleaning.options.crop, error) ||
        (threshold && !cli_check_range("--threshold", threshold, 1, 255, error)) ||
        !cli_check_range("--size", size, 8, MAX_SIZE, error))
        return false;
    if (!folder || !*folder)
        return tercet_fail(error, TERCET_ERROR_USAGE, "-o must name a folder for the drawings");
    cleaning.options.threshold = threshold;
    cleaning.options.trim = trim;
    cleaning.options.size = (size_t)size;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    cleaning.images = image_set_open(cli->args[0], NULL, notes, error);
    if (!cleaning.images || !check_folder(folder, cli->args[0], error) || !name_files(&cleaning, error))
        return false;

    const size_t count = image_set_count(cleaning.images);
    cleaning.cleaned = g_new0(Cleaned, count);
    cleaning.blank = g_new0(bool, count);
    cleaning.at_edge = g_new0(bool, count);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *sheet = g_strconcat(absolute, "-sheet.html", NULL);
    if (!image_set_visit(cleaning.images, IMAGE_GREY, clean_one, &cleaning, error) ||
        !write_all(&cleaning, folder, sheet, error))
        return false;
    image_set_note(cleaning.images, cleaning.blank, "These pages are blank", notes);
    image_set_note(cleaning.images, cleaning.at_edge,
                   "These have ink at the edge, from a scanning mark or a crop through the drawing", notes);
    cli_say(cli, "Wrote %zu drawing%s of %d x %d to %s\nCheck them on the contact sheet: %s\n", count,
            count == 1 ? "" : "s", size, size, folder, sheet);
    json_t *said = json_array();
    for (size_t i = 0; i < notes->len; i++) {
        cli_say(cli, "%s\n", (const char *)notes->pdata[i]);
        json_array_append_new(said, json_string(notes->pdata[i]));
    }
    return cli_result(cli, json_pack("{sI si ss so}", "items", (json_int_t)count, "size", size, "sheet",
                                     sheet, "notes", said));
}

const Command command_clean = {
    .name = "clean",
    .arguments = "IMAGES -o DIR",
    .min_args = 1,
    .max_args = 1,
    .summary = "Crop, binarise, centre and pad scanned drawings",
    .details =
        "IMAGES is a folder or ZIP. Each drawing becomes a square PNG, and keeps its size on the page\n"
        "unless you give --trim. DIR-sheet.html shows every page before and after.\n\n"
        "Examples:\n"
        "  tercet clean scans -o drawings\n"
        "  tercet clean scans.zip --crop 10,2,2,2 -o drawings\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
