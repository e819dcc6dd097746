#include "system/log.h"

#include <stdio.h>

void log_line(const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%FT%TZ");
    fprintf(stderr, "%s %s\n", time, g_strdelimit(text, "\r\n", ' '));
}

void log_seldom(_Atomic int64_t *quiet_until, const char *text) {
    if (g_get_monotonic_time() < *quiet_until)
        return;
    *quiet_until = g_get_monotonic_time() + G_TIME_SPAN_MINUTE;
    log_line("%s", text);
}
