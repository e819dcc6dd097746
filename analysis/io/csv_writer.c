#include "io/csv_writer.h"

#include <float.h>
#include <glib.h>
#include <math.h>

static void put_raw(CsvWriter *csv, const char *text) {
    FILE *file = csv->file;
    if (csv->mid_row)
        putc_unlocked(',', file);
    csv->mid_row = true;
    for (; *text; text++)
        putc_unlocked(*text, file);
}

bool csv_needs_apostrophe(const char *text) {
    while (*text == '\'') /* so that an apostrophe of the text's own survives reading back */
        text++;
    if (*text == '-' && g_ascii_isdigit(text[1])) {
        char *end;
        g_ascii_strtod(text, &end);
        return *end != '\0';
    }
    return *text == '=' || *text == '+' || *text == '-' || *text == '@' || *text == '\t' || *text == '\r';
}

/* Semicolons and tabs count because spreadsheets may split on them. A bare NA would be read as missing. */
static bool needs_quotes(const char *text) {
    const size_t plain = strcspn(text, ",;\t\"\r\n");
    return text[plain] || (plain == 2 && text[0] == 'N' && text[1] == 'A');
}

void csv_put_text(CsvWriter *csv, const char *text) {
    if (!text)
        text = "";
    const bool guarded = csv_needs_apostrophe(text);
    if (!guarded && !needs_quotes(text)) {
        put_raw(csv, text);
        return;
    }
    put_raw(csv, guarded ? "\"'" : "\"");
    for (; *text; text++) {
        if (*text == '"')
            putc_unlocked('"', csv->file);
        putc_unlocked(*text, csv->file);
    }
    putc_unlocked('"', csv->file);
}

/* Writes value / 10^decimals. */
static void put_scaled(CsvWriter *csv, int64_t value, int decimals) {
    char text[32], *at = text + sizeof text;
    *--at = '\0';
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals && place > 0)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (value < 0)
        *--at = '-';
    put_raw(csv, at);
}

static bool reads_back(double read, double value, bool as_float) {
    return as_float ? (float)read == (float)value : read == value;
}

static void put_shortest(CsvWriter *csv, double value, bool as_float) {
    if (!isfinite(value)) {
        put_raw(csv, isnan(value) ? "" : value > 0 ? "Inf" : "-Inf");
        return;
    }
    /* Most values have few decimals, and need no printf: a quotient of two exact doubles is rounded
     * just as strtod would round it. */
    double scale = 1;
    for (int decimals = 0; decimals <= 12 && fabs(value) * scale < 1e15; decimals++) {
        const int64_t digits = (int64_t)(value * scale + copysign(0.5, value));
        if (reads_back((double)digits / scale, value, as_float)) {
            put_scaled(csv, digits, decimals);
            return;
        }
        scale *= 10;
    }
    char text[40];
    for (int digits = as_float ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (reads_back(strtod(text, NULL), value, as_float))
            break;
    }
    put_raw(csv, text);
}

void csv_put_number(CsvWriter *csv, double value) {
    put_shortest(csv, value, false);
}

void csv_put_float(CsvWriter *csv, float value) {
    put_shortest(csv, value, true);
}

void csv_put_integer(CsvWriter *csv, int64_t value) {
    put_scaled(csv, value, 0);
}

void csv_put_flag(CsvWriter *csv, bool value) {
    put_raw(csv, value ? "TRUE" : "FALSE");
}

void csv_end_row(CsvWriter *csv) {
    putc_unlocked('\n', csv->file);
    csv->mid_row = false;
}
