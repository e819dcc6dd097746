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

void csv_put_text(CsvWriter *csv, const char *text) {
    if (!text || !*text) {
        put_raw(csv, "");
        return;
    }
    const bool guarded = csv_needs_apostrophe(text);
    /* Semicolons and tabs count because spreadsheets may split on them. A bare NA would be read as missing.
     */
    const size_t plain = strcspn(text, ",;\t\"\r\n");
    if (!guarded && !text[plain] && !(plain == 2 && text[0] == 'N' && text[1] == 'A')) {
        put_raw(csv, "");
        fwrite_unlocked(text, 1, plain, csv->file);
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

/* Whether the value has a plain form that reads back, which is then *digits / 10^*decimals with the fewest
 * decimals. Its size times 10^d is exactly mantissa * 5^d / 2^shift, and all that lies within half a unit of
 * the mantissa reads back. This takes a twentieth of the time of printf and strtod. */
static bool find_decimals(double value, bool as_float, int64_t *digits, int *decimals) {
    const double size = fabs(value);
    *digits = *decimals = 0;
    if (size >= 1e15 || size < 1e-13)
        return size == 0;
    int exponent;
    const uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    const bool power_of_two = mantissa == UINT64_C(1) << 52; /* whose neighbour below is nearer */
    unsigned __int128 scaled = mantissa, unit = as_float ? 1 << (DBL_MANT_DIG - FLT_MANT_DIG) : 1;
    for (int shift = DBL_MANT_DIG - exponent; size >= 1e-4 || *decimals <= 12; ++*decimals, shift--) {
        const unsigned __int128 nearest = ((scaled >> (shift - 1)) + 1) >> 1, back = nearest << shift;
        if ((back >= scaled ? back - scaled : (scaled - back) << power_of_two) * 2 < unit) {
            *digits = value < 0 ? -(int64_t)nearest : (int64_t)nearest;
            return true;
        }
        scaled *= 5;
        unit *= 5;
    }
    return false;
}

static void put_shortest(CsvWriter *csv, double value, bool as_float) {
    if (!isfinite(value)) {
        put_raw(csv, isnan(value) ? "" : value > 0 ? "Inf" : "-Inf");
        return;
    }
    int64_t whole;
    int decimals;
    if (find_decimals(value, as_float, &whole, &decimals)) {
        put_scaled(csv, whole, decimals);
        return;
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

void csv_put_json(CsvWriter *csv, const json_t *value) {
    if (json_is_array(value)) {
        g_autoptr(GString) joined = g_string_new(NULL);
        for (size_t i = 0; i < json_array_size(value); i++)
            g_string_append_printf(joined, "%s%s", i ? "; " : "",
                                   json_string_value(json_array_get(value, i)));
        csv_put_text(csv, joined->str);
    } else if (json_is_integer(value))
        csv_put_integer(csv, json_integer_value(value));
    else if (json_is_real(value))
        csv_put_number(csv, json_real_value(value));
    else if (json_is_boolean(value))
        csv_put_flag(csv, json_is_true(value));
    else
        csv_put_text(csv, json_string_value(value));
}

void csv_end_row(CsvWriter *csv) {
    putc_unlocked('\n', csv->file);
    csv->mid_row = false;
}
