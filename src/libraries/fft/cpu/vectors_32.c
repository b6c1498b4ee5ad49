/* The engines for vectors of 32 bytes. */
#include "libraries/fft/cpu/lines.h"

#ifdef __x86_64__
#define BYTES 32
#include "libraries/fft/cpu/engines.h"
#endif
