/* Splits delimited text into rows of cells, holding only a small window of the file at a time.
 * It stands in for libcsv, which is too slow for it (make bench BENCH=read shows by how much).
 */
#pragma once
#include "io/source.h"

#define ROW_MAX_BYTES (64 << 20)
#define ROW_MAX_CELLS 1000000
#define CELL_PADDING 32

/* Valid UTF-8 with no NUL in it or after it. At least CELL_PADDING readable bytes follow. */
typedef struct {
    const char *text;
    uint32_t size;
    bool quoted;
} Cell;

/* The arguments for a "%.*s" in a message, cut short between characters. */
#define CELL_SHOWN(cell) cell_shown_size(cell), (cell).text
int cell_shown_size(Cell cell);

/* In any letter case. */
static inline bool cell_is(Cell cell, const char *word) {
    return cell.size == strlen(word) && g_ascii_strncasecmp(cell.text, word, cell.size) == 0;
}

typedef enum { ROW_READ, ROW_END, ROW_FAILED } RowStatus;

typedef struct {
    const char *name; /* of the file, for messages */
    char separator;   /* a space stands for any run of them */

    /* The current row, valid until the next is read. */
    Cell *cells;
    size_t count;
    size_t line; /* where it starts, from 1 */

    /* Where the next row starts. While `pinned`, the window keeps the start of the file, so that these
     * two can be set back to go over it again. */
    size_t offset, next_line;
    bool pinned;

    Source *source;
    bool more;       /* is still to come into the window */
    GError *failure; /* of the source, which every later read repeats */
    char *window, *unquoted;
    size_t size, capacity, cell_capacity;
} RowReader;

/* Takes over a source of delimited text in UTF-8. Starts pinned, with commas. Clear the reader even after
 * a failure. */
G_GNUC_WARN_UNUSED_RESULT bool row_reader_open(RowReader *reader, Source *source, GError **error);
void row_reader_clear(RowReader *reader);

/* After a failure, the next call goes on from the line after the one where the bad row starts. */
RowStatus row_reader_next(RowReader *reader, GError **error);

/* Sets an input error that starts with the file and the current line, row or record.
 * Always returns false. */
bool row_fail(const RowReader *reader, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
