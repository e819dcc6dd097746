#include "embed/coverage.h"

#include "base/groups.h"

Coverage *coverage_measure(const Judgments *judgments, RowFilter filter) {
    const size_t items = names_count(judgments->items);
    Coverage *coverage = g_new(Coverage, 1);
    *coverage = (Coverage){.answers = g_new0(size_t, items)};
    g_autofree uint32_t *parent = groups_new(items);
    for (const Judgment *row = judgments->rows; row < judgments->rows + judgments->count; row++) {
        if (!filter_takes(filter, row))
            continue;
        coverage->answers[row->head]++;
        coverage->answers[row->winner]++;
        coverage->answers[row->loser]++;
        groups_join(parent, row->head, row->winner);
        groups_join(parent, row->head, row->loser);
    }
    coverage->group = groups_number(parent, items);
    /* An item in no row is alone, so it was numbered after the others. */
    for (size_t item = 0; item < items; item++)
        if (coverage->answers[item])
            coverage->groups = MAX(coverage->groups, coverage->group[item] + 1);
        else
            coverage->group[item] = NO_GROUP;
    return coverage;
}

void coverage_free(Coverage *coverage) {
    if (!coverage)
        return;
    g_free(coverage->answers);
    g_free(coverage->group);
    g_free(coverage);
}
