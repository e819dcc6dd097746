#include "io/table.h"

#include "io/csv_writer.h"
#include "io/table_source.h"

#include <math.h>

/* How far down the header is looked for. */
#define MAX_TITLE_ROWS 50
#define MAX_TITLE_BYTES (1 << 20)

static Table *open_source(Source *input, const char *encoding, GError **error) {
    Source *source = input ? table_source(input, encoding, error) : NULL;
    g_autoptr(Table) table = g_new0(Table, 1);
    return source && row_reader_open(&table->row, source, error) ? g_steal_pointer(&table) : NULL;
}

Table *table_open(const char *path, const char *encoding, GError **error) {
    return open_source(source_open(path, error), encoding, error);
}

Table *table_open_bytes(const char *name, const char *bytes, size_t size, const char *encoding,
                        GError **error) {
    Source *input = source_new(name, NULL, NULL, NULL);
    g_string_append_len(input->pending, bytes, (gssize)size);
    return open_source(input, encoding, error);
}

/* Those that are likelier to turn up within another separator's cells come later. */
static const char *separators(const Table *table) {
    return table->row.source->origin != ORIGIN_TEXT ? "," : table->spaces_may_separate ? "\t;, " : "\t;,";
}

static void clear_header(Table *table) {
    g_clear_pointer(&table->names, g_strfreev);
    g_clear_pointer(&table->keys, g_strfreev);
}

void table_free(Table *table) {
    if (!table)
        return;
    clear_header(table);
    row_reader_clear(&table->row);
    g_free(table);
}

static Cell trim(Cell cell) {
    while (cell.size > 0 && g_ascii_isspace(cell.text[0]))
        cell.text++, cell.size--;
    while (cell.size > 0 && g_ascii_isspace(cell.text[cell.size - 1]))
        cell.size--;
    return cell;
}

Cell table_tidy_cell(const Table *table, Cell cell) {
    cell = trim(cell);
    if (!table->na_is_text && !cell.quoted && cell.size == 2 && memcmp(cell.text, "NA", 2) == 0)
        cell.size = 0;
    if (cell.size > 1 && cell.text[0] == '\'') {
        g_autofree char *rest = g_strndup(cell.text + 1, cell.size - 1);
        if (csv_needs_apostrophe(rest))
            cell.text++, cell.size--;
    }
    return cell;
}

/* A name's key is only its letters and digits, in lower case, so that "Participant ID" and participant_id are
 * one name. This gives the next of them, or 0 at the end. */
static inline gunichar next_of_key(const char **at, const char *end) {
    while (*at < end) {
        const gunichar letter = g_utf8_get_char(*at);
        *at = g_utf8_next_char(*at);
        if (letter < 0x80 ? g_ascii_isalnum(letter) : g_unichar_isalnum(letter))
            return letter < 0x80 ? (gunichar)g_ascii_tolower((char)letter) : g_unichar_tolower(letter);
    }
    return 0;
}

static char *key_of(const char *name) {
    GString *key = g_string_new(NULL);
    const char *end = name + strlen(name);
    for (gunichar letter; (letter = next_of_key(&name, end));)
        g_string_append_unichar(key, letter);
    return g_string_free(key, FALSE);
}

static bool is_key_of(const char *key, const char *name, const char *end) {
    for (; *key; key = g_utf8_next_char(key))
        if (g_utf8_get_char(key) != next_of_key(&name, end))
            return false;
    return !next_of_key(&name, end);
}

size_t table_column(const Table *table, const char *names) {
    for (const char *name = names; *name; name += *name == '|') {
        const char *end = strchrnul(name, '|');
        for (size_t column = 0; column < table->width; column++)
            if (is_key_of(table->keys[column], name, end))
                return column;
        name = end;
    }
    return NO_COLUMN;
}

bool table_check_unique(const Table *table, size_t column, GError **error) {
    for (size_t other = 0; other < table->width; other++)
        if (other != column && g_str_equal(table->keys[other], table->keys[column]))
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s: columns %zu and %zu are both named \"%s\"",
                               table->row.name, column + 1, other + 1, table->names[column]);
    return true;
}

/* Takes the names. */
static void set_header(Table *table, char **names) {
    clear_header(table);
    table->names = names;
    table->width = g_strv_length(names);
    table->keys = g_new0(char *, table->width + 1);
    for (size_t column = 0; column < table->width; column++) {
        /* What pandas and readr call a column of row numbers that they have read and written again. */
        if (g_str_has_prefix(names[column], "Unnamed: ") || g_str_has_prefix(names[column], "..."))
            names[column][0] = '\0';
        table->keys[column] = key_of(names[column]);
    }
}

static char **row_texts(const Table *table) {
    char **texts = g_new0(char *, table->row.count + 1);
    for (size_t column = 0; column < table->row.count; column++) {
        const Cell cell = table_cell(table, column);
        texts[column] = g_strndup(cell.text, cell.size);
    }
    return texts;
}

bool table_row_is_header(const Table *table, HeaderTest test) {
    Table trial = {0};
    set_header(&trial, row_texts(table));
    const bool passes = test(&trial);
    clear_header(&trial);
    return passes;
}

static inline bool is_empty_from(const Table *table, size_t column) {
    for (; column < table->row.count; column++)
        if (table_cell(table, column).size > 0)
            return false;
    return true;
}

static void restart(Table *table, char separator) {
    table->row.separator = separator;
    table->row.offset = 0;
    table->row.next_line = 1;
}

/* Goes to the header, if this separator gives one. Keeps the first fault in a row on the way. */
static bool seek_header(Table *table, char separator, HeaderTest test, GError **fault) {
    restart(table, separator);
    table->title_rows = 0;
    while (table->title_rows <= MAX_TITLE_ROWS && table->row.offset <= MAX_TITLE_BYTES) {
        const RowStatus status = row_reader_next(&table->row, *fault ? NULL : fault);
        if (status == ROW_END)
            break;
        if (status == ROW_READ && is_empty_from(table, 0))
            continue;
        if (status == ROW_READ && table_row_is_header(table, test))
            return true;
        table->title_rows++;
    }
    return false;
}

static bool turn_to_sheet(Table *table, size_t sheet, GError **error) {
    if (!table_source_turn_to(table->row.source, sheet, error))
        return false;
    Source *source = g_steal_pointer(&table->row.source);
    row_reader_clear(&table->row);
    return row_reader_open(&table->row, source, error);
}

/* Turns to the only sheet that has such a header, or to the first if none has. */
static bool choose_sheet(Table *table, HeaderTest test, GError **error) {
    Source *source = table->row.source;
    char **names = (char **)source->sheets->pdata;
    size_t chosen = 0;
    bool found = false;
    for (size_t sheet = 0; sheet < source->sheets->len; sheet++) {
        if (!turn_to_sheet(table, sheet, error))
            return false;
        g_autoptr(GError) fault = NULL;
        if (!seek_header(table, ',', test, &fault))
            continue;
        if (found)
            return tercet_fail(error, TERCET_ERROR_INPUT,
                               "%s: the sheets \"%s\" and \"%s\" could both be meant; hide the others, or "
                               "save the one to read as CSV",
                               source->name, names[chosen], names[sheet]);
        found = true;
        chosen = sheet;
    }
    g_free(source->note);
    source->note = g_strdup_printf("of the workbook's %u sheets, only \"%s\" is read", source->sheets->len,
                                   names[chosen]);
    return turn_to_sheet(table, chosen, error);
}

bool table_find_header(Table *table, HeaderTest test, const char *wanted, GError **error) {
    const GPtrArray *sheets = table->row.source->sheets;
    if (sheets && sheets->len > 1 && !choose_sheet(table, test, error))
        return false;
    char best = 0;
    size_t best_line = SIZE_MAX, best_width = 0;
    bool only_faults = true;
    g_autoptr(GError) fault = NULL;
    for (const char *separator = separators(table); *separator && !(best && *separator == ' '); separator++) {
        if (*separator != ' ') /* what is wrong with the file is better said of commas */
            g_clear_error(&fault);
        if (!seek_header(table, *separator, test, &fault)) {
            only_faults &= fault != NULL;
        } else if (table->row.line < best_line ||
                   (table->row.line == best_line && table->row.count >= best_width)) {
            best = *separator;
            best_line = table->row.line;
            best_width = table->row.count;
        }
    }
    if (!best && only_faults) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    const char *note = table->row.source->note;
    g_autofree char *aside = note ? g_strdup_printf(" (%s)", note) : g_strdup("");
    if (!best && table->title_rows == 0)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s%s is empty", table->row.name, aside);
    if (!best)
        return tercet_fail(error, TERCET_ERROR_NOT_FOUND, "%s%s: found no header with %s", table->row.name,
                           aside, wanted);
    seek_header(table, best, test, &fault);
    set_header(table, row_texts(table));
    table->header_line = table->row.line;

    table->heading_start = table->row.cells[table->width - 1].text[0];
    table->row.pinned = false;
    return true;
}

void table_supply_header(Table *table, char **names) {
    set_header(table, g_strdupv(names));
    table->title_rows = 0;
    const char *separator = separators(table);
    for (; *separator; separator++) {
        restart(table, *separator);
        RowStatus status;
        do
            status = row_reader_next(&table->row, NULL);
        while (status == ROW_READ && is_empty_from(table, 0));
        if (status == ROW_READ && table->row.count > 1)
            break;
    }
    restart(table, *separator ? *separator : ',');
    table->row.pinned = false;
}

/* A table of one column is left out, since its heading may be one of its words too. */
static bool repeats_header(const Table *table) {
    if (!table->header_line || table->width < 2 || table->row.count < table->width)
        return false;
    for (size_t column = table->width; column-- > 0;) {
        const Cell cell = table_cell(table, column);
        const char *name = table->names[column];
        if (*name && (cell.text[0] != *name || strncmp(name, cell.text, cell.size) != 0 || name[cell.size]))
            return false;
    }
    return true;
}

/* R's write.table quotes the row names and gives them no cell in the header. */
static bool has_row_names(const Table *table) {
    const Cell first = table->row.cells[0];
    return table->header_line && table->row.count == table->width + 1 && first.quoted && first.size > 0 &&
           strspn(first.text, "0123456789") == first.size && table->row.cells[table->width].size > 0;
}

static RowStatus check_decimal_mark(const Table *table, GError **error) {
    const DecimalMark *decimal = &table->decimal;
    const bool usual = table->row.source->origin != ORIGIN_SHEET &&
                       decimal->mark == (table->row.separator == ';' ? ',' : '.');
    if (!decimal->mark || decimal->certain || usual)
        return ROW_END;
    RowReader first = table->row;
    first.line = decimal->first_line;
    row_fail(&first, error,
             "the \"%c\" in a number such as 1%c250 could mark decimals or thousands; save the table with %s",
             decimal->mark, decimal->mark,
             first.source->origin == ORIGIN_SHEET
                 ? "numbers, not text, in its cells"
                 : "commas between cells, decimal points and no thousands separator");
    return ROW_FAILED;
}

/* The rest of table_next, given how reading a row went. */
G_GNUC_NO_INLINE static RowStatus settle_row(Table *table, RowStatus status, size_t needed, GError **error) {
    RowReader *row = &table->row;
    while (status == ROW_READ && (is_empty_from(table, 0) || repeats_header(table)))
        status = row_reader_next(row, error);
    if (status != ROW_READ)
        return status == ROW_END ? check_decimal_mark(table, error) : status;

    if (!table->started)
        table->row_names = has_row_names(table);
    table->started = true;
    if (table->row_names)
        memmove(row->cells, row->cells + 1, --row->count * sizeof(Cell));
    /* The cells of a sheet or a record stay in their columns, however many there are. */
    const Origin origin = row->source->origin;
    if (origin == ORIGIN_SHEET || origin == ORIGIN_RECORDS)
        return ROW_READ;
    const bool exact = row->separator == ' ' || origin == ORIGIN_ARRAY;
    const bool few = row->count < (exact ? table->width : needed);
    if (few || ((table->header_line || exact) && !is_empty_from(table, table->width))) {
        row_fail(row, error, "the row has %zu cell%s, but %zu column%s named%s", row->count,
                 row->count == 1 ? "" : "s", table->width, table->width == 1 ? " is" : "s are",
                 few                  ? ""
                 : table->header_line ? "; a cell that holds the separator needs quotes around it"
                                      : "; name every column, with _ for one to skip");
        return ROW_FAILED;
    }
    return ROW_READ;
}

RowStatus table_next(Table *table, size_t needed, GError **error) {
    const RowStatus status = row_reader_next(&table->row, error);
    /* A glance at the last cell shows most rows to be neither empty, all NA, nor the header again. */
    if (status == ROW_READ && table->started && !table->row_names && table->row.count == table->width) {
        const Cell last = table->row.cells[table->width - 1];
        const char start = last.text[0];
        if (last.size > 0 && start > ' ' && start != 'N' && start != table->heading_start)
            return ROW_READ;
    }
    return settle_row(table, status, needed, error);
}

/* `mark` points into the cell. */
static bool note_decimal_mark(Table *table, Cell cell, const char *mark, GError **error) {
    DecimalMark *decimal = &table->decimal;
    if (decimal->certain && decimal->mark == *mark)
        return true;
    if (!decimal->mark)
        *decimal = (DecimalMark){*mark, false, table->row.line};
    if (decimal->mark != *mark)
        return row_fail(&table->row, error,
                        "\"%.*s\" has a \"%c\" where line %zu has a \"%c\"; use one decimal mark and no "
                        "thousands separator",
                        CELL_SHOWN(cell), *mark, decimal->first_line, decimal->mark);
    const char *digits = cell.text + (cell.text[0] == '-' || cell.text[0] == '+');
    decimal->certain = (table->row.source->origin == ORIGIN_SHEET && !cell.quoted) ||
                       cell.text + cell.size - mark != 4 || mark == digits || mark - digits > 3 ||
                       *digits == '0';
    return true;
}

static bool says_missing(const char *text) {
    static const char *const words[] = {"NA", "NaN", "N/A", "#N/A", "null", "None"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

G_GNUC_NO_INLINE static bool parse_any_number(Table *table, size_t column, Cell cell, double *value,
                                              GError **error) {
    char text[128] = "";
    if (cell.size < sizeof text)
        memcpy(text, cell.text, cell.size);
    const size_t mark = strcspn(text, ".,");
    if (text[mark])
        text[mark] = '.';
    char *end;
    *value = g_ascii_strtod(text, &end);
    if (end - text == cell.size && isfinite(*value) && !strpbrk(text, "xX"))
        return !text[mark] || note_decimal_mark(table, cell, cell.text + mark, error);
    *value = NAN;
    return says_missing(text) || row_fail(&table->row, error, "%s is \"%.*s\", which is not a plain number",
                                          table->names[column], CELL_SHOWN(cell));
}

bool table_number(Table *table, size_t column, double *value, GError **error) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    const Cell cell = table_cell(table, column);
    if (cell.size == 0) {
        *value = NAN;
        return true;
    }
    /* Where the digits and the power of ten are both exact doubles, one division rounds as strtod does
     * (Clinger 1990), at a fraction of its cost. */
    const bool negative = cell.text[0] == '-';
    const char *const first = cell.text + negative, *const end = cell.text + cell.size;
    const char *at = first, *mark = NULL;
    uint64_t digits = 0;
    for (; at < end && end - first < (ptrdiff_t)G_N_ELEMENTS(powers); at++) {
        if (*at >= '0' && *at <= '9')
            digits = 10 * digits + (uint64_t)(*at - '0');
        else if (!mark && at > first && (*at == '.' || *at == ','))
            mark = at;
        else
            break;
    }
    if (at < end || at == first || digits > UINT64_C(1) << 53)
        return parse_any_number(table, column, cell, value, error);
    *value = negative ? -(double)digits : (double)digits;
    if (!mark)
        return true;
    *value /= powers[end - mark - 1];
    return note_decimal_mark(table, cell, mark, error);
}
