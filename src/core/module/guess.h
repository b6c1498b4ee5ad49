/* Compiles the first tier of kernels that have not been launched yet, on cores that would be idle. */
#ifndef RH_CORE_MODULE_GUESS_H
#define RH_CORE_MODULE_GUESS_H

#include "core/jit/code.h"
#include "core/module/module.h"

/* A kernel was not in the cache, so those beside it in its module are likely to be wanted, and not there either. */
void rh_guess_neighbours(const struct rh_function *function, const struct rh_device *device);

/* Waits for the guess at the recipe's kernel, if that has started, and then gives its code and the recipe's identity.
 * The caller frees code->bytes. */
bool rh_guess_claim(struct rh_recipe *recipe, struct rh_code *code);

#endif
