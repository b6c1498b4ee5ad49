/* A kernel's machine code, mapped and bound. */
#ifndef RH_BACKEND_CPU_ENGINE_PROGRAM_H
#define RH_BACKEND_CPU_ENGINE_PROGRAM_H

#include "abi/cpu.h"
#include "backend/cpu/engine/engine.h"

/* A debugger reads this as a `jit_code_entry`. */
struct rh_announcement {
    struct rh_announcement *next, *previous;
    char *image; /* an ELF object whose sections have their addresses; from malloc */
    uint64_t size;
};

struct rh_engine_program {
    struct rh_announcement announcement;
    void *mapping;
    size_t mapping_size;
    struct rh_cpu_header header;
    const struct rh_check_table *checks; /* NULL unless it is instrumented */
    union {
        void *address;
        rh_cpu_block_entry block;
        rh_cpu_fiber_entry lane;
    } entry;
};

/* announce.c: an image is for debuggers, and retracting frees it, if there is one. A function is for perf. */
void rh_announce_image(struct rh_announcement *announcement);
void rh_retract_image(struct rh_announcement *announcement);
void rh_announce_function(const char *name, const void *start, size_t size);

/* symbols.c: the address of a function that kernels may call, or NULL. */
void *rh_engine_symbol(const char *name);

/* relocate.c: what differs between architectures. */

/* Each symbol has a slot that holds its address, and a stub that jumps there, both within reach of the code. */
#define RH_STUB_SIZE 16

struct rh_relocation {
    uint32_t type;
    char *place;
    int64_t addend;
    char *symbol, *slot, *stub;
};

/* The ELF number of this process's architecture; zero if kernels cannot be loaded on it. */
unsigned rh_elf_machine(void);
void rh_write_stub(char *stub, const char *slot);
/* Fails on an unknown type, and on a target that is out of reach. */
bool rh_relocate(const struct rh_relocation *relocation);

#endif
