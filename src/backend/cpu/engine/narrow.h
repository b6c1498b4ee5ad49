/* Conversions of 16-bit floats that LLVM leaves to a library, and that libgcc has only in recent versions.
 *
 * Such a number is passed in the low bits of a floating-point register, so these take and return it as the low bits
 * of a float. */
#ifndef RH_BACKEND_CPU_ENGINE_NARROW_H
#define RH_BACKEND_CPU_ENGINE_NARROW_H

float rh_half_to_float(float half);
float rh_float_to_half(float value);
float rh_double_to_half(double value);
float rh_float_to_bfloat(float value);
float rh_double_to_bfloat(double value);

#endif
