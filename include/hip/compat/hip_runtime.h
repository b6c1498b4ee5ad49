/* Programs written for the HIP of 2016 name the header without its folder. */
#include <hip/hip_runtime.h>
