/* Memory that has no path, and that another process of the same user can open while its owner keeps it open. */
#ifndef RH_SYSTEM_SHARED_FILE_H
#define RH_SYSTEM_SHARED_FILE_H

#include <stddef.h>
#include <stdint.h>

struct rh_shared_file_name {
    int32_t process, descriptor;
    uint64_t device, inode; /* tell it from a later file that has the same descriptor */
};

/* Returns a descriptor of `size` zero bytes, or -1. */
int rh_shared_file_create(size_t size);
struct rh_shared_file_name rh_shared_file_name(int descriptor);
/* Returns a new descriptor, or -1 if the name is stale or made up, or the file is shorter than `size`. */
int rh_shared_file_open(const struct rh_shared_file_name *name, size_t size);

#endif
