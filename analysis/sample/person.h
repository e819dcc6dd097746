/* A simulated participant. The noise is deliberately not that of the fitted crowd-kernel model, so a
 * rehearsal also shows how the fit copes with people who do not follow it. */
#pragma once
#include "base/query.h"
#include "sample/truth.h"

#define PERSON_GUESSER_SHARE 0.08

typedef struct {
    const Truth *truth;
    Rng rng;
    bool guesses;     /* answers fast, without looking */
    double acuity;    /* 1 for the typical person */
    double lapse;     /* the share of trials answered at random */
    double median_ms; /* on an easy trial */
    /* 0 for somebody who compares distances by their ratio. Otherwise they go by the difference, and see one
     * as well as the others do between distances of this size. */
    double yardstick;
    uint64_t rule; /* of sorting, that they have found; 0 for none */
    bool swapped;  /* under that rule, label 1 goes on the left */
} Person;

typedef struct {
    bool chose_left;
    double rt_ms;
} Response;

typedef struct {
    size_t option; /* from 0 */
    double rt_ms;
} Pick;

/* Has the published noise of the formula in person.c. `truth` is borrowed. */
Person person_typical(const Truth *truth, uint64_t seed, uint64_t index);
/* Person number `index` of a crowd that varies around the typical one, and has some guessers. */
Person person_sample(const Truth *truth, uint64_t seed, uint64_t index);

/* The chances that they choose the left option, the right one and (as the odd one out) the head. */
void person_chances(const Person *person, JudgmentKind kind, Query query, double chances[3]);

Response person_judge_triplet(Person *person, uint32_t head, uint32_t left, uint32_t right);
Response person_judge_pair(Person *person, uint32_t left, uint32_t right);
Pick person_pick_odd(Person *person, const uint32_t items[3]);
/* On a trial whose answer is plain to anybody who looks, such as an attention check. */
Pick person_pick_plain(Person *person, size_t right_option, size_t options);
/* Sorts an item of label 0 or 1 to the left (option 0) or the right. `rule` is any number but 0 that stands
 * for the pair of labels. They guess until feedback has let them find the rule, all at once. */
Pick person_sort(Person *person, uint64_t rule, size_t label);
void person_take_feedback(Person *person, uint64_t rule, size_t label, size_t right_option);
/* Better items have more features. `rarity` runs from 0, for one that most have, to 1. */
bool person_sees_feature(Person *person, uint32_t item, double rarity);
/* How long a trial takes, given its difficulty from 0 to 1. */
double person_time_ms(Person *person, double difficulty);
