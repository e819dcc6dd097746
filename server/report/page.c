#include "report/page.h"

#include "io/output.h"
#include "system/embedded.h"

#define GAP "<!-- filled in by Tercet -->"
#define SIGNATURE "<meta name=\"generator\" content=\"Tercet\""

enum { SIGNATURE_WITHIN = 400 };

bool page_check_path(const char *path, GError **error) {
    if (g_str_equal(path, "-"))
        return tercet_fail(error, TERCET_ERROR_USAGE, "the page needs a file, not standard output");
    g_autoptr(GMappedFile) old =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    const size_t size = old ? MIN(g_mapped_file_get_length(old), SIGNATURE_WITHIN) : 0;
    if (size && !g_strstr_len(g_mapped_file_get_contents(old), (gssize)size, SIGNATURE))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s is not an earlier report or plot, so it is left alone; choose another name",
                           path);
    g_autoptr(Output) output = output_open(path, error);
    return output;
}

static void put_text(FILE *file, const char *text) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    fputs(escaped, file);
}

static void put_section(FILE *file, const json_t *contents, const char *key, const char *heading) {
    const json_t *paragraphs = json_object_get(contents, key);
    if (!json_array_size(paragraphs))
        return;
    fprintf(file, "<section id=\"%s\"><h2>%s</h2>\n", key, heading);
    for (size_t i = 0; i < json_array_size(paragraphs); i++) {
        fputs("<p>", file);
        put_text(file, json_string_value(json_array_get(paragraphs, i)));
        fputs("</p>\n", file);
    }
    fputs("</section>\n", file);
}

/* Without a "<", nothing in the JSON can end its element. */
static int put_json_piece(const char *piece, size_t size, void *file) {
    for (const char *angle; (angle = memchr(piece, '<', size)); piece = angle + 1) {
        fwrite(piece, 1, (size_t)(angle - piece), file);
        fputs("\\u003c", file);
        size -= (size_t)(angle - piece) + 1;
    }
    fwrite(piece, 1, size, file);
    return 0;
}

/* Copies the template up to its next gap, and returns what follows that. */
static const char *put_template(FILE *file, const char *rest) {
    const char *gap = strstr(rest, GAP);
    fwrite(rest, 1, (size_t)(gap - rest), file);
    return gap + strlen(GAP);
}

bool page_write(const char *path, const json_t *contents, GError **error) {
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return false;
    FILE *file = output_file(output);
    const char *rest = put_template(file, embedded_find("web/report/report.html")->start);
    put_text(file, json_text_at(contents, "title"));
    rest = put_template(file, rest);
    put_text(file, json_text_at(contents, "title"));
    rest = put_template(file, rest);
    put_section(file, contents, "methods", "Methods");
    put_section(file, contents, "references", "References");
    fputs("<script id=\"contents\" type=\"application/json\">", file);
    json_dump_callback(contents, put_json_piece, file, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputs("</script>", file);
    fputs(rest, file);
    return output_commit(output, error);
}
