/* Products of small matrices, on the calling thread. OpenBLAS takes a lock and a buffer for each, so that workers who
 * share a batch would mostly wait for one another. */
#include <string.h>

#include "libraries/blas/routine.h"
#include "libraries/common/vectors.h"

enum {
    HEIGHT = 2,      /* in vectors, of the part of C that stays in registers */
    WIDTH = 4,       /* the same in real columns */
    DEPTH = 128,     /* columns of A at a time, so that its panel fits the nearest cache */
    FEW_COLUMNS = 32 /* of B, for which copying A does not pay */
};

/* Its strides count real numbers. */
struct product {
    int64_t m, n, k;
    int parts; /* real numbers in an element */
    struct factor {
        int64_t down, across;
        bool is_conjugate;
    } a, b;
    int64_t c_across;
    struct rh_scalar alpha, beta;
};

/* Where a real row or column lies, among elements that are `stride` apart. */
static inline int64_t real_index(const struct product *p, int64_t index, int64_t stride)
{
    return (index >> (p->parts - 1)) * stride + (index & (p->parts - 1));
}

#define JOIN_NOW(name, real, bytes) name##_##real##_##bytes
#define JOIN(name, real, bytes) JOIN_NOW(name, real, bytes)
#define OWN(name) JOIN(name, REAL, BYTES)
#define INLINE TARGET static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

#define BYTES 16
#define TARGET
#define REAL float
#include "libraries/blas/small.h"
#define REAL double
#include "libraries/blas/small.h"

#ifdef __x86_64__
#undef BYTES
#undef TARGET
#define BYTES 32
#define TARGET __attribute__((target("avx2,fma")))
#define REAL float
#include "libraries/blas/small.h"
#define REAL double
#include "libraries/blas/small.h"

#undef BYTES
#undef TARGET
#define BYTES 64
#define TARGET __attribute__((target("avx512f")))
#define REAL float
#include "libraries/blas/small.h"
#define REAL double
#include "libraries/blas/small.h"
#endif

static const struct engine {
    int bytes;
    void (*multiply[2])(const struct product *p, const void *a, const void *b, void *c); /* floats, and doubles */
} engines[] = {
#ifdef __x86_64__
    {64, {multiply_float_64, multiply_double_64}},
    {32, {multiply_float_32, multiply_double_32}},
#endif
    {16, {multiply_float_16, multiply_double_16}},
};

static struct factor factor_of(const struct rh_array *array, int operation, int parts)
{
    if (operation == RH_AS_IS)
        return (struct factor){parts, parts * array->ld, false};
    return (struct factor){parts * array->ld, parts, parts == 2 && operation != RH_TRANSPOSE};
}

void rh_multiply_small(const struct rh_blas_call *call, int64_t first, int64_t end)
{
    int parts = rh_is_complex(call->type) ? 2 : 1;
    struct product product = {call->m,
                              call->n,
                              call->k,
                              parts,
                              factor_of(&call->a, call->trans_a, parts),
                              factor_of(&call->b, call->trans_b, parts),
                              parts * call->c.ld,
                              call->alpha,
                              call->beta};
    const struct engine *engine = engines;
    while (engine->bytes > 16 &&
           (engine->bytes > rh_vector_bytes() || engine->bytes >= 2 * call->m * rh_size_of(call->type)))
        engine++;
    for (int64_t item = first; item < end; item++)
        engine->multiply[rh_real_of(call->type) == RH_F64](
            &product, rh_array_item(&call->a, item), rh_array_item(&call->b, item), rh_array_item(&call->c, item));
}
