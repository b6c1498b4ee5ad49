/* The state and the builders with which the vector form of one function is written. That is a new function, so a piece
 * of the old one can be written twice: once for a full warp and once under a mask.
 *
 * A mask is an integer with a bit for each lane, and no code runs under an empty one. That is what lets uniform
 * loads, stores and branches stay scalar. Idle lanes may hold poison, which is frozen where it could spread. */
#ifndef RH_COMPILER_CPU_VECTOR_VECTOR_H
#define RH_COMPILER_CPU_VECTOR_VECTOR_H

#include "compiler/cpu/plan/plan.h"
#include "compiler/ir/compound.h"
#include "compiler/ir/ir.h"

/* A called function takes these before its own: the block, shared memory, the first lane's thread, and the mask. */
enum { RH_CONTEXT_PARAMETERS = 4 };

/* What stands for one scalar instruction at the current point. */
struct rh_value {
    LLVMValueRef bases[RH_MAX_GROUPS]; /* unless it is varying: its value in the first lane of each group */
    LLVMValueRef by_group;             /* if it is flat: the vector that those are taken from, if there is one */
    LLVMValueRef guard;                /* if its shape is in doubt: whether the bases are right */
    LLVMValueRef otherwise;            /* of a guessed quotient: its vector if they are not, worked out only once */
    LLVMValueRef vector;               /* of the wide type */
    LLVMBasicBlockRef vector_in;       /* a vector that was made on demand serves only that block */
};

struct rh_emitter {
    struct rh_simd *simd;
    const struct rh_analysis *analysis;
    LLVMBuilderRef builder;
    unsigned width;
    LLVMTypeRef i1, i8, i32, i64, pointer, mask_type;

    /* From arith/, for the values that are made only when they are needed. */
    LLVMValueRef (*widen)(struct rh_emitter *e, LLVMValueRef instruction);
    LLVMValueRef (*scalar_maths)(struct rh_emitter *e, LLVMValueRef call, LLVMValueRef *inputs);

    LLVMValueRef function, block, shared, first_thread, frame;
    LLVMValueRef scratch; /* stack space for the length of one scalar instruction */
    unsigned scratch_used, scratch_size;

    struct rh_value *values; /* by the index of the instruction's traits */
    struct rh_map parameters, bundles, nontemporal;
    LLVMValueRef mask;
    unsigned unrolled_left; /* how many more instructions may become one for each lane, which is slow to compile */
    unsigned nearby_left;   /* likewise, for how many more registers of lanes a gather may have a second form */
    unsigned mask_loops;    /* how many loops over the lanes of a mask there are so far */
    bool cold;              /* the code seldom runs, so small beats fast */
};

/* build.c: types, constants and small pieces of control flow */

/* A scalar becomes a vector. A vector becomes an array of those, and an aggregate an aggregate of them. */
LLVMTypeRef rh_wide_type(struct rh_arena *arena, LLVMTypeRef type, unsigned width);
LLVMTypeRef rh_wide(const struct rh_emitter *e, LLVMTypeRef type);
LLVMValueRef rh_get_member(struct rh_emitter *e, LLVMValueRef aggregate, unsigned index);
LLVMValueRef rh_set_member(struct rh_emitter *e, LLVMValueRef aggregate, unsigned index, LLVMValueRef member);

LLVMValueRef rh_i32(const struct rh_emitter *e, int64_t value);
LLVMValueRef rh_i64(const struct rh_emitter *e, int64_t value);
LLVMValueRef rh_byte_offset(struct rh_emitter *e, LLVMValueRef pointer, int64_t offset);
/* Changes the type and keeps the bits, between integers, floats and pointers of one size, or vectors of them. */
LLVMValueRef rh_reinterpret(struct rh_emitter *e, LLVMValueRef value, LLVMTypeRef type);
/* The same bits as a vector of integers of that size. Takes a vector of numbers. */
LLVMValueRef rh_as_parts(struct rh_emitter *e, LLVMValueRef vector, unsigned bits);
/* Either may be NULL, which stands for true. */
LLVMValueRef rh_both(struct rh_emitter *e, LLVMValueRef a, LLVMValueRef b);

LLVMValueRef rh_splat(struct rh_emitter *e, LLVMValueRef scalar, unsigned count);
/* One constant in every lane. */
LLVMValueRef rh_integers(struct rh_emitter *e, LLVMTypeRef type, int64_t value);
/* Picks elements of one vector; a negative index gives poison. */
LLVMValueRef rh_pick(struct rh_emitter *e, LLVMValueRef vector, const int *indices, unsigned count);
LLVMValueRef rh_slice(struct rh_emitter *e, LLVMValueRef vector, unsigned first, unsigned count);
/* Joins vectors of one type, or scalars. Overwrites `parts`. */
LLVMValueRef rh_concat(struct rh_emitter *e, LLVMValueRef *parts, unsigned count);
/* Selects by lane between two values of a wide type. */
LLVMValueRef rh_blend(struct rh_emitter *e, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b);
/* Negates the lanes in which `sign` is negative. */
LLVMValueRef rh_with_sign_of(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef sign);

static inline bool rh_is_full(const struct rh_emitter *e, LLVMValueRef mask)
{
    return mask == LLVMConstAllOnes(e->mask_type);
}
/* The mask of `count` lanes from `first`. */
LLVMValueRef rh_lane_range(const struct rh_emitter *e, unsigned first, unsigned count);
LLVMValueRef rh_test_full(struct rh_emitter *e, LLVMValueRef mask);
/* The current mask as a vector of i1, made to suit the type that it will select. */
LLVMValueRef rh_mask_vector(struct rh_emitter *e, LLVMTypeRef data);
/* The same for any list of lanes, in which -1 is an idle one. */
LLVMValueRef rh_mask_of_lanes(struct rh_emitter *e, LLVMTypeRef data, const int *lanes, unsigned count);
LLVMValueRef rh_where_active(struct rh_emitter *e, LLVMValueRef active, LLVMValueRef idle);
/* The number of the first or last active lane. */
LLVMValueRef rh_end_lane(struct rh_emitter *e, bool last);

/* A stack slot, which later becomes SSA values. */
LLVMValueRef rh_variable(struct rh_emitter *e, LLVMTypeRef type);
LLVMValueRef rh_read(struct rh_emitter *e, LLVMValueRef variable);
LLVMValueRef rh_scratch(struct rh_emitter *e, unsigned size);
LLVMValueRef rh_load(struct rh_emitter *e, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef rh_store(struct rh_emitter *e, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef rh_load_masked(struct rh_emitter *e, LLVMTypeRef type, LLVMValueRef address, LLVMValueRef mask);
void rh_store_masked(struct rh_emitter *e, LLVMValueRef value, LLVMValueRef address, LLVMValueRef mask);

/* Unmasked, a register at a time and upwards. LLVM splits a long vector's access from the top down, and a processor's
 * prefetcher then loses the stream. */
enum rh_store_kind { RH_STORE_PLAIN, RH_STORE_VOLATILE, RH_STORE_NONTEMPORAL };
LLVMValueRef rh_load_in_order(struct rh_emitter *e, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment);
void rh_store_in_order(struct rh_emitter *e, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment,
                       enum rh_store_kind kind);

enum rh_odds { RH_EVEN, RH_LIKELY, RH_UNLIKELY };

struct rh_if {
    LLVMBasicBlockRef otherwise, done, ends[2];
};

LLVMBasicBlockRef rh_new_block(struct rh_emitter *e);
void rh_enter(struct rh_emitter *e, LLVMBasicBlockRef block);
struct rh_if rh_begin_if(struct rh_emitter *e, LLVMValueRef condition, enum rh_odds odds);
void rh_else(struct rh_emitter *e, struct rh_if *branch);
void rh_end_if(struct rh_emitter *e, struct rh_if *branch);
/* Right after rh_end_if(): the value from whichever side ran. */
LLVMValueRef rh_either(struct rh_emitter *e, struct rh_if *branch, LLVMValueRef then, LLVMValueRef otherwise);

/* values.c: the forms of an operand */

struct rh_value *rh_value_of(struct rh_emitter *e, LLVMValueRef instruction);
void rh_define_vector(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef vector);
void rh_define_uniform(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef scalar);
/* Its value in one lane, going by its shape, which is not varying. */
LLVMValueRef rh_scalar(struct rh_emitter *e, LLVMValueRef operand, unsigned lane);
/* NULL if its shape is certain. */
LLVMValueRef rh_guard(struct rh_emitter *e, LLVMValueRef operand);
LLVMValueRef rh_vector(struct rh_emitter *e, LLVMValueRef operand);
/* The lanes, active or not, in which an i1 is true. */
LLVMValueRef rh_lanes_where(struct rh_emitter *e, LLVMValueRef condition);
/* A copy of an instruction, without its place in the source. */
LLVMValueRef rh_copy(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef *inputs);
/* Defines an instruction that has no effects and is not varying. */
void rh_emit_bases(struct rh_emitter *e, LLVMValueRef instruction);

/* groups.c: vectors with an element for each group of lanes */

/* Whether a value is flat, in groups so short that a register holds several. */
bool rh_has_short_groups(const struct rh_emitter *e, const struct rh_traits *traits);
/* An emitter with a lane for each group. Its mask is full unless that of `e` is a constant. */
struct rh_emitter rh_group_emitter(const struct rh_emitter *e, unsigned group);
/* These take such an emitter. Its vectors have an order of their own, which the first gives to one that is in the order
 * of the lanes. The second takes an operand that is flat in its groups. */
LLVMValueRef rh_deal_groups(struct rh_emitter *few, LLVMValueRef vector);
LLVMValueRef rh_by_group(struct rh_emitter *few, LLVMValueRef operand);
void rh_define_by_group(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef vector);
/* Takes from `active` the groups that have an active lane. */
LLVMValueRef rh_where_group_is_active(struct rh_emitter *e, LLVMValueRef active, LLVMValueRef idle);
/* Gives each lane its group's element. */
LLVMValueRef rh_expand_groups(struct rh_emitter *e, LLVMValueRef vector);
/* Defines an instruction in that way if it beats a scalar for each group. */
bool rh_compute_by_groups(struct rh_emitter *e, LLVMValueRef instruction);

/* each_lane.c: one lane at a time */

/* A pointer as `base + index * scale`. Without a base, the index is a vector of pointers. */
struct rh_address {
    LLVMValueRef base, index;
    int64_t scale;
    bool is_signed;
    LLVMValueRef term; /* the scalar that the index stands for, if it is just one */
    uint64_t reach;    /* the most bytes that it lies after the base, if that is known and it cannot lie before; or 0 */
};

/* An operand laid out in scratch space, so that a lane's value is one load away. */
struct rh_spilled {
    LLVMTypeRef type;
    LLVMValueRef scalar; /* if uniform */
    LLVMValueRef memory;
    struct rh_address address; /* for a pointer whose index is what was stored */
};

struct rh_lane_counter {
    LLVMValueRef value;
    LLVMBasicBlockRef head;
};

struct rh_lane_loop {
    LLVMValueRef lane;
    unsigned batch; /* lanes to a trip of the outer counter; 0 if that is a mask */
    struct rh_lane_counter outer, inner;
};

struct rh_address rh_address_of(struct rh_emitter *e, LLVMValueRef pointer);
struct rh_spilled rh_spill_address(struct rh_emitter *e, struct rh_address address, LLVMTypeRef type);
struct rh_spilled rh_spill(struct rh_emitter *e, LLVMValueRef operand);
/* Room for a value of a scalar type in each lane. */
struct rh_spilled rh_reserve(struct rh_emitter *e, LLVMTypeRef type);
/* With no lane, these move a whole value of the wide type. */
LLVMValueRef rh_fetch(struct rh_emitter *e, const struct rh_spilled *spilled, LLVMValueRef lane);
void rh_put(struct rh_emitter *e, const struct rh_spilled *spilled, LLVMValueRef lane, LLVMValueRef value);
struct rh_lane_loop rh_begin_lanes(struct rh_emitter *e, bool may_unroll);
void rh_end_lanes(struct rh_emitter *e, const struct rh_lane_loop *loop);
LLVMValueRef rh_copy_in_lane(struct rh_emitter *e, LLVMValueRef instruction, LLVMValueRef *inputs);
/* Runs any instruction in each active lane in turn. Returns the wide result, or
 * NULL if it has none. */
LLVMValueRef rh_serialize(struct rh_emitter *e, LLVMValueRef instruction);

/* plain_atomics.c: a function that does what an atomic does without being one. */
LLVMValueRef rh_unlocked_atomic(struct rh_emitter *e, LLVMValueRef atomic);
/* An atomic in one lane. */
LLVMValueRef rh_scalar_atomic(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef *inputs);

#endif
