#include "media/image_encode.h"

#include "io/output.h"

#include <jpeglib.h>
#include <png.h>

GBytes *image_encode(const Image *image) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image->width,
                     .height = (png_uint_32)image->height,
                     .format = image->channels == IMAGE_RGB ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY,
                     .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    g_autofree void *file = g_malloc(size);
    return png_image_write_to_memory(&png, file, &size, 0, image->pixels, 0, NULL) ? g_bytes_new(file, size)
                                                                                   : NULL;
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
    if (!png)
        return tercet_fail(error, TERCET_ERROR_STORE, "too little memory to write %s", path);
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return false;
    fwrite(g_bytes_get_data(png, NULL), 1, g_bytes_get_size(png), output_file(output));
    return output_commit(output, error);
}
