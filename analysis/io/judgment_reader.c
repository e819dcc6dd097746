#include "io/judgment_reader.h"

#include "io/judgment_rows.h"

#include <math.h>

#define MAX_LISTED 10
#define NO_JUDGMENTS "instructions, surveys, checklists, category trials, or skipped or broken trials"

G_GNUC_PRINTF(2, 3) static void add_note(const ReadOptions *options, const char *format, ...) {
    if (!options->notes)
        return;
    va_list args;
    va_start(args, format);
    g_ptr_array_add(options->notes, g_strdup_vprintf(format, args));
    va_end(args);
}

static char *list_briefly(const GPtrArray *texts) {
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(texts->len, MAX_LISTED); i++)
        g_string_append_printf(list, "%s\"%s\"", i > 0 ? ", " : "", (const char *)texts->pdata[i]);
    return g_string_free(g_string_append(list, texts->len > MAX_LISTED ? ", ..." : ""), FALSE);
}

/* The named columns that the format has no use for, in words; or NULL. */
static char *unused_columns(const Table *table, const JudgmentFormat *format) {
    g_autofree bool *used = g_new0(bool, table->width);
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const size_t column = judgment_format_column(format, table, field);
        if (column != NO_COLUMN)
            used[column] = true;
    }
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    for (size_t column = 0; column < table->width; column++)
        if (!used[column] && *table->keys[column])
            g_ptr_array_add(unused, table->names[column]);
    return unused->len > 0 ? list_briefly(unused) : NULL;
}

static const JudgmentFormat *supply_columns(Table *table, const char *columns, GError **error) {
    g_auto(GStrv) names = g_strsplit(columns, ",", -1);
    table_supply_header(table, names);
    const JudgmentFormat *format = judgment_format_of(table);
    if (!format) {
        tercet_fail(
            error, TERCET_ERROR_USAGE,
            "--columns must name winner and loser, or left, right and answer; and head, for triplets; "
            "or kept,kept,odd");
        return NULL;
    }
    /* A misspelt head would turn triplets into pairs. */
    g_autofree char *unused = unused_columns(table, format);
    if (!unused || judgment_format_column(format, table, FIELD_HEAD) != NO_COLUMN)
        return format;
    tercet_fail(error, TERCET_ERROR_USAGE,
                "--columns has the unknown or repeated name %s; write _ for a column to skip", unused);
    return NULL;
}

static const JudgmentFormat *recognise(Table *table, const ReadOptions *options, GError **error) {
    g_autoptr(GError) cause = NULL;
    table->spaces_may_separate = true;
    if (table_find_header(
            table, is_judgment_header,
            "columns that Tercet knows, such as head,winner,loser or head,left,right,answer (no head "
            "for pairs). If the file has no header, give its order, as in --columns winner,loser,head",
            &cause)) {
        if (options->columns)
            add_note(options, "the file's own header was used, not --columns");
        if (table->title_rows > 0)
            add_note(options, "skipped the text above the header on line %zu", table->header_line);
        return judgment_format_of(table);
    }
    if (options->columns && cause->code == TERCET_ERROR_NOT_FOUND)
        return supply_columns(table, options->columns, error);
    tercet_fail(error, TERCET_ERROR_INPUT, "%s", cause->message);
    return NULL;
}

/* NumPy saves the index 7 as 7.0 or 7.000000000000000000e+00. */
static char *index_in_float(const char *text) {
    const double number = g_ascii_isdigit(*text) && strchr(text, '.') ? word_number(text) : NAN;
    return number == floor(number) && number < 1e15 ? g_strdup_printf("%.0f", number) : NULL;
}

static bool is_float_index(const char *text) {
    g_autofree char *index = index_in_float(text);
    return index != NULL;
}

static bool is_index(const char *text) {
    return text[strspn(text, "0123456789")] == '\0' || is_float_index(text);
}

/* One name that is anything else shows that they are all names. */
static bool are_float_indices(const CellSet *items) {
    for (uint32_t i = 0; i < items->texts->len; i++)
        if (!is_float_index(cell_set_text(items, i)))
            return false;
    return true;
}

/* In a file said to have no header, a first row is suspect if its items never come again although the
 * others are all numbers, or come several times each. */
static bool starts_with_header(const Judgment *rows, size_t count, const CellSet *items) {
    const uint32_t first_items = 2 + (rows[0].head != NO_ITEM);
    for (size_t i = 1; i < count; i++)
        if (rows[i].head < first_items || rows[i].winner < first_items || rows[i].loser < first_items)
            return false;
    bool numbers_follow = count > 1;
    for (uint32_t i = 0; i < items->texts->len; i++) {
        if (i < first_items && is_index(cell_set_text(items, i)))
            return false;
        numbers_follow &= i < first_items || is_index(cell_set_text(items, i));
    }
    return numbers_follow || count >= items->texts->len;
}

/* Adds the texts that are in use to `names`, and returns their numbers there (g_free). Texts that would
 * share a shortened name stay as they are. */
static uint32_t *add_names(Names *names, const CellSet *texts, const bool *used, Shortener shorten,
                           const ReadOptions *options) {
    const size_t count = texts->texts->len;
    g_autoptr(Names) short_names = names_new();
    g_autofree uint32_t *sharing = g_new0(uint32_t, count + 1);
    uint32_t *numbers = g_new(uint32_t, count + 1);
    for (uint32_t i = 0; shorten && i < count; i++) {
        g_autofree char *name = shorten(cell_set_text(texts, i));
        /* Like any cell, it has no spaces around it, or it would be another name once written and read. */
        numbers[i] = names_add(short_names, name && *g_strstrip(name) ? name : cell_set_text(texts, i));
        sharing[numbers[i]]++;
    }
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (uint32_t i = 0; i < count; i++) {
        const char *name = cell_set_text(texts, i);
        if (shorten && sharing[numbers[i]] == 1)
            name = names_get(short_names, numbers[i]);
        else if (shorten)
            g_ptr_array_add(kept, (char *)name);
        numbers[i] = !used || used[i] ? names_add(names, name) : i;
    }
    if (kept->len > 0) {
        g_autofree char *list = list_briefly(kept);
        add_note(options, "kept in full, as their short names would be the same: %s", list);
    }
    return numbers;
}

static bool is_identity(const uint32_t *numbers, size_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (numbers[i] != i)
            return false;
    return true;
}

/* An answer of "left" or "right" was taken for an item at first. NULL if every text is a real item. */
static bool *find_used_items(const Judgment *rows, size_t count, const CellSet *items) {
    bool named_side = false;
    for (uint32_t i = 0; i < items->texts->len; i++)
        named_side |= g_ascii_strcasecmp(cell_set_text(items, i), "left") == 0 ||
                      g_ascii_strcasecmp(cell_set_text(items, i), "right") == 0;
    bool *used = named_side ? g_new0(bool, items->texts->len) : NULL;
    for (size_t i = 0; used && i < count; i++) {
        used[rows[i].winner] = used[rows[i].loser] = true;
        if (rows[i].head != NO_ITEM)
            used[rows[i].head] = true;
    }
    return used;
}

/* Moves the rows from `first` on from the file's numbering to that of `judgments`. */
static void renumber(Judgments *judgments, size_t first, const FileNames *names, const JudgmentFormat *format,
                     bool headerless, const ReadOptions *options) {
    const Shortener shorten =
        headerless && are_float_indices(&names->items) ? index_in_float : format->shorten_item;
    g_autofree bool *used = find_used_items(judgments->rows + first, judgments->count - first, &names->items);
    g_autofree uint32_t *items = add_names(judgments->items, &names->items, used, shorten, options);
    g_autofree uint32_t *people =
        add_names(judgments->participants, &names->participants, NULL, format->shorten_participant, options);
    if (is_identity(items, names->items.texts->len) && is_identity(people, names->participants.texts->len))
        return;
    for (Judgment *row = judgments->rows + first; row < judgments->rows + judgments->count; row++) {
        row->head = row->head == NO_ITEM ? NO_ITEM : items[row->head];
        row->winner = items[row->winner];
        row->loser = items[row->loser];
        row->participant = row->participant == NAMES_NONE ? NAMES_NONE : people[row->participant];
    }
}

/* Names stay as they are written, but Cat beside cat, or 5.0 beside 5, is likelier a slip than two items. */
static void note_lookalikes(const CellSet *items, const ReadOptions *options) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < items->texts->len; i++) {
        const char *name = cell_set_text(items, i);
        char *key = g_ascii_strdown(name, (gssize)strlen(name) - (g_str_has_suffix(name, ".0") ? 2 : 0));
        const char *twin = g_hash_table_lookup(seen, key);
        g_hash_table_insert(seen, key, (char *)name);
        if (twin) {
            add_note(options, "\"%s\" and \"%s\" are read as different items", twin, name);
            return;
        }
    }
}

/* Nobody takes 100 seconds over most answers, nor 100 milliseconds. */
static void settle_time_unit(Judgments *judgments, size_t first, const ReadOptions *options) {
    size_t timed = 0, slow = 0;
    for (size_t i = first; i < judgments->count; i++) {
        timed += !isnan(judgments->rows[i].rt_ms);
        slow += judgments->rows[i].rt_ms > 100e3;
    }
    if (2 * slow <= timed)
        return;
    for (size_t i = first; i < judgments->count; i++)
        judgments->rows[i].rt_ms /= 1000;
    add_note(options, "the response times are read as milliseconds, not seconds, since most are over 100");
}

/* One file's `excluded` column would switch off the response-time rule for the others. */
static bool merge_exclusions(Judgments *judgments, size_t first, const Table *table, bool has_column,
                             GError **error) {
    if (has_column != judgments->has_excluded)
        for (size_t i = has_column ? 0 : first; i < (has_column ? first : judgments->count); i++)
            if (!isnan(judgments->rows[i].rt_ms))
                return tercet_fail(error, TERCET_ERROR_INPUT,
                                   "%s has %s excluded column, unlike the files before it, so they would be "
                                   "screened differently; give all of them one, or none",
                                   table->row.name, has_column ? "an" : "no");
    judgments->has_excluded |= has_column;
    return true;
}

static bool read_table(Judgments *judgments, Table *table, const JudgmentFormat *format, FileNames *names,
                       const ReadOptions *options, GError **error) {
    const size_t first = judgments->count;
    if (!judgment_rows_read(judgments, table, format, names, error))
        return false;
    if (judgments->count == first)
        return tercet_fail(error, TERCET_ERROR_INPUT, "%s has no judgments below its header%s",
                           table->row.name, names->passed_over ? ", only " NO_JUDGMENTS : "");
    if (names->passed_over > 0)
        add_note(options, "passed over %zu row%s of " NO_JUDGMENTS, names->passed_over,
                 names->passed_over == 1 ? "" : "s");
    if (names->other_categories.texts->len > 0) {
        g_autofree char *list = list_briefly(names->other_categories.texts);
        add_note(options, "the categories of those rows: %s", list);
    }
    if (!table->header_line &&
        starts_with_header(judgments->rows + first, judgments->count - first, &names->items))
        return tercet_fail(
            error, TERCET_ERROR_INPUT,
            "%s: the first row (\"%s\", \"%s\", ...) looks like a header, not a judgment; delete "
            "it, or change it to the names given to --columns",
            table->row.name, cell_set_text(&names->items, 0), cell_set_text(&names->items, 1));
    renumber(judgments, first, names, format, !table->header_line, options);
    if (table->row.source->note)
        add_note(options, "%s", table->row.source->note);
    if (format->doubtful_seconds)
        settle_time_unit(judgments, first, options);
    note_lookalikes(&names->items, options);

    g_autofree char *unused = format->hand_made ? unused_columns(table, format) : NULL;
    if (unused)
        add_note(options, "columns not used: %s", unused);
    if (names->unknown_samplers->len > 0) {
        g_autofree char *list = list_briefly(names->unknown_samplers);
        add_note(options, "samplers taken to be random, as their names do not say: %s", list);
    }
    return merge_exclusions(judgments, first, table,
                            judgment_format_column(format, table, FIELD_EXCLUDED) != NO_COLUMN, error);
}

bool judgments_read(Judgments *judgments, const char *path, const ReadOptions *options, const char **format,
                    GError **error) {
    g_autoptr(Table) table = table_open(path, options->encoding, error);
    const JudgmentFormat *found = table ? recognise(table, options, error) : NULL;
    if (!found)
        return false;
    *format = table->header_line ? found->name : "table without a header";

    g_autoptr(GPtrArray) unknown_samplers = g_ptr_array_new_with_free_func(g_free);
    FileNames names = {.unknown_samplers = unknown_samplers};
    cell_set_init(&names.items);
    cell_set_init(&names.other_categories);
    cell_set_init(&names.participants);
    const bool ok = read_table(judgments, table, found, &names, options, error);
    cell_set_clear(&names.items);
    cell_set_clear(&names.other_categories);
    cell_set_clear(&names.participants);
    return ok;
}
