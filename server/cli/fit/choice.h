/* The part of `tercet fit`'s summary that shows how the model, dimension and penalty were chosen. */
#pragma once
#include "cli/cli.h"
#include "embed/choice.h"

/* The rule of Mukherjee and Rogers: the lowest dimension whose accuracy on the validation answers is not
 * significantly below the agreement between participants. */
typedef struct {
    double agreement;                  /* NaN if the rule was not applied */
    double accuracy[FIT_MAX_DIMS + 1]; /* by dimension, of a fit to all training rows */
    size_t dims;                       /* 0 if none passes */
} AgreementRule;

/* Applies it if several dimensions were tried and there are validation answers. It changes no choice. */
G_GNUC_WARN_UNUSED_RESULT bool agreement_rule_apply(AgreementRule *rule, const Choice *choice,
                                                    const Judgments *judgments, FitOptions options,
                                                    GError **error);

void fit_choice_report(const Cli *cli, const Choice *choice, const AgreementRule *rule, json_t *result);
