/* Answers grouped by the question that they answer, and chained by who gave them. */
#pragma once
#include "base/judgments.h"

#define POLL_MAX_OPTIONS 3

typedef struct {
    uint64_t key;
    uint32_t votes[POLL_MAX_OPTIONS]; /* the options are in order of item number */
    uint32_t own[POLL_MAX_OPTIONS];   /* zeros, for the caller to count one voter's votes in */
} Poll;

#define NO_VOTE UINT32_MAX

typedef struct {
    uint32_t poll, option;
    uint32_t next; /* the same voter's next vote, or NO_VOTE */
} Vote;

typedef struct {
    Poll *polls;
    size_t count;
    Vote *votes;
    size_t vote_count;
    uint32_t *first_vote; /* of each voter, or NO_VOTE; a row with no id is a voter of its own */
    size_t voters;
    size_t options; /* 3 for odd-one-out questions, or else 2 */
} Polls;

/* Groups the rows for which `takes` is true. */
Polls *polls_collect(const Judgments *judgments, bool (*takes)(const Judgment *row, const void *user),
                     const void *user);
void polls_free(Polls *polls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Polls, polls_free)

static inline uint32_t votes_total(const uint32_t votes[POLL_MAX_OPTIONS]) {
    return votes[0] + votes[1] + votes[2];
}

static inline uint32_t votes_most(const uint32_t votes[POLL_MAX_OPTIONS]) {
    return MAX(votes[0], MAX(votes[1], votes[2]));
}
