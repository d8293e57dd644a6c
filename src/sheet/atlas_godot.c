// A Godot 4 SpriteFrames resource, with an AtlasTexture for each frame.
#include "sheet/atlas.h"

#include <string.h>

#define ENDING ".tres"

static const char *quoted(const Atlas *atlas, const char *string) {
    Text text = {0};
    text_add(&text, "\"");
    for (; *string; string++)
        text_format(&text, "%s%c", strchr("\"\\", *string) ? "\\" : "", *string);
    text_add(&text, "\"");
    return text_move(&text, atlas->arena);
}

static void add_texture(const AtlasFrame *frame, Text *out) {
    const Clip *clip = frame->clip;
    Rect rect = frame->rect;
    text_format(out,
                "[sub_resource type=\"AtlasTexture\" id=\"AtlasTexture_%zu\"]\n"
                "atlas = ExtResource(\"%zu\")\n"
                "region = Rect2(%d, %d, %d, %d)\n"
                "margin = Rect2(%d, %d, %d, %d)\n"
                "filter_clip = true\n"
                "metadata/pivot = Vector2(%.9g, %.9g)\n\n",
                frame->index, frame->page + 1, rect.x, rect.y, rect.width, rect.height,
                frame->trim.x, frame->trim.y, clip->width - rect.width, clip->height - rect.height,
                clip->pivot[0], clip->pivot[1]);
}

static void add_animations(const Atlas *atlas, Text *out) {
    text_add(out, "[resource]\nanimations = [");
    for (AtlasFrame frame = {0}; atlas_next_frame(atlas, &frame);) {
        const Clip *clip = frame.clip;
        text_format(out,
                    "%s%s{\n\"duration\": 1.0,\n\"texture\": SubResource(\"AtlasTexture_%zu\")\n}",
                    frame.index ? ", " : "", frame.number ? "" : "{\n\"frames\": [", frame.index);
        if (frame.number + 1 == clip->frame_count)
            text_format(out, "],\n\"loop\": %s,\n\"name\": &%s,\n\"speed\": %.15g%s\n}",
                        clip->loops ? "true" : "false", quoted(atlas, atlas_clip_name(atlas, clip)),
                        clip->fps, clip->fps == floor(clip->fps) ? ".0" : "");
    }
    text_add(out, "]\n");
}

static void write_godot(const Atlas *atlas) {
    const Sheet *sheet = atlas->sheet;
    Text out = {0};
    text_format(&out, "[gd_resource type=\"SpriteFrames\" load_steps=%zu format=3]\n\n",
                sheet->pages.count + sheet->frame_count + 1);
    for (size_t i = 0; i < sheet->pages.count; i++)
        text_format(&out, "[ext_resource type=\"Texture2D\" path=%s id=\"%zu\"]\n",
                    quoted(atlas, atlas_page_name(atlas, i)), i + 1);
    text_add(&out, "\n");
    for (AtlasFrame frame = {0}; atlas_next_frame(atlas, &frame);)
        add_texture(&frame, &out);
    add_animations(atlas, &out);
    atlas_add_text(atlas, atlas_file_path(atlas, 0, ENDING), &out);
}

const AtlasFormat godot_atlas = {{ENDING}, NULL, write_godot};
