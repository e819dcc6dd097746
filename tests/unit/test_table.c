#include "../support/unit.h"
#include "base/rng.h"
#include "io/csv_writer.h"
#include "io/table.h"

#include <csv.h>

static bool has_column_a(const Table *table) {
    return table_column(table, "a") != NO_COLUMN;
}

static Table *open_text(const char *text, const char *encoding, GError **error) {
    g_autofree char *name = g_strdup_printf("%x/t.csv", g_str_hash(text));
    g_autofree char *path = scratch_file(name, text, -1);
    g_autoptr(Table) table = table_open(path, encoding, error);
    return table && table_find_header(table, has_column_a, "a", error) ? g_steal_pointer(&table) : NULL;
}

/* Column a as text and column b as a number, such as "x=1 y=2.5 "; NULL after an error. */
static char *read_all(const char *text, const char *encoding, GError **error) {
    g_autoptr(Table) table = open_text(text, encoding, error);
    if (!table)
        return NULL;
    g_autoptr(GString) found = g_string_new(NULL);
    RowStatus status;
    while ((status = table_next(table, 2, error)) == ROW_READ) {
        double value;
        if (!table_number(table, table_column(table, "b"), &value, error))
            return NULL;
        g_string_append_printf(found, "%.*s=%g ", CELL_SHOWN(table_cell(table, table_column(table, "a"))),
                               value);
    }
    return status == ROW_END ? g_strdup(found->str) : NULL;
}

static void expect(const char *text, const char *want) {
    g_autoptr(GError) error = NULL;
    g_autofree char *got = read_all(text, NULL, &error);
    assert_string_equal(got ? got : error->message, want);
}

static void expect_error(const char *text, const char *encoding, const char *part) {
    GError *error = NULL;
    assert_null(read_all(text, encoding, &error));
    assert_error_says(error, part);
}

TEST(a_cell_too_long_for_a_number_is_none) {
    g_autofree char *text = g_strdup_printf("a,b\nx,-%0300d\n", 1);
    expect_error(text, NULL, "which is not a plain number");
}

TEST(every_way_of_saving_a_table_reads_the_same) {
    static const char *const texts[] = {
        "a,b\n007,1.5\n1e5,-2\n",
        "a,b\r\n007,1.5\r\n1e5,-2",
        "a,b\r007,1.5\r1e5,-2\r",
        "\xEF\xBB\xBF\"a\",\"b\"\n\"007\",\"1,5\"\n\"1e5\",-2\n",
        "sep=;\na;b\n007;1,5\n1e5;-2\n",
        "b\ta\n15e-1\t007\n-2\t1e5\n",
        " A , B. \n 007 , \"1.5\" \n1e5,-2,,\n",
        "\"Study\" one, in full\n\n,\na,b\n\n007,1.5\n , \n1e5,-2\n\n",
        "\"\",\"a\",\"b\"\n\"1\",\"007\",1.5\n\"2\",\"1e5\",-2\n",
        "\"a\"\t\"b\"\n\"1\"\t\"007\"\t1.5\n\"2\"\t\"1e5\"\t-2\n",
        "a,b\n007,1.5\n\uFEFFa,b\n1e5,-2\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        expect(texts[i], "007=1.5 1e5=-2 ");
}

TEST(only_a_bare_na_is_missing) {
    expect("a,b\nNA,1\n\"NA\",NA\nDNA,NaN\n", "=1 NA=nan DNA=nan ");
}

TEST(a_mark_that_may_group_thousands_is_never_guessed) {
    expect("a;b\nx;1,250\n", "x=1.25 ");
    expect("a\tb\nx\t1,250\ny\t0,5\n", "x=1.25 y=0.5 ");
    expect_error("a\tb\nx\t900\ny\t1,250\n", NULL, "line 3: the \",\"");
    expect_error("a;b\nx;1.250\n", NULL, "decimals or thousands");
    expect_error("a;b\nx;1.250\ny;900,5\n", NULL, "line 3: \"900,5\" has a \",\" where line 2");
    expect_error("a;b\nx;1.250,5\n", NULL, "not a plain number");
}

TEST(errors_give_the_line_and_the_cause) {
    expect_error("a,b\n\"x\r\ny\",1\nz,fast\n", NULL, "t.csv: line 4: b is \"fast\"");
    expect_error("a,b\nx,inf\n", NULL, "line 2: b is \"inf\"");
    expect_error("a,b\nx,1\n\"y,2\nz,3\n", NULL, "line 3: a quote is opened and never closed");
    expect_error("a,b\n\"x\"y,1\n", NULL, "line 2: text follows a closing quote");
    expect_error("a,b\nx,1,5\n", NULL, "line 2: the row has 3 cells, but 2 columns are named");
    expect_error("a,b\nx\n", NULL, "line 2: the row has 1 cell");
    expect_error("\n\n", NULL, "is empty");
    expect_error("PK\3\4", NULL, "workbook");
}

TEST(text_is_utf8_unless_another_encoding_is_named) {
    const char *latin = "a,b\nx,1\ncaf\xE9,2\n";
    expect_error(latin, NULL, "line 3: the text is not UTF-8");
    g_autofree char *got = read_all(latin, "windows-1252", NULL);
    assert_string_equal(got, "x=1 café=2 ");
    expect_error(latin, "ascii", "line 3: the text is not ascii");
    expect_error(latin, "klingon", "unknown encoding");
}

TEST(a_row_past_the_limit_is_refused) {
    g_autofree char *commas = g_strnfill(ROW_MAX_CELLS, ',');
    g_autofree char *text = g_strconcat("a,b\nx", commas, "\n", NULL);
    expect_error(text, NULL, "line 2: the row has more than a million cells");
}

static void add_cell(void *text, size_t size, void *cells) {
    g_string_append_c(g_string_append_len(cells, size ? text : "", (gssize)size), '|');
}

static void add_row_end(G_GNUC_UNUSED int ending, void *cells) {
    g_string_append_c(cells, '$');
}

/* The file spans many windows, so their edges fall within quotes, characters and CRLFs. */
TEST(random_text_splits_as_libcsv_splits_it) {
    static const char *const pieces[] = {"x",  "é",   "long piece of plain text", "7", ",", "\"\"",
                                         "\n", "\r\n"};
    Rng rng = {1};
    g_autoptr(GString) text = g_string_new(NULL);
    while (text->len < 4 << 20) {
        const bool quoted = rng_below(&rng, 2);
        g_string_append(text, quoted ? "\"" : "x");
        for (size_t left = rng_below(&rng, 5000) ? rng_below(&rng, 5) : 50000; left > 0; left--)
            g_string_append(text, pieces[rng_below(&rng, quoted ? 8 : 4)]);
        g_string_append(text, quoted ? "\"" : "");
        g_string_append(text, ((const char *[]){",", ",,", "\n", "\r\n"})[rng_below(&rng, 4)]);
    }
    g_autoptr(GString) want = g_string_new(NULL), got = g_string_new(NULL);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    assert_int_equal(csv_parse(&parser, text->str, text->len, add_cell, add_row_end, want), text->len);
    csv_fini(&parser, add_cell, add_row_end, want);
    csv_free(&parser);

    g_autofree char *path = scratch_file("random.csv", text->str, -1);
    RowReader reader;
    assert_true(row_reader_open(&reader, source_open(path, NULL), NULL));
    reader.pinned = false;
    while (row_reader_next(&reader, NULL) == ROW_READ) {
        for (size_t i = 0; i < reader.count; i++)
            add_cell((char *)reader.cells[i].text, reader.cells[i].size, got);
        add_row_end(0, got);
    }
    assert_true(reader.capacity < text->len / 2);
    row_reader_clear(&reader);
    assert_true(g_string_equal(got, want));
}

TEST(the_writer_is_safe_for_spreadsheets_and_brief) {
    g_autofree char *text = NULL;
    size_t size;
    CsvWriter csv = {.file = open_memstream(&text, &size)};
    static const char *const texts[] = {"=1+1", "-5.5", "-5+A1", "@x", "a;=b", "say \"hi\"", NULL, "'tis"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        csv_put_text(&csv, texts[i]);
    csv_end_row(&csv);
    static const double numbers[] = {0, -0.05, 1500, 0.1 + 0.2, 1e-300, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        csv_put_number(&csv, numbers[i]);
    csv_put_float(&csv, 1834.3F);
    csv_put_integer(&csv, INT64_MIN);
    csv_put_flag(&csv, true);
    fclose(csv.file);
    assert_string_equal(text, "\"'=1+1\",-5.5,\"'-5+A1\",\"'@x\",\"a;=b\",\"say \"\"hi\"\"\",,'tis\n"
                              "0,-0.05,1500,0.30000000000000004,1e-300,,1834.3,-9223372036854775808,TRUE");
}

static double random_number(Rng *rng) {
    const double value = rng_normal(rng) * pow(10, (double)rng_below(rng, 30) - 12);
    return rng_below(rng, 2) ? value : round(value * 1000) / 1000;
}

/* Held to the C library: the fewest digits with which printf's text reads back. */
static size_t fewest_digits(double value, bool as_float) {
    char text[40];
    for (int digits = 1;; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (as_float ? strtof(text, NULL) == (float)value : strtod(text, NULL) == value)
            return (size_t)digits;
    }
}

TEST(numbers_have_the_fewest_digits_that_read_back) {
    Rng rng = {3};
    for (int i = 0; i < 4000; i++) {
        const bool as_float = i % 2;
        const double drawn = i < 60 ? ldexp(1, i / 2 - 13) : pow(10, 9 * rng_uniform(&rng) - 4);
        const double value = as_float ? (float)drawn : drawn;
        char text[64] = "";
        CsvWriter csv = {.file = fmemopen(text, sizeof text, "w")};
        if (as_float)
            csv_put_float(&csv, (float)value);
        else
            csv_put_number(&csv, value);
        fclose(csv.file);
        assert_true(as_float ? strtof(text, NULL) == value : strtod(text, NULL) == value);
        const char *first = text + strspn(text, "0.");
        if (strchr(text, '.'))
            assert_int_equal(strlen(first) - (strchr(first, '.') != NULL), fewest_digits(value, as_float));
    }
}

TEST(what_is_written_reads_back_exactly) {
    static const char *const texts[] = {"=A1", "'=A1", "''+",          "'",   "NA",
                                        "-",   "-3",   "a,\"b\"\r\nc", "\tx", "日本"};
    const size_t rows = 20000;
    g_autofree char *text = NULL;
    size_t size;
    CsvWriter csv = {.file = open_memstream(&text, &size)};
    fputs("a,b\n", csv.file);
    Rng writing = {2}, reading = writing;
    for (size_t i = 0; i < rows; i++) {
        csv_put_text(&csv, texts[i % G_N_ELEMENTS(texts)]);
        csv_put_number(&csv, random_number(&writing));
        csv_end_row(&csv);
    }
    fclose(csv.file);
    g_autoptr(Table) table = open_text(text, NULL, NULL);
    for (size_t i = 0; i < rows; i++) {
        assert_int_equal(table_next(table, 2, NULL), ROW_READ);
        const Cell cell = table_cell(table, 0);
        g_autofree char *name = g_strndup(cell.text, cell.size);
        assert_string_equal(name, texts[i % G_N_ELEMENTS(texts)]);
        double value;
        assert_true(table_number(table, 1, &value, NULL));
        assert_near(value, random_number(&reading), 0);
        assert_near(value, strtod(table_cell(table, 1).text, NULL), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_a_table_reads_the_same),
        cmocka_unit_test(a_cell_too_long_for_a_number_is_none),
        cmocka_unit_test(only_a_bare_na_is_missing),
        cmocka_unit_test(a_mark_that_may_group_thousands_is_never_guessed),
        cmocka_unit_test(errors_give_the_line_and_the_cause),
        cmocka_unit_test(text_is_utf8_unless_another_encoding_is_named),
        cmocka_unit_test(a_row_past_the_limit_is_refused),
        cmocka_unit_test(random_text_splits_as_libcsv_splits_it),
        cmocka_unit_test(the_writer_is_safe_for_spreadsheets_and_brief),
        cmocka_unit_test(numbers_have_the_fewest_digits_that_read_back),
        cmocka_unit_test(what_is_written_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
