/* make_float4 and its kin, which come with the types. */
#include "vector_types.h"
