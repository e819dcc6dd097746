/* Reads and writes the preprocessing that belongs to a file of weights. Its framing is the user's choice. */
#pragma once
#include "base/json.h"
#include "media/preprocess.h"
#include "nets/weights.h"

/* With the keys of timm's pretrained_cfg. Weights that hold this as text, under PREPROCESSING_METADATA, carry
 * their preprocessing with them. */
json_t *preprocessing_to_json(const Preprocessing *preprocessing);
#define PREPROCESSING_METADATA "preprocessing"

/* Each of these overwrites the values that it finds and sets *found, or leaves both alone. */
G_GNUC_WARN_UNUSED_RESULT bool preprocessing_from_metadata(const Weights *weights,
                                                           Preprocessing *preprocessing, bool *found,
                                                           GError **error);
/* From the configuration that transformers, OpenCLIP or timm saves in the weights' folder. It fails too if
 * that describes layers which Tercet does not have. */
G_GNUC_WARN_UNUSED_RESULT bool preprocessing_from_folder(const Weights *weights, const char *architecture,
                                                         Preprocessing *preprocessing, bool *found,
                                                         GError **error);
