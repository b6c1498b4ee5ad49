/* NVIDIA's front end takes `A<T>::f<1>(x)` without the keyword `template`. Clang finds on instantiating it that f is a
 * template, and says so. Its passes then read a copy of that file which has the keyword, under the file's own name. */
#ifndef RH_TOOLS_HIPCC_KEYWORDS_H
#define RH_TOOLS_HIPCC_KEYWORDS_H

#include "tools/hipcc/driver.h"

struct keywords {
    struct rh_words paths, copies; /* the files, and the latest copy of each */
    struct rh_words device_copies; /* the same, respelt */
};

/* Takes a file of clang's errors, or NULL. Returns whether it has added a keyword. */
bool keywords_amend(struct keywords *keywords, struct driver *driver, const char *errors);
/* They must follow those of the respelling, which they override. */
void keywords_add_flags(const struct keywords *keywords, bool for_device, struct rh_words *command);
void keywords_finish(struct keywords *keywords);

#endif
