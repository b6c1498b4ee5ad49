/* The part of abi/check.h that is about unwritten values and local variables.
 *
 * Instrumented code keeps a shadow of each value that may be unwritten: which of its bits are, and their source. A
 * source is 0 for none. Otherwise its upper 24 bits are one more than the number of a site that declares a local
 * variable, or past the sites, of a read that the run-time side has noted. Of two sources the greater is kept. */
#ifndef RH_ABI_SHADOWS_H
#define RH_ABI_SHADOWS_H

#include "abi/check.h"

enum {
    RH_SOURCE_SHIFT = 8,
    RH_MOST_THREADS = 1024,
    /* A further rh_check_need: none, but the thread is told in its slot. */
    RH_NEEDS_TELLING = RH_NEEDS_ALL + 1,
};

/* What a block's `checker` starts with. A load of up to 8 bytes, of which some are unwritten, leaves a source in its
 * thread's slot, with a bit for each such byte below the number. The code takes that and puts 0 back. */
struct rh_check_slots {
    uint32_t sources[RH_MOST_THREADS];
    uint32_t in_use; /* some slot has been, since the block began */
};

/* The `need` of the sites that are no accesses. All have the base RH_BASE_PRIVATE. */
enum rh_check_role {
    RH_ROLE_BEGINNING, /* of a local variable's life. The site has its name and extent */
    RH_ROLE_END,
    RH_ROLE_BRANCH, /* the others are uses of a value */
    RH_ROLE_ADDRESS,
    RH_ROLE_ATOMIC,
    RH_ROLE_CALL,
    RH_ROLE_RESULT, /* stores what it computed. In global memory, no bit may be unwritten */
    RH_ROLE_VALUE,  /* stores what it loaded or was given. There, some bit must be written */
    RH_ROLE_COPY,   /* the same, straight from memory. From global memory too, that is only worth a note */
    RH_ROLE_PIECE,  /* stores what may be padding or a neighbour */
};

/* A local variable is exposed if pointers of unknown base may reach it. Each call of a function keeps its exposed
 * variables in one frame. That starts with this, and then has them with gaps between, and then their shadows. */
struct rh_check_frame {
    struct rh_check_frame *caller;
    /* Each variable has a site. Its `size` is its offset here, and `has_value` says whether it has a shadow. */
    uint32_t first_site, count;
    uint32_t size; /* without the shadows, each of which is this far from its variable */
    struct rh_check_local {
        uint32_t source; /* of the last unwritten value that it was given */
        uint32_t is_dead;
    } locals[];
};

/* Instrumented code calls these for one thread at a time. */

/* Uses a value whose `bits` are unwritten. If the site stores it, that has been done, to `address`. */
void rh_check_use(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uint32_t source, uint64_t bits,
                  uintptr_t address);
/* After a copy. Each side is a local variable's shadow if its bit of `shadows` is set, the destination's being the
 * lower. `source` is then the copied variable's. Returns a source of what was copied, or 0 if all of it was written. */
uint32_t rh_check_copy_shadow(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t to,
                              uintptr_t from, uint64_t size, uint32_t shadows, uint32_t source);
/* The thread enters or leaves a frame, whose `count` and `size` are set. `site` is its first. */
void rh_check_set_frame(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                        uint32_t is_new);
/* Before an access through a pointer that may be into a frame. Returns 0 if the access must not be made. The site's
 * `has_value` says that the kernel has no exposed variable outside its frames. */
uint32_t rh_check_reach(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                        uint64_t size);
/* An access that has left the module's variable of `extent` bytes at `start`. If `extent` is 0, it may have left the
 * one that holds `start`. */
void rh_check_overrun(const struct rh_cpu_block *block, uint32_t site, uint32_t thread, uintptr_t address,
                      uintptr_t start, uint64_t extent);

#endif
