#include "study/words.h"

#include "system/embedded.h"

static void *parse_words(G_GNUC_UNUSED void *unused) {
    return json_loads(embedded_find("web/participant/words.json")->start, JSON_REJECT_DUPLICATES, NULL);
}

static json_t *english(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, parse_words, NULL);
}

json_t *words_with(json_t *text) {
    json_t *words = json_copy(english());
    json_object_update_existing(words, text);
    return words;
}

const char *word_name(size_t index) {
    void *at = json_object_iter(english());
    for (; at && index > 0; index--)
        at = json_object_iter_next(english(), at);
    return json_object_iter_key(at);
}
