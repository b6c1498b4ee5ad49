/* A place in the program's source: a line of a kernel, or a host thread's stack, whose line is looked up when a report
 * first needs it. Places are never freed. */
#ifndef RH_CHECK_PLACE_H
#define RH_CHECK_PLACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RH_CHECK_FRAMES 24

struct rh_check_place {
    const char *folder, *file; /* the file may be relative to the folder; NULL without debug information */
    unsigned line;
    const struct rh_check_stack *stack; /* NULL in a kernel */
    bool is_resolved;
    const char *address; /* on the host without debug information: "program+0x1234" */
};

/* Without the "./" that a compiler puts before a header that lies beside its source. */
const char *rh_check_tidy_path(const char *path);

/* Where the calling thread entered the runtime. If `fault` is not NULL, a signal handler is calling, and the thread was
 * at that instruction. Equal stacks give one place. NULL if memory ran out. */
struct rh_check_place *rh_check_place_here(const void *fault);
/* Whether the stack passes through a library whose path has this in it. Accepts NULL. */
bool rh_check_place_passes(const struct rh_check_place *place, const char *library);
/* Looks up the line, which starts another program. Accepts NULL. The caller serialises calls. */
void rh_check_place_resolve(struct rh_check_place *place);
/* Whether two resolved places, or NULLs, are one line. */
bool rh_check_place_equal(const struct rh_check_place *a, const struct rh_check_place *b);
/* The text of the line without its indentation, which the caller frees; NULL if it cannot be read. */
char *rh_check_place_source(const struct rh_check_place *place);

#endif
