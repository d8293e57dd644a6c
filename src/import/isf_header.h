// The JSON comment that starts a file in the Interactive Shader Format.
#pragma once

#include "param/field.h"

typedef enum IsfKind {
    ISF_EVENT,
    ISF_BOOL,
    ISF_LONG,
    ISF_FLOAT,
    ISF_POINT,
    ISF_COLOR,
    ISF_IMAGE, // this and the rest are samplers
    ISF_AUDIO,
    ISF_AUDIO_FFT,
    ISF_IMPORTED,
    ISF_IMPORTED_CUBE,
    ISF_TARGET,
} IsfKind;

typedef struct IsfNumbers {
    double of[4];
    bool is_given;
} IsfNumbers;

// Something that the host declares for the shader.
typedef struct IsfName {
    const char *name;
    IsfKind kind;
    const Value *origin;
    IsfNumbers usual, min, max;
    const Value *values; // of a menu; may be NULL
    const Value *path;   // of what is imported
} IsfName;

typedef struct IsfPass {
    const Value *origin;
    const char *target;          // NULL if it draws to the screen
    const Value *width, *height; // may be NULL
    bool is_persistent, is_float;
} IsfPass;

typedef struct IsfHeader {
    const Value *root;
    LIST(IsfName) names;  // in the order of the file
    LIST(IsfPass) passes; // at least one
} IsfHeader;

bool isf_header_is_in(const Source *shader);

// Errors, and the places of the values, are in the shader's own file.
bool isf_header_read(Reader *reader, const Source *shader, IsfHeader *header);

// How many numbers an input that is no sampler has.
size_t isf_kind_width(IsfKind kind);
