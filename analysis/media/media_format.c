#include "media/media_format.h"

/* The first that recognises a file counts, so video comes before sound in the same container, and MP3 after
 * what can hold it. */
static const MediaFormat *const formats[] = {&image_png,  &image_jpeg, &image_gif, &image_webp, &sound_wav,
                                             &sound_flac, &sound_ogg,  &video_mp4, &sound_mp4,  &video_webm,
                                             &sound_webm, &sound_mp3,  &image_svg};

const MediaFormat *media_format_of(const uint8_t *data, size_t size) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->recognises(data, size))
            return formats[i];
    return NULL;
}

const MediaFormat *media_format_named(const char *extension) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_strcmp0(extension, formats[i]->extension) == 0)
            return formats[i];
    return NULL;
}
