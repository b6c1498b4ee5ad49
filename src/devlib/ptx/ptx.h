/* What the functions for inline PTX share. */
#ifndef RH_DEVLIB_PTX_PTX_H
#define RH_DEVLIB_PTX_PTX_H

#include "devlib/devlib.h"

enum rounding { NEAREST, DOWN, UP, TOWARD_ZERO };

uint16_t __rh_ptx_to_f16(float x, enum rounding rounding), __rh_ptx_to_bf16(float x, enum rounding rounding);

#endif
