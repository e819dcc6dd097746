#include "../support/unit.h"
#include "io/item_table.h"

static Names *names_of(const char *list) {
    g_auto(GStrv) words = g_strsplit(list, " ", -1);
    Names *names = names_new();
    for (char **word = words; *word; word++)
        names_add(names, *word);
    return names;
}

TEST(a_list_keeps_its_order_and_a_word_like_its_heading) {
    g_autofree char *path = scratch_file("words.csv", "My words\nItem\nzebra\nItem\n\n007\n", -1);
    g_autoptr(Names) items = item_list_read(path, NULL, NULL);
    assert_int_equal(names_count(items), 3);
    assert_string_equal(names_get(items, 0), "zebra");
    assert_string_equal(names_get(items, 2), "007");
}

TEST(row_numbers_are_not_dimensions) {
    g_autofree char *path = scratch_file(
        "r.csv", "\"\";\"X\";\"item\";\"dim1\";\"dim2\"\n\"1\";1;\"a\";0,5;-2\n\"2\";2;\"b\";3;4e1\n", -1);
    g_autoptr(Names) items = NULL;
    g_autoptr(Matrix) matrix = item_matrix_read(path, NULL, &items, NULL);
    assert_int_equal(matrix->rows, 2);
    assert_int_equal(matrix->cols, 2);
    assert_memory_equal(matrix->data, ((double[]){0.5, -2, 3, 40}), 4 * sizeof(double));
    assert_string_equal(names_get(items, 1), "b");
}

TEST(an_x_before_the_items_is_a_dimension_only_beside_a_y) {
    static const char *const tables[] = {"X,item,x,y\n1,a,7,8\n", "X,Y,item\n7,8,a\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree char *path = scratch_file("xy.csv", tables[i], -1);
        g_autoptr(Names) items = NULL;
        g_autoptr(Matrix) matrix = item_matrix_read(path, NULL, &items, NULL);
        assert_int_equal(matrix->cols, 2);
        assert_memory_equal(matrix->data, ((double[]){7, 8}), 2 * sizeof(double));
    }
}

TEST(bad_tables_are_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {"item,x\na,1\nb,2\na,3\n", "line 4: item \"a\" is listed twice"},
        {"item,x\na,NA\n", "line 2: x is missing"},
        {"item,x\n,1\n", "line 2: the item is missing"},
        {"item,x\na,bird\n", "line 2: x is \"bird\""},
        {"item,x,Item\na,1,2\n", "columns 1 and 3 are both named"},
        {"name,x\na,1\n", "a column named item"},
        {"item\na\n", "no columns of numbers"},
        {"item,x\n", "no items"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strdup_printf("bad%zu.csv", i);
        g_autofree char *path = scratch_file(name, cases[i][0], -1);
        GError *error = NULL;
        Names *items;
        assert_null(item_matrix_read(path, NULL, &items, &error));
        assert_error_says(error, cases[i][1]);
    }
}

TEST(an_embedding_is_written_in_natural_order_without_unplaced_items) {
    g_autoptr(Names) items = names_of("10.png 3.png 2.png");
    g_autofree char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    embedding_write(file, items, &(Matrix){3, 2, (double[]){1, -0.25, NAN, NAN, 3, 4}});
    fclose(file);
    assert_string_equal(text, "item,dim1,dim2\n2.png,3,4\n10.png,1,-0.25\n");
}

TEST(items_match_without_folder_and_extension_only_where_that_is_unambiguous) {
    g_autoptr(Names) known = names_of("img/cat.PNG dog a/x.png b/x.png St.Paul v1.2.jpg");
    g_autoptr(Names) wanted = names_of("dog.jpg cat b/x.png v1.2");
    g_autofree uint32_t *numbers = items_match(wanted, known, NULL);
    assert_memory_equal(numbers, ((uint32_t[]){1, 0, 3, 5}), 4 * sizeof(uint32_t));

    g_autoptr(Names) doubtful = names_of("x St.Louis dog old/dog.png");
    GError *error = NULL;
    assert_null(items_match(doubtful, known, &error));
    assert_error_says(error, "3 of 4 items: \"x\" (several share its name), \"St.Louis\", \"old/dog.png\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_keeps_its_order_and_a_word_like_its_heading),
        cmocka_unit_test(row_numbers_are_not_dimensions),
        cmocka_unit_test(an_x_before_the_items_is_a_dimension_only_beside_a_y),
        cmocka_unit_test(bad_tables_are_refused_with_the_cause),
        cmocka_unit_test(an_embedding_is_written_in_natural_order_without_unplaced_items),
        cmocka_unit_test(items_match_without_folder_and_extension_only_where_that_is_unambiguous),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
