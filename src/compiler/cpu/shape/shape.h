/* How a value differs from lane to lane.
 *
 * The lanes fall into groups of equal size. In lane l the value is X + lanes[l], where X is one number for each
 * group, unknown but for being a multiple of 2^align. So a value is held as one scalar a group, that of the group's
 * first lane, and an access through it is a pattern known when compiling. Groups are what keep a block of 16 by 16
 * threads contiguous: its row is the same in 16 lanes, and so is all that is computed from the row. */
#ifndef RH_COMPILER_CPU_SHAPE_SHAPE_H
#define RH_COMPILER_CPU_SHAPE_SHAPE_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    RH_MAX_WIDTH = 64,
    RH_MAX_GROUPS = 8, /* with more, a vector is cheaper than a scalar for each */
    RH_MIN_GROUP = 4,
    RH_ALIGN_KNOWN = 64, /* X is zero */
};

struct rh_shape {
    uint8_t width;
    uint8_t bits;                /* of the integer or pointer; other types count as 64, and have no offsets */
    uint8_t group;               /* lanes in a group: 1 when nothing is known */
    uint8_t align;               /* below `bits`, or RH_ALIGN_KNOWN */
    int64_t lanes[RH_MAX_WIDTH]; /* sign-extended from `bits` */
};

struct rh_shape rh_shape_varying(unsigned width);
/* The same unknown value in each group of lanes. */
struct rh_shape rh_shape_flat(unsigned width, unsigned bits, unsigned group, unsigned align);
struct rh_shape rh_shape_constant(unsigned width, unsigned bits, int64_t value);
/* A multiple of the width, plus the lane's number. */
struct rh_shape rh_shape_counting(unsigned width, unsigned bits);

static inline bool rh_is_varying(const struct rh_shape *shape)
{
    return shape->group == 1;
}

static inline bool rh_is_known(const struct rh_shape *shape)
{
    return shape->align == RH_ALIGN_KNOWN;
}

/* The size of the largest groups within which the value is the same. */
unsigned rh_flat_group(const struct rh_shape *shape);
/* The size of the largest groups within which the value wraps neither as signed nor as unsigned. */
unsigned rh_settled_group(const struct rh_shape *shape);
/* The same in each of its groups; and in all lanes. */
bool rh_is_flat(const struct rh_shape *shape);
bool rh_is_uniform(const struct rh_shape *shape);
bool rh_is_constant(const struct rh_shape *shape);
bool rh_shape_equal(const struct rh_shape *a, const struct rh_shape *b);

/* The value in `lane` less that in `origin`, a lane of the same group. */
int64_t rh_shape_offset(const struct rh_shape *shape, unsigned lane, unsigned origin);
/* Finds the lanes with the least and the greatest offset among `count` from `first`, and returns their distance. */
uint64_t rh_shape_span(const struct rh_shape *shape, unsigned first, unsigned count, unsigned *least, unsigned *most);
/* The greatest of those distances over its groups. */
uint64_t rh_shape_widest_span(const struct rh_shape *shape);

/* The shape that covers a value that is either of two, in all lanes alike. */
struct rh_shape rh_shape_meet(const struct rh_shape *a, const struct rh_shape *b);
/* The same offsets in groups of at most `group` lanes, with at most `align` known of X. */
struct rh_shape rh_shape_weaken(const struct rh_shape *shape, unsigned group, unsigned align);

/* The shape of every `step`th lane. Takes a step that is no longer than a group. */
struct rh_shape rh_shape_sample(const struct rh_shape *shape, unsigned step);

/* The result of an integer instruction with two operands. */
struct rh_shape rh_shape_binary(LLVMOpcode opcode, const struct rh_shape *a, const struct rh_shape *b);
/* Varying unless both are known, or flat, or one is a bound so round that it cuts no group of the other. */
struct rh_shape rh_shape_compare(LLVMIntPredicate predicate, const struct rh_shape *a, const struct rh_shape *b);
struct rh_shape rh_shape_select(const struct rh_shape *condition, const struct rh_shape *a, const struct rh_shape *b);
/* Truncates, or extends as far as it can prove that no group wraps. */
struct rh_shape rh_shape_resize(const struct rh_shape *shape, unsigned bits, bool is_signed);
/* Extends, taking for granted that no group wraps. */
struct rh_shape rh_shape_assume_exact(const struct rh_shape *shape, unsigned bits);

#endif
