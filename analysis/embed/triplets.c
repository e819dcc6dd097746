#include "embed/triplets.h"

#include "base/order.h"

#include <stdlib.h>

/* A float counts exactly up to here; further repeats start another row. */
#define MAX_WEIGHT 0x1p24F

/* For each item, its point or NO_ITEM (g_free). */
static uint32_t *points_by_item(const Triplets *triplets, size_t items) {
    uint32_t *point_of = g_new(uint32_t, items);
    for (size_t item = 0; item < items; item++)
        point_of[item] = NO_ITEM;
    for (uint32_t point = 0; point < triplets->points; point++)
        point_of[triplets->item_of[point]] = point;
    return point_of;
}

static inline Triplet as_points(JudgmentKind kind, const uint32_t *point_of, Triplet items) {
    const uint32_t head = point_of[items.head], winner = point_of[items.winner],
                   loser = point_of[items.loser];
    return kind == KIND_ODD_ONE_OUT && winner < head ? (Triplet){winner, head, loser}
                                                     : (Triplet){head, winner, loser};
}

/* Fills item_of, and rewrites the rows from item numbers to point numbers. */
static void number_points(Triplets *triplets, Names *items) {
    const size_t item_count = names_count(items);
    g_autofree bool *occurs = g_new0(bool, item_count);
    for (size_t i = 0; i < triplets->count; i++) {
        const Triplet row = triplets->rows[i];
        occurs[row.head] = occurs[row.winner] = occurs[row.loser] = true;
    }
    triplets->item_of = g_new(uint32_t, item_count);
    for (uint32_t item = 0; item < item_count; item++)
        if (occurs[item])
            triplets->item_of[triplets->points++] = item;
    qsort_r(triplets->item_of, triplets->points, sizeof(uint32_t), numbers_by_name, items);

    g_autofree uint32_t *point_of = points_by_item(triplets, item_count);
    for (size_t i = 0; i < triplets->count; i++)
        triplets->rows[i] = as_points(triplets->kind, point_of, triplets->rows[i]);
}

/* From the least significant to the most. */
typedef enum { KEY_HIGHER_OPTION, KEY_LOWER_OPTION, KEY_HEAD, KEY_COUNT } SortKey;

/* Inlined so that `key` is a constant. */
__attribute__((always_inline)) static inline size_t key_of(Triplet row, SortKey key) {
    /* By masks, since a branch on which option is the lower would be mispredicted half the time. */
    const uint32_t mirrored = row.winner > row.loser, swap = (row.winner ^ row.loser) & -mirrored;
    if (key == KEY_HIGHER_OPTION)
        return 2 * (size_t)(row.loser ^ swap) + mirrored;
    return key == KEY_LOWER_OPTION ? row.winner ^ swap : row.head;
}

/* A radix sort whose digits are point numbers. */
static void sort_rows(Triplets *triplets) {
    const size_t buckets = 2 * triplets->points;
    g_autofree Triplet *spare = g_new(Triplet, triplets->count);
#pragma GCC unroll 3
    for (SortKey key = 0; key < KEY_COUNT; key++) {
        g_autofree size_t *next = g_new0(size_t, buckets + 1);
        Triplet *unsorted = triplets->rows;
        for (size_t i = 0; i < triplets->count; i++)
            next[key_of(unsorted[i], key) + 1]++;
        for (size_t bucket = 1; bucket < buckets; bucket++)
            next[bucket] += next[bucket - 1];
        for (size_t i = 0; i < triplets->count; i++)
            spare[next[key_of(unsorted[i], key)]++] = unsorted[i];
        triplets->rows = spare;
        spare = unsorted;
    }
}

static void merge_repeats(Triplets *triplets) {
    Triplet *rows = triplets->rows;
    float *weights = g_new(float, triplets->count);
    size_t kept = 0;
    for (size_t i = 0; i < triplets->count; i++) {
        if (kept && memcmp(&rows[kept - 1], &rows[i], sizeof *rows) == 0 && weights[kept - 1] < MAX_WEIGHT) {
            weights[kept - 1]++;
        } else {
            rows[kept] = rows[i];
            weights[kept++] = 1;
        }
    }
    triplets->rows = g_renew(Triplet, rows, kept);
    triplets->weights = g_renew(float, weights, kept);
    triplets->count = kept;
}

Triplets *triplets_collect(const Judgments *judgments, RowFilter filter) {
    Triplets *triplets = g_new0(Triplets, 1);
    triplets->rows = g_new(Triplet, judgments->count);
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        if (!filter_takes(filter, row) || row->head == NO_ITEM)
            continue;
        if (!triplets->count)
            triplets->kind = judgment_kind(judgments, row);
        if (judgment_kind(judgments, row) != triplets->kind)
            continue;
        triplets->rows[triplets->count++] = (Triplet){row->head, row->winner, row->loser};
        triplets->adaptive |= row->sampler == SAMPLER_ADAPTIVE;
    }
    triplets->items = names_count(judgments->items);
    triplets->total = (double)triplets->count;
    if (triplets->count) {
        number_points(triplets, judgments->items);
        sort_rows(triplets);
        merge_repeats(triplets);
    }
    return triplets;
}

static inline uint64_t options_key(Triplet row) {
    return (uint64_t)key_of(row, KEY_LOWER_OPTION) << 32 | key_of(row, KEY_HIGHER_OPTION);
}

/* Searches `count` rows from `first` on, which have the wanted head. */
static uint32_t find_row(const Triplet *rows, size_t first, size_t count, Triplet wanted) {
    const uint64_t key = options_key(wanted);
    for (; count > 1; count -= count / 2)
        first += options_key(rows[first + count / 2]) <= key ? count / 2 : 0;
    return count && options_key(rows[first]) == key ? (uint32_t)first : NO_ROW;
}

uint32_t *triplets_row_map(const Triplets *triplets, const Judgments *judgments, RowFilter filter) {
    g_autofree uint32_t *point_of = points_by_item(triplets, names_count(judgments->items));
    g_autofree size_t *first = g_new0(size_t, triplets->points + 1);
    for (size_t i = 0; i < triplets->count; i++)
        first[triplets->rows[i].head + 1]++;
    for (size_t point = 0; point < triplets->points; point++)
        first[point + 1] += first[point];

    uint32_t *map = g_new(uint32_t, judgments->count);
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        map[i] = NO_ROW;
        if (!filter_takes(filter, row) || judgment_kind(judgments, row) != triplets->kind)
            continue;
        const Triplet at = as_points(triplets->kind, point_of, (Triplet){row->head, row->winner, row->loser});
        if (at.head != NO_ITEM && at.winner != NO_ITEM && at.loser != NO_ITEM)
            map[i] = find_row(triplets->rows, first[at.head], first[at.head + 1] - first[at.head], at);
    }
    return map;
}

void triplets_free(Triplets *triplets) {
    if (!triplets)
        return;
    g_free(triplets->rows);
    g_free(triplets->weights);
    g_free(triplets->item_of);
    g_free(triplets);
}
