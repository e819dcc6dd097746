#include "people/panel.h"

#include "base/item_names.h"

typedef struct {
    size_t kept, excluded; /* rows */
    size_t next;           /* free place in Panel.rows */
} Tally;

static bool is_candidate(Judgment row, RowFilter filter, bool excluded_too) {
    row.excluded &= !excluded_too;
    return row.participant != NAMES_NONE && filter_takes(filter, &row);
}

Panel *panel_new(const Judgments *judgments, RowFilter filter, bool excluded_too) {
    const size_t named = names_count(judgments->participants);
    g_autofree Tally *tallies = g_new0(Tally, named + 1);
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        if (is_candidate(*row, filter, excluded_too)) {
            tallies[row->participant].kept += !row->excluded;
            tallies[row->participant].excluded += row->excluded;
        }
    }

    Panel *panel = g_new(Panel, 1);
    *panel = (Panel){judgments, g_new(Member, named), .rows = g_new(uint32_t, judgments->count)};
    g_autofree uint32_t *order = items_in_order(judgments->participants);
    for (size_t i = 0, used = 0; i < named; i++) {
        Tally *tally = &tallies[order[i]];
        const size_t count = tally->kept ? tally->kept : tally->excluded;
        if (!count)
            continue;
        panel->members[panel->count++] = (Member){order[i], panel->rows + used, count, !tally->kept};
        panel->longest = MAX(panel->longest, count);
        tally->next = used;
        used += count;
    }
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        if (is_candidate(*row, filter, excluded_too) && row->excluded == !tallies[row->participant].kept)
            panel->rows[tallies[row->participant].next++] = (uint32_t)i;
    }
    return panel;
}

void panel_free(Panel *panel) {
    if (!panel)
        return;
    g_free(panel->members);
    g_free(panel->rows);
    g_free(panel);
}
