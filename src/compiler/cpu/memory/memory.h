/* The ways in which the lanes of a vector reach memory. */
#ifndef RH_COMPILER_CPU_MEMORY_MEMORY_H
#define RH_COMPILER_CPU_MEMORY_MEMORY_H

#include "compiler/cpu/vector/vector.h"

void rh_emit_access(struct rh_emitter *e, LLVMValueRef instruction);
void rh_emit_atomic(struct rh_emitter *e, LLVMValueRef instruction);

enum { RH_LEAST_PAGE = 4096 };

/* How an access whose addresses have a shape deals with idle lanes. */
enum rh_masking {
    RH_UNMASKED, /* there are none, or loading for them is harmless */
    RH_MASKED,   /* by the processor's masked loads and stores */
    RH_BLENDED,  /* by storing what was there, in memory that no other thread touches */
};

/* Lanes that may lie together, as nearby.c tests for. */
struct rh_nearby {
    unsigned lanes; /* in a piece */
    bool is_signed, contiguous;
    LLVMValueRef base, index;      /* an integer, and the elements from there */
    LLVMValueRef starts, in_first; /* unless contiguous: each lane's span, and whether it is its piece's first */
};

struct rh_access {
    LLVMValueRef anchor;     /* of its bundle */
    unsigned count, lead;    /* elements in each lane, and the bytes of them before the anchor's */
    LLVMValueRef pointer;    /* the anchor's */
    struct rh_traits traits; /* of that pointer */
    LLVMTypeRef element;
    unsigned size, alignment; /* of an element */
    bool is_store, is_volatile;
    int64_t prefetch_distance;
    LLVMValueRef vectors[RH_MAX_BUNDLE]; /* of `element`: what is stored, or what was loaded */
    bool is_mapped;                      /* as its bundle is */

    /* What an offer works out for its way. */
    enum rh_masking masking;
    bool has_gaps;   /* that the mask must leave out */
    bool in_windows; /* of windows.c */
    struct rh_address address;
    struct rh_nearby near;
};

/* Whether a way can do an access. Only an offer that serves may write code, but for prefetches. */
struct rh_offer {
    bool serves;
    LLVMValueRef condition; /* that must hold as the code runs, if any */
    bool often_fails;
    bool leaves_cold; /* it fails so seldom that small code beats fast code there */
};

/* ways.c has the table of these. */
void rh_access_memory(struct rh_emitter *e, struct rh_access *access);
struct rh_offer rh_offer_pattern(struct rh_emitter *e, struct rh_access *access);
void rh_access_pattern(struct rh_emitter *e, struct rh_access *access);
struct rh_offer rh_offer_partners(struct rh_emitter *e, struct rh_access *access);
void rh_access_partners(struct rh_emitter *e, struct rh_access *access);
struct rh_offer rh_offer_table(struct rh_emitter *e, struct rh_access *access);
void rh_access_table(struct rh_emitter *e, struct rh_access *access);
struct rh_offer rh_offer_nearby(struct rh_emitter *e, struct rh_access *access);
void rh_access_nearby(struct rh_emitter *e, struct rh_access *access);
struct rh_offer rh_offer_gather(struct rh_emitter *e, struct rh_access *access);
void rh_access_by_gather(struct rh_emitter *e, struct rh_access *access);
struct rh_offer rh_offer_narrow_gather(struct rh_emitter *e, struct rh_access *access);
void rh_access_narrow_gather(struct rh_emitter *e, struct rh_access *access);
struct rh_offer rh_offer_unrolled(struct rh_emitter *e, struct rh_access *access);
void rh_access_unrolled(struct rh_emitter *e, struct rh_access *access);
void rh_access_in_loop(struct rh_emitter *e, struct rh_access *access);

/* Whether the lanes are at known distances, in whole elements of that size. */
bool rh_is_regular(const struct rh_shape *shape, unsigned size);

/* How many neighbouring lanes one load or store can serve, if each element is one lane's; or at most one's. */
enum rh_packing { RH_DENSE, RH_GAPPED };
enum { RH_LEAST_PIECE = 4 }; /* that is worth a mask */
unsigned rh_piece_lanes(const struct rh_emitter *e, const struct rh_access *access, enum rh_packing packing);
/* Asks for the lines that the access would touch `distance` bytes on, unless it skips lines. */
void rh_prefetch(struct rh_emitter *e, const struct rh_access *access, int64_t distance);
/* Whether no group's loads cross a page, so that one active lane proves them all readable. */
LLVMValueRef rh_within_pages(struct rh_emitter *e, const struct rh_access *access);
/* windows.c. `origins` has the address of the first member in each group's first lane. Where the mask is a constant,
 * nothing is read for idle lanes. */
bool rh_prefers_windows(struct rh_emitter *e, const struct rh_access *access);
void rh_load_windows(struct rh_emitter *e, struct rh_access *access, const LLVMValueRef *origins);
/* nontemporal.c: the stores that may bypass the caches; and one that does, if it is among them and fills its lines. */
struct rh_map rh_find_nontemporal_stores(const struct rh_simd *simd, const struct rh_analysis *analysis);
bool rh_store_nontemporal(struct rh_emitter *e, const struct rh_access *access, LLVMValueRef value,
                          LLVMValueRef address);
/* narrow_gather.c. Gives a load its members from the low bytes of a word in each lane. */
void rh_split_words(struct rh_emitter *e, struct rh_access *access, LLVMValueRef words);
/* structs.c. `starts` has the address of the first member for each lane, and all are used. */
bool rh_can_transpose(const struct rh_access *access);
void rh_load_structs(struct rh_emitter *e, struct rh_access *access, const LLVMValueRef *starts);
void rh_store_structs(struct rh_emitter *e, const struct rh_access *access, const LLVMValueRef *starts);
/* tables.c. Picks a word for each lane from a vector of words that fills whole registers. */
bool rh_can_look_up(const struct rh_emitter *e, uint64_t bytes);
LLVMValueRef rh_look_up(struct rh_emitter *e, LLVMValueRef table, LLVMValueRef indices);
/* The elements, of a word or less, that lie at these byte offsets, from the words that hold them. */
LLVMValueRef rh_take_from_words(struct rh_emitter *e, const struct rh_access *access, LLVMValueRef words,
                                LLVMValueRef offsets);

#endif
