#include "glsl/version.h"

#include <stdlib.h>

const char *glsl_version_parse(Arena *arena, Span *rest, GlslVersion *version) {
    static const char *const es_numbers[] = {"300", "310", "320", NULL};
    static const char *const other_numbers[] = {"100", "110", "120", "130", "140",
                                                "150", "330", "400", "410", "420",
                                                "430", "440", "450", "460", NULL};
    Span number = span_take_token(rest);
    Span profile = span_take_token(rest);
    Span extra = span_take_token(rest);
    *version = (GlslVersion){.profile = ""};
    *rest = number;
    if (span_is_any(number, es_numbers)) {
        if (!span_is(profile, "es"))
            return arena_format(arena, "write \"#version %.*s es\"", SPAN_ARGS(number));
        version->profile = "es";
    } else if (!span_is_any(number, other_numbers)) {
        return "there is no such GLSL version; ES has 100, 300 es, 310 es and 320 es, and desktop "
               "GL has 110 to 460";
    } else if (span_is(profile, "core") || span_is(profile, "compatibility")) {
        version->profile = span_is(profile, "core") ? "core" : "compatibility";
    } else if (profile.length) {
        *rest = profile;
        return arena_format(arena, "GLSL %.*s has no profile \"%.*s\"", SPAN_ARGS(number),
                            SPAN_ARGS(profile));
    }
    version->number = (int)strtol(number.text, NULL, 10);
    version->is_es = version->number == 100 || span_is(profile, "es");
    *rest = extra;
    return extra.length ? "unexpected text after the version" : NULL;
}

bool glsl_version_read(const SourceLine *line, GlslVersion *version, Diag *diag) {
    Arena scratch = {0};
    Span name;
    Span rest;
    line_directive(line, &name, &rest);
    const char *fault = glsl_version_parse(&scratch, &rest, version);
    if (fault)
        line_error(diag, line, rest.text, "%s", fault);
    arena_finish(&scratch);
    return !fault;
}

const char *glsl_version_name(Arena *arena, GlslVersion version) {
    return arena_format(arena, "%d%s%s", version.number, *version.profile ? " " : "",
                        version.profile);
}

bool glsl_version_has_in_out(GlslVersion version) {
    return version.number >= 130;
}

bool glsl_version_has_precision(GlslVersion version) {
    return version.is_es || version.number >= 130;
}
