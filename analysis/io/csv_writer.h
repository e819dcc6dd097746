/* Writes CSV that R and pandas read as it is, and that is safe to open in a spreadsheet. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Start with (CsvWriter){.file = file}. Write errors stay on the stream, for ferror. The stream is not
 * locked, so only one thread may use it at a time. */
typedef struct {
    FILE *file;
    bool mid_row;
} CsvWriter;

/* NULL is an empty cell. Text that a spreadsheet would run as a formula gets an apostrophe in front,
 * which the table reader takes off again. */
void csv_put_text(CsvWriter *csv, const char *text);
/* The shortest digits that read back as the same double, or float. NaN is an empty cell. */
void csv_put_number(CsvWriter *csv, double value);
void csv_put_float(CsvWriter *csv, float value);
void csv_put_integer(CsvWriter *csv, int64_t value);
/* TRUE or FALSE, which R and pandas both read as logical. */
void csv_put_flag(CsvWriter *csv, bool value);
/* By its type. A list of texts is joined with "; ", and null or NULL is an empty cell. */
void csv_put_json(CsvWriter *csv, const json_t *value);
void csv_end_row(CsvWriter *csv);

/* Whether csv_put_text puts an apostrophe before this text. */
bool csv_needs_apostrophe(const char *text);
