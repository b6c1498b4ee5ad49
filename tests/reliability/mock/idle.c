/* Every function that Rosehip binds, doing nothing. driver.c replaces those that have something to do. */
#include "mock.h"

#define DEFINE(name, version, parameters)                                                                              \
    RH_EXPORT __attribute__((weak)) CUresult cu##name##version(void)                                                   \
    {                                                                                                                  \
        return mock_outcome("cu" #name #version);                                                                      \
    }
RH_CUDA_FUNCTIONS(DEFINE)
