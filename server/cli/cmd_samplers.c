#include "cli/shared/judgment_input.h"
#include "cli/shared/selection.h"
#include "embed/fit.h"
#include "uncertainty/sampler_gain.h"

static void say_gain(const Cli *cli, const SamplerGain *gain) {
    static const char *const verdicts[] = {
        [GAIN_UNCLEAR] = "too early to say: the interval includes no difference",
        [GAIN_HELPED] = "adaptive sampling helped",
        [GAIN_HURT] = "random sampling did better",
    };
    cli_say(cli, "Training      %zu adaptive and %zu random answers\n", gain->adaptive, gain->random);
    if (gain->verdict == GAIN_TOO_FEW) {
        cli_say(
            cli,
            "Verdict       too early to say: it takes %zu answers from each sampler after the random start,\n"
            "              and %d to test on; there are %zu and %zu\n",
            gain->needed, GAIN_LEAST_TESTS, gain->each, gain->tests);
        return;
    }
    cli_say(cli, "Fitted        %zu answers of the random start, and %zu more from either sampler\n",
            gain->opening, gain->each);
    cli_say(cli, "Accuracy      %.4f with adaptive and %.4f with random ones, on %zu held-out answers\n",
            gain->adaptive_accuracy, gain->random_accuracy, gain->tests);
    cli_say(cli, "Gain          %+.4f (95%% interval %+.4f to %+.4f)\n",
            gain->adaptive_accuracy - gain->random_accuracy, gain->low, gain->high);
    cli_say(cli, "Verdict       %s\n", verdicts[gain->verdict]);
}

static bool run(Cli *cli, GError **error) {
    g_auto(JudgmentInput) input = {0};
    g_auto(SelectionOptions) wanted = {0};
    int dims = 2;
    const GOptionEntry entries[] = {
        {"dims", 0, 0, G_OPTION_ARG_INT, &dims, "Dimensions of the two maps (default: 2)", "N"}, {0}};
    judgment_input_add_options(cli, &input);
    selection_add_options(cli, &wanted);
    if (!cli_parse(cli, entries, error) || !cli_check_range("--dims", dims, 1, FIT_MAX_DIMS, error))
        return false;
    g_autoptr(Judgments) judgments = judgment_input_read(cli, &input, error);
    g_autoptr(Selection) selection =
        judgments ? selection_apply(judgments, selection_kind(judgments, &wanted), &wanted, error) : NULL;
    SamplerGain gain;
    if (!selection || !sampler_gain_measure(judgments, ANY_QUESTION, dims, &gain, error))
        return false;
    if (gain.adaptive == 0)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "no training answer has the `sampler` adaptive, so there is nothing to compare");
    selection_say(cli, selection);
    say_gain(cli, &gain);
    json_t *result = selection_json(selection);
    json_object_update_new(result, sampler_gain_json(&gain));
    return cli_result(cli, result);
}

const Command command_samplers = {
    .name = "samplers",
    .arguments = "JUDGMENTS",
    .min_args = 1,
    .max_args = 1,
    .summary = "Test whether adaptive sampling helped in a study",
    .details = "Fits equally many adaptive and random answers, and scores both fits on the same held-out\n"
               "ones, as the dashboard does. The rows must be in order of arrival, as in responses.csv.\n\n"
               "Example: tercet samplers responses.csv --task triplet --dims 3\n",
    .group = GROUP_ANALYSIS,
    .run = run,
};
