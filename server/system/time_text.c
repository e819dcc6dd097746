#include "system/time_text.h"

#include <glib.h>
#include <time.h>

TimeText time_text(int64_t ms) {
    TimeText text = {""};
    struct tm parts;
    if (ms <= 0 || !gmtime_r(&(time_t){ms / 1000}, &parts))
        return text;
    /* An export has one in each row, and strftime and printf take several times as long. */
    const int fields[] = {parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,   parts.tm_hour,
                          parts.tm_min,         parts.tm_sec,     (int)(ms % 1000)};
    char *at = g_stpcpy(text.text, "0000-00-00T00:00:00.000Z") - 1;
    for (size_t i = G_N_ELEMENTS(fields); i-- > 0; at -= at > text.text)
        for (int rest = fields[i]; at > text.text && at[-1] == '0'; rest /= 10)
            *--at = (char)('0' + rest % 10);
    return text;
}
