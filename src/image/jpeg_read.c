#include "image/codecs.h"

#include <libexif/exif-data.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

typedef struct JpegInput {
    struct jpeg_error_mgr errors; // first, so that libjpeg's pointer to it leads here
    jmp_buf escape;
    const Source *file;
    Diag *diag;
} JpegInput;

static void on_error(j_common_ptr jpeg) {
    JpegInput *input = (JpegInput *)jpeg->err;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    diag_error(input->diag, IN_FILE(input->file->path), "damaged JPEG: %s", message);
    longjmp(input->escape, 1);
}

// libjpeg only warns when data is missing, and fills the rest with grey.
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR)
        on_error(jpeg);
}

// Exif's number, from 1 (upright) to 8. Cameras store the sensor's rows and say how to turn them.
static int read_orientation(const Source *file) {
    ExifData *exif = memory_require(
        exif_data_new_from_data((const unsigned char *)file->bytes, (unsigned)file->size));
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    int orientation = 1;
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

static void place_row(Image *image, int orientation, const uint8_t *row, int row_number) {
    bool transposed = orientation >= 5;
    bool mirror_x = orientation % 4 >= 2;
    bool mirror_y = (orientation - 1) % 4 >= 2;
    for (int i = 0; i < (transposed ? image->height : image->width); i++) {
        int x = transposed ? row_number : i;
        int y = transposed ? i : row_number;
        uint8_t *target = image_row(image, mirror_y ? image->height - 1 - y : y);
        memcpy(target + 4 * (size_t)(mirror_x ? image->width - 1 - x : x), row + 4 * (size_t)i, 4);
    }
}

static void read_pixels(j_decompress_ptr jpeg, int orientation, Image *image) {
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    image_init_uncleared(image, image->width, image->height, 8);
    JSAMPARRAY row =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->output_width * 4, 1);
    for (int number = 0; number < (int)jpeg->output_height; number++) {
        jpeg_read_scanlines(jpeg, row, 1);
        place_row(image, orientation, row[0], number);
    }
    jpeg_finish_decompress(jpeg);
}

static bool read_jpeg(j_decompress_ptr jpeg, JpegInput *input, bool with_pixels, Image *image) {
    if (setjmp(input->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, (const unsigned char *)input->file->bytes, input->file->size);
    jpeg_read_header(jpeg, TRUE);
    if (!image_check_size(input->file, jpeg->image_width, jpeg->image_height, input->diag))
        return false;
    if (jpeg->out_color_space == JCS_CMYK)
        return diag_error(input->diag, IN_FILE(input->file->path),
                          "this JPEG is CMYK; save it as RGB");
    int orientation = read_orientation(input->file);
    image->width = (int)(orientation >= 5 ? jpeg->image_height : jpeg->image_width);
    image->height = (int)(orientation >= 5 ? jpeg->image_width : jpeg->image_height);
    image->depth = 8;
    if (with_pixels)
        read_pixels(jpeg, orientation, image);
    return true;
}

bool image_read_jpeg(const Source *file, bool with_pixels, Image *image, Diag *diag) {
    JpegInput input = {.file = file, .diag = diag};
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&input.errors)};
    input.errors.error_exit = on_error;
    input.errors.emit_message = on_message;
    bool ok = read_jpeg(&jpeg, &input, with_pixels, image);
    jpeg_destroy_decompress(&jpeg);
    return ok;
}
