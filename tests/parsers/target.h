/* What the fuzz targets share. Each runs in an empty folder of its own. */
#ifndef RH_TESTS_PARSERS_TARGET_H
#define RH_TESTS_PARSERS_TARGET_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The fuzzer reports an abort, with the stack and the input. */
#define HOLDS(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Exactly as long as asked, so that AddressSanitizer sees a read past the end. */
static inline void *copy_of(const void *bytes, size_t size)
{
    void *copy = malloc(size);
    HOLDS(copy);
    return memcpy(copy, bytes, size);
}

static inline void write_file(const char *path, const void *bytes, size_t size)
{
    remove(path); /* some file systems write a file out at once when it is cut to nothing */
    FILE *file = fopen(path, "w");
    HOLDS(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
}

#endif
