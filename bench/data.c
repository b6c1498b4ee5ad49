#include "data.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "peers/peer.h"

size_t array_size(const struct argument *argument)
{
    static const size_t sizes[] = {[FLOATS] = 4, [DOUBLES] = 8, [HALVES] = 2, [WORDS] = 4, [BYTES] = 1};
    return argument->count * sizes[argument->kind];
}

static size_t padded_size(const struct argument *argument)
{
    return (array_size(argument) + 63) & ~(size_t)63;
}

static bool map(struct data *data, const struct benchmark *benchmark, int scale, int file, bool create)
{
    *data = (struct data){.before = benchmark->describe(scale), .size = 64};
    data->after = data->before;
    struct argument *before = data->before.arguments, *after = data->after.arguments;
    for (int k = 0; before[k].kind != END; k++)
        data->size += padded_size(&before[k]) * (1 + before[k].written);
    if (create && ftruncate(file, (off_t)data->size))
        return peer_fail("no room for the data");
    char *at = mmap(NULL, data->size, PROT_READ | (create ? PROT_WRITE : 0), MAP_SHARED | MAP_POPULATE, file, 0);
    if (at == MAP_FAILED)
        return peer_fail("cannot map the data");
    data->mapping = at;
    for (int k = 0; before[k].kind != END; k++) {
        if (before[k].kind == SCALAR)
            continue;
        before[k].value.array = at;
        at += padded_size(&before[k]) * before[k].written;
        after[k].value.array = at;
        at += padded_size(&before[k]);
    }
    return true;
}

bool data_open(struct data *data, const struct benchmark *benchmark, int scale, int file)
{
    return map(data, benchmark, scale, file, false);
}

void data_close(struct data *data)
{
    if (data->mapping)
        munmap(data->mapping, data->size);
    data->mapping = NULL;
}

static void randomise(const struct argument *argument, uint32_t seed)
{
    void *array = argument->value.array;
#pragma omp parallel for
    for (size_t k = 0; k < argument->count; k++) {
        uint32_t bits = ((uint32_t)k + seed * 0x632be5abu) * 0x9e3779b1u;
        bits = (bits ^ bits >> 15) * 0x85ebca77u;
        bits = (bits ^ bits >> 13) * 0xc2b2ae3du;
        bits ^= bits >> 16;
        float fraction = (float)(bits >> 8) * 0x1p-24f;
        if (argument->kind == FLOATS)
            ((float *)array)[k] = fraction;
        else if (argument->kind == DOUBLES)
            ((double *)array)[k] = bits * 0x1p-32;
        else if (argument->kind == HALVES)
            ((uint16_t *)array)[k] = float_to_half(fraction);
        else if (argument->kind == WORDS)
            ((uint32_t *)array)[k] = bits;
        else
            ((uint8_t *)array)[k] = bits;
    }
}

bool data_create(const struct benchmark *benchmark, int scale, int file)
{
    struct data data;
    if (!map(&data, benchmark, scale, file, true))
        return false;
    const struct argument *before = data.before.arguments;
    for (int k = 0; before[k].kind != END; k++) {
        randomise(&before[k], k + 1);
        if (before[k].written)
            memcpy(data.after.arguments[k].value.array, before[k].value.array, array_size(&before[k]));
    }
    if (benchmark->arrange)
        benchmark->arrange(&data.before);
    if (benchmark->loop)
        benchmark->loop(&data.after);
    data_close(&data);
    return true;
}

static double element(enum argument_kind kind, const void *array, size_t k)
{
    switch (kind) {
    case FLOATS:
        return ((const float *)array)[k];
    case DOUBLES:
        return ((const double *)array)[k];
    case HALVES:
        return half_to_float(((const uint16_t *)array)[k]);
    case WORDS:
        return ((const uint32_t *)array)[k];
    default:
        return ((const uint8_t *)array)[k];
    }
}

bool data_matches(const struct benchmark *benchmark, const struct argument *expected, const void *got)
{
    size_t wrong = 0, first = 0;
    if (memcmp(expected->value.array, got, array_size(expected)) == 0)
        return true;
    for (size_t k = 0; k < expected->count; k++) {
        double wanted = element(expected->kind, expected->value.array, k);
        double size = fabs(wanted) > benchmark->floor ? fabs(wanted) : benchmark->floor;
        bool close = fabs(element(expected->kind, got, k) - wanted) <= benchmark->tolerance * size;
        if (!close && wrong++ == 0)
            first = k;
    }
    return (double)wrong <= benchmark->outliers * (double)expected->count ||
           peer_fail("wrong result: element %zu is %.10g, not %.10g; %zu of %zu differ", first,
                     element(expected->kind, got, first), element(expected->kind, expected->value.array, first), wrong,
                     expected->count);
}
