/* cufft.h has all of this. */
#define _CUFFTXT_H_
#include "cufft.h"
