/* The formats of image, sound and video that browsers show, and how to take the metadata out of each.
 *
 * Pixels and sound are never decoded or encoded again. A cleaner walks the file's structure and copies only
 * the parts that it knows to affect what is seen or heard, so metadata of kinds that it has never heard of
 * goes too. */
#pragma once
#include "base/error.h"

#include <stdint.h>

#define CLIP_ADVICE "save sound as MP3 or 16-bit WAV, and video as MP4 with H.264 (yuv420p) and AAC"

typedef struct {
    const char *extension, *media_type;
    bool (*recognises)(const uint8_t *data, size_t size);
    /* Takes recognised data, and appends the clean file to the empty `out`. Fails if it is damaged. */
    bool (*clean)(const uint8_t *data, size_t size, GString *out, GError **error);
} MediaFormat;

extern const MediaFormat image_png, image_jpeg, image_gif, image_webp, image_svg;
extern const MediaFormat sound_wav, sound_flac, sound_mp3, sound_ogg, sound_mp4, sound_webm, video_mp4,
    video_webm;

/* Each gives NULL if there is none. */
const MediaFormat *media_format_of(const uint8_t *data, size_t size);
const MediaFormat *media_format_named(const char *extension);
