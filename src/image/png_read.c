#include "image/codecs.h"
#include "image/png_stream.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Deflate cannot shrink data by more than this factor.
enum { BEST_DEFLATE_RATIO = 1032, STREAM_BUFFER_BYTES = 64 << 10 };

struct PngStream {
    Source file;
    size_t offset;
    FILE *on_disk; // if set, it stands for the file's bytes
    Diag *diag;
    png_structp png;
    png_infop info;
    Image header;
    int passes, rows_read;
};

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    PngStream *stream = png_get_io_ptr(png);
    if (count > stream->file.size - stream->offset ||
        (stream->on_disk && fread(bytes, 1, count, stream->on_disk) != count))
        png_error(png, "the file is cut short");
    if (!stream->on_disk)
        memcpy(bytes, stream->file.bytes + stream->offset, count);
    stream->offset += count;
}

static void on_error(png_structp png, png_const_charp message) {
    PngStream *stream = png_get_error_ptr(png);
    diag_error(stream->diag, IN_FILE(stream->file.path), "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

// libpng warns of faults in chunks that do not change the pixels.
static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void ask_for_rgba(PngStream *stream) {
    png_set_expand(stream->png);
    png_set_gray_to_rgb(stream->png);
    png_set_add_alpha(stream->png, 0xFFFF, PNG_FILLER_AFTER);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(stream->png);
    stream->passes = png_set_interlace_handling(stream->png);
    png_read_update_info(stream->png, stream->info);
}

static bool read_header(PngStream *stream) {
    stream->png =
        memory_require(png_create_read_struct(PNG_LIBPNG_VER_STRING, stream, on_error, on_warning));
    stream->info = memory_require(png_create_info_struct(stream->png));
    if (setjmp(png_jmpbuf(stream->png)))
        return false;
    png_set_read_fn(stream->png, stream, read_bytes);
    png_set_compression_buffer_size(stream->png, STREAM_BUFFER_BYTES);
    png_set_user_limits(stream->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(stream->png, stream->info);
    uint32_t width = png_get_image_width(stream->png, stream->info);
    uint32_t height = png_get_image_height(stream->png, stream->info);
    if (!image_check_size(&stream->file, width, height, stream->diag))
        return false;
    size_t bytes = png_get_rowbytes(stream->png, stream->info) * height;
    if (bytes / BEST_DEFLATE_RATIO > stream->file.size)
        png_error(stream->png,
                  "the file is cut short: it is too small for the size that it claims");
    stream->header = (Image){.width = (int)width,
                             .height = (int)height,
                             .depth = png_get_bit_depth(stream->png, stream->info) == 16 ? 16 : 8};
    ask_for_rgba(stream);
    return true;
}

bool png_stream_read(PngStream *stream, int rows, Image *band) {
    image_init_uncleared(band, stream->header.width, rows, stream->header.depth);
    if (setjmp(png_jmpbuf(stream->png)))
        return false;
    for (int pass = 0; pass < stream->passes; pass++) {
        for (int y = 0; y < band->height; y++)
            png_read_row(stream->png, image_row(band, y), NULL);
    }
    stream->rows_read += band->height;
    if (stream->rows_read == stream->header.height)
        png_read_end(stream->png, NULL);
    return true;
}

bool image_read_png(const Source *file, bool with_pixels, Image *image, Diag *diag) {
    PngStream stream = {.file = *file, .diag = diag};
    bool ok = read_header(&stream);
    *image = stream.header;
    if (ok && with_pixels)
        ok = png_stream_read(&stream, stream.header.height, image);
    png_destroy_read_struct(&stream.png, &stream.info, NULL);
    return ok;
}

PngStream *png_stream_create(const char *path, Diag *diag) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    PngStream *stream = memory_zeroed(1, sizeof *stream);
    *stream = (PngStream){.file = {.path = path, .size = (size_t)status.st_size},
                          .on_disk = fopen(path, "rbe"),
                          .diag = diag};
    if (stream->on_disk && read_header(stream) && stream->passes == 1)
        return stream;
    png_stream_destroy(stream);
    return NULL;
}

void png_stream_destroy(PngStream *stream) {
    if (!stream)
        return;
    png_destroy_read_struct(&stream->png, &stream->info, NULL);
    if (stream->on_disk)
        fclose(stream->on_disk);
    free(stream);
}

const Image *png_stream_header(const PngStream *stream) {
    return &stream->header;
}
