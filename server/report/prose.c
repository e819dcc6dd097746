#include "report/prose.h"

enum { LONG_PARAGRAPH = 350 };

static const struct {
    const char *citation, *reference;
} sources[SOURCE_COUNT] = {
    {"Agarwal et al., 2007",
     "Agarwal, S., Wills, J., Cayton, L., Lanckriet, G., Kriegman, D., & Belongie, S. (2007). Generalized "
     "non-metric multidimensional scaling. Artificial Intelligence and Statistics, 11–18."},
    {"Baker et al., 2023",
     "Baker, N., Garrigan, P., Phillips, A., & Kellman, P. J. (2023). Configural relations in humans and "
     "deep convolutional neural networks. Frontiers in Artificial Intelligence, 5, 961595."},
    {"Bradley & Terry, 1952",
     "Bradley, R. A., & Terry, M. E. (1952). Rank analysis of incomplete block designs: I. The method of "
     "paired comparisons. Biometrika, 39(3/4), 324–345."},
    {"Hebart et al., 2020",
     "Hebart, M. N., Zheng, C. Y., Pereira, F., & Baker, C. I. (2020). Revealing the multidimensional mental "
     "representations of natural objects underlying human similarity judgements. Nature Human Behaviour, "
     "4(11), 1173–1185."},
    {"Houlsby et al., 2011",
     "Houlsby, N., Huszár, F., Ghahramani, Z., & Lengyel, M. (2011). Bayesian active learning for "
     "classification and preference learning. arXiv:1112.5745."},
    {"Jensen et al., 2023",
     "Jensen, C. A., Sumanthiran, D., Kirkorian, H. L., Travers, B. G., Rosengren, K. S., & Rogers, T. T. "
     "(2023). Human perception and machine vision reveal rich latent structure in human figure drawings. "
     "Frontiers in Psychology, 14, 1029808."},
    {"Mukherjee & Rogers, 2025",
     "Mukherjee, K., & Rogers, T. T. (2025). Using drawings and deep neural networks to characterize the "
     "building blocks of human visual similarity. Memory & Cognition, 219–241. "
     "doi:10.3758/s13421-024-01580-1"},
    {"Tamuz et al., 2011",
     "Tamuz, O., Liu, C., Belongie, S., Shamir, O., & Kalai, A. T. (2011). Adaptively learning the crowd "
     "kernel. arXiv:1105.1033."},
    {"Terada & von Luxburg, 2014",
     "Terada, Y., & von Luxburg, U. (2014). Local ordinal embedding. International Conference on Machine "
     "Learning, 847–855."},
    {"van der Maaten & Weinberger, 2012",
     "van der Maaten, L., & Weinberger, K. (2012). Stochastic triplet embedding. IEEE International Workshop "
     "on Machine Learning for Signal Processing, 1–6."},
};

const char *cite(Prose *prose, Source source) {
    prose->cited[source] = true;
    return sources[source].citation;
}

json_t *references_of(const Prose *prose) {
    json_t *references = json_array();
    for (Source source = 0; source < SOURCE_COUNT; source++)
        if (prose->cited[source])
            json_array_append_new(references, json_string(sources[source].reference));
    return references;
}

void end_paragraph(Prose *prose) {
    json_array_append_new(prose->paragraphs, json_string(g_strchomp(prose->text->str)));
    g_string_truncate(prose->text, 0);
}

void change_topic(Prose *prose) {
    if (prose->text->len > LONG_PARAGRAPH)
        end_paragraph(prose);
}

Phrase whole(double value) {
    g_autoptr(GString) digits = g_string_new(NULL);
    g_string_printf(digits, "%.0f", round(value));
    for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
        g_string_insert_c(digits, at, ',');
    Phrase phrase;
    g_strlcpy(phrase.text, digits->str, sizeof phrase.text);
    return phrase;
}

Phrase counted(json_int_t count, const char *noun) {
    Phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%s %s%s", whole((double)count).text, noun,
               count == 1 ? "" : "s");
    return phrase;
}

Phrase percent(const json_t *share) {
    Phrase phrase;
    g_snprintf(phrase.text, sizeof phrase.text, "%.1f%%", 100 * json_number_value(share));
    return phrase;
}

void say_list(Prose *prose, json_t *texts, const char *last, bool quoted) {
    const size_t count = json_array_size(texts);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && i + 1 < count)
            say(prose, ", ");
        else if (i > 0)
            say(prose, " %s ", last);
        say(prose, quoted ? "“%s”" : "%s", json_string_value(json_array_get(texts, i)));
    }
    json_decref(texts);
}

void say_sentence(Prose *prose, const char *start, json_t *texts) {
    const bool any = json_array_size(texts);
    g_string_append(prose->text, any ? start : "");
    say_list(prose, texts, "and", false);
    g_string_append(prose->text, any ? ". " : "");
}
