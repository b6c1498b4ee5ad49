#include "peer.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char failure[200];

bool peer_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure, sizeof failure, format, arguments);
    va_end(arguments);
    return false;
}

const char *peer_failure(void)
{
    return failure;
}

static char *read_all(FILE *file)
{
    long size = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
    char *bytes = size < 0 || fseek(file, 0, SEEK_SET) ? NULL : calloc(size + 1, 1);
    if (bytes && fread(bytes, 1, size, file) == (size_t)size)
        return bytes;
    free(bytes);
    return NULL;
}

char *peer_read(const char *name)
{
    char self[PATH_MAX] = "", path[2 * PATH_MAX];
    const char *slash = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : self;
    snprintf(path, sizeof path, "%.*s/%s", (int)(slash - self), self, name);
    FILE *file = fopen(path, "rb");
    char *bytes = file ? read_all(file) : NULL;
    if (file)
        fclose(file);
    if (!bytes)
        peer_fail("cannot read %s", path);
    return bytes;
}

bool peer_import(const char *library, const struct peer_symbol *symbols)
{
    void *handle = dlopen(library, RTLD_NOW);
    if (!handle)
        return peer_fail("cannot load %s", library);
    for (; symbols->name; symbols++) {
        void *function = dlsym(handle, symbols->name);
        if (!function)
            return peer_fail("%s lacks %s", library, symbols->name);
        memcpy(symbols->address, &function, sizeof function);
    }
    return true;
}

void peer_addresses(struct problem *problem, void *addresses[MAX_ARGUMENTS])
{
    for (int k = 0; k < MAX_ARGUMENTS; k++)
        addresses[k] = &problem->arguments[k].value;
}
