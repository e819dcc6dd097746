/* The parts of `tercet relations`, and what they share. */
#pragma once
#include "cli/cli.h"
#include "cli/shared/progress.h"
#include "relations/checkpoint.h"

#define RELATIONS_DEFAULT_SEED 1
#define RELATIONS_MAX_IMAGES 99999
#define TRAINED_FILE "weights.safetensors"
#define NOT_GIVEN G_MININT /* as the first value of a number's option */

extern const Command relations_generate, relations_train, relations_test, relations_probe;

/* Tells how long a task will still take, by its pace so far. */
typedef struct {
    Progress *progress;
    const char *task;
    gint64 began;
} Pace;

Pace pace_start(Progress *progress, const char *task);
/* Such as "12 min" (g_free), with `done` > 0 units done since the start and `left` to do. */
char *pace_time_left(const Pace *pace, double done, double left);
/* As Frozen's carry_on, with a Pace for its listener. */
bool pace_carry_on(size_t done, size_t total, void *pace);

/* Labelled images. Says on standard error what it skips. */
Examples *relations_open_folder(const char *path, const char *encoding, GError **error);

/* `run` is the folder that `train` wrote, or the weights in it. */
Trained *relations_open_run(const char *run, GError **error);
/* The network up to its scores. */
Frozen relations_scorer(const Trained *trained, Pace *pace);
/* The seed that the network was trained with. */
uint64_t relations_seed(const Trained *trained);

/* Says which network a result of `train` is about, and gives the keys that every part's JSON starts with. */
json_t *relations_introduce(const Cli *cli, const json_t *result);
