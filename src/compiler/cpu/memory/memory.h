/* The ways in which the lanes of a vector reach memory. */
#ifndef RH_COMPILER_CPU_MEMORY_MEMORY_H
#define RH_COMPILER_CPU_MEMORY_MEMORY_H

#include "compiler/cpu/vector/vector.h"

void rh_emit_access(struct rh_emitter *e, LLVMValueRef instruction);
void rh_emit_atomic(struct rh_emitter *e, LLVMValueRef instruction);
struct rh_access {
    LLVMValueRef anchor;     /* of its bundle */
    unsigned count, lead;    /* elements in each lane, and the bytes of them before the anchor's */
    LLVMValueRef pointer;    /* the anchor's */
    struct rh_traits traits; /* of that pointer */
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
struct rh_map rh_find_nontemporal_stores(const struct rh_simd *simd, const struct rh_analysis *analysis);
bool rh_store_nontemporal(struct rh_emitter *e, const struct rh_access *access, LLVMValueRef value,
                          LLVMValueRef address);
/* structs.c. `starts` has the address of the first member for each lane, and all are used. */
bool rh_can_transpose(const struct rh_access *access);
void rh_load_structs(struct rh_emitter *e, struct rh_access *access, const LLVMValueRef *starts);
void rh_store_structs(struct rh_emitter *e, const struct rh_access *access, const LLVMValueRef *starts);
/* tables.c. Picks a word for each lane from a vector of words that fills whole registers. */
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
/* Whether the lanes lie together, or NULL if that is no use; and the access if they do, which gives what was loaded. */
LLVMValueRef rh_test_nearby(struct rh_emitter *e, const struct rh_access *access, const struct rh_address *address,
                            struct rh_nearby *near);
LLVMValueRef rh_access_nearby(struct rh_emitter *e, const struct rh_access *access, const struct rh_nearby *near);

/* butterflies.c. Does the access if it is of that kind, and returns whether. */
bool rh_access_partners(struct rh_emitter *e, struct rh_access *access, const struct rh_address *address);
/* For any addresses. */
void rh_access_anywhere(struct rh_emitter *e, struct rh_access *access);

#endif
