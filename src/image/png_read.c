#include "image/codecs.h"

#include <png.h>
#include <string.h>

// Deflate cannot shrink data by more than this factor.
enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct PngInput {
    const Source *file;
    size_t offset;
    Diag *diag;
} PngInput;

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    PngInput *input = png_get_io_ptr(png);
    if (count > input->file->size - input->offset)
        png_error(png, "the file is cut short");
    memcpy(bytes, input->file->bytes + input->offset, count);
    input->offset += count;
}

static void on_error(png_structp png, png_const_charp message) {
    PngInput *input = png_get_error_ptr(png);
    diag_error(input->diag, IN_FILE(input->file->path), "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

// libpng warns of faults in chunks that do not change the pixels.
static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void read_pixels(png_structp png, png_infop info, Image *image) {
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    image_init_uncleared(image, image->width, image->height, image->depth);
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < image->height; y++)
            png_read_row(png, image_row(image, y), NULL);
    }
    png_read_end(png, NULL);
}

static bool read_png(png_structp png, png_infop info, bool with_pixels, Image *image) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    const PngInput *input = png_get_io_ptr(png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info);
    uint32_t height = png_get_image_height(png, info);
    if (!image_check_size(input->file, width, height, input->diag))
        return false;
    if (png_get_rowbytes(png, info) * height / BEST_DEFLATE_RATIO > input->file->size)
        png_error(png, "the file is cut short: it is too small for the size that it claims");
    image->width = (int)width;
    image->height = (int)height;
    image->depth = png_get_bit_depth(png, info) == 16 ? 16 : 8;
    if (with_pixels)
        read_pixels(png, info, image);
    return true;
}

bool image_read_png(const Source *file, bool with_pixels, Image *image, Diag *diag) {
    PngInput input = {.file = file, .diag = diag};
    png_structp png =
        memory_require(png_create_read_struct(PNG_LIBPNG_VER_STRING, &input, on_error, on_warning));
    png_infop info = memory_require(png_create_info_struct(png));
    png_set_read_fn(png, &input, read_bytes);
    bool ok = read_png(png, info, with_pixels, image);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
