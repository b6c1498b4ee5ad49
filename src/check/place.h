/* A place in the program's source, with the calls that led there: a line of a kernel, or a host thread's stack, whose
 * lines are looked up when a report first needs them. Places are never freed. */
#ifndef RH_CHECK_PLACE_H
#define RH_CHECK_PLACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Enough for the way through Kokkos or Thrust, built without optimisation. */
#define RH_CHECK_FRAMES 48

/* Whose code a place is. A report leads to the innermost of the highest. */
enum rh_check_owner {
    RH_OWNER_UNJUDGED,
    RH_OWNER_NOBODY, /* nothing is known of it */
    RH_OWNER_SYSTEM, /* HIP's, CUDA's or the language's */
    RH_OWNER_LIBRARY_WITHOUT_LINE,
    RH_OWNER_USER_WITHOUT_LINE,
    RH_OWNER_LIBRARY,
    RH_OWNER_USER,
};

struct rh_check_place {
    const char *folder, *file;     /* the file may be relative to the folder; NULL without debug information */
    unsigned line;                 /* or then, in a kernel, a number of its own */
    const char *function, *symbol; /* its bare name and its mangled one; either may be NULL */
    const char *address;           /* on the host: "program+0x1234" */
    struct rh_check_place *caller;
    bool is_cuda; /* in a kernel whose lanes need not run in lockstep */
    enum rh_check_owner owner;

    /* A host's stack is itself no line. Once it is resolved, its caller is the innermost. */
    struct rh_check_stack *stack;
    const char *range; /* the roctx range that a launch was in */
};

/* place.c. Any thread may call these. */

/* Where the calling thread entered the runtime. If `fault` is not NULL, a signal handler is calling, and the thread was
 * at that instruction. Equal stacks give one place. NULL if memory ran out. */
struct rh_check_place *rh_check_place_here(const void *fault);
/* The same, with the thread's range. */
struct rh_check_place *rh_check_place_of_launch(void);
/* The place without its range. Accepts NULL. */
struct rh_check_place *rh_check_place_bare(struct rh_check_place *place);
/* Whether the stack passes through a library whose path has this in it. Accepts NULL. */
bool rh_check_place_passes(const struct rh_check_place *place, const char *library);

/* The caller serialises calls of all that follows. */

/* Looking up lines starts another program, so all the stacks that have been announced are resolved with the first.
 * Both accept NULL, and a kernel's places. */
void rh_check_place_announce(struct rh_check_place *place);
void rh_check_place_resolve(struct rh_check_place *place);

/* symbolize.c */
void rh_check_address_announce(void *address);
/* The function at a return address, and then those that it was inlined into. NULL in the runtime and the C library. */
const struct rh_check_place *rh_check_address_lines(void *value);
bool rh_check_is_runtimes(const void *address);

#endif
