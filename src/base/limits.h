// The limits that a job may not pass. docs/jobs.md lists them for users.
#pragma once

#include <stdint.h>

#define MIB ((uint64_t)1 << 20)

#define LIMIT_PICTURE_SIDE 16384
#define LIMIT_FRAME_AREA_SIDE 8192
#define LIMIT_GPU_BYTES (4096 * MIB)
#define LIMIT_FRAMES 100000
#define LIMIT_CASES 10000
#define LIMIT_LAYERS 256
#define LIMIT_PASSES 64
#define LIMIT_PARTICLES 10000000
#define LIMIT_INSTANCES 1000000
#define LIMIT_SUBDIVISIONS 512
#define LIMIT_JOB_BYTES (16 * MIB)
#define LIMIT_JOB_NESTING 64
#define LIMIT_HOST_BYTES (1 * MIB)
#define LIMIT_SHADER_BYTES (16 * MIB)
#define LIMIT_INCLUDE_DEPTH 64
#define LIMIT_DATA_FILE_BYTES (2047 * MIB)
