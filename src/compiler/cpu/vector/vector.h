/* Writes the vector form of one function. It is a new function, so a piece of the old one can be written twice: once
 * for a full warp and once under a mask.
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
    LLVMValueRef guard;                /* if its shape is in doubt: whether the bases are right */
    LLVMValueRef otherwise;            /* of a guessed quotient: its vector if they are not, worked out only once */
    LLVMValueRef vector;               /* of the wide type */
    LLVMBasicBlockRef vector_in;       /* a vector that was made on demand serves only that block */
};

/* Neighbouring loads, or stores, that are done as one. */
struct rh_bundle {
    LLVMValueRef *members; /* in order of address */
    unsigned count;
    unsigned anchor; /* the member at whose place in the code all are done */
};

struct rh_emitter {
    struct rh_simd *simd;
    const struct rh_analysis *analysis;
    LLVMBuilderRef builder;
    unsigned width;
    LLVMTypeRef i1, i8, i32, i64, pointer, mask_type;

    LLVMValueRef function, block, shared, first_thread, frame;
    LLVMValueRef scratch; /* stack space for the length of one scalar instruction */
    unsigned scratch_used, scratch_size;

    struct rh_value *values; /* by the index of the instruction's fact */
    struct rh_map parameters, bundles, streams, trip_vectors;
    LLVMValueRef mask;
    unsigned unrolled_left; /* how many more instructions may become one for each lane, which is slow to compile */
    unsigned nearby_left;   /* likewise, for how many more registers of lanes a gather may have a second form */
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
enum rh_store_kind { RH_STORE_PLAIN, RH_STORE_VOLATILE, RH_STORE_STREAMING };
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

/* arithmetic.c: the vector form of an instruction that has no effects; NULL, with nothing written, if there is none */
LLVMValueRef rh_widen(struct rh_emitter *e, LLVMValueRef instruction);

/* division.c: the same for a quotient or remainder of integers */
LLVMValueRef rh_divide(struct rh_emitter *e, LLVMValueRef instruction);

/* inverse_roots.c: the same for the inverse of a square root, where that is faster than dividing; else NULL */
LLVMValueRef rh_invert_root(struct rh_emitter *e, LLVMValueRef quotient);

/* long_conversions.c: the same for a cast between 64-bit integers and floating point, where LLVM has none; else NULL */
LLVMValueRef rh_convert_longs(struct rh_emitter *e, LLVMValueRef cast);

/* exponents.c: the same for a call of ldexp or frexp */
LLVMValueRef rh_widen_exponent(struct rh_emitter *e, LLVMValueRef call);

/* dot_products.c: the same for a dot product within a word */
LLVMValueRef rh_widen_dot(struct rh_emitter *e, LLVMValueRef call);

/* calls.c */
LLVMValueRef rh_widen_call(struct rh_emitter *e, LLVMValueRef call);
/* A SLEEF function on scalars, rounded as it would be on vectors; NULL for any other instruction. */
LLVMValueRef rh_scalar_maths(struct rh_emitter *e, LLVMValueRef call, LLVMValueRef *inputs);
void rh_emit_call(struct rh_emitter *e, LLVMValueRef call);

/* checks.c: either of the checker's primitives */
void rh_emit_check(struct rh_emitter *e, LLVMValueRef call);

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

/* coalesce.c, memory.c, strided.c, gather.c, atomics.c */

/* The bytes that a load or store moves, if vectors of its type lie in memory as arrays do; otherwise 0. */
unsigned rh_element_size(LLVMTargetDataRef layout, LLVMValueRef access);
struct rh_map rh_find_bundles(const struct rh_analysis *analysis);
void rh_emit_access(struct rh_emitter *e, LLVMValueRef instruction);
void rh_emit_atomic(struct rh_emitter *e, LLVMValueRef instruction);
/* plain_atomics.c: a function that does what an atomic does without being one. */
LLVMValueRef rh_plain_twin(struct rh_emitter *e, LLVMValueRef atomic);
/* An atomic in one lane. */
LLVMValueRef rh_scalar_atomic(struct rh_emitter *e, LLVMValueRef atomic, LLVMValueRef *inputs);

enum { RH_MAX_BUNDLE = 16 };

struct rh_access {
    LLVMValueRef anchor;  /* of its bundle */
    unsigned count, lead; /* elements in each lane, and the bytes of them before the anchor's */
    LLVMValueRef pointer; /* the anchor's */
    struct rh_fact fact;  /* of that pointer */
    LLVMTypeRef element;
    unsigned size, alignment; /* of an element */
    bool is_store, is_volatile;
    bool has_gaps;                       /* that its mask must leave out */
    LLVMValueRef vectors[RH_MAX_BUNDLE]; /* of `element`: what is stored, or what was loaded */
};

/* How an access whose addresses have a shape deals with idle lanes. */
enum rh_masking {
    RH_UNMASKED, /* there are none, or loading for them is harmless */
    RH_MASKED,   /* by the processor's masked loads and stores */
    RH_BLENDED,  /* by storing what was there, in memory that no other thread touches */
};

/* How many neighbouring lanes one load or store can serve, if each element is one lane's; or at most one's; or any's.
 */
enum rh_packing { RH_DENSE, RH_GAPPED, RH_OVERLAPPING };
enum { RH_LEAST_PIECE = 4 }; /* that is worth a mask */
unsigned rh_piece_lanes(const struct rh_emitter *e, const struct rh_access *access, enum rh_packing packing);
void rh_access_pattern(struct rh_emitter *e, struct rh_access *access, enum rh_masking masking);
/* Asks for the lines that the access would touch `distance` bytes on, unless it skips lines. */
void rh_prefetch(struct rh_emitter *e, const struct rh_access *access, int64_t distance);
/* Whether no group's loads cross a page, so that one active lane proves them all readable. */
LLVMValueRef rh_within_pages(struct rh_emitter *e, const struct rh_access *access);
/* nontemporal.c: the stores that may bypass the caches; and one that does, if it is among them and fills its lines. */
struct rh_map rh_find_streams(const struct rh_simd *simd, const struct rh_analysis *analysis);
bool rh_store_stream(struct rh_emitter *e, const struct rh_access *access, LLVMValueRef value, LLVMValueRef address);
/* structs.c. `starts` has the address of the first member for each lane, and all are used. */
bool rh_can_transpose(const struct rh_access *access);
void rh_load_structs(struct rh_emitter *e, struct rh_access *access, const LLVMValueRef *starts);
void rh_store_structs(struct rh_emitter *e, const struct rh_access *access, const LLVMValueRef *starts);
/* tables.c. The greatest value that an integer can have as unsigned, or UINT32_MAX if it might be that or more. */
uint64_t rh_index_bound(LLVMValueRef index);
/* Picks a word for each lane from a vector of words that fills whole registers. */
bool rh_can_look_up(const struct rh_emitter *e, uint64_t bytes);
LLVMValueRef rh_look_up(struct rh_emitter *e, LLVMValueRef table, LLVMValueRef indices);
/* What must hold for a load to be done so, or NULL if it cannot be; and that load. */
LLVMValueRef rh_table_is_readable(struct rh_emitter *e, const struct rh_access *access,
                                  const struct rh_address *address);
LLVMValueRef rh_load_from_table(struct rh_emitter *e, const struct rh_access *access, const struct rh_address *address);
/* The elements, of a word or less, that lie at these byte offsets, from the words that hold them. */
LLVMValueRef rh_take_from_words(struct rh_emitter *e, const struct rh_access *access, LLVMValueRef words,
                                LLVMValueRef offsets);

/* nearby.c */
struct rh_nearby {
    unsigned lanes; /* in a piece */
    bool is_signed, contiguous;
    LLVMValueRef base, index;      /* an integer, and the elements from there */
    LLVMValueRef starts, in_first; /* unless contiguous: each lane's span, and whether it is its piece's first */
};
bool rh_may_lie_together(const struct rh_analysis *analysis, LLVMValueRef pointer);
/* Whether the lanes lie together, or NULL if that is no use; and the access if they do, which gives what was loaded. */
LLVMValueRef rh_test_nearby(struct rh_emitter *e, const struct rh_access *access, const struct rh_address *address,
                            struct rh_nearby *near);
LLVMValueRef rh_access_nearby(struct rh_emitter *e, const struct rh_access *access, const struct rh_nearby *near);

/* butterflies.c. Does the access if it is of that kind, and returns whether. */
bool rh_access_partners(struct rh_emitter *e, struct rh_access *access, const struct rh_address *address);
/* For any addresses. */
void rh_access_anywhere(struct rh_emitter *e, struct rh_access *access);

/* vector_trips.c: the loops that are better vectorised across their trips, one lane after another. Tells `simd` if
 * there is such a loop, or one that all lanes share. */
struct rh_map rh_find_trip_vectors(struct rh_simd *simd, const struct rh_analysis *analysis);

/* cost.c: whether an access in a loop has its lanes in so few sets of the caches that more than RH_CACHE_WAYS evict one
 * another. */
enum { RH_CACHE_WAYS = 8 };
bool rh_shares_cache_sets(const struct rh_analysis *analysis, const struct rh_map *bundles, LLVMValueRef access);
/* With how few lanes left a loop is better finished one lane at a time; 0 if it never is, or cannot be. */
unsigned rh_solo_lanes(const struct rh_emitter *e, const struct rh_loop *loop);
/* scalar_tail.c: does so, from the present values of the header's phis. Defines the phis of the loop's exits, and
 * returns for each exit the lanes that took it. */
LLVMValueRef *rh_emit_solo(struct rh_emitter *e, const struct rh_loop *loop);

/* flow.c: writes all the function's blocks under the current mask. `result` is a variable, or NULL. */
void rh_emit_body(struct rh_emitter *e, LLVMValueRef result);
/* function.c: any instruction but a phi or a terminator. */
void rh_emit_instruction(struct rh_emitter *e, LLVMValueRef instruction);

#endif
