#include "material/load.h"

void load_count_picture(Load *load, const Picture *picture, bool as_floats, bool has_mipmaps) {
    for (size_t i = 0; i < load->pictures.count; i++) {
        if (picture_equals(&load->pictures.items[i], picture))
            return;
    }
    *LIST_PUSH(load->reader->arena, &load->pictures) = *picture;
    load->gpu_bytes += (double)picture->width * picture->height * picture->slices *
                       (as_floats ? 16 : 4) * (has_mipmaps ? 4.0 / 3 : 1);
}
