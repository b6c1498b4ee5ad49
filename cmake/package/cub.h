/* A part of CUB, which comes as a whole. */
#include <cub/cub.cuh>
