#include "sample/adaptive.h"

#include "embed/accuracy.h"
#include "rank/prior.h"
#include "sample/candidates.h"
#include "sample/running_map.h"

/* Answers for each item. */
#define PAIR_START 2
#define TRIPLET_START 5
#define LONGEST_START 40

/* The near ties of a poor map are not the true ones, and asking them does harm. So questions stay random
 * until a map of the earlier answers predicts the latest ones this far along the way from chance to always.
 */
#define READY_LEAD 0.33
#define LATEST_SHARE 0.25

struct Adaptive {
    JudgmentKind kind;
    Rng rng;
    RunningMap map;
    bool ready;     /* the random start is over */
    size_t answers; /* at the last step */
};

Adaptive *adaptive_new(JudgmentKind kind, size_t dims, uint64_t seed) {
    Adaptive *adaptive = g_new(Adaptive, 1);
    *adaptive = (Adaptive){kind, rng_stream(seed, 0), .map.least_dims = dims};
    return adaptive;
}

void adaptive_free(Adaptive *adaptive) {
    if (adaptive)
        running_map_clear(&adaptive->map);
    g_free(adaptive);
}

size_t adaptive_start(JudgmentKind kind, size_t items) {
    return items * (kind == KIND_PAIR ? PAIR_START : TRIPLET_START);
}

static RowFilter train_rows(const AdaptiveInput *input) {
    return (RowFilter){input->question, ROLE_BIT(ROLE_TRAIN)};
}

static Belief *believe_scores(Adaptive *adaptive, const AdaptiveInput *input, Evidence evidence,
                              GError **error) {
    g_autoptr(Comparisons) graph = comparisons_new(input->judgments, train_rows(input), false);
    g_autoptr(Scale) scale = scale_new(graph, &link_bradley_terry, 1);
    if (!prior_estimate(scale, error))
        return NULL;
    g_autoptr(Matrix) scores = scale_by_item(scale);
    evidence.prior = (float)scale->precision;
    return belief_new(KIND_PAIR, scores, &evidence, &adaptive->rng);
}

static Belief *believe_map(Adaptive *adaptive, const AdaptiveInput *input, Evidence evidence,
                           GError **error) {
    g_autoptr(Triplets) triplets = triplets_collect(input->judgments, train_rows(input));
    if (!running_map_update(&adaptive->map, triplets, rng_next(&adaptive->rng), input->stop, error))
        return NULL;
    evidence.prior = RUNNING_MAP_PRIOR;
    return belief_new(adaptive->kind, adaptive->map.points, &evidence, &adaptive->rng);
}

/* Sets adaptive->ready if it is time. Until then the map never sees the latest answers. */
static bool try_map(Adaptive *adaptive, const AdaptiveInput *input, size_t answers, GError **error) {
    const RowFilter filter = train_rows(input);
    Judgments earlier = *input->judgments, latest = earlier;
    for (size_t left = (size_t)(LATEST_SHARE * answers); left;)
        left -= filter_takes(filter, &earlier.rows[--earlier.count]);
    latest.rows += earlier.count;
    latest.count -= earlier.count;
    g_autoptr(Triplets) triplets = triplets_collect(&earlier, filter);
    if (!running_map_update(&adaptive->map, triplets, rng_next(&adaptive->rng), input->stop, error))
        return false;
    const double chance = kind_chance(adaptive->kind);
    adaptive->ready = accuracy_measure(adaptive->map.points, &latest, filter).accuracy >=
                      chance + READY_LEAD * (1 - chance);
    return true;
}

Pool *adaptive_step(Adaptive *adaptive, const AdaptiveInput *input, GError **error) {
    const Judgments *judgments = input->judgments;
    g_autofree Query *answers = g_new(Query, judgments_count(judgments, train_rows(input)) + 1);
    Evidence evidence = {answers, .stop = input->stop};
    for (size_t i = 0; i < judgments->count; i++) {
        const Judgment *row = &judgments->rows[i];
        if (!filter_takes(train_rows(input), row) || judgment_kind(judgments, row) != adaptive->kind)
            continue;
        answers[evidence.count++] = (Query){row->head, row->winner, row->loser};
        adaptive->ready |= row->sampler == SAMPLER_ADAPTIVE; /* as after a restart */
    }
    const size_t items = names_count(judgments->items), before = adaptive->answers;
    adaptive->answers = evidence.count;
    if (items < 3 || items > ADAPTIVE_MAX_ITEMS || evidence.count < adaptive_start(adaptive->kind, items))
        return pool_new(adaptive->kind, evidence.count, 0);
    adaptive->ready |= adaptive->kind == KIND_PAIR || evidence.count >= LONGEST_START * items;
    if (!adaptive->ready && !try_map(adaptive, input, evidence.count, error))
        return NULL;
    if (!adaptive->ready)
        return pool_new(adaptive->kind, evidence.count, 0);

    g_autoptr(Belief) belief = adaptive->kind == KIND_PAIR ? believe_scores(adaptive, input, evidence, error)
                                                           : believe_map(adaptive, input, evidence, error);
    if (!belief)
        return NULL;
    const size_t demand = evidence.count - MIN(before, evidence.count);
    g_autoptr(Pool) pool = candidates_search(belief, input, evidence.count, demand, &adaptive->rng);
    if (!evidence_stopped(&evidence))
        return g_steal_pointer(&pool);
    tercet_fail(error, TERCET_ERROR_CANCELLED, "the sampler was stopped");
    return NULL;
}
