/* Judgments in every format and container. What is read must be written, and read back the same. */
#include "harness.h"

#include "io/judgment_reader.h"
#include "io/judgment_writer.h"

#include <stdlib.h>

static Judgments *read_file(const char *path, const char *columns, const char *encoding, GError **error) {
    g_autoptr(Judgments) judgments = judgments_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    const char *format;
    return judgments_read(judgments, path, &(ReadOptions){columns, encoding, notes}, &format, error)
               ? g_steal_pointer(&judgments)
               : NULL;
}

static char *written(const Judgments *judgments) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    judgments_write(file, judgments);
    fclose(file);
    return text;
}

static void check_round_trip(const Judgments *judgments) {
    g_autofree char *text = written(judgments);
    g_autoptr(GError) error = NULL;
    g_autoptr(Judgments) again = read_file(scratch_file("again.csv", text, strlen(text)), NULL, NULL, &error);
    if (!again)
        g_error("%s, in:\n%s", error->message, text);
    g_autofree char *text_again = written(again);
    g_assert_cmpstr(text, ==, text_again);
}

void fuzz_one(const uint8_t *data, size_t size) {
    g_autoptr(GArray) parts = parts_split(data, size);
    const char *path =
        parts->len ? parts_zip(parts, "table.zip", NULL) : scratch_file("table.csv", data, size);
    const char *encoding = size && data[0] == 0xff   ? "utf-16"
                           : size && data[0] == 0xe9 ? "windows-1252"
                                                     : NULL;
    static const char *const columns[] = {NULL, "winner,loser,head", "kept,kept,odd"};
    GError *error = NULL;
    g_autoptr(Judgments) judgments = read_file(path, columns[size % G_N_ELEMENTS(columns)], encoding, &error);
    if (outcome(judgments, &error))
        check_round_trip(judgments);
}
