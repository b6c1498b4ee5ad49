#include "util/demangle.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static char *(*demangle)(const char *name, char *buffer, size_t *length, int *status);

static void find_demangler(void)
{
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
    *(void **)&demangle = dlsym(library ? library : RTLD_DEFAULT, "__cxa_demangle");
}

char *rh_demangle(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (strncmp(name, "_Z", 2) != 0) /* or a kernel named f would be the type float */
        return strdup(name);
    pthread_once(&once, find_demangler);
    char *text = demangle ? demangle(name, NULL, NULL, NULL) : NULL;
    return text ? text : strdup(name);
}
