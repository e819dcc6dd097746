/* The options that say which network is run, and how. */
#pragma once
#include "cli/cli.h"
#include "cli/shared/progress.h"
#include "features/activations.h"

typedef enum {
    NETWORK_MODEL,
    NETWORK_WEIGHTS,
    NETWORK_LAYER,
    NETWORK_POOLING,
    NETWORK_FRAMING,
    NETWORK_OPTIONS
} NetworkOption;

/* As in "model". */
extern const char *const network_option_names[NETWORK_OPTIONS];

/* Start with zeros. */
typedef struct {
    char **given[NETWORK_OPTIONS]; /* each can be repeated */
    gboolean no_cache;
} NetworkOptions;

void network_options_clear(NetworkOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NetworkOptions, network_options_clear)

/* Call it before cli_parse. With `several`, the help says that a value can follow the names of models. */
void network_options_add(Cli *cli, NetworkOptions *options, bool several);

/* The defaults, reporting to `progress` and stopped by it. */
NetworkChoice network_choice_new(const NetworkOptions *options, Progress *progress);

/* Borrows the value. Layers are left to the command. */
G_GNUC_WARN_UNUSED_RESULT bool network_choice_set(NetworkChoice *choice, NetworkOption option,
                                                  const char *value, GError **error);

/* From what activations_describe gives, a line on the weights and the preprocessing, and one on the layer and
 * its pooling. Free them with g_free. */
char *network_model_text(const json_t *about);
char *network_shape_text(const json_t *about); /* as in "64 x 56 x 56" */
char *network_layer_text(const json_t *about);
