#include "../support/unit.h"

#include "system/time_text.h"

/* As `date -u -d @SECONDS` prints them. */
static void times_are_iso_8601(void **state) {
    (void)state;
    assert_string_equal(time_text(0).text, "");
    assert_string_equal(time_text(1).text, "1970-01-01T00:00:00.001Z");
    assert_string_equal(time_text(951868799990).text, "2000-02-29T23:59:59.990Z");
    assert_string_equal(time_text(1700000060750).text, "2023-11-14T22:14:20.750Z");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(times_are_iso_8601)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
