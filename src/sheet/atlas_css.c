// A style sheet: the class NAME plays a clip, and NAME_0000 shows one frame of it.
#include "sheet/atlas.h"

#include <ctype.h>
#include <string.h>

#define ENDING ".css"

static bool check_css(const Atlas *atlas, Diag *diag) {
    if (atlas->sheet->settings.alpha == SHEET_PREMULTIPLIED)
        diag_warning(diag, IN_FILE(atlas_file_path(atlas, 0, ENDING)),
                     "browsers take every PNG as straight, so premultiplied frames will look dark");
    return true;
}

static const char *identifier(const Atlas *atlas, const char *name) {
    Text text = {0};
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        bool is_plain = isalpha(*at) || *at == '_' || *at >= 0x80 ||
                        (text.length && (isdigit(*at) || *at == '-'));
        text_format(&text, is_plain ? "%c" : "\\%x ", *at);
    }
    return text_move(&text, atlas->arena);
}

static const char *url_of(const Atlas *atlas, const char *name) {
    Text text = {0};
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        text_format(&text, isalnum(*at) || strchr("-._~@", *at) ? "%c" : "%%%02X", *at);
    return text_move(&text, atlas->arena);
}

// Padding stands for what was trimmed, so the element keeps the whole frame's size.
static const char *frame_rules(const Atlas *atlas, const AtlasFrame *frame) {
    const Page *page = &atlas->sheet->pages.items[frame->page];
    double scale = atlas->sheet->scale;
    Rect trim = frame->trim;
    return arena_format(atlas->arena,
                        "padding: %.9gpx %.9gpx %.9gpx %.9gpx; background-image: url(\"%s\"); "
                        "background-position: %.9gpx %.9gpx; background-size: %.9gpx %.9gpx;",
                        trim.y / scale, (frame->clip->width - trim.x - trim.width) / scale,
                        (frame->clip->height - trim.y - trim.height) / scale, trim.x / scale,
                        url_of(atlas, atlas_page_name(atlas, frame->page)), -frame->rect.x / scale,
                        -frame->rect.y / scale, page->width / scale, page->height / scale);
}

static const char *box_rules(const Atlas *atlas, const Clip *clip) {
    double scale = atlas->sheet->scale;
    return arena_format(atlas->arena,
                        "display: inline-block; box-sizing: border-box; width: %.9gpx; "
                        "height: %.9gpx; background-repeat: no-repeat; background-origin: "
                        "content-box; background-clip: content-box; transform-origin: %.9g%% "
                        "%.9g%%;%s",
                        clip->width / scale, clip->height / scale, 100 * clip->pivot[0],
                        100 * clip->pivot[1],
                        *atlas->suffix ? " mix-blend-mode: plus-lighter;" : "");
}

// The class's own rules are those of the last frame, which is what stays once the clip has played.
static void add_animation(const Atlas *atlas, const AtlasFrame *last, const char *keyframes,
                          Text *out) {
    const Clip *clip = last->clip;
    const char *name = identifier(atlas, atlas_clip_name(atlas, clip));
    text_format(out, ".%s { %s %s animation: glbake-%s %.9gs step-end %s; }\n", name,
                box_rules(atlas, clip), frame_rules(atlas, last), name,
                (double)clip->frame_count / clip->fps, clip->loops ? "infinite" : "1");
    text_format(out, "@keyframes glbake-%s {\n%s}\n", name, keyframes);
}

static void write_css(const Atlas *atlas) {
    Text out = {0};
    Text keyframes = {0};
    text_add(&out, "@charset \"UTF-8\";\n");
    for (AtlasFrame frame = {0}; atlas_next_frame(atlas, &frame);) {
        const Clip *clip = frame.clip;
        const char *rules = frame_rules(atlas, &frame);
        text_format(&out, ".%s { %s %s }\n",
                    identifier(atlas, atlas_frame_name(atlas, clip, frame.number)),
                    box_rules(atlas, clip), rules);
        text_format(&keyframes, "  %.9g%% { %s }\n",
                    100.0 * (double)frame.number / (double)clip->frame_count, rules);
        if (frame.number + 1 == clip->frame_count)
            add_animation(atlas, &frame, text_move(&keyframes, atlas->arena), &out);
    }
    atlas_add_text(atlas, atlas_file_path(atlas, 0, ENDING), &out);
}

const AtlasFormat css_atlas = {{ENDING}, check_css, write_css};
