#include "sheet/preview.h"

#include "base/embedded.h"
#include "base/path.h"

#include <string.h>

#define DATA_MARK "@SHEET@"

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

// With no "<" in it, no name can end the script element that holds the JSON.
static void add_inside_script(Text *out, const char *json) {
    for (const char *bracket; (bracket = strchr(json, '<')); json = bracket + 1) {
        text_append(out, json, (size_t)(bracket - json));
        text_add(out, "\\u003c");
    }
    text_add(out, json);
}

void preview_write(const Atlas *atlas, const OutputFile *pictures, size_t count, const char *path) {
    const char *template = embedded_find("src/sheet/preview.html")->bytes;
    const char *mark = strstr(template, DATA_MARK);
    cJSON *data = create_data(atlas, pictures, count);
    char *json = memory_require(cJSON_PrintUnformatted(data));
    Text out = {0};
    text_append(&out, template, (size_t)(mark - template));
    add_inside_script(&out, json);
    text_add(&out, mark + strlen(DATA_MARK));
    atlas_add_text(atlas, path, &out);
    cJSON_free(json);
    cJSON_Delete(data);
}
