/* <omp.h> for the device pass, which has _OPENMP but skips OpenMP's pragmas. With the macro, LLVM's header would
 * define a function twice, and count on those to tell the two apart. */
#pragma GCC system_header
#pragma push_macro("_OPENMP")
#undef _OPENMP
#include_next <omp.h>
#pragma pop_macro("_OPENMP")
