#include "libraries/common/status.h"

#include <string.h>

#include "util/log.h"

enum rh_status rh_status_of(hipError_t err)
{
    switch (err) {
    case hipSuccess:
        return RH_OK;
    case hipErrorOutOfMemory:
        return RH_NO_MEMORY;
    case hipErrorNoDevice:
        return RH_NO_PROVIDER;
    case hipErrorInvalidValue:
    case hipErrorInvalidHandle:
    case hipErrorContextIsDestroyed:
        return RH_BAD_VALUE;
    case hipErrorNotSupported:
        return RH_UNSUPPORTED;
    default:
        return RH_FAILED;
    }
}

enum rh_status rh_not_built(const char *function)
{
    rh_log_error("%s is not supported", function);
    return RH_UNSUPPORTED;
}

enum rh_status rh_unsupported(const char *function, const char *what)
{
    rh_log_error("%s does not support %s", function, what);
    return RH_UNSUPPORTED;
}

enum rh_status rh_give_property(int *destination, int property, int major, int minor, int patch)
{
    const int parts[] = {major, minor, patch};
    return (unsigned)property < RH_COUNT(parts) ? RH_GIVE(int, destination, parts[property]) : RH_BAD_ENUM;
}

enum rh_status rh_give_text(char *destination, size_t size, const char *text)
{
    if (!destination)
        return RH_BAD_POINTER;
    if (size <= strlen(text))
        return RH_BAD_SIZE;
    memcpy(destination, text, strlen(text) + 1);
    return RH_OK;
}
