/* Reads and amends the ELF objects of the host pass. Reading is safe on any bytes. */
#ifndef RH_FORMAT_HOST_OBJECT_H
#define RH_FORMAT_HOST_OBJECT_H

#include <stdbool.h>
#include <stddef.h>

#include "util/buffer.h"
#include "util/words.h"

/* Where clang puts the file of -fcuda-include-gpubinary, and that of -fembed-offload-object. */
#define RH_SECTION_CODE_OBJECT ".hip_fatbin"
#define RH_SECTION_RELOCATABLE ".llvm.offloading"

bool rh_host_object_is(const void *bytes, size_t size);

/* The contents of the first section of that name, or NULL. */
const char *rh_host_object_section(const void *bytes, size_t size, const char *name, size_t *section_size);

/* Gives new contents to a section that holds one array and no relocations. Does nothing if there is none. */
void rh_host_object_fill(struct rh_buffer *object, const char *name, const void *contents, size_t size);

/* Adds the global symbols that start with `prefix`, and are defined or not as asked, unless they are listed. */
void rh_host_object_symbols(const void *bytes, size_t size, const char *prefix, bool defined, struct rh_words *names);

/* Makes weak the global symbols that start with `prefix`. */
void rh_host_object_weaken(struct rh_buffer *object, const char *prefix);

/* Has one of the object's constructors run before any of a program's own, in whatever file. */
void rh_host_object_hasten(struct rh_buffer *object, const char *constructor);

#endif
