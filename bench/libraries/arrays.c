/* The device's arrays: their contents and their lifetime. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "contest.h"

enum { MOST_ARRAYS = 32 };

static void *arrays[MOST_ARRAYS];
static int array_count;

size_t size_of(struct array array)
{
    return array.count * (array.type == HALVES ? 2 : array.type == FLOATS ? 4 : 8);
}

void *allocate_on_host(size_t size)
{
    void *memory = malloc(size);
    require(!memory, "malloc");
    return memory;
}

void *allocate(size_t size)
{
    require(array_count == MOST_ARRAYS, "making one more array");
    REQUIRE(hipMalloc(&arrays[array_count], size));
    return arrays[array_count++];
}

void free_arrays(void)
{
    while (array_count)
        REQUIRE(hipFree(arrays[--array_count]));
}

void *upload(const void *host, size_t size)
{
    void *data = allocate(size);
    REQUIRE(hipMemcpy(data, host, size, hipMemcpyHostToDevice));
    return data;
}

double random_number(size_t index, unsigned seed)
{
    uint64_t bits = (index + ((uint64_t)seed << 40)) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return ((double)(bits >> 32 & 0xff) - 127) / 128;
}

/* For zero, and for numbers that a normal half holds exactly. */
static uint16_t half_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value ? (bits >> 16 & 0x8000) | (((bits & 0x7fffffff) >> 13) - (112 << 10)) : 0;
}

static double value_of_half(uint16_t half)
{
    int exponent = half >> 10 & 31, fraction = half & 1023;
    double size = exponent == 31 ? NAN : exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return half & 0x8000 ? -size : size;
}

struct array random_array(enum number type, size_t count, unsigned seed)
{
    struct array array = {NULL, count, type};
    void *host = allocate_on_host(size_of(array));
    for (size_t i = 0; i < count; i++)
        if (type == HALVES)
            ((uint16_t *)host)[i] = half_of((float)random_number(i, seed));
        else if (type == FLOATS)
            ((float *)host)[i] = (float)random_number(i, seed);
        else
            ((double *)host)[i] = random_number(i, seed);
    array.data = upload(host, size_of(array));
    free(host);
    return array;
}

double *download(struct array array)
{
    void *host = allocate_on_host(size_of(array));
    REQUIRE(hipMemcpy(host, array.data, size_of(array), hipMemcpyDeviceToHost));
    if (array.type == DOUBLES)
        return host;
    double *values = allocate_on_host(array.count * sizeof *values);
    for (size_t i = 0; i < array.count; i++)
        values[i] = array.type == HALVES ? value_of_half(((uint16_t *)host)[i]) : ((float *)host)[i];
    free(host);
    return values;
}
