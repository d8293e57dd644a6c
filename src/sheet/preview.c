#include "sheet/preview.h"

#include "base/embedded.h"
#include "base/markup.h"
#include "base/path.h"

static const char *to_base64(Arena *arena, const OutputFile *file) {
    Text text = {0};
    text_add_base64(&text, file->bytes, file->size);
    return text_move(&text, arena);
}

static void add_clips(const Atlas *atlas, cJSON *clips) {
    cJSON *frames = NULL;
    for (AtlasFrame frame = {0}; atlas_next_frame(atlas, &frame);) {
        if (frame.number == 0) {
            cJSON *clip = cJSON_CreateObject();
            cJSON_AddStringToObject(clip, "name", frame.clip->name);
            cJSON_AddNumberToObject(clip, "fps", frame.clip->fps);
            cJSON_AddBoolToObject(clip, "loop", frame.clip->loops);
            frames = cJSON_AddArrayToObject(clip, "frames");
            cJSON_AddItemToArray(clips, clip);
        }
        cJSON *entry = atlas_frame_to_json(&frame);
        cJSON_AddNumberToObject(entry, "page", (double)frame.page);
        cJSON_AddItemToArray(frames, entry);
    }
}

static cJSON *create_data(const Atlas *atlas, const OutputFile *pictures, size_t count) {
    const Sheet *sheet = atlas->sheet;
    cJSON *data = cJSON_CreateObject();
    cJSON_AddStringToObject(data, "name", path_name(atlas->stem));
    cJSON_AddStringToObject(data, "alpha", sheet_alpha_names[sheet->settings.alpha]);
    add_clips(atlas, cJSON_AddArrayToObject(data, "clips"));
    cJSON *pages = cJSON_AddArrayToObject(data, "pages");
    for (size_t i = 0; i < count; i++) {
        cJSON *page = cJSON_CreateObject();
        cJSON_AddStringToObject(page, "name", path_name(pictures[i].path));
        cJSON_AddNumberToObject(page, "fill", sheet->pages.items[i % sheet->pages.count].fill);
        cJSON_AddStringToObject(page, "png", to_base64(atlas->arena, &pictures[i]));
        cJSON_AddItemToArray(pages, page);
    }
    return data;
}

void preview_write(const Atlas *atlas, const OutputFile *pictures, size_t count, const char *path) {
    const char *template = embedded_find("src/sheet/preview.html")->bytes;
    cJSON *data = create_data(atlas, pictures, count);
    Text out = {0};
    const char *rest = markup_copy_until(&out, template, "@SHEET@");
    markup_add_script_json(&out, data);
    text_add(&out, rest);
    atlas_add_text(atlas, path, &out);
    cJSON_Delete(data);
}
