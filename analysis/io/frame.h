/* A table held whole, with columns of numbers or text that may have gaps, as R's data frame. */
#pragma once
#include "base/error.h"
#include "base/names.h"

#define FRAME_MAX_CELLS 50000000
#define FRAME_MAX_COLUMNS 20000

typedef struct {
    char *name;
    const char **texts;      /* as written; NULL where missing */
    double *numbers;         /* NaN where missing; NULL unless every cell is a number or missing */
    char *fault;             /* where numbers and text are mixed: names the first cell that is no number */
    const char **unselected; /* the texts of words before frame_select_rows, or NULL */
    bool ambiguous;          /* another column has the same name and other values */
} FrameColumn;

typedef struct {
    char *name; /* of the first file, for messages */
    size_t rows, unselected_rows;
    size_t *lines;      /* of each row in that file */
    GPtrArray *columns; /* of FrameColumn */
    GPtrArray *strings; /* of GStringChunk, which hold the texts */
} Frame;

/* The header is the first row with an `item` column, or else with two names and no number. A table of one
 * column has it at the very top. */
Frame *frame_read(const char *path, const char *encoding, GError **error);
void frame_free(Frame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Frame, frame_free)

/* Fails if a spreadsheet's row of totals or means is at the foot, where it would pass for data. */
G_GNUC_WARN_UNUSED_RESULT bool frame_check_no_totals(const Frame *frame, GError **error);

/* Whether two names differ at most in letter case, spaces and punctuation. */
bool frame_same_name(const char *a, const char *b);

/* Fails if two of a column's values look like one typed twice: they differ only in letter case, spaces, full
 * stops or Unicode form. */
G_GNUC_WARN_UNUSED_RESULT bool frame_check_spelling(const char *column, const Names *values, GError **error);

/* The column with exactly this name, or else the first with the same by frame_same_name, or NULL. */
const FrameColumn *frame_find(const Frame *frame, const char *name);
/* The same, but a column that is absent or ambiguous is an error. */
const FrameColumn *frame_need(const Frame *frame, const char *name, GError **error);

/* Row i becomes the old row rows[i]; SIZE_MAX makes a row of gaps. */
void frame_take_rows(Frame *frame, const size_t *rows, size_t count);

/* The same, once all tables are joined, such that frame_levels stays as it was. */
void frame_select_rows(Frame *frame, const size_t *rows, size_t count);
/* A column's values, each once. */
Names *frame_levels(const Frame *frame, const FrameColumn *column);

/* Takes the column. One whose name the frame has already is dropped, and makes the first ambiguous unless
 * the first holds all of its values. */
void frame_add(Frame *frame, FrameColumn *column);
