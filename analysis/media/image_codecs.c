#include "media/image_codecs.h"

#include "media/png_chunks.h"

#include <gif_lib.h>
#include <png.h>
#include <stdio.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include <jpeglib.h> /* needs stdio.h */

#include <jerror.h>

/* Zeroed, so that what a frame leaves uncovered is transparent. */
static bool allocate(Image *image, size_t channels, GError **error) {
    if ((double)image->width * (double)image->height > IMAGE_MAX_MEGAPIXELS * 1e6)
        return tercet_fail(error, TERCET_ERROR_INPUT,
                           "is %zu by %zu pixels, over the limit of %d million; save a smaller copy",
                           image->width, image->height, IMAGE_MAX_MEGAPIXELS);
    image->channels = channels;
    image->pixels = g_malloc0(image->width * image->height * channels);
    return true;
}

static uint8_t *pixel_at(const Image *image, size_t x, size_t y) {
    return image->pixels + (y * image->width + x) * image->channels;
}

typedef struct {
    const uint8_t *at;
    size_t left;
} Source;

static size_t source_take(Source *source, void *into, size_t wanted) {
    const size_t count = MIN(wanted, source->left);
    memcpy(into, source->at, count);
    *source = (Source){source->at + count, source->left - count};
    return count;
}

/* PNG. libpng's simplified interface would need no setjmp, but it corrects the gamma of 16-bit files. */

static void on_png_read(png_structp png, png_bytep into, size_t wanted) {
    if (source_take(png_get_io_ptr(png), into, wanted) < wanted)
        png_error(png, "it ends too early");
}

static void on_png_error(png_structp png, const char *cause) {
    damaged(png_get_error_ptr(png), cause);
    png_longjmp(png, 1);
}

static void on_png_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *cause) {
}

static bool read_png(png_structp png, png_infop info, bool checked, Stored *stored, GError **error) {
    Image *image = &stored->image;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all that leaves the pixels alone */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "acTL", 1);
#ifdef PNG_IGNORE_ADLER32                                   /* which Debian 13 leaves out of libpng */
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); /* slow, and each chunk has a checksum too */
#endif
    png_read_info(png, info);
    image->width = png_get_image_width(png, info);
    image->height = png_get_image_height(png, info);
    png_unknown_chunkp chunks;
    for (int i = png_get_unknown_chunks(png, info, &chunks); i-- > 0;)
        image->animated |= chunk_is(chunks[i].name, "acTL ");
    png_bytep exif;
    png_uint_32 exif_size;
    if (png_get_eXIf_1(png, info, &exif_size, &exif))
        stored->orientation = exif_orientation(exif, exif_size);
    if (stored->size_only)
        return true;

    if (checked)
        png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_NO_CHANGE);
    png_set_expand(png);
    png_set_strip_16(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!allocate(image, png_get_channels(png, info), error))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, pixel_at(image, 0, y), NULL);
    return true;
}

bool codec_read_png(const uint8_t *data, size_t size, Stored *stored, GError **error) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    g_autoptr(GString) plain = stored->size_only ? NULL : png_uncompressed(data, size);
    Source source = plain ? (Source){(uint8_t *)plain->str, plain->len} : (Source){data, size};
    png_set_read_fn(png, &source, on_png_read);
    const bool ok = read_png(png, info, plain, stored, error);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

/* JPEG */

enum { JPEG_MAX_SCANS = 100 }; /* each is a pass over the whole picture; encoders write about 10 */

typedef struct {
    struct jpeg_decompress_struct jpeg; /* first, as libjpeg hands back its address */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    GError **error;
} JpegReader;

static void jpeg_give_up(j_common_ptr common, const char *cause) {
    JpegReader *reader = (JpegReader *)common;
    damaged(reader->error, cause);
    longjmp(reader->escape, 1);
}

static void on_jpeg_error(j_common_ptr common) {
    char cause[JMSG_LENGTH_MAX];
    common->err->format_message(common, cause);
    jpeg_give_up(common, cause);
}

/* libjpeg only warns when it makes up pixels. */
static void on_jpeg_message(j_common_ptr common, G_GNUC_UNUSED int level) {
    const int code = common->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER)
        jpeg_give_up(common, "it ends too early");
    if (code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
        on_jpeg_error(common);
}

static void on_jpeg_progress(j_common_ptr common) {
    if (((j_decompress_ptr)common)->input_scan_number > JPEG_MAX_SCANS)
        jpeg_give_up(common, "it has too many scans");
}

/* Inks are stored inverted, as Photoshop does and browsers assume. */
static void cmyk_to_rgba(uint8_t *pixel, size_t count) {
    for (; count > 0; count--, pixel += 4) {
        for (int c = 0; c < 3; c++)
            pixel[c] = (pixel[c] * pixel[3] + 127) / 255;
        pixel[3] = 255;
    }
}

static bool read_jpeg(JpegReader *reader, const uint8_t *data, size_t size, Stored *stored) {
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    Image *image = &stored->image;
    if (setjmp(reader->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &reader->progress;
    jpeg_mem_src(jpeg, data, size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    image->width = jpeg->image_width;
    image->height = jpeg->image_height;
    const size_t prefix = sizeof EXIF_PREFIX - 1;
    for (jpeg_saved_marker_ptr saved = jpeg->marker_list; saved && !stored->orientation; saved = saved->next)
        if (STARTS_WITH(saved->data, saved->data_length, EXIF_PREFIX))
            stored->orientation = exif_orientation(saved->data + prefix, saved->data_length - prefix);
    if (stored->size_only)
        return true;

    enum { MOST_REDUCTION = 8 };
    while (stored->enough && jpeg->scale_denom < MOST_REDUCTION &&
           MAX(image->width, image->height) / 2 / jpeg->scale_denom >= stored->enough)
        jpeg->scale_denom *= 2;
    if (jpeg->scale_denom > 1 && image->width * image->height > IMAGE_MAX_MEGAPIXELS * (size_t)1000000)
        jpeg->scale_denom = 1; /* to be refused: a progressive file takes its full memory at any scale */
    if (stored->grey_will_do && jpeg->jpeg_color_space == JCS_YCbCr)
        jpeg->out_color_space = JCS_GRAYSCALE;
    jpeg_calc_output_dimensions(jpeg);
    image->width = jpeg->output_width;
    image->height = jpeg->output_height;
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return damaged(reader->error, "its colours are of no known kind");
    if (!allocate(image, jpeg->output_components, reader->error))
        return false;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, (JSAMPROW[]){pixel_at(image, 0, jpeg->output_scanline)}, 1);
    if (jpeg->out_color_space == JCS_CMYK)
        cmyk_to_rgba(image->pixels, image->width * image->height);
    return true;
}

bool codec_read_jpeg(const uint8_t *data, size_t size, Stored *stored, GError **error) {
    JpegReader reader = {.progress.progress_monitor = on_jpeg_progress, .error = error};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_jpeg_error;
    reader.errors.emit_message = on_jpeg_message;
    const bool ok = read_jpeg(&reader, data, size, stored);
    jpeg_destroy_decompress(&reader.jpeg);
    return ok;
}

/* GIF */

static int on_gif_read(GifFileType *gif, GifByteType *into, int wanted) {
    return (int)source_take(gif->UserData, into, wanted);
}

static bool gif_failed(int code, GError **error) {
    return code && code != D_GIF_ERR_READ_FAILED ? damaged(error, GifErrorString(code)) : cut_short(error);
}

/* Reads up to the next frame's pixels. False if there is none. */
static bool gif_find_frame(GifFileType *gif, GraphicsControlBlock *control) {
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif, &type) && type == EXTENSION_RECORD_TYPE) {
        int code;
        GifByteType *block;
        if (!DGifGetExtension(gif, &code, &block))
            return false;
        if (block && code == GRAPHICS_EXT_FUNC_CODE)
            DGifExtensionToGCB(block[0], block + 1, control);
        while (block)
            if (!DGifGetExtensionNext(gif, &block))
                return false;
    }
    return type == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif);
}

static bool gif_read_rows(GifFileType *gif, uint8_t colours[256][4], Image *image) {
    static const struct {
        int first, step;
    } passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}}; /* in order, or the four of interlacing */
    const GifImageDesc *frame = &gif->Image;
    g_autofree GifPixelType *indices = g_malloc(frame->Width);
    for (int pass = frame->Interlace; pass <= 4 * frame->Interlace; pass++)
        for (int y = passes[pass].first; y < frame->Height; y += passes[pass].step) {
            if (!DGifGetLine(gif, indices, frame->Width))
                return false;
            uint8_t *row = pixel_at(image, frame->Left, frame->Top + y);
            for (int x = 0; x < frame->Width; x++)
                memcpy(row + 4 * x, colours[indices[x]], 4);
        }
    return true;
}

static bool read_gif(GifFileType *gif, Stored *stored, GError **error) {
    Image *image = &stored->image;
    GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
    if (!gif_find_frame(gif, &control))
        return gif_failed(gif->Error, error);
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *palette = frame->ColorMap ? frame->ColorMap : gif->SColorMap;
    if (!palette || !frame->Width || !frame->Height)
        return damaged(error, "it holds no picture");
    /* Browsers widen the canvas to hold the first frame. */
    image->width = MAX(gif->SWidth, frame->Left + frame->Width);
    image->height = MAX(gif->SHeight, frame->Top + frame->Height);
    if (stored->size_only)
        return true;

    uint8_t colours[256][4] = {0};
    for (int i = 0; i < palette->ColorCount; i++) {
        memcpy(colours[i], &palette->Colors[i], 3);
        colours[i][3] = i == control.TransparentColor ? 0 : 255;
    }
    if (!allocate(image, 4, error))
        return false;
    if (!gif_read_rows(gif, colours, image))
        return gif_failed(gif->Error, error);
    image->animated = gif_find_frame(gif, &control);
    return true;
}

bool codec_read_gif(const uint8_t *data, size_t size, Stored *stored, GError **error) {
    Source source = {data, size};
    int code = 0;
    GifFileType *gif = DGifOpen(&source, on_gif_read, &code);
    if (!gif)
        return gif_failed(code, error);
    const bool ok = read_gif(gif, stored, error);
    DGifCloseFile(gif, &code);
    return ok;
}

/* WebP. Chromium ignores its EXIF orientation. */

static bool read_webp(const WebPDemuxer *webp, const WebPIterator *frame, Stored *stored, GError **error) {
    Image *image = &stored->image;
    image->width = WebPDemuxGetI(webp, WEBP_FF_CANVAS_WIDTH);
    image->height = WebPDemuxGetI(webp, WEBP_FF_CANVAS_HEIGHT);
    image->animated = frame->num_frames > 1;
    if (stored->size_only)
        return true;
    const bool opaque =
        !frame->has_alpha && (size_t)frame->width == image->width && (size_t)frame->height == image->height;
    if (!allocate(image, opaque ? 3 : 4, error))
        return false;
    uint8_t *corner = pixel_at(image, frame->x_offset, frame->y_offset);
    return (opaque ? WebPDecodeRGBInto : WebPDecodeRGBAInto)(
               frame->fragment.bytes, frame->fragment.size, corner,
               pixel_at(image, 0, image->height) - corner, (int)(image->width * image->channels)) ||
           damaged(error, "its pixels do not decode");
}

bool codec_read_webp(const uint8_t *data, size_t size, Stored *stored, GError **error) {
    WebPDemuxer *webp = WebPDemux(&(WebPData){data, size});
    WebPIterator frame = {0};
    const bool ok = WebPDemuxGetFrame(webp, 1, &frame) ? read_webp(webp, &frame, stored, error)
                                                       : damaged(error, "it holds no whole picture");
    WebPDemuxReleaseIterator(&frame);
    WebPDemuxDelete(webp);
    return ok;
}
