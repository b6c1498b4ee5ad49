/* How a call ends. Each spelling of each library has a function that turns this into its own code. */
#ifndef RH_LIBRARIES_COMMON_STATUS_H
#define RH_LIBRARIES_COMMON_STATUS_H

#include <hip/hip_runtime_api.h>

#include "util/macros.h"

enum rh_status {
    RH_OK,
    RH_NOTHING_TO_DO, /* a success that ends the call early */
    RH_BAD_HANDLE,
    RH_BAD_POINTER,
    RH_BAD_SIZE,
    RH_BAD_VALUE,
    RH_BAD_ENUM, /* a value that the enumeration lacks altogether */
    RH_UNSUPPORTED,
    RH_NO_MEMORY,
    RH_NO_PROVIDER,
    RH_FAILED,
    RH_SIZE_UNCHANGED, /* rocBLAS's two for a query of the workspace's size */
    RH_QUERY_MISMATCH,
    RH_ZERO_PIVOT,
    RH_NOT_READY,      /* a descriptor or a plan that has not been filled in */
    RH_BAD_TYPE,       /* of a matrix, a transform or a generator */
    RH_NOT_A_MULTIPLE, /* a count of random numbers */
    RH_STATUS_COUNT,
};

static inline bool rh_has_failed(enum rh_status status)
{
    return status > RH_NOTHING_TO_DO;
}

enum rh_status rh_status_of(hipError_t err);

/* Both print why, and return RH_UNSUPPORTED. */
enum rh_status rh_not_built(const char *function);
enum rh_status rh_unsupported(const char *function, const char *what);

/* Stores a result, if there is somewhere to. */
#define RH_GIVE(type, destination, value) ((destination) ? (*(type *)(destination) = (value), RH_OK) : RH_BAD_POINTER)

#define RH_TEXT(word) #word
#define RH_VERSION_TEXT(major, minor, patch) RH_TEXT(major) "." RH_TEXT(minor) "." RH_TEXT(patch)
#define RH_NAME_CASE(name)                                                                                             \
    case name:                                                                                                         \
        return #name

/* The part of a version that one of CUDA's libraryPropertyType names. */
enum rh_status rh_give_property(int *destination, int property, int major, int minor, int patch);

/* Copies text with its final zero, if that fits. */
enum rh_status rh_give_text(char *destination, size_t size, const char *text);

#endif
