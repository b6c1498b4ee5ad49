/* A part of the kernel language, all of which comes together. */
#include "../detail/kernel_language.h"
