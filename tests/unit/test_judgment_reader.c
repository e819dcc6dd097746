#include "../support/unit.h"
#include "io/judgment_reader.h"

static void expect_items(const char *text, const char *winner, const char *loser) {
    g_autofree char *name = g_strdup_printf("%x.csv", g_str_hash(text)), *path = scratch_file(name, text, -1);
    g_autoptr(Judgments) judgments = judgments_new();
    const char *format;
    assert_true(judgments_read(judgments, path, &(ReadOptions){0}, &format, NULL));
    assert_string_equal(names_get(judgments->items, judgments->rows[0].winner), winner);
    assert_string_equal(names_get(judgments->items, judgments->rows[0].loser), loser);
}

#define NEXT_PAIRS "target_left,target_right,target_winner\n"

TEST(a_name_from_within_a_cell_has_no_spaces_around_it) {
    expect_items(NEXT_PAIRS "http://a/%20b.png,c,c\n", "c", "b.png");
    expect_items("trial_category,stimulus,choices,response\nrandom,a,\"[\"\" b\"\",\"\"c \"\"]\",0\n", "b",
                 "c");
}

TEST(a_name_is_never_shortened_to_nothing) {
    expect_items(NEXT_PAIRS "http://a/%20,http://b/,http://b/\n", "http://b/", "http://a/%20");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_from_within_a_cell_has_no_spaces_around_it),
        cmocka_unit_test(a_name_is_never_shortened_to_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
