#include "system/time_text.h"

#include <stdio.h>
#include <time.h>

TimeText time_text(int64_t ms) {
    TimeText text = {""};
    struct tm parts;
    if (ms > 0 && gmtime_r(&(time_t){ms / 1000}, &parts)) {
        const size_t length = strftime(text.text, sizeof text.text, "%Y-%m-%dT%H:%M:%S", &parts);
        snprintf(text.text + length, sizeof text.text - length, ".%03dZ", (int)(ms % 1000));
    }
    return text;
}
