/* An old name. */
#include <hip/texture_types.h>
