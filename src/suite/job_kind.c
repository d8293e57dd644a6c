#include "suite/job_kind.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "import/preset.h"
#include "import/shadertoy_export.h"
#include "job/job_table.h"
#include "material/short_forms.h"

#include <string.h>
#include <strings.h>

// Other programs' files may have comments, and so not parse. Their first key gives them away.
static bool may_be_broken_job(const char *text) {
    const char *key = strchr(text, '"');
    bool may = !key || strstr(text, "\"layers\"") || strstr(text, "\"expect\"");
    for (const Param *param = job_table.params; !may && param->key; param++)
        may = strncasecmp(key + 1, param->key, strlen(param->key)) == 0;
    return may;
}

static bool is_job(const Value *root) {
    return value_member(root, "layers") || value_member_string(root, "extends") ||
           value_member(value_member(root, "test"), "expect") || shadertoy_export_is(root);
}

JsonKind json_kind(const char *path) {
    Diag ignored = {0};
    const char *why = "";
    const Source *file =
        inputs_read(&(Inputs){.arena = &ignored.arena}, path, LIMIT_JOB_BYTES, &why);
    const Value *root = file ? value_parse(&ignored.arena, file, &ignored) : NULL;
    // The shell makes an empty file for --json before glbake starts. TypeScript has "extends" too.
    bool is_other = file && (!file->size || strstr(file->bytes, "\"compilerOptions\"") ||
                             !(root ? is_job(root) : may_be_broken_job(file->bytes)));
    JsonKind kind = root ? JSON_JOB : JSON_BROKEN;
    diag_finish(&ignored);
    return is_other ? JSON_OTHER : kind;
}

bool is_named_as_json(const char *path) {
    return path_has_extension(path, ".json") && path_name(path)[0] != '_';
}

bool is_named_as_shader(const char *path) {
    return (path_is_fragment_shader(path) || preset_is(path)) && path_name(path)[0] != '_';
}

// Many a library does not load alone, and libraries mostly end in .glsl.
static bool may_have_entry(const char *path) {
    Text text = {0};
    bool may = !path_has_extension(path, ".glsl") || file_read(path, LIMIT_SHADER_BYTES, &text) ||
               strstr(text.data, "void main");
    text_finish(&text);
    return may;
}

bool shader_has_entry(const char *path, const JobOptions *options) {
    Truth has_entry = TRUTH_UNKNOWN;
    JobOptions asking = *options;
    asking.has_entry = &has_entry;
    asking.case_glob = NULL;
    Diag ignored = {0};
    JobFile *file = job_file_create(path, &asking, &ignored);
    for (size_t i = 0; file && i < file->chosen.count && has_entry != TRUTH_YES; i++)
        job_destroy(job_create(file, i, &ignored));
    job_file_destroy(file);
    diag_finish(&ignored);
    return has_entry == TRUTH_UNKNOWN ? may_have_entry(path) : has_entry == TRUTH_YES;
}
