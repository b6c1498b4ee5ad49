/* The processor that code is made for: the only place in the compiler that knows instruction sets. */
#ifndef RH_COMPILER_CPU_MACHINE_PROCESSOR_H
#define RH_COMPILER_CPU_MACHINE_PROCESSOR_H

#include "compiler/ir/unit.h"

struct rh_processor {
    unsigned vector_bytes, vector_registers;
    unsigned least_masked;       /* the smallest element that it loads and stores under a mask, in bytes; 0 for none */
    bool mask_registers;         /* a mask is a register of bits, not a vector */
    bool slow_crossing;          /* between the halves of a register, as in packing conditions or permuting */
    bool slow_masked_stores;     /* so slow that a test for a full mask pays */
    bool has_nontemporal_stores; /* and does not see for itself when to bypass the caches */
    bool long_integers;          /* multiplies vectors of 64-bit integers, and converts them to and from doubles */
    bool scales;                 /* has an instruction for ldexp */
    bool distant_memory;         /* a server's: lines must be asked for longer before they are used */
    bool gathers, scatters;      /* has instructions for them no slower than scalar code */
    const char *permute;         /* the intrinsic that picks words of a vector by the low bits of another's; or NULL */
    const char *permute_bytes;   /* the one that picks bytes of two vectors; or NULL */
    const char *pick_bytes;      /* the one that picks within each 16 bytes, and gives 0 for a negative; or NULL */
    const char *take_byte_signs; /* the one that multiplies bytes by the signs of others; or NULL */
    const char *dot_shorts;      /* the one that sums the products of the signed shorts in each word; or NULL */
    const char *dot_byte_pairs;  /* the one that sums those of unsigned and signed bytes in each short; or NULL */
    const char *dot_bytes;       /* the one that adds those of unsigned and signed bytes to a word; or NULL */
    unsigned sleef_bytes;        /* of the vectors that SLEEF's functions take */
    const char *sleef_suffix;    /* of their names */
};

/* Makes unit->machine. */
bool rh_processor_init(struct rh_processor *processor, struct rh_unit *unit);

/* Gives a function the attributes that all generated code needs. */
void rh_processor_mark(const struct rh_processor *processor, LLVMValueRef function);

#endif
