/* A random struct of integers, laid out as the host's compiler lays it out. The interpreter holds each of its bytes
 * in an element of an array, so a device that places a member elsewhere gets a different answer. */
#ifndef RH_TESTS_FUZZ_RECORD_H
#define RH_TESTS_FUZZ_RECORD_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_MEMBERS = 6, MAX_RECORD_SIZE = 1024 };

struct member {
    int bits;
    bool is_signed, is_bit_int;
    int length;       /* 1 for a scalar */
    int offset, size; /* in bytes; the size is an element's */
};

struct record {
    struct member members[MAX_MEMBERS];
    int member_count;
    int packing; /* the most that a member is aligned to, or 0 */
    int size;
};

/* In the order of update() in prelude.h. */
enum update {
    SET,
    SUM,
    DIFFERENCE,
    PRODUCT,
    QUOTIENT,
    MODULUS,
    SHIFTED_LEFT,
    SHIFTED_RIGHT,
    LEAST,
    THROUGH_DOUBLE,
    THROUGH_FLOAT,
    UPDATE_COUNT
};

/* Sets the offsets and sizes. */
void record_lay_out(struct record *record);
/* The bits of that byte that belong to a member's value. */
uint8_t record_value_bits(const struct record *record, int offset);

/* These take the record's first byte. They are digest() and update() of prelude.h. */
uint64_t member_digest(const struct member *member, const uint64_t *bytes, int index);
void member_update(const struct member *member, uint64_t *bytes, int index, enum update update, uint64_t high,
                   uint64_t low);

#endif
