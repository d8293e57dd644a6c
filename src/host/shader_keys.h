// The kinds of value that jobs and hosts both use to describe shaders.
#pragma once

#include "glsl/language.h"
#include "param/param.h"

// A file that a path names. A path in one of the program's own files leads to another of them.
const Source *shader_file_read(Reader *reader, Field field, uint64_t limit);

// PARAM_CUSTOM readers: for a `const Source *`, from a path or {"code": TEXT, "name": TEXT}; for a
// GlslVersion; and for a Mediump.
bool shader_source_read(Reader *reader, Field field, void *out);
bool shader_version_read(Reader *reader, Field field, void *out);
bool shader_mediump_read(Reader *reader, Field field, void *out);

#define SHADER_SOURCE_SCHEMA                                                                       \
    "{\"type\": \"string\"}, {\"type\": \"object\", \"required\": [\"code\"], \"properties\": "    \
    "{\"code\": {\"type\": \"string\"}, \"name\": {\"type\": \"string\"}}, "                       \
    "\"additionalProperties\": false}"
#define SHADER_SOURCE_PARAM                                                                        \
    .read = shader_source_read, .schema = "{\"anyOf\": [" SHADER_SOURCE_SCHEMA "]}"
#define SHADER_VERSION_PARAM                                                                       \
    .read = shader_version_read,                                                                   \
    .schema = "{\"anyOf\": [{\"type\": \"string\"}, {\"type\": \"integer\"}]}"
#define SHADER_MEDIUMP_PARAM .read = shader_mediump_read, .schema = "{\"enum\": [16, 32]}"
#define SHADER_DEFINES_SCHEMA                                                                      \
    "{\"type\": \"object\", \"additionalProperties\": {\"type\": [\"string\", \"number\", "        \
    "\"boolean\", \"null\"]}}"
#define SHADER_NAMES_SCHEMA                                                                        \
    "{\"type\": \"object\", \"additionalProperties\": {\"type\": [\"string\", \"null\"]}}"

// Appends #define lines for an object of names and values, which may be absent.
bool shader_defines_read(Reader *reader, Field defines, Text *lines);

// The same for one macro. Returns NULL, or what is wrong with it.
const char *shader_define(Text *lines, Span name, const char *value);

// Checks that an object, which may be absent, holds only text and nulls.
bool shader_names_check(Reader *reader, Field names, const char *what_each_is);
