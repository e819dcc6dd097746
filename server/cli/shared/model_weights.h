/* How a command gets the weights of a network. */
#pragma once
#include "cli/shared/progress.h"
#include "nets/models.h"

/* From the values of --model and --weights, either of which may be NULL; with neither, the architecture's
 * default model. One that is absent is pulled, unless HF_HUB_OFFLINE is set. Says on standard error that it
 * downloads, or that it has to assume the preprocessing. */
ModelFile *model_weights_get(const char *architecture, const char *model, const char *path,
                             Progress *progress, GError **error);

/* Opens a model, after pulling it if it is absent or damaged. */
ModelFile *model_weights_fetch(const Pretrained *model, Progress *progress, GError **error);
