#include "image/deflate_literals.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// A code has at most 15 bits, so three fit in a word beside what is left of a byte.
enum { END_OF_BLOCK = 256, CODES_PER_STORE = 3, RUN_BYTES = 64 << 10 };

typedef struct Bits {
    uint64_t waiting;
    size_t count;
    char *next;
} Bits;

static inline void put(Bits *bits, const struct isal_hufftables *code, size_t symbol) {
    bits->waiting |= (uint64_t)code->lit_table[symbol] << bits->count;
    bits->count += code->lit_table_sizes[symbol];
}

// Writes a whole word, and moves past the bytes of it that are complete.
static inline void store(Bits *bits) {
    memcpy(bits->next, &(uint64_t){htole64(bits->waiting)}, sizeof bits->waiting);
    bits->next += bits->count / 8;
    bits->waiting >>= bits->count / 8 * 8;
    bits->count %= 8;
}

static Bits put_run(Bits bits, const struct isal_hufftables *code, const uint8_t *bytes,
                    size_t size) {
    size_t i = 0;
    for (; i + CODES_PER_STORE <= size; i += CODES_PER_STORE) {
        for (size_t k = 0; k < CODES_PER_STORE; k++)
            put(&bits, code, bytes[i + k]);
        store(&bits);
    }
    for (; i < size; i++)
        put(&bits, code, bytes[i]);
    store(&bits);
    return bits;
}

#ifdef __x86_64__
// The same code, compiled again for shifts that take a third of the time.
__attribute__((target("bmi2"), flatten)) static Bits
put_run_bmi2(Bits bits, const struct isal_hufftables *code, const uint8_t *bytes, size_t size) {
    return put_run(bits, code, bytes, size);
}
#endif

static Bits put_run_quickly(Bits bits, const struct isal_hufftables *code, const uint8_t *bytes,
                            size_t size) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("bmi2"))
        return put_run_bmi2(bits, code, bytes, size);
#endif
    return put_run(bits, code, bytes, size);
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
    struct isal_hufftables code;
    make_code(sample, &code);
    text_add(out, "\x78\x01");
    // ISA-L's header opens a last block, and may end within a byte.
    text_append(out, code.deflate_hdr, code.deflate_hdr_count);
    Bits bits = {.count = code.deflate_hdr_extra_bits};
    bits.waiting = code.deflate_hdr[code.deflate_hdr_count] & ((1U << bits.count) - 1);
    for (size_t at = 0; at < size; at += RUN_BYTES) {
        bits.next = text_reserve(out, 2 * (size_t)RUN_BYTES);
        bits = put_run_quickly(bits, &code, bytes + at, MIN(size - at, RUN_BYTES));
        out->length = (size_t)(bits.next - out->data);
    }
    put(&bits, &code, END_OF_BLOCK);
    text_append(out, &(uint64_t){htole64(bits.waiting)}, (bits.count + 7) / 8);
    text_append(out, &(uint32_t){htobe32(libdeflate_adler32(1, bytes, size))}, 4);
}
