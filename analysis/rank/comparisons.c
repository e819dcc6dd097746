#include "rank/comparisons.h"

#include "base/groups.h"
#include "base/order.h"

/* A block of edges has sums of its own, so it must be large enough to pay for them and for a thread. */
enum { MIN_BLOCK_EDGES = 1 << 15, MIN_BLOCK_EDGES_PER_NODE = 8, MAX_BLOCKS = 16 };

static inline bool is_taken(RowFilter filter, const Judgment *row) {
    return row->head == NO_ITEM && row->winner != row->loser && filter_takes(filter, row);
}

static void gather_answers(Comparisons *graph, const Judgments *judgments, RowFilter filter) {
    const size_t items = names_count(judgments->items), raters = graph->raters;
    g_autofree uint32_t *node = g_new0(uint32_t, items + 1);
    /* Counted two places on, so that placing the answers leaves each rater's start in its own place. */
    size_t *first = graph->first = g_new0(size_t, raters + 3);
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        if (is_taken(filter, row)) {
            node[row->winner] = node[row->loser] = 1;
            first[MIN(row->participant, raters) + 2]++;
        }
    }
    for (size_t r = 2; r < raters + 3; r++)
        first[r] += first[r - 1];
    graph->answer_count = first[raters + 2];

    graph->item = g_new(uint32_t, items + 1);
    for (uint32_t item = 0; item < items; item++)
        if (node[item])
            graph->item[graph->nodes++] = item;
    qsort_r(graph->item, graph->nodes, sizeof *graph->item, numbers_by_name, judgments->items);
    for (uint32_t i = 0; i < graph->nodes; i++)
        node[graph->item[i]] = i;

    graph->answers = g_new0(PairAnswer, graph->answer_count + 1);
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        if (is_taken(filter, row))
            graph->answers[first[MIN(row->participant, raters) + 1]++] = (PairAnswer){
                node[row->winner], node[row->loser], (row->side == SIDE_LEFT) - (row->side == SIDE_RIGHT)};
    }
}

/* Sorts the answers by their first node, and merges those that also share the second. */
static void merge_edges(Comparisons *graph, bool by_side) {
    g_autofree size_t *next = g_new0(size_t, graph->nodes + 1);
    for (size_t i = 0; i < graph->answer_count; i++)
        next[MIN(graph->answers[i].winner, graph->answers[i].loser) + 1]++;
    for (size_t i = 0; i < graph->nodes; i++)
        next[i + 1] += next[i];
    PairEdge *edges = g_new0(PairEdge, graph->answer_count + 1);
    for (size_t i = 0; i < graph->answer_count; i++) {
        const PairAnswer answer = graph->answers[i];
        const uint32_t a = MIN(answer.winner, answer.loser), won = a == answer.winner;
        edges[next[a]++] = (PairEdge){a, MAX(answer.winner, answer.loser), won, !won,
                                      by_side * (won ? answer.left : -answer.left)};
    }

    g_autofree size_t *latest = g_new0(size_t, 3 * graph->nodes + 1); /* counted from 1 */
    size_t count = 0;
    for (size_t a = 0, i = 0; a < graph->nodes; a++) {
        for (const size_t earlier = count; i < next[a]; i++) {
            const PairEdge edge = edges[i];
            size_t *place = &latest[3 * (size_t)edge.b + (size_t)(edge.left + 1)];
            if (*place > earlier) {
                edges[*place - 1].won += edge.won;
                edges[*place - 1].lost += edge.lost;
            } else {
                edges[count] = edge;
                *place = ++count;
            }
        }
    }
    graph->edge_count = count;
    graph->edges = g_renew(PairEdge, edges, graph->edge_count + 1);
}

static void find_groups(Comparisons *graph) {
    g_autofree uint32_t *parent = groups_new(graph->nodes);
    for (size_t e = 0; e < graph->edge_count; e++)
        groups_join(parent, graph->edges[e].a, graph->edges[e].b);
    graph->group = groups_number(parent, graph->nodes);
    graph->size = g_new0(uint32_t, graph->nodes + 1);
    for (size_t i = 0; i < graph->nodes; i++)
        graph->groups += !graph->size[graph->group[i]]++;
}

Comparisons *comparisons_new(const Judgments *judgments, RowFilter filter, bool by_side) {
    Comparisons *graph = g_new0(Comparisons, 1);
    graph->names = judgments->items;
    graph->raters = names_count(judgments->participants);
    gather_answers(graph, judgments, filter);
    merge_edges(graph, by_side);
    find_groups(graph);
    return graph;
}

void comparisons_free(Comparisons *graph) {
    if (!graph)
        return;
    g_free(graph->item);
    g_free(graph->group);
    g_free(graph->size);
    g_free(graph->answers);
    g_free(graph->first);
    g_free(graph->edges);
    g_free(graph);
}

void comparisons_centre(const Comparisons *graph, double *values) {
    g_autofree double *means = g_new0(double, graph->groups);
    for (size_t i = 0; i < graph->nodes; i++)
        means[graph->group[i]] += values[i];
    for (size_t group = 0; group < graph->groups; group++)
        means[group] /= graph->size[group];
    for (size_t i = 0; i < graph->nodes; i++)
        values[i] -= means[graph->group[i]];
}

void comparisons_sweep(const Comparisons *graph, EdgeSweep *sweep, const void *context, size_t width,
                       double *sums) {
    const size_t count = width * graph->nodes, edges = graph->edge_count;
    const size_t blocks =
        MIN(edges / MAX(MIN_BLOCK_EDGES, MIN_BLOCK_EDGES_PER_NODE * graph->nodes), MAX_BLOCKS);
    memset(sums, 0, count * sizeof *sums);
    if (blocks < 2) {
        sweep(context, 0, edges, sums);
        return;
    }
    g_autofree double *parts = g_new(double, blocks *count);
#pragma omp parallel for schedule(dynamic)
    for (size_t block = 0; block < blocks; block++) {
        memset(parts + block * count, 0, count * sizeof *parts);
        sweep(context, edges * block / blocks, edges * (block + 1) / blocks, parts + block * count);
    }
    for (size_t block = 0; block < blocks; block++)
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            sums[i] += parts[block * count + i];
}
