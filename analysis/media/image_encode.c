#include "media/image_encode.h"

#include "base/simd.h"
#include "io/output.h"
#include "media/png_chunks.h"

#include <jpeglib.h>
#include <libdeflate.h>
#include <zlib.h>

/* Each row as the filter's number and its differences from the row above. */
SIMD_DISPATCH static void filter_rows(const Image *image, uint8_t *restrict rows) {
    enum { FILTER_NONE, FILTER_UP = 2 };
    const size_t length = image->width * image->channels;
    rows[0] = FILTER_NONE;
    memcpy(rows + 1, image->pixels, length);
    for (size_t y = 1; y < image->height; y++) {
        const uint8_t *row = image->pixels + y * length, *above = row - length;
        uint8_t *filtered = rows + y * (length + 1);
        *filtered++ = FILTER_UP;
#pragma omp simd
        for (size_t x = 0; x < length; x++)
            filtered[x] = row[x] - above[x];
    }
}

/* Most of what Tercet draws is blank paper, so only runs are looked for. Going round libpng saves zlib's slow
 * checksum too. */
static void put_pixels(GString *file, const Image *image) {
    const size_t size = (image->width * image->channels + 1) * image->height;
    g_autofree uint8_t *rows = g_malloc(size);
    filter_rows(image, rows);
    z_stream stream = {.next_in = rows};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 7, Z_RLE) != Z_OK)
        g_error("out of memory");
    g_autoptr(GString) body = g_string_new(ZLIB_HEADER);
    /* Starting afresh before its window is full keeps zlib from sliding it, which is most of its work on
     * runs. */
    enum { PIECE = 60 << 10, FLUSH_BYTES = 16 };
    while (stream.total_in < size) {
        const size_t written = body->len, left = size - stream.total_in;
        stream.avail_in = MIN(left, PIECE);
        stream.avail_out = deflateBound(&stream, stream.avail_in) + FLUSH_BYTES;
        stream.next_out = (uint8_t *)g_string_set_size(body, written + stream.avail_out)->str + written;
        deflate(&stream, left > PIECE ? Z_FULL_FLUSH : Z_FINISH);
        g_string_truncate(body, body->len - stream.avail_out);
    }
    deflateEnd(&stream);
    put_number(body, libdeflate_adler32(1, rows, size), 4, BIG);
    png_put_chunk(file, "IDAT", body->str, body->len);
}

GBytes *image_encode(const Image *image) {
    g_autoptr(GString) header = g_string_new(NULL);
    put_number(header, image->width, 4, BIG);
    put_number(header, image->height, 4, BIG);
    put(header, (uint8_t[]){8, image->channels == IMAGE_RGB ? 2 : 0, 0, 0, 0}, 5); /* depth and colour type */
    GString *file = g_string_new(PNG_SIGNATURE);
    png_put_chunk(file, "IHDR", header->str, header->len);
    put_pixels(file, image);
    png_put_chunk(file, "IEND", "", 0);
    return g_string_free_to_bytes(file);
}

GBytes *image_encode_jpeg(const Image *image, int quality) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *file = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &file, &size);
    jpeg.image_width = (JDIMENSION)image->width;
    jpeg.image_height = (JDIMENSION)image->height;
    jpeg.input_components = (int)image->channels;
    jpeg.in_color_space = image->channels == IMAGE_RGB ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg.optimize_coding = TRUE;
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < image->height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){image->pixels + y * image->width * image->channels}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return g_bytes_new_with_free_func(file, size, free, file);
}

bool image_write_png(const Image *image, const char *path, GError **error) {
    g_autoptr(GBytes) png = image_encode(image);
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return false;
    fwrite(g_bytes_get_data(png, NULL), 1, g_bytes_get_size(png), output_file(output));
    return output_commit(output, error);
}

bool image_write_encoded(GBytes *png, const char *path, GError **error) {
    return g_file_set_contents(path, g_bytes_get_data(png, NULL), (gssize)g_bytes_get_size(png), error);
}
