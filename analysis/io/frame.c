#include "io/frame.h"

#include "base/spelling.h"
#include "io/cell_set.h"
#include "io/item_rows.h"

#include <math.h>

static void free_column(void *data) {
    FrameColumn *column = data;
    g_free(column->name);
    g_free(column->texts);
    g_free(column->unselected);
    g_free(column->numbers);
    g_free(column->fault);
    g_free(column);
}

void frame_free(Frame *frame) {
    if (!frame)
        return;
    g_free(frame->name);
    g_free(frame->lines);
    g_ptr_array_unref(frame->columns);
    g_ptr_array_unref(frame->strings);
    g_free(frame);
}

/* 0 if any is a number. */
static size_t count_names(const Table *table) {
    size_t names = 0;
    for (char **name = table->names; *name; name++) {
        if (**name && !(*name)[strspn(*name, "0123456789+-.,:/ ")])
            return 0;
        names += **name != '\0';
    }
    return names;
}

static bool has_only_names(const Table *table) {
    return count_names(table) >= 2;
}

/* A lone name further down could be a stray word, and one with a separator a row that was split wrongly. */
static bool has_one_name(const Table *table) {
    return table->title_rows == 0 && table->names[0] && !table->names[1] && count_names(table) == 1 &&
           !strpbrk(table->names[0], ",;\t");
}

static Table *open_table(const char *path, const char *encoding, GError **error) {
    if (g_str_has_suffix(path, ".npy"))
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "%s is an array, whose columns have no names; `tercet compare --save-components` "
                           "turns it into a table of a few components",
                           path),
               NULL;
    g_autoptr(Table) table = table_open(path, encoding, error);
    if (!table || (!table_find_header(table, has_item_column, "", NULL) &&
                   !table_find_header(table, has_only_names, "", NULL) &&
                   !table_find_header(table, has_one_name, "a name for each column", error)))
        return NULL;
    if (table->width <= FRAME_MAX_COLUMNS)
        return g_steal_pointer(&table);
    tercet_fail(error, TERCET_ERROR_INPUT, "%s has more than %d columns", path, FRAME_MAX_COLUMNS);
    return NULL;
}

/* What the cells of a column have shown so far. */
typedef struct {
    FrameColumn *column;
    size_t position;
    bool has_digits; /* a cell is a number, or a near miss such as 12% */
    bool has_none;   /* which is a usual answer among words, and a gap among numbers */
} Reading;

static bool has_digits_and_no_letters(const char *text) {
    bool digits = false;
    for (; *text; text = g_utf8_next_char(text)) {
        if (g_ascii_isalpha(*text) || g_unichar_isalpha(g_utf8_get_char(text)))
            return false;
        digits |= g_ascii_isdigit(*text);
    }
    return digits;
}

/* Returns its text, or NULL if it is missing. */
static const char *parse_cell(Table *table, Reading *reading, Cell cell, GStringChunk *strings,
                              double *number) {
    FrameColumn *column = reading->column;
    const char *text = g_string_chunk_insert_len(strings, cell.text, cell.size);
    reading->has_digits = reading->has_digits || has_digits_and_no_letters(text);
    *number = NAN;
    /* Once a column is text, only a word for a missing value is worth parsing. */
    if (column->fault && *text != 'N' && *text != 'n' && *text != '#')
        return text;
    g_autoptr(GError) cause = NULL;
    if (!table_number(table, reading->position, number, column->fault ? NULL : &cause)) {
        if (!column->fault)
            column->fault = g_strdup(cause->message);
    } else if (isnan(*number)) {
        if (g_ascii_strcasecmp(text, "none") != 0)
            return NULL;
        reading->has_none = true;
    }
    return text;
}

/* Most columns repeat a few values, so a cell is first sought among those parsed lately. */
enum { RECENT_BITS = 12 };
typedef struct {
    uint64_t ending; /* the last 8 bytes, which are all of most cells */
    uint64_t shape;  /* its column, its size and whether it is quoted */
    const char *text;
    double number;
} Recent;

static size_t recent_place(uint64_t key) {
    return (key * 0x9e3779b97f4a7c15U) >> (64 - RECENT_BITS);
}

static void read_cell(Table *table, Reading *reading, Frame *frame, Recent *recent) {
    const Cell cell = table_cell(table, reading->position);
    const Recent *found = &(Recent){.number = NAN};
    if (cell.size > 0) {
        const uint32_t lead = cell.size - MIN(cell.size, 8);
        const uint64_t ending = cell_word(cell.text + lead, cell.size - lead),
                       shape = (uint64_t)cell.size << 32 | (uint64_t)cell.quoted << 31 | reading->position;
        Recent *known = &recent[recent_place(GUINT64_SWAP_LE_BE(ending) ^ shape << 24)];
        if (known->ending != ending || known->shape != shape || !known->text ||
            (lead > 0 && memcmp(known->text, cell.text, lead) != 0)) {
            *known = (Recent){.ending = ending, .shape = shape};
            known->text = parse_cell(table, reading, cell, frame->strings->pdata[0], &known->number);
        }
        found = known;
    }
    reading->column->texts[frame->rows] = found->text;
    if (!reading->column->fault)
        reading->column->numbers[frame->rows] = found->number;
}

static void settle_column(const Reading *reading, size_t rows) {
    FrameColumn *column = reading->column;
    if (column->fault)
        g_clear_pointer(&column->numbers, g_free);
    if (!reading->has_digits)
        g_clear_pointer(&column->fault, g_free);
    for (size_t row = 0; reading->has_none && column->numbers && row < rows; row++)
        if (isnan(column->numbers[row]))
            column->texts[row] = NULL;
}

static bool read_rows(Table *table, Frame *frame, Reading *readings, size_t count, GError **error) {
    g_autofree Recent *recent = g_new0(Recent, 1 << RECENT_BITS);
    RowStatus status;
    for (size_t room = 0; (status = table_next(table, 1, error)) == ROW_READ; frame->rows++) {
        if ((frame->rows + 1) * count > FRAME_MAX_CELLS)
            return row_fail(&table->row, error, "the table has more than %d cells", FRAME_MAX_CELLS);
        if (frame->rows == room) {
            room = 2 * room + 64;
            frame->lines = g_renew(size_t, frame->lines, room);
            for (size_t i = 0; i < count; i++) {
                FrameColumn *column = readings[i].column;
                column->texts = g_renew(const char *, column->texts, room);
                if (!column->fault)
                    column->numbers = g_renew(double, column->numbers, room);
            }
        }
        frame->lines[frame->rows] = table->row.line;
        for (size_t i = 0; i < count; i++)
            read_cell(table, &readings[i], frame, recent);
    }
    return status == ROW_END && (frame->rows || tercet_fail(error, TERCET_ERROR_INPUT,
                                                            "%s has no rows below its header", frame->name));
}

Frame *frame_read(const char *path, const char *encoding, GError **error) {
    g_autoptr(Table) table = open_table(path, encoding, error);
    if (!table)
        return NULL;
    g_autoptr(Frame) frame = g_new(Frame, 1);
    *frame = (Frame){.name = g_strdup(table->row.name),
                     .columns = g_ptr_array_new_with_free_func(free_column),
                     .strings = g_ptr_array_new_with_free_func((GDestroyNotify)g_string_chunk_free)};
    g_ptr_array_add(frame->strings, g_string_chunk_new(1 << 16));
    g_autofree Reading *readings = g_new0(Reading, table->width);
    size_t count = 0;
    for (size_t position = 0; position < table->width; position++)
        if (*table->names[position]) {
            readings[count] = (Reading){.column = g_new0(FrameColumn, 1), .position = position};
            readings[count++].column->name = g_strdup(table->names[position]);
        }
    const bool ok = read_rows(table, frame, readings, count, error);
    for (size_t i = 0; i < count; i++) {
        settle_column(&readings[i], frame->rows);
        frame_add(frame, readings[i].column);
    }
    return ok && frame_check_no_totals(frame, error) ? g_steal_pointer(&frame) : NULL;
}

static const char *skip_punctuation(const char *text) {
    while (g_ascii_ispunct(*text) || g_ascii_isspace(*text))
        text++;
    return text;
}

bool frame_same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_punctuation(a), b = skip_punctuation(b);
        if (!*a || g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return *a == *b;
    }
}

bool frame_check_spelling(const char *column, const Names *values, GError **error) {
    g_autoptr(Names) keys = names_new();
    for (uint32_t i = 0; i < names_count(values); i++) {
        g_autofree char *normal = g_utf8_normalize(names_get(values, i), -1, G_NORMALIZE_NFKC);
        g_autofree char *key = g_utf8_casefold(normal, -1);
        char *end = key;
        for (const char *at = key; *at; at++)
            if (!g_ascii_isspace(*at) && (*at != '.' || g_ascii_isdigit(at[1])))
                *end++ = *at;
        *end = '\0';
        const uint32_t first = names_add(keys, key);
        if (first < i)
            return tercet_fail(error, TERCET_ERROR_INPUT, "%s has both \"%s\" and \"%s\"; spell them alike",
                               column, names_get(values, first), names_get(values, i));
    }
    return true;
}

static FrameColumn *find_exactly(const Frame *frame, const char *name) {
    for (size_t i = 0; i < frame->columns->len; i++) {
        FrameColumn *column = frame->columns->pdata[i];
        if (g_str_equal(column->name, name))
            return column;
    }
    return NULL;
}

const FrameColumn *frame_find(const Frame *frame, const char *name) {
    const FrameColumn *found = find_exactly(frame, name);
    for (size_t i = 0; !found && i < frame->columns->len; i++) {
        const FrameColumn *column = frame->columns->pdata[i];
        if (frame_same_name(column->name, name))
            found = column;
    }
    return found;
}

const FrameColumn *frame_need(const Frame *frame, const char *name, GError **error) {
    const FrameColumn *found = frame_find(frame, name);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    size_t alike = 0;
    for (size_t i = 0; i < frame->columns->len; i++) {
        FrameColumn *column = frame->columns->pdata[i];
        g_ptr_array_add(known, column->name);
        alike += frame_same_name(column->name, name);
    }
    if (!found) {
        g_autofree char *advice = spelling_advice(name, known);
        tercet_fail(error, TERCET_ERROR_INPUT, "there is no column \"%s\"; %s", name, advice);
    } else if (found->ambiguous || (alike > 1 && !g_str_equal(found->name, name))) {
        tercet_fail(error, TERCET_ERROR_INPUT,
                    "several columns are named \"%s\"; rename one, or give its table as NAME=TABLE and "
                    "write NAME.%s",
                    name, name);
        return NULL;
    }
    return found;
}

/* Frees `values`. */
static void *take(void *values, size_t size, const void *gap, const size_t *rows, size_t count) {
    char *taken = g_malloc_n(count + 1, size);
    for (size_t i = 0; i < count; i++)
        memcpy(taken + i * size, rows[i] == SIZE_MAX ? gap : (char *)values + rows[i] * size, size);
    g_free(values);
    return taken;
}

void frame_take_rows(Frame *frame, const size_t *rows, size_t count) {
    for (size_t i = 0; i < frame->columns->len; i++) {
        FrameColumn *column = frame->columns->pdata[i];
        column->texts = take(column->texts, sizeof(char *), &(const char *){NULL}, rows, count);
        if (column->numbers)
            column->numbers = take(column->numbers, sizeof(double), &(double){NAN}, rows, count);
    }
    frame->lines = take(frame->lines, sizeof(size_t), &(size_t){0}, rows, count);
    frame->rows = count;
}

void frame_select_rows(Frame *frame, const size_t *rows, size_t count) {
    if (!frame->unselected_rows) {
        frame->unselected_rows = frame->rows;
        for (size_t i = 0; i < frame->columns->len; i++) {
            FrameColumn *column = frame->columns->pdata[i];
            if (!column->numbers)
                column->unselected = g_memdup2(column->texts, frame->rows * sizeof(char *));
        }
    }
    frame_take_rows(frame, rows, count);
}

Names *frame_levels(const Frame *frame, const FrameColumn *column) {
    const char **texts = column->unselected ? column->unselected : column->texts;
    const size_t rows = column->unselected ? frame->unselected_rows : frame->rows;
    Names *levels = names_new();
    const char *added[256] = {0}; /* equal cells mostly share their text */
    for (size_t row = 0; row < rows; row++) {
        const char **known = &added[recent_place((uintptr_t)texts[row]) % G_N_ELEMENTS(added)];
        if (texts[row] && texts[row] != *known)
            names_add(levels, *known = texts[row]);
    }
    return levels;
}

void frame_add(Frame *frame, FrameColumn *column) {
    FrameColumn *first = find_exactly(frame, column->name);
    if (!first) {
        g_ptr_array_add(frame->columns, column);
        return;
    }
    for (size_t row = 0; row < frame->rows; row++)
        if (column->texts[row] && g_strcmp0(first->texts[row], column->texts[row]) != 0)
            first->ambiguous = true;
    first->ambiguous |= column->ambiguous;
    free_column(column);
}
