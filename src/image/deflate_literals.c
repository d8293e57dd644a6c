#include "image/deflate_literals.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { END_OF_BLOCK = 256, PAIRS = 256 * 256, WORD_BITS = 64, RUN_BYTES = 64 << 10 };

// Two bytes at a time take half the steps. The first is the low byte of the index.
typedef struct Code {
    struct isal_hufftables single;
    uint32_t pair[PAIRS];
    uint8_t pair_size[PAIRS];
} Code;

typedef struct Bits {
    uint64_t waiting;
    size_t count;
    char *next;
} Bits;

static inline void put(Bits *bits, uint64_t value, size_t count) {
    bits->waiting |= value << bits->count;
    bits->count += count;
}

static inline void put_single(Bits *bits, const Code *code, size_t symbol) {
    put(bits, code->single.lit_table[symbol], code->single.lit_table_sizes[symbol]);
}

// Writes a whole word, and moves past the bytes of it that are complete.
static inline void store(Bits *bits) {
    memcpy(bits->next, &(uint64_t){htole64(bits->waiting)}, sizeof bits->waiting);
    bits->next += bits->count / 8;
    bits->waiting >>= bits->count / 8 * 8;
    bits->count %= 8;
}

static Bits put_run(Bits bits, const Code *code, const uint8_t *bytes, size_t size) {
    size_t i = 0;
    for (; i + 4 <= size; i += 4) {
        size_t first = bytes[i] | (size_t)bytes[i + 1] << 8;
        size_t second = bytes[i + 2] | (size_t)bytes[i + 3] << 8;
        put(&bits, code->pair[first], code->pair_size[first]);
        if (__builtin_expect(bits.count + code->pair_size[second] >= WORD_BITS, 0))
            store(&bits);
        put(&bits, code->pair[second], code->pair_size[second]);
        store(&bits);
    }
    for (; i < size; i++)
        put_single(&bits, code, bytes[i]);
    store(&bits);
    return bits;
}

#ifdef __x86_64__
// The same code, compiled again for shifts that take a third of the time.
__attribute__((target("bmi2"), flatten)) static Bits
put_run_bmi2(Bits bits, const Code *code, const uint8_t *bytes, size_t size) {
    return put_run(bits, code, bytes, size);
}
#endif

static Bits put_run_quickly(Bits bits, const Code *code, const uint8_t *bytes, size_t size) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("bmi2"))
        return put_run_bmi2(bits, code, bytes, size);
#endif
    return put_run(bits, code, bytes, size);
}

static void add_pairs(Code *code) {
    const struct isal_hufftables *single = &code->single;
    for (size_t second = 0; second < 256; second++) {
        for (size_t first = 0; first < 256; first++) {
            uint8_t size = single->lit_table_sizes[first];
            code->pair[second << 8 | first] =
                single->lit_table[first] | (uint32_t)single->lit_table[second] << size;
            code->pair_size[second << 8 | first] = size + single->lit_table_sizes[second];
        }
    }
}

static void make_code(const Text *sample, struct isal_hufftables *code) {
    struct isal_huff_histogram histogram = {0};
    // No distance is used, but a long code for one would have ISA-L cut all others to 13 bits.
    for (size_t i = 0; i < ISAL_DEF_DIST_SYMBOLS; i++)
        histogram.dist_histogram[i] = 1;
    for (size_t i = 0; i < sample->length; i++)
        histogram.lit_len_histogram[(uint8_t)sample->data[i]]++;
    if (isal_create_hufftables(code, &histogram) != 0)
        abort();
}

void deflate_literals_append(const uint8_t *bytes, size_t size, const Text *sample, Text *out) {
    Code *code = memory_resize(NULL, sizeof *code);
    make_code(sample, &code->single);
    add_pairs(code);
    text_add(out, "\x78\x01");
    // ISA-L's header opens a last block, and may end within a byte.
    text_append(out, code->single.deflate_hdr, code->single.deflate_hdr_count);
    Bits bits = {.count = code->single.deflate_hdr_extra_bits};
    bits.waiting =
        code->single.deflate_hdr[code->single.deflate_hdr_count] & ((1U << bits.count) - 1);
    for (size_t at = 0; at < size; at += RUN_BYTES) {
        bits.next = text_reserve(out, 2 * (size_t)RUN_BYTES);
        bits = put_run_quickly(bits, code, bytes + at, MIN(size - at, RUN_BYTES));
        out->length = (size_t)(bits.next - out->data);
    }
    put_single(&bits, code, END_OF_BLOCK);
    free(code);
    text_append(out, &(uint64_t){htole64(bits.waiting)}, (bits.count + 7) / 8);
    text_append(out, &(uint32_t){htobe32(libdeflate_adler32(1, bytes, size))}, 4);
}

size_t deflate_literals_size(const Text *sample) {
    struct isal_hufftables code;
    make_code(sample, &code);
    size_t bits = 0;
    for (size_t i = 0; i < sample->length; i++)
        bits += code.lit_table_sizes[(uint8_t)sample->data[i]];
    return code.deflate_hdr_count + bits / 8;
}
