// The GL entry points, loaded at run time: those of OSMesa are not the ones in libGLESv2.
// Only calls that GLES 3.0 and desktop GL 3.3 share belong here.
#pragma once

#include "base/diag.h"

#include <GLES3/gl32.h>

// clang-format off
#define GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindBufferBase) X(BindFramebuffer) \
    X(BindSampler) X(BindTexture) X(BindVertexArray) X(BlendFuncSeparate) X(BufferData) \
    X(BufferSubData) X(CheckFramebufferStatus) X(Clear) X(ClearColor) X(CompileShader) \
    X(CreateProgram) X(CreateShader) X(CullFace) X(DeleteBuffers) X(DeleteFramebuffers) \
    X(DeleteProgram) X(DeleteSamplers) X(DeleteShader) X(DeleteTextures) X(DeleteVertexArrays) \
    X(DepthFunc) X(DepthMask) X(Disable) X(DrawArrays) X(DrawArraysInstanced) X(DrawBuffers) \
    X(DrawElements) X(DrawElementsInstanced) X(Enable) X(EnableVertexAttribArray) X(Finish) \
    X(FramebufferTexture2D) X(FrontFace) X(GenBuffers) X(GenFramebuffers) X(GenSamplers) \
    X(GenTextures) X(GenVertexArrays) X(GenerateMipmap) X(GetActiveAttrib) X(GetActiveUniform) \
    X(GetActiveUniformBlockiv) X(GetActiveUniformsiv) X(GetAttribLocation) X(GetError) \
    X(GetFloatv) X(GetIntegerv) X(GetProgramInfoLog) X(GetSamplerParameteriv) X(GetProgramiv) \
    X(GetShaderInfoLog) X(GetShaderiv) X(GetString) X(GetStringi) X(GetUniformLocation) \
    X(LineWidth) X(LinkProgram) X(ReadBuffer) X(ReadPixels) X(SamplerParameteri) X(ShaderSource) \
    X(TexStorage2D) X(TexStorage3D) X(TexSubImage2D) X(TexSubImage3D) X(Uniform1fv) X(Uniform2fv) \
    X(Uniform3fv) X(Uniform4fv) X(Uniform1iv) X(Uniform2iv) X(Uniform3iv) X(Uniform4iv) \
    X(Uniform1uiv) X(Uniform2uiv) X(Uniform3uiv) X(Uniform4uiv) X(UniformBlockBinding) \
    X(UniformMatrix2fv) X(UniformMatrix2x3fv) X(UniformMatrix2x4fv) X(UniformMatrix3fv) \
    X(UniformMatrix3x2fv) X(UniformMatrix3x4fv) X(UniformMatrix4fv) X(UniformMatrix4x2fv) \
    X(UniformMatrix4x3fv) X(UseProgram) X(VertexAttrib4fv) X(VertexAttribDivisor) \
    X(VertexAttribIPointer) X(VertexAttribPointer) X(Viewport)

// NULL where the driver has no KHR_debug.
#define GL_DEBUG_FUNCTIONS(X) X(DebugMessageControl) X(GetDebugMessageLog)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): the name is a member's, not an expression
#define GL_DECLARE(name) __typeof__(gl##name) *name;

// What desktop GL always can do with floats, and GLES only by extensions.
typedef enum GlFeature {
    FEATURE_FLOAT_TARGET = 1,
    FEATURE_FLOAT_BLEND = 2,
    FEATURE_FLOAT_FILTER = 4,
} GlFeature;

typedef struct GlApi {
    GL_FUNCTIONS(GL_DECLARE)
    GL_DEBUG_FUNCTIONS(GL_DECLARE)
    unsigned lacks;  // GlFeatures
    unsigned missed; // those of them that were required since the last gl_check
} GlApi;

// Those of the context that is current on this thread.
extern _Thread_local GlApi gl;

typedef void (*GlFunction)(void);
typedef GlFunction (*GlLoader)(const char *name);

// For the current context. Returns the name of a missing function, or NULL.
const char *gl_load(GlLoader load, bool is_es);

// The extension that gives the first of these features.
const char *gl_feature_extension(unsigned features);

// Call it where a feature is used. A driver that lacks one may just draw black, so the next
// gl_check fails.
static inline void gl_require(unsigned features) {
    gl.missed |= gl.lacks & features;
}

bool gl_has_extension(const char *name);
int gl_integer(GLenum name);
void gl_switch(GLenum capability, bool on);

// Reports each missed feature, or else each error that GL has recorded, since the last call, as
// "... while DOING".
bool gl_check(Diag *diag, const char *doing);
