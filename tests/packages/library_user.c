/* A program that knows only the installed header. It prints what the library gives, as JSON with the
 * digits of the commands: 15 in a summary and 17 in a table.
 *     library_user fit FILE [DIMS MODEL PENALTY MIN_MEAN_RT_MS]
 *     library_user rank FILE */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tercet.h>

/* These names are also used inside the library. */
int matrix_new, fit_triplets, tercet_fail;

static bool print_fit(const TercetJudgments *judgments, const TercetFitOptions *options, char **error) {
    TercetFit *fit = tercet_fit(judgments, options, error);
    TercetScore score;
    const bool ok = fit && tercet_score(&fit->embedding, judgments, "validation", &score, error);
    if (ok) {
        const TercetEmbedding *map = &fit->embedding;
        printf("{\"model\": \"%s\", \"dims\": %zu, \"penalty\": %.15g, \"loss\": %.15g, \"test_accuracy\": "
               "%.15g,",
               map->model, map->dims, fit->penalty, fit->loss, fit->test.accuracy);
        printf("\"excluded\": %zu, \"score\": [%.15g, %.15g, %.15g], \"rows\": [",
               tercet_judgments_summary(judgments)->excluded_participants, score.accuracy, score.low,
               score.high);
        for (size_t i = 0; i < map->items; i++) {
            printf("%s[\"%s\"", i ? "," : "", map->names[i]);
            for (size_t k = 0; k < map->dims; k++)
                printf(",%.17g", map->points[i * map->dims + k]);
            printf("]");
        }
        puts("]}");
    }
    tercet_fit_free(fit);
    return ok;
}

static bool print_ranking(const TercetJudgments *judgments, char **error) {
    TercetRanking *ranking = tercet_rank(judgments, error);
    if (!ranking)
        return false;
    for (size_t i = 0; i < ranking->count; i++) {
        const TercetRankedItem *item = &ranking->items[i];
        printf("%s[\"%s\",%zu,%zu,%.17g,%.17g,%.17g,%.17g]", i ? "," : "[", item->name, item->shown,
               item->chosen, item->quality_rank, item->score, item->low, item->high);
    }
    puts("]");
    tercet_ranking_free(ranking);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 7)
        return 2;
    TercetFitOptions fitting = {0};
    TercetReadOptions reading = {0};
    if (argc == 7) {
        fitting = (TercetFitOptions){strtoul(argv[3], NULL, 10), argv[4], .penalty = strtod(argv[5], NULL)};
        reading.min_mean_rt_ms = strtod(argv[6], NULL);
    }
    const bool pairs = strcmp(argv[1], "rank") == 0;
    char *error = NULL;
    TercetJudgments *judgments =
        tercet_judgments_read(argv[2], pairs ? TERCET_PAIRS : TERCET_SIMILARITY, &reading, &error);
    const bool ok =
        judgments && (pairs ? print_ranking(judgments, &error) : print_fit(judgments, &fitting, &error));
    if (!ok)
        fprintf(stderr, "%s\n", error);
    free(error);
    tercet_judgments_free(judgments);
    return !ok;
}
