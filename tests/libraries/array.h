/* A batch of matrices or vectors of any type, on the device and as numbers on the host. A type is a letter: s, d, c and
 * z as in BLAS, h for half, b for bfloat16, and 1, 4 and 8 for the integers of so many bytes. */
#ifndef RH_TESTS_LIBRARIES_ARRAY_H
#define RH_TESTS_LIBRARIES_ARRAY_H

#include <rocblas/rocblas.h>

#include "matrix.h"

enum storage { FULL, BAND, PACKED };

struct array {
    char type;
    long rows, columns, batch;
    long ld, step, stride; /* between columns, rows and items */
    enum storage storage;
    long below, above; /* how many diagonals it holds */
    number *values;    /* with the gaps, which no call may change */
    char *device;
    char **list; /* on the device, of its items */
};

static inline bool is_complex(char type)
{
    return type == 'c' || type == 'z';
}

static inline char real_of(char type)
{
    return type == 'c' ? 's' : type == 'z' ? 'd' : type;
}

static inline size_t size_of(char type)
{
    return type == 'z' ? 16 : strchr("dc8", type) ? 8 : strchr("s4", type) ? 4 : type == '1' ? 1 : 2;
}

static inline double tolerance_of(char type)
{
    return type == 'b' ? 0x1p-7 : type == 'h' ? 0x1p-10 : real_of(type) == 's' ? 1e-4 : 1e-12;
}

#define EACH_TYPE(X)                                                                                                   \
    X('s', float)                                                                                                      \
    X('d', double) X('c', float _Complex) X('z', number) X('h', _Float16) X('1', int8_t) X('4', int32_t) X('8', int64_t)

static inline void encode(char type, void *to, long i, number value)
{
    float single = (float)creal(value);
    switch (type) {
#define X(letter, T)                                                                                                   \
    case letter:                                                                                                       \
        ((T *)to)[i] = (T)value;                                                                                       \
        break;
        EACH_TYPE(X)
#undef X
    default:
        memcpy((char *)to + 2 * i, (char *)&single + 2, 2);
    }
}

static inline number decode(char type, const void *from, long i)
{
    float single = 0;
    switch (type) {
#define X(letter, T)                                                                                                   \
    case letter:                                                                                                       \
        return ((const T *)from)[i];
        EACH_TYPE(X)
#undef X
    default:
        memcpy((char *)&single + 2, (const char *)from + 2 * i, 2);
        return single;
    }
}

/* One that every type holds exactly. Those of 16 bits get so few digits that they hold short sums of products too. */
static inline number any_number(char type)
{
    if (strchr("sdcz", type))
        return (pick(2047) - 1023) / 1024.0 + (is_complex(type) ? (pick(2047) - 1023) / 1024.0 * I : 0);
    return strchr("hb", type) ? (pick(5) - 2) / 2.0 : pick(255) - 127;
}

static inline struct array filled(struct array array)
{
    array.values = hold(array.stride * array.batch * sizeof(number));
    for (long i = 0; i < array.stride * array.batch; i++)
        array.values[i] = any_number(array.type);
    return array;
}

/* There are `gap` elements after each column and each item. */
static inline struct array matrices(char type, long rows, long columns, long batch, long gap)
{
    long ld = rows + gap;
    return filled(
        (struct array){type, rows, columns, batch, ld, 1, ld * columns + gap, .below = rows, .above = columns});
}

static inline struct array vectors(char type, long length, long batch, long step, long gap)
{
    return filled((struct array){type, length, 1, batch, 0, step, length * labs(step) + gap, .below = length});
}

static inline void keep_triangle(struct array *array, rocblas_fill triangle)
{
    *(triangle == rocblas_fill_upper ? &array->below : &array->above) = 0;
}

/* NULL for an element that is not stored. */
static inline number *place(const struct array *a, long item, long i, long j)
{
    number *start = a->values + item * a->stride;
    if (i - j > a->below || j - i > a->above)
        return NULL;
    if (a->storage == PACKED)
        return start + i + (a->below ? j * (2 * a->rows - j - 1) : j * (j + 1)) / 2;
    if (a->storage == BAND)
        return start + a->above + i - j + j * a->ld;
    return start + (a->step < 0 ? i + 1 - a->rows : i) * a->step + j * a->ld;
}

static inline struct matrix load(const struct array *array, long item)
{
    struct matrix m = zeros(array->rows, array->columns);
    for (long j = 0; j < m.columns; j++)
        for (long i = 0; i < m.rows; i++) {
            const number *element = place(array, item, i, j);
            AT(m, i, j) = element ? *element : 0;
        }
    return m;
}

static inline void store(const struct array *array, long item, struct matrix m)
{
    for (long j = 0; j < m.columns; j++)
        for (long i = 0; i < m.rows; i++) {
            number *element = place(array, item, i, j);
            if (element)
                *element = AT(m, i, j);
        }
}

static inline void *copy_to_device(const void *from, size_t size)
{
    void *device = hold_on_device(size);
    CHECK_HIP(hipMemcpy(device, from, size, hipMemcpyDefault));
    return device;
}

static inline void send(struct array *array)
{
    if (!array->type)
        return;
    long count = array->stride * array->batch;
    void *bytes = hold(count * size_of(array->type));
    for (long i = 0; i < count; i++)
        encode(array->type, bytes, i, array->values[i]);
    array->device = copy_to_device(bytes, count * size_of(array->type));
    array->list = NULL;
}

static inline char **list_of(struct array *array)
{
    char **items = hold(array->batch * sizeof *items);
    for (long item = 0; item < array->batch; item++)
        items[item] = array->device + item * array->stride * size_of(array->type);
    return array->list ? array->list : (array->list = copy_to_device(items, array->batch * sizeof *items));
}

/* The same array, with the values that the device holds now. */
static inline struct array fetched(struct array array)
{
    long count = array.stride * array.batch;
    void *bytes = hold(count * size_of(array.type));
    CHECK_HIP(hipMemcpy(bytes, array.device, count * size_of(array.type), hipMemcpyDefault));
    array.values = hold(count * sizeof(number));
    for (long i = 0; i < count; i++)
        array.values[i] = decode(array.type, bytes, i);
    return array;
}

static inline struct matrix whole(struct array array)
{
    return (struct matrix){array.stride * array.batch, 1, array.values};
}

static inline struct matrix operated(struct matrix m, rocblas_operation operation)
{
    return operation == rocblas_operation_none ? m : flipped(m, operation == rocblas_operation_conjugate_transpose);
}

#endif
