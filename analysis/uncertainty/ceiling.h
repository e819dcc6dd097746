/* The noise ceiling: the accuracy of a predictor that knew the most popular answer to every question. */
#pragma once
#include "base/query.h"

/* Fewer repeats than this give no ceiling. */
#define CEILING_MIN_QUESTIONS 5
#define CEILING_MIN_REPEATS 20 /* answers after each question's first */

typedef struct {
    size_t questions, answers; /* that it rests on; 0 if there is no ceiling, and then the rest is NaN */
    bool of_validation;        /* or else of the questions that happened to be drawn more than once */
    double estimate;
    double low, high; /* 95%, for new questions of the same sort put to new participants */
    double majority;  /* the mean share giving the commonest answer, which few repeats inflate */
    double chance;
} Ceiling;

/* From the validation rows of one question (or ANY_QUESTION) if they repeat enough, or else from all rows
 * that were not chosen adaptively. Only a participant's first answer to a question counts, unless all
 * answers are one participant's. Linear in the number of rows. */
Ceiling ceiling_measure(const Judgments *judgments, int question);
