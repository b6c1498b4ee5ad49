/* An old name: hip_runtime.h has all of it. */
#include <hip/hip_runtime.h>
