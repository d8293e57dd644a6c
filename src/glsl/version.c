#include "glsl/version.h"

#include <stdlib.h>

static bool parse_version(const SourceLine *line, Span rest, GlslVersion *version, Diag *diag) {
    static const char *const es_numbers[] = {"300", "310", "320", NULL};
    static const char *const other_numbers[] = {"100", "110", "120", "130", "140",
                                                "150", "330", "400", "410", "420",
                                                "430", "440", "450", "460", NULL};
    Span number = span_take_token(&rest);
    Span profile = span_take_token(&rest);
    if (span_is_any(number, es_numbers)) {
        if (!span_is(profile, "es"))
            return line_error(diag, line, number.text, "write \"#version %.*s es\"",
                              SPAN_ARGS(number));
        version->profile = "es";
    } else if (!span_is_any(number, other_numbers)) {
        return line_error(diag, line, number.text,
                          "there is no such GLSL version; ES has 100, 300 es, 310 es and 320 es, "
                          "and desktop GL has 110 to 460");
    } else if (span_is(profile, "core") || span_is(profile, "compatibility")) {
        version->profile = span_is(profile, "core") ? "core" : "compatibility";
    } else if (profile.length) {
        return line_error(diag, line, profile.text, "GLSL %.*s has no profile \"%.*s\"",
                          SPAN_ARGS(number), SPAN_ARGS(profile));
    }
    version->number = (int)strtol(number.text, NULL, 10);
    version->is_es = version->number == 100 || span_is(profile, "es");
    Span extra = span_take_token(&rest);
    return !extra.length || line_error(diag, line, extra.text, "unexpected text after the version");
}

bool glsl_version_read(const Source *source, GlslVersion *version, Diag *diag) {
    *version = (GlslVersion){.profile = ""};
    Arena scratch = {0};
    LineRun lines;
    SourceLine first;
    Span name;
    Span rest;
    bool ok = source_split_lines(&scratch, source, false, &lines, diag);
    if (ok && line_run_take(&lines, &first) && line_directive(&first, &name, &rest) &&
        span_is(name, "version"))
        ok = parse_version(&first, rest, version, diag);
    arena_finish(&scratch);
    return ok;
}

bool glsl_version_has_in_out(GlslVersion version) {
    return version.number >= 130;
}
