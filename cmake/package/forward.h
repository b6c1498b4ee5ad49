/* A private name of ROCm's, which programs include all the same. */
#include <hip/@public@.h>
