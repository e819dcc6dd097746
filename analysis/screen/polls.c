#include "screen/polls.h"

#include "base/query.h"

static uint32_t chosen_option(const Judgments *judgments, const Judgment *row) {
    if (judgment_kind(judgments, row) == KIND_ODD_ONE_OUT)
        return (row->loser > row->head) + (row->loser > row->winner);
    return row->winner > row->loser;
}

Polls *polls_collect(const Judgments *judgments, bool (*takes)(const Judgment *row, const void *user),
                     const void *user) {
    size_t rows = 0;
    for (size_t i = 0; i < judgments->count; i++)
        rows += takes(&judgments->rows[i], user);
    const size_t known = names_count(judgments->participants);
    Polls *all = g_new(Polls, 1);
    *all = (Polls){.polls = g_new(Poll, rows + 1),
                   .votes = g_new(Vote, rows + 1),
                   .first_vote = g_new(uint32_t, known + rows + 1),
                   .voters = known};
    for (size_t voter = 0; voter < known; voter++)
        all->first_vote[voter] = NO_VOTE;

    g_autoptr(GHashTable) index = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = judgments->count; i-- > 0;) { /* backwards, so that the chains run forwards */
        const Judgment *row = &judgments->rows[i];
        if (!takes(row, user))
            continue;
        const uint64_t key = judgment_key(judgments, row);
        Poll *poll = g_hash_table_lookup(index, &key);
        if (!poll) {
            poll = &all->polls[all->count++];
            *poll = (Poll){.key = key};
            g_hash_table_add(index, poll);
        }
        const bool named = row->participant < known;
        uint32_t *first = &all->first_vote[named ? row->participant : all->voters++];
        const Vote vote = {poll - all->polls, chosen_option(judgments, row), named ? *first : NO_VOTE};
        poll->votes[vote.option]++;
        all->options = query_options(judgment_kind(judgments, row));
        *first = all->vote_count;
        all->votes[all->vote_count++] = vote;
    }
    return all;
}

void polls_free(Polls *polls) {
    if (!polls)
        return;
    g_free(polls->polls);
    g_free(polls->votes);
    g_free(polls->first_vote);
    g_free(polls);
}
