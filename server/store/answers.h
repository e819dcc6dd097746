/* Stored answers. */
#pragma once
#include "base/judgments.h"
#include "store/store.h"

/* Stored plans hold the first four by number. */
typedef enum {
    CHOICE_NONE,
    CHOICE_LEFT,
    CHOICE_RIGHT,
    CHOICE_MIDDLE,
    CHOICE_SKIP,
    CHOICE_BROKEN, /* a file would not load */
    CHOICE_FORM,   /* something was ticked or filled in */
    CHOICE_COUNT,
} Choice;
extern const char *const choice_names[CHOICE_COUNT];

/* What the browser said about how an answer was given. */
typedef struct {
    bool known;
    double hidden_ms;
    uint32_t ignored, width, height; /* a size of 0 is unknown */
    const char *input;               /* or NULL */
} Circumstances;

typedef struct {
    int64_t participant;
    uint32_t n;
    int64_t task;
    const char *condition;
    Role role;
    Sampler sampler;
    uint32_t head, left, right; /* item numbers, or NO_ITEM */
    bool sides_known;
    Choice choice;
    const char *form;     /* JSON, or NULL */
    bool scored, correct; /* it has a right answer; that was given */
    Circumstances how;
    double rt_ms;        /* NaN if unknown */
    int64_t answered_at; /* 0 if unknown */
    bool file_excluded;  /* its imported file marked it so */
} Answer;

/* Whether an item was chosen. */
static inline bool answer_judges(const Answer *answer) {
    return answer->choice >= CHOICE_LEFT && answer->choice <= CHOICE_MIDDLE;
}

/* `import` is 0 for an answer given here. */
void store_add_answer(Store *store, Cohort cohort, int64_t import, const Answer *answer);

/* Quicker than adding them one by one. */
enum { ANSWER_BATCH = 32 };
void store_add_batch(Store *store, Cohort cohort, int64_t import, const Answer answers[ANSWER_BATCH]);

/* Whether that participant's answer n has the same items, choice and known time. */
bool store_has_answer(Store *store, const Answer *answer);

/* Whether any answer of the study has that condition. */
bool store_has_condition(Store *store, int64_t study, const char *condition);

/* The id of the cohort's newest answer, or 0. */
int64_t store_last_answer(Store *store, Cohort cohort);

/* The answer is borrowed for the call. */
typedef void (*AnswerVisitor)(const Answer *answer, void *user);

/* Visits those with after < id <= last, in order of arrival. Outside a transaction it reads in short ones,
 * so that it does not keep the write-ahead log from being reused. */
void store_each_answer(Store *store, Cohort cohort, int64_t after, int64_t last, AnswerVisitor visit,
                       void *user);
/* Visits one participant's answers with id <= last, by trial number, which is at most `trials`. */
void store_each_answer_of(Store *store, int64_t participant, uint32_t trials, int64_t last,
                          AnswerVisitor visit, void *user);

typedef void (*QuestionVisitor)(int64_t task, const char *condition, void *user);
/* Visits each task and condition in which an item was chosen, among the answers with id <= last. */
void store_each_question(Store *store, Cohort cohort, int64_t last, QuestionVisitor visit, void *user);
