#include "libraries/common/convert.h"

#include <complex.h>
#include <string.h>

#include "libraries/common/narrow.h"

static const struct {
    hipDataType hip;
    int roc;
} codes[RH_OTHER_NUMBER] = {
    [RH_F16] = {HIP_R_16F, 150}, [RH_BF16] = {HIP_R_16BF, 168}, [RH_F32] = {HIP_R_32F, 151},
    [RH_F64] = {HIP_R_64F, 152}, [RH_C16] = {HIP_C_16F, 153},   [RH_C32] = {HIP_C_32F, 154},
    [RH_C64] = {HIP_C_64F, 155}, [RH_I8] = {HIP_R_8I, 160},     [RH_I32] = {HIP_R_32I, 162},
    [RH_I64] = {HIP_R_64I, -1},
};

enum rh_number rh_number_of_hip(hipDataType type)
{
    enum rh_number found = RH_F16;
    while (found < RH_OTHER_NUMBER && codes[found].hip != type)
        found++;
    return found;
}

hipDataType rh_number_as_hip(enum rh_number type)
{
    return codes[type].hip;
}

enum rh_number rh_number_of_roc(int type)
{
    enum rh_number found = RH_F16;
    while (found < RH_OTHER_NUMBER && (type < 0 || codes[found].roc != type))
        found++;
    return found;
}

int rh_number_as_roc(enum rh_number type)
{
    return codes[type].roc;
}

char rh_number_letter(enum rh_number type)
{
    return type == RH_F32 ? 's' : type == RH_F64 ? 'd' : type == RH_C32 ? 'c' : 'z';
}

static double load_real(enum rh_number type, const void *address)
{
    switch (type) {
    case RH_F16:
        return rh_half_to_float(*(const uint16_t *)address);
    case RH_BF16:
        return rh_bfloat16_to_float(*(const uint16_t *)address);
    case RH_F32:
        return *(const float *)address;
    case RH_I8:
        return *(const int8_t *)address;
    case RH_I32:
        return *(const int32_t *)address;
    case RH_I64:
        return (double)*(const int64_t *)address;
    default:
        return *(const double *)address;
    }
}

double _Complex rh_number_load(enum rh_number type, const void *address)
{
    enum rh_number real = rh_real_of(type);
    double parts[2] = {load_real(real, address),
                       real == type ? 0 : load_real(real, (const char *)address + rh_size_of(real))};
    double _Complex value;
    memcpy(&value, parts, sizeof value);
    return value;
}

static void store_real(enum rh_number type, void *address, double value)
{
    if (type == RH_F16 || type == RH_BF16)
        *(uint16_t *)address = type == RH_F16 ? rh_float_to_half((float)value) : rh_float_to_bfloat16((float)value);
    else if (type == RH_F32)
        *(float *)address = (float)value;
    else if (type == RH_I32)
        *(int32_t *)address = (int32_t)(int64_t)value;
    else if (type == RH_I64)
        *(int64_t *)address = (int64_t)value;
    else
        *(double *)address = value;
}

void rh_number_store(enum rh_number type, void *address, double _Complex value)
{
    enum rh_number real = rh_real_of(type);
    store_real(real, address, creal(value));
    if (real != type)
        store_real(real, (char *)address + rh_size_of(real), cimag(value));
}

#define CONVERT(From, from, To, to, function)                                                                          \
    for (size_t i = 0; i < count; i++)                                                                                 \
    ((To *)(to))[i] = function(((const From *)(from))[i])

RH_FOR_EACH_PROCESSOR void rh_numbers_widen(enum rh_number type, const void *restrict narrow, void *restrict wide,
                                            size_t count)
{
    if (type == RH_F16)
        CONVERT(uint16_t, narrow, float, wide, rh_half_to_float);
    else if (type == RH_BF16)
        CONVERT(uint16_t, narrow, float, wide, rh_bfloat16_to_float);
    else if (type == RH_I8)
        CONVERT(int8_t, narrow, double, wide, );
    else
        CONVERT(int32_t, narrow, double, wide, );
}

RH_FOR_EACH_PROCESSOR void rh_numbers_narrow(enum rh_number type, const void *restrict wide, void *restrict narrow,
                                             size_t count)
{
    if (type == RH_F16)
        CONVERT(float, wide, uint16_t, narrow, rh_float_to_half);
    else if (type == RH_BF16)
        CONVERT(float, wide, uint16_t, narrow, rh_float_to_bfloat16);
    else
        CONVERT(double, wide, int32_t, narrow, (int32_t)(int64_t));
}

void rh_scalar_fetch(struct rh_scalar *scalar)
{
    if (!scalar->address)
        return;
    double _Complex value = rh_number_load(scalar->type, scalar->address);
    *scalar = (struct rh_scalar){NULL, creal(value), cimag(value), scalar->type};
}

const void *rh_scalar_place(const struct rh_scalar *scalar, double _Complex *room)
{
    if (scalar->address)
        return scalar->address;
    memcpy(room, (double[]){scalar->re, scalar->im}, sizeof *room);
    rh_number_store(scalar->type, room, *room);
    return room;
}
