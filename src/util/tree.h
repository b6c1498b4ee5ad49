/* Finds the parts of the tree that the running code belongs to, wherever it has been moved. */
#ifndef RH_UTIL_TREE_H
#define RH_UTIL_TREE_H

#include <stddef.h>

struct rh_compiler;

#define RH_COMPILER_LIBRARY "lib/rosehip/librosehip-compiler.so"

/* The absolute path of the folder that holds bin, include and lib. */
const char *rh_tree_root(void);

/* The compiler library, loaded at the first call and never unloaded. If it cannot be loaded, returns NULL and sets
 * *reason to text that lasts as long as the thread. Any thread may call. */
const struct rh_compiler *rh_tree_compiler(const char **reason);

#endif
