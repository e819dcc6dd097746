/* Cross-validates each cell of a grid on its own, as if its setting had been given. */
#pragma once
#include "embed/choice_trial.h"

/* A Candidate for each cell of trials->options->grid; or NULL, with trials->error set as by pieces_run. */
GPtrArray *grid_run(Trials *trials);
