/* The engines for vectors of 16 bytes. */
#include "libraries/fft/cpu/lines.h"

#define BYTES 16
#include "libraries/fft/cpu/engines.h"
