#include "util/environment.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **_Atomic kept;
static _Thread_local bool uses_kept;

bool rh_environment_keep(void)
{
    if (kept)
        return true;
    size_t count = 0, size = 0;
    while (environ && environ[count])
        size += strlen(environ[count++]) + 1;
    char **copy = malloc((count + 1) * sizeof *copy + size);
    if (!copy)
        return false;
    char *text = (char *)(copy + count + 1);
    for (size_t i = 0; i < count; i++)
        text = stpcpy(copy[i] = text, environ[i]) + 1;
    copy[count] = NULL;
    if (!atomic_compare_exchange_strong(&kept, &(char **){NULL}, copy))
        free(copy);
    return true;
}

void rh_environment_use_kept(void)
{
    uses_kept = true;
}

char *const *rh_environment(void)
{
    return uses_kept ? kept : environ;
}

const char *rh_getenv(const char *name)
{
    size_t length = strlen(name);
    for (char *const *entry = rh_environment(); entry && *entry; entry++)
        if (!strncmp(*entry, name, length) && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}
