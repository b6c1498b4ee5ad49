/* Barriers at which threads arrive and wait apart. */
#include "cuda_awbarrier_primitives.h"
