/* The engines for vectors of 64 bytes. */
#include "libraries/fft/cpu/lines.h"

#ifdef __x86_64__
#define BYTES 64
#include "libraries/fft/cpu/engines.h"
#endif
