#include "record.h"

#include <stdlib.h>

typedef unsigned __int128 u128;
typedef __int128 i128;

static int round_up(int size, int alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/* By x86-64's rules, in which a _BitInt of any width is aligned to at most eight bytes. */
void record_lay_out(struct record *record)
{
    int end = 0, strictest = 1;
    for (struct member *member = record->members; member < record->members + record->member_count; member++) {
        for (member->size = 1; 8 * member->size < member->bits;)
            member->size *= 2;
        int alignment = member->is_bit_int && member->size > 8 ? 8 : member->size;
        if (record->packing && alignment > record->packing)
            alignment = record->packing;
        member->offset = round_up(end, alignment);
        end = member->offset + member->size * member->length;
        strictest = alignment > strictest ? alignment : strictest;
    }
    record->size = round_up(end, strictest);
}

uint8_t record_value_bits(const struct record *record, int offset)
{
    for (const struct member *member = record->members; member < record->members + record->member_count; member++) {
        if (offset < member->offset || offset >= member->offset + member->size * member->length)
            continue;
        int left = member->bits - 8 * ((offset - member->offset) % member->size);
        return left >= 8 ? 0xff : left > 0 ? (1 << left) - 1 : 0;
    }
    return 0;
}

static u128 extend(const struct member *member, u128 value)
{
    int unused = 128 - member->bits;
    return member->is_signed ? (u128)((i128)(value << unused) >> unused) : value << unused >> unused;
}

static u128 read_member(const struct member *member, const uint64_t *bytes, int index)
{
    u128 value = 0;
    for (int k = member->size - 1; k >= 0; k--)
        value = value << 8 | bytes[member->offset + index * member->size + k];
    return extend(member, value);
}

uint64_t member_digest(const struct member *member, const uint64_t *bytes, int index)
{
    u128 value = read_member(member, bytes, index);
    return (uint64_t)value + (uint64_t)(value >> 64) * 0x10001;
}

static u128 apply(enum update update, bool is_signed, u128 a, u128 b, int count)
{
    switch (update) {
    case SET:
        return b;
    case SUM:
        return a + b;
    case DIFFERENCE:
        return a - b;
    case PRODUCT:
        return a * b;
    case QUOTIENT:
        return !b ? a : !is_signed ? a / b : (i128)b == -1 ? -a : (u128)((i128)a / (i128)b);
    case MODULUS:
        return !b ? 0 : !is_signed ? a % b : (i128)b == -1 ? 0 : (u128)((i128)a % (i128)b);
    case SHIFTED_LEFT:
        return a << count;
    case SHIFTED_RIGHT:
        return is_signed ? (u128)((i128)a >> count) : a >> count;
    case LEAST:
        return (is_signed ? (i128)a < (i128)b : a < b) ? a : b;
    case THROUGH_DOUBLE:
        return is_signed ? (u128)(i128)((double)(i128)a * 0.75) : (u128)((double)a * 0.75);
    case THROUGH_FLOAT:
        return is_signed ? (u128)(i128)(float)((i128)a >> 1) : (u128)(float)(a >> 1);
    default:
        abort();
    }
}

void member_update(const struct member *member, uint64_t *bytes, int index, enum update update, uint64_t high,
                   uint64_t low)
{
    u128 old = read_member(member, bytes, index), operand = extend(member, (u128)high << 64 | low);
    u128 value = extend(member, apply(update, member->is_signed, old, operand, (int)((uint32_t)low % member->bits)));
    for (int k = 0; k < member->size; k++)
        bytes[member->offset + index * member->size + k] = (uint8_t)(value >> 8 * k);
}
