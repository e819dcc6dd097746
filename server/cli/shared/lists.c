#include "cli/shared/lists.h"

#include "base/order.h"
#include "cli/cli.h"

char **list_of_words(const char *option, const char *typed, GError **error) {
    g_auto(GStrv) words = g_strsplit(typed, ",", -1);
    if (!*words || g_strv_length(words) > MAX_LIST_VALUES) {
        tercet_fail(error, TERCET_ERROR_USAGE, "%s takes from 1 to %d values", option, MAX_LIST_VALUES);
        return NULL;
    }
    for (char **word = words; *word; word++) {
        g_strstrip(*word);
        for (char **earlier = words; earlier < word; earlier++)
            if (g_ascii_strcasecmp(*word, *earlier) == 0) {
                tercet_fail(error, TERCET_ERROR_USAGE, "%s has %s twice", option, *word);
                return NULL;
            }
    }
    return g_steal_pointer(&words);
}

static bool add_numbers(GArray *numbers, const char *option, const char *word, double min, double max,
                        bool whole, GError **error) {
    char *end;
    const double first = g_ascii_strtod(word, &end);
    const double last = whole && *end == '-' ? g_ascii_strtod(end + 1, &end) : first;
    if (end == word || *end || last < first || (whole && (first != floor(first) || last != floor(last))))
        return tercet_fail(error, TERCET_ERROR_USAGE, "%s takes %s, not \"%s\"", option,
                           whole ? "whole numbers such as 1-4,8" : "numbers such as 0.01,0.1", word);
    if (!cli_check_range(option, first, min, max, error) || !cli_check_range(option, last, min, max, error))
        return false;
    for (size_t step = 0; step <= (size_t)(last - first); step++)
        g_array_append_vals(numbers, &(double){first + (double)step}, 1);
    return true;
}

GArray *list_of_numbers(const char *option, const char *typed, double min, double max, bool whole,
                        GError **error) {
    g_auto(GStrv) words = list_of_words(option, typed, error);
    if (!words)
        return NULL;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    for (char **word = words; *word; word++)
        if (!add_numbers(numbers, option, *word, min, max, whole, error))
            return NULL;
    g_array_sort(numbers, doubles_ascending);
    for (size_t i = 1; i < numbers->len; i++)
        if (g_array_index(numbers, double, i) == g_array_index(numbers, double, i - 1)) {
            tercet_fail(error, TERCET_ERROR_USAGE, "%s has %g twice", option,
                        g_array_index(numbers, double, i));
            return NULL;
        }
    return g_steal_pointer(&numbers);
}
