/* Relocatable device code (-fgpu-rdc): the bitcode of each source, kept in its host object until the link. */
#ifndef RH_TOOLCHAIN_RELOCATABLE_H
#define RH_TOOLCHAIN_RELOCATABLE_H

#include "abi/request.h"
#include "util/buffer.h"
#include "util/words.h"

/* The bitcode files of one link. Starts as {0}. */
struct rh_device_link {
    struct rh_buffer inputs;  /* struct rh_bitcode, each owning its bytes */
    struct rh_buffer digests; /* struct rh_digest, one for each input */
    size_t seen;              /* files of bitcode that were offered, repeats included */
    struct rh_words flags;    /* that the sources were compiled with, and that concern the link */
    struct rh_words symbols;  /* that the host objects expect to be the code object, or its handle */
};

#define RH_SYMBOL_CODE_OBJECT "__hip_fatbin_"
#define RH_SYMBOL_HANDLE "__hip_gpubin_handle_"

/* Appends the record that stores one file's bitcode in a host object. */
bool rh_relocatable_wrap(const void *bitcode, size_t size, struct rh_buffer *record);
/* Likewise for flags, which are separated by spaces. */
bool rh_relocatable_wrap_flags(const char *flags, struct rh_buffer *record);

/* Takes the device code of a file: bitcode, a host object, or an archive of those. Other files, and code that was
 * taken before, add nothing. `path` finds the members of a thin archive, and may be NULL. Returns NULL, or why the
 * file cannot be read. */
const char *rh_device_link_add(struct rh_device_link *link, const char *path, const void *bytes, size_t size);

size_t rh_device_link_count(const struct rh_device_link *link);

/* Makes the code object, for each chip that all the sources share, which the caller frees. On failure sets *error as
 * the compiler library does. */
bool rh_device_link_pack(const struct rh_device_link *link, struct rh_bitcode *object, char **error);

void rh_device_link_finish(struct rh_device_link *link);

#endif
