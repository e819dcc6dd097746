#include "cli/plan/plan.h"

#include "io/csv_writer.h"
#include "study/plan.h"
#include "uncertainty/ceiling.h"

#define CURVE_REACH 2.0 /* times the participants that the slower sampler needs */
enum { CURVE_POINTS = 60 };

static const char *const samplers[] = {"random", "adaptive"};
static const char *const columns[] = {"participants", "kept",  "answers",  "train", "test",
                                      "cost",         "share", "accuracy", NULL};

static double train_share(const Terms *terms) {
    return terms->type->holds_out ? 1 - 1.0 / HELD_OUT_ONE_IN : 1;
}

static double coordinates(const Plan *plan) {
    return prospect_coordinates(plan->guess.items, plan->guess.dims);
}

/* To recruit into each condition. */
static double people_needed(const Plan *plan, const Prospect *prospect) {
    const Terms *terms = &plan->terms;
    const double train = prospect_needed(prospect, plan->target) * coordinates(plan);
    return ceil(train / (terms->trials * train_share(terms) * (1 - terms->exclusions)));
}

static json_t *point_of(const Plan *plan, const Prospect *prospect, double people) {
    const Terms *terms = &plan->terms;
    const double kept = people * (1 - terms->exclusions), ordinary = kept * terms->trials;
    const double train = ordinary * train_share(terms), all = people * terms->conditions;
    const double share = prospect_share(prospect, train / coordinates(plan)),
                 chance = kind_chance(plan->guess.kind);
    const double accuracy =
        plan->guess.kind == KIND_PAIR ? NAN : chance + share * (plan->guess.ceiling - chance);
    return json_pack("{s:I, s:I, s:I, s:I, s:I, s:o, s:f, s:o}", "participants", (json_int_t)all, "kept",
                     (json_int_t)llround(kept * terms->conditions), "answers",
                     (json_int_t)llround(all * (terms_task_length(terms) + terms->other_trials)), "train",
                     (json_int_t)llround(train), "test", (json_int_t)llround(ordinary - train), "cost",
                     json_measure(round(100 * all * terms->pay * (1 + terms->fee)) / 100), "share", share,
                     "accuracy", json_measure(accuracy));
}

static json_t *curve_of(const Plan *plan, const Prospect *prospect, double end) {
    json_t *curve = json_array();
    double people = 0;
    for (size_t i = 1; i <= CURVE_POINTS && people < end; i++) { /* closer together where it is steep */
        people = fmax(people + 1, round(end * pow((double)i / CURVE_POINTS, 2)));
        json_array_append_new(curve, point_of(plan, prospect, people));
    }
    return curve;
}

json_t *plan_describe(const Plan *plan) {
    const Terms *terms = &plan->terms;
    const Guess *guess = &plan->guess;
    const double needed[] = {people_needed(plan, &plan->prospects[0]),
                             people_needed(plan, &plan->prospects[1])};
    json_t *description = json_pack(
        "{s:s, s:s?, s:I, s:I, s:f, s:s, s:f, s:s, s:I, s:{s:I, s:I, s:I, s:I, s:f}, s:f, s:f, s:o, s:f}",
        "type", terms->type->name, "task", terms->task, "items", (json_int_t)guess->items, "dims",
        (json_int_t)guess->dims, "ceiling", guess->ceiling, "measure",
        guess->kind == KIND_PAIR ? "reliability" : "accuracy", "target", plan->target, "sampler",
        samplers[terms->adaptive], "conditions", (json_int_t)terms->conditions, "trials", "ordinary",
        (json_int_t)terms->trials, "validation", (json_int_t)terms->extra[LIST_VALIDATION], "practice",
        (json_int_t)terms->extra[LIST_PRACTICE], "checks", (json_int_t)terms->extra[LIST_CHECKS], "other",
        terms->other_trials, "minutes", terms->minutes, "exclusions", 100 * terms->exclusions, "pay",
        json_measure(terms->pay), "fee", 100 * terms->fee);
    for (size_t i = 0; i < G_N_ELEMENTS(samplers); i++) {
        json_t *entry = point_of(plan, &plan->prospects[i], needed[i]);
        json_object_set_new(entry, "curve",
                            curve_of(plan, &plan->prospects[i], CURVE_REACH * MAX(needed[0], needed[1])));
        json_object_set_new(description, samplers[i], entry);
    }
    return description;
}

static void say_row(const Cli *cli, const json_t *description, const char *label, const char *key,
                    int digits) {
    cli_say(cli, "%-34s", label);
    for (size_t i = 0; i < G_N_ELEMENTS(samplers); i++)
        cli_say(cli, "%11.*f", digits,
                json_number_value(json_object_get(json_object_get(description, samplers[i]), key)));
    cli_say(cli, "\n");
}

static void say_terms(const Cli *cli, const Plan *plan) {
    const Terms *terms = &plan->terms;
    cli_say(cli, "Task          %s, %zu items", terms->task ? terms->task : terms->type->name,
            plan->guess.items);
    if (plan->guess.kind != KIND_PAIR)
        cli_say(cli, " in %zu-D", plan->guess.dims);
    cli_say(cli, ", with a ceiling of %.3f\nEach person   %zu trials", plan->guess.ceiling, terms->trials);
    for (QuestionList list = 0; list < LIST_COUNT; list++)
        if (list != LIST_FIXED && terms->extra[list])
            cli_say(cli, ", %zu %s", terms->extra[list], list_keys[list]);
    if (terms->other_trials >= 1)
        cli_say(cli, ", %.0f in other tasks", terms->other_trials);
    cli_say(cli, "; about %.0f minutes", terms->minutes);
    if (isfinite(terms->pay))
        cli_say(cli, ", for %.2f plus a fee of %g%%", terms->pay, 100 * terms->fee);
    cli_say(cli, "\nExclusions    %.3g%% of the participants%s\n", 100 * terms->exclusions,
            isfinite(terms->pay) ? ", who are paid too" : "");
    if (plan->guess.kind == KIND_PAIR)
        cli_say(cli, "Target        a ranking with a reliability of %g\n", plan->target);
    else
        cli_say(cli, "Target        %g%% of the way from chance to the ceiling\n", 100 * plan->target);
}

void plan_say(const Cli *cli, const Plan *plan, const json_t *description) {
    const Terms *terms = &plan->terms;
    const bool several = terms->conditions > 1;
    say_terms(cli, plan);
    cli_say(cli, "\n%34s%11s%11s\n", "", samplers[0], samplers[1]);
    say_row(cli, description, several ? "Participants, in all conditions" : "Participants", "participants",
            0);
    say_row(cli, description, "  kept", "kept", 0);
    say_row(cli, description, "Answers, of every kind", "answers", 0);
    say_row(cli, description, several ? "  fitted, in each condition" : "  fitted", "train", 0);
    if (terms->type->holds_out)
        say_row(cli, description, "  held out for testing", "test", 0);
    if (isfinite(terms->pay))
        say_row(cli, description, "Cost", "cost", 2);
    cli_say(cli, "\n");
    if (plan->guess.kind != KIND_PAIR)
        cli_say(
            cli,
            "Adaptive sampling saves less, or nothing, if people tell near items apart worse than far ones.\n"
            "Budget for random sampling, and let `stop_at` end the study early.\n");
    if (terms->task)
        cli_say(cli, "The study's own sampler is in the column \"%s\".\n", samplers[terms->adaptive]);
    if (!isfinite(terms->pay))
        cli_say(cli, "Add --pay or --hourly, and --fee, for the cost.\n");
}

void plan_write_curves(FILE *file, const json_t *description) {
    CsvWriter csv = {.file = file};
    csv_put_text(&csv, "sampler");
    for (const char *const *column = columns; *column; column++)
        csv_put_text(&csv, *column);
    csv_end_row(&csv);
    for (size_t s = 0; s < G_N_ELEMENTS(samplers); s++) {
        const json_t *curve = json_object_get(json_object_get(description, samplers[s]), "curve");
        for (size_t i = 0; i < json_array_size(curve); i++) {
            csv_put_text(&csv, samplers[s]);
            for (const char *const *column = columns; *column; column++)
                csv_put_json(&csv, json_object_get(json_array_get(curve, i), *column));
            csv_end_row(&csv);
        }
    }
}
