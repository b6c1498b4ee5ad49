/* The kernels of cuBLASLt, which are part of kernels.hip. */
#ifndef RH_LIBRARIES_BLAS_EPILOGUE_KERNELS_H
#define RH_LIBRARIES_BLAS_EPILOGUE_KERNELS_H

#include <hip/hip_fp8.h>

#include "libraries/blas/epilogue.h"
#include "libraries/common/kernel.h"

RH_DEVICE int64_t place_in(const rh_lt_matrix &matrix, int64_t item, int64_t i, int64_t j)
{
    return item * matrix.stride + i * matrix.down + j * matrix.across;
}

/* E5M2 is the upper byte of a half. E4M3 has a bit less of exponent, whose bias is 8 less, and one NaN for each sign.
 */
RH_DEVICE float widen(unsigned byte, rh_small_float kind)
{
    unsigned size = byte & 0x7f, bits = kind == RH_E5M2 || size == 0x7f ? byte << 8 : (byte - size) << 8 | size << 7;
    return (float)__builtin_bit_cast(_Float16, (uint16_t)bits) * (kind == RH_E5M2 ? 1 : 256);
}

template <class T> RH_DEVICE T get(const rh_lt_matrix &matrix, int64_t item, int64_t i, int64_t j)
{
    int64_t place = place_in(matrix, item, i, j);
    if (matrix.small)
        return widen(((const uint8_t *)matrix.address)[place], matrix.small);
    return rh_is_integer(matrix.type) ? (T)load<i64>(matrix.address, place, matrix.type)
                                      : load<T>(matrix.address, place, matrix.type);
}

/* Small floats and integers are rounded to the nearest that there is. */
template <class T> RH_DEVICE void put(const rh_lt_matrix &matrix, int64_t item, int64_t i, int64_t j, T value)
{
    int64_t place = place_in(matrix, item, i, j);
    if (matrix.small == RH_E4M3)
        ((__hip_fp8_e4m3 *)matrix.address)[place] = __hip_fp8_e4m3((float)value);
    else if (matrix.small == RH_E5M2)
        ((__hip_fp8_e5m2 *)matrix.address)[place] = __hip_fp8_e5m2((float)value);
    else if (matrix.type == RH_I8)
        ((int8_t *)matrix.address)[place] = (int8_t)fmin(fmax(rint(value), T(INT8_MIN)), T(INT8_MAX));
    else if (matrix.type == RH_I32)
        ((int32_t *)matrix.address)[place] = (int32_t)fmin(fmax(rint((double)value), 1.0 * INT32_MIN), 1.0 * INT32_MAX);
    else
        store<T>(matrix.address, place, matrix.type, value);
}

RH_DEVICE float scale_at(const float *scale)
{
    return scale ? *scale : 1;
}

template <class T> RH_DEVICE T factor_of(const rh_scalar &scalar, const rh_lt_matrix &factors, int64_t item, int64_t i)
{
    return factors.address ? get<T>(factors, item, i, 0) : (T)scalar.re;
}

/* Floats that are not negative are in the order of their bits. */
RH_DEVICE void note_size(float *largest, float value)
{
    unsigned bits = __float_as_uint(fabsf(value));
    if (largest && bits > __atomic_load_n((unsigned *)largest, __ATOMIC_RELAXED))
        atomicMax((unsigned *)largest, bits);
}

/* GELU in the approximation by tanh, as cuBLASLt has it. */
template <class T> RH_DEVICE T gelu(T x, bool gives_slope)
{
    const T root = T(0.7978845608028654), cubic = T(0.044715); /* the root of 2 / pi */
    T t = tanh(root * (x + cubic * x * x * x));
    return gives_slope ? (1 + t + x * (1 - t * t) * root * (1 + 3 * cubic * x * x)) / 2 : x * (1 + t) / 2;
}

template <class T> RH_DEVICE T activate(const rh_epilogue &step, int64_t item, int64_t i, int64_t j, T value)
{
    if (step.steps & RH_RELU)
        return value < 0 ? 0 : value;
    if (step.steps & RH_RELU_SLOPE) {
        int64_t bit = place_in(step.aux, item, i, j);
        return ((const uint8_t *)step.aux.address)[bit / 8] >> bit % 8 & 1 ? value : 0;
    }
    if (step.steps & RH_GELU && step.steps & RH_HAS_AUX) {
        note_size(step.aux_largest, (float)value);
        put(step.aux, item, i, j, value * scale_at(step.aux_scale));
    }
    if (step.steps & RH_GELU_SLOPE)
        return value * gelu(get<T>(step.aux, item, i, j), true);
    return step.steps & RH_GELU ? gelu(value, false) : value;
}

template <class T> RH_DEVICE void epilogue(const rh_epilogue &step)
{
    RH_EACH_Y (k, step.d.columns * step.batch) {
        int64_t item = step.batch == 1 ? 0 : k / step.d.columns, j = k - item * step.d.columns;
        RH_EACH_X (i, step.d.rows) {
            T alpha = factor_of<T>(step.alpha, step.alphas, item, i),
              beta = factor_of<T>(step.beta, step.betas, item, i);
            T value = 0;
            if (alpha != 0 && step.input.address)
                value = alpha * scale_at(step.a_scale) * scale_at(step.b_scale) * get<T>(step.input, item, i, j);
            if (beta != 0 && step.c.address)
                value += beta * scale_at(step.c_scale) * get<T>(step.c, item, i, j);
            if (step.steps & RH_ADD_BIAS)
                value += get<T>(step.bias, item, i, 0);
            value = activate(step, item, i, j, value);
            if (step.keeps_result)
                store<T>(step.input.address, place_in(step.input, item, i, j), step.input.type, value);
            note_size(step.d_largest, (float)value);
            put(step.d, item, i, j, value * scale_at(step.d_scale));
        }
    }
}

RH_KERNEL(epilogue, f32, rh_epilogue)
RH_KERNEL(epilogue, f64, rh_epilogue)

/* Gives `aux` a bit for each element of `input`, which says whether it is positive. */
RH_PLAIN_KERNEL mark_positive(const rh_epilogue step)
{
    RH_EACH_Y (k, step.input.columns * step.batch) {
        int64_t item = k / step.input.columns, j = k % step.input.columns;
        RH_EACH_X (byte, (step.input.rows + 7) / 8) {
            unsigned bits = 0;
            for (int64_t i = 8 * byte; i < rh_least(8 * byte + 8, step.input.rows); i++)
                bits |= (unsigned)(get<double>(step.input, item, i, j) > 0) << i % 8;
            ((uint8_t *)step.aux.address)[place_in(step.aux, item, 0, j) / 8 + byte] = (uint8_t)bits;
        }
    }
}

/* Gives `bias` the sum of each row of `input`. */
RH_PLAIN_KERNEL sum_rows(const rh_epilogue step)
{
    RH_EACH_Y (item, step.batch)
        RH_EACH_X (i, step.input.rows) {
            double sum = 0;
            for (int64_t j = 0; j < step.input.columns; j++)
                sum += get<double>(step.input, item, i, j);
            put(step.bias, item, i, 0, sum * scale_at(step.a_scale));
        }
}

#endif
