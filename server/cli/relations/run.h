/* The folder of one run of `tercet relations train`: training into it, and going on from what it holds. */
#pragma once
#include "cli/relations/relations.h"

/* Trains to the end, with a checkpoint every so many seconds and when it is stopped. Gives `run`, which
 * describes the training, with its outcome added. Where the folder holds that already, nothing is computed.
 * `pace` is the training's listener. */
json_t *run_complete(Training *training, const json_t *run, const char *folder, double checkpoint_seconds,
                     Pace *pace, GError **error);
