#include "embed/choice_loss.h"

#include "embed/accuracy.h"

#include <lapacke.h>
#include <math.h>

#define TERMS 3
#define MAX_RIVALS 2
#define FLOOR 0.1  /* in mean squared norms, which is about where the crowd kernel's mu lies */
#define RIDGE 1e-6 /* keeps the rule finite when the answers have no noise */
#define SETTLED 1e-6
#define MAX_STEPS 50

/* How each pair that was passed over differs from the chosen one, in each term of the rule. */
typedef struct {
    float contrast[MAX_RIVALS][TERMS];
    float weight; /* sums to 1 in each fold */
} Answer;

typedef struct {
    Answer *answers;
    size_t ends[FOLDS], rivals;
} Answers;

/* The loss of one rule, with its derivatives. */
typedef struct {
    double rule[TERMS], fold_loss[FOLDS], total, gradient[TERMS], hessian[TERMS][TERMS];
} Trial;

double map_size(const Matrix *map) {
    double sum = 0, placed = 0;
    for (size_t i = 0; i < map->rows * map->cols; i++) {
        sum += isnan(map->data[i]) ? 0 : map->data[i] * map->data[i];
        placed += !isnan(map->data[i]);
    }
    return (float)(sum * map->cols / placed); /* drops the bits that depend on the order of the items */
}

/* Fills the contrasts and returns the answer's accuracy. With an unplaced item it stays a guess. */
static double describe(Answer *answer, const NoiseModel *model, const Matrix *map, double scale, Triplet row,
                       size_t rivals) {
    const uint32_t pairs[][2] = {{row.head, row.winner}, {row.head, row.loser}, {row.winner, row.loser}};
    float values[1 + MAX_RIVALS] = {0};
    for (size_t i = 0; i <= rivals; i++)
        values[i] = (float)(scale * fabs(model_separation(model, map, pairs[i][0], pairs[i][1])));
    if (isnan(values[0] + values[1]))
        return 1.0 / (1 + rivals);
    for (size_t i = 0; i < rivals; i++) {
        const float rival = values[1 + i], chosen = values[0];
        answer->contrast[i][0] = rival - chosen;
        answer->contrast[i][1] = sqrtf(rival) - sqrtf(chosen);
        answer->contrast[i][2] = logf((rival + (float)FLOOR) / (chosen + (float)FLOOR));
    }
    const double sign = model->sparse ? -1 : 1;
    return accuracy_hit(sign * values[0], sign * values[1], rivals > 1 ? sign * values[2] : INFINITY, 0);
}

/* A conditional logit: with u the rivals' utilities relative to the chosen pair, loss = ln(1 + sum e^u). */
static void add_answer(Trial *trial, const Answer *answer, size_t rivals, double *loss) {
    float odds[MAX_RIVALS], top = 0;
    for (size_t i = 0; i < rivals; i++) {
        const float *contrast = answer->contrast[i];
        odds[i] = (float)(trial->rule[0] * contrast[0] + trial->rule[1] * contrast[1] +
                          trial->rule[2] * contrast[2]);
        top = MAX(top, odds[i]);
    }
    float sum = expf(-top);
    for (size_t i = 0; i < rivals; i++)
        sum += odds[i] = expf(odds[i] - top);
    *loss += answer->weight * (top + logf(sum));

    const double weight = answer->weight / FOLDS;
    double mean[TERMS] = {0};
    for (size_t i = 0; i < rivals; i++) {
        for (size_t j = 0; j < TERMS; j++) {
            const double term = (double)(odds[i] / sum) * answer->contrast[i][j];
            mean[j] += term;
            for (size_t k = 0; k <= j; k++)
                trial->hessian[j][k] += weight * term * answer->contrast[i][k];
        }
    }
    for (size_t j = 0; j < TERMS; j++) {
        trial->gradient[j] += weight * mean[j];
        for (size_t k = 0; k <= j; k++)
            trial->hessian[j][k] -= weight * mean[j] * mean[k];
    }
}

static Trial try_rule(const Answers *all, const double *rule) {
    Trial trial = {0};
    for (size_t j = 0; j < TERMS; j++) {
        trial.rule[j] = rule[j];
        trial.total += RIDGE / 2 * rule[j] * rule[j];
        trial.gradient[j] = RIDGE * rule[j];
        trial.hessian[j][j] = RIDGE;
    }
    for (size_t fold = 0, i = 0; fold < FOLDS; fold++) {
        for (; i < all->ends[fold]; i++)
            add_answer(&trial, &all->answers[i], all->rivals, &trial.fold_loss[fold]);
        trial.total += trial.fold_loss[fold] / FOLDS;
    }
    return trial;
}

/* Newton's method; a step that overshoots is halved. */
static Trial best_rule(const Answers *all) {
    Trial best = try_rule(all, (double[TERMS]){0});
    double reach = 1;
    for (size_t steps = 0; steps < MAX_STEPS; steps++) {
        Trial solved = best;
        if (LAPACKE_dposv(LAPACK_COL_MAJOR, 'U', TERMS, 1, *solved.hessian, TERMS, solved.gradient, TERMS))
            break;
        double rule[TERMS], promised = 0;
        for (size_t j = 0; j < TERMS; j++) {
            rule[j] = best.rule[j] - reach * solved.gradient[j];
            promised += reach / 2 * solved.gradient[j] * best.gradient[j];
        }
        if (promised < SETTLED)
            break;
        const Trial next = try_rule(all, rule);
        reach = next.total < best.total ? 1 : reach / 2;
        if (next.total < best.total)
            best = next;
    }
    return best;
}

HeldOut held_out_measure(const Folds *folds, const NoiseModel *model, Matrix *const *maps) {
    const Triplets *triplets = folds->triplets;
    Answers all = {.rivals = query_options(triplets->kind) - 1};
    for (size_t fold = 0, count = 0; fold < FOLDS; fold++)
        all.ends[fold] = count += folds->held_out[fold]->len;
    g_autofree Answer *answers = all.answers = g_new0(Answer, all.ends[FOLDS - 1]);

    double hits = 0, total = 0;
    for (size_t fold = 0; fold < FOLDS; fold++) {
        const Matrix *map = maps[fold % folds->fits];
        const uint32_t *rows = (const uint32_t *)folds->held_out[fold]->data;
        const size_t count = folds->held_out[fold]->len;
        const double scale = map_size(map) > COLLAPSED_SIZE ? 1 / map_size(map) : 0;
        double fold_total = 0;
        for (size_t i = 0; i < count; i++)
            fold_total += triplets->weights[rows[i]];
        for (size_t i = 0; i < count; i++) {
            Answer *answer = &answers[all.ends[fold] - count + i];
            const float weight = triplets->weights[rows[i]];
            answer->weight = (float)(weight / fold_total);
            const Triplet row = triplets->rows[rows[i]];
            const Triplet items = {triplets->item_of[row.head], triplets->item_of[row.winner],
                                   triplets->item_of[row.loser]};
            hits += weight * describe(answer, model, map, scale, items, all.rivals);
        }
        total += fold_total;
    }
    HeldOut result = {.accuracy = hits / total};
    /* Otherwise the rule would turn round, and credit a map for predicting backwards. */
    const bool predicts = result.accuracy > 1.0 / (1 + all.rivals);
    const Trial best = predicts ? best_rule(&all) : try_rule(&all, (double[TERMS]){0});
    for (size_t fold = 0; fold < FOLDS; fold++)
        result.loss += (result.fold_loss[fold] = best.fold_loss[fold]) / FOLDS;
    return result;
}

double held_out_paired_error(const HeldOut *a, const HeldOut *b) {
    double squares = 0;
    for (size_t fold = 0; fold < FOLDS; fold++)
        squares += pow(a->fold_loss[fold] - b->fold_loss[fold] - (a->loss - b->loss), 2);
    return sqrt(squares / (FOLDS * (FOLDS - 1)));
}
