#include "image/decode.h"

#include "base/file.h"
#include "base/limits.h"
#include "image/codecs.h"

bool image_check_size(const Source *file, uint32_t width, uint32_t height, Diag *diag) {
    if (width <= LIMIT_PICTURE_SIDE && height <= LIMIT_PICTURE_SIDE)
        return true;
    return diag_error(diag, IN_FILE(file->path),
                      "the picture is %u x %u; the limit is %d pixels a side", width, height,
                      LIMIT_PICTURE_SIDE);
}

static const char *describe_other_file(const Source *file) {
    if (!file->size)
        return "the file is empty";
    if (string_starts_with(file->bytes, "version https://git-lfs"))
        return "this is a Git LFS pointer, not the picture; run `git lfs pull`";
    return "this is not a PNG or JPEG picture";
}

static bool read_picture(const Source *file, bool with_pixels, Image *image, Diag *diag) {
    *image = (Image){0};
    bool ok = false;
    if (string_starts_with(file->bytes, "\x89PNG"))
        ok = image_read_png(file, with_pixels, image, diag);
    else if (string_starts_with(file->bytes, "\xFF\xD8\xFF"))
        ok = image_read_jpeg(file, with_pixels, image, diag);
    else
        diag_error(diag, IN_FILE(file->path), "%s", describe_other_file(file));
    if (!ok)
        image_finish(image);
    return ok;
}

bool image_probe(const Source *file, Image *image, Diag *diag) {
    return read_picture(file, false, image, diag);
}

bool image_decode(const Source *file, Image *image, Diag *diag) {
    return read_picture(file, true, image, diag);
}

static bool load_picture(const char *path, bool with_pixels, Image *image, Diag *diag) {
    *image = (Image){0};
    Text contents = {0};
    int error = file_read(path, LIMIT_DATA_FILE_BYTES, &contents);
    Source file = {.path = path, .bytes = contents.data, .size = contents.length};
    bool ok = error ? diag_error(diag, IN_FILE(path), "cannot read: %s",
                                 file_read_failure(&diag->arena, error, LIMIT_DATA_FILE_BYTES))
                    : read_picture(&file, with_pixels, image, diag);
    text_finish(&contents);
    return ok;
}

bool image_load(const char *path, Image *image, Diag *diag) {
    return load_picture(path, true, image, diag);
}

bool image_load_header(const char *path, Image *image, Diag *diag) {
    return load_picture(path, false, image, diag);
}
