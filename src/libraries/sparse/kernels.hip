// The sparse libraries' kernels, which are one code object.
#include "libraries/sparse/layout_kernels.h"
#include "libraries/sparse/product_kernels.h"
#include "libraries/sparse/solve_kernels.h"
#include "libraries/sparse/sum_kernels.h"
