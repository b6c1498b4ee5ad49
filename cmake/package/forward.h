/* Another of ROCm's names for this header, or for a part of it. */
#include <@public@>
