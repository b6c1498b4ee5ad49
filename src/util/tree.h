/* Finds the parts of the tree that the running code belongs to, wherever it has been moved. */
#ifndef RH_UTIL_TREE_H
#define RH_UTIL_TREE_H

/* The absolute path of the folder that holds bin, include and lib. */
const char *rh_tree_root(void);

#endif
