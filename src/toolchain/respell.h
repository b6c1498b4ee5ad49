/* Gets inline PTX past clang, to which the device is AMD's. Clang has no constraints l, h, f, d, c and q there, and
 * wants %%laneid where nvcc takes %laneid. So the device pass reads a copy of each file that has such things, under
 * the file's own name, with one character changed for each: v for the constraint, and $ for the percent sign. A blank
 * becomes a comma where two operands lack one. */
#ifndef RH_TOOLCHAIN_RESPELL_H
#define RH_TOOLCHAIN_RESPELL_H

#include "util/words.h"

/* Changes a source in place, and returns whether there was anything to change. */
bool rh_respell(char *text, size_t size);

/* Whether clang's errors may come of a file that was not respelt. */
bool rh_wants_respelling(const char *errors);

struct rh_respelling {
    const char *folder;    /* for the copies */
    struct rh_words flags; /* with which clang reads them */
    struct rh_words seen;  /* the files that have been looked at */
};

/* Looks at a source, and at what it includes from beside itself. That is cheap, and spares most programs a first try.
 */
void rh_respell_source(struct rh_respelling *respelling, const char *path);
/* Looks at the files of a rule for make, as clang writes one. Returns whether any needed a copy. */
bool rh_respell_rule(struct rh_respelling *respelling, const char *rule);
void rh_respelling_finish(struct rh_respelling *respelling);

#endif
