/* cooperative_groups::reduce, which the main header has too. */
#include <hip/hip_cooperative_groups.h>
