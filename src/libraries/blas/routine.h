/* What the files of BLAS share. */
#ifndef RH_LIBRARIES_BLAS_ROUTINE_H
#define RH_LIBRARIES_BLAS_ROUTINE_H

#include "libraries/blas/blas.h"

/* In order of level. */
enum rh_blas_kind {
    RH_KIND_SCALE,
    RH_KIND_COPY,
    RH_KIND_SWAP,
    RH_KIND_ADD,
    RH_KIND_ROTATE,
    RH_KIND_TRANSFORM,
    RH_KIND_MAKE_ROTATION,
    RH_KIND_MAKE_TRANSFORM,
    RH_KIND_DOT,
    RH_KIND_SUM,
    RH_KIND_NORM,
    RH_KIND_LARGEST,
    RH_KIND_SMALLEST,
    RH_KIND_TIMES_VECTOR,
    RH_KIND_MULTIPLY_VECTOR,
    RH_KIND_SOLVE_VECTOR,
    RH_KIND_RANK_1,
    RH_KIND_RANK_2,
    RH_KIND_PRODUCT,
    RH_KIND_TIMES_MATRIX,
    RH_KIND_RANK_K,
    RH_KIND_RANK_2K,
    RH_KIND_RANK_KX,
    RH_KIND_MULTIPLY_MATRIX,
    RH_KIND_SOLVE_MATRIX,
    RH_KIND_INVERT,
    RH_KIND_ADD_MATRICES,
    RH_KIND_TIMES_DIAGONAL,
};

enum rh_blas_storage { RH_STORED_FULL, RH_STORED_BAND, RH_STORED_PACKED };
/* Those from symmetric on store one triangle. */
enum rh_blas_form { RH_FORM_GENERAL, RH_FORM_CONJUGATED, RH_FORM_SYMMETRIC, RH_FORM_HERMITIAN, RH_FORM_TRIANGULAR };

extern const struct rh_blas_routine {
    const char *name; /* in capitals */
    enum rh_blas_kind kind;
    enum rh_blas_storage storage;
    enum rh_blas_form form;
    const char *arguments;
} rh_blas_routines[RH_BLAS_ROUTINE_COUNT];

static inline const struct rh_blas_routine *rh_routine_of(const struct rh_blas_call *call)
{
    return &rh_blas_routines[call->routine];
}

static inline int rh_blas_level(const struct rh_blas_call *call)
{
    enum rh_blas_kind kind = rh_routine_of(call)->kind;
    return kind >= RH_KIND_PRODUCT ? 3 : kind >= RH_KIND_TIMES_VECTOR ? 2 : 1;
}

static inline bool rh_is_reduction(const struct rh_blas_call *call)
{
    return rh_routine_of(call)->kind >= RH_KIND_DOT && rh_blas_level(call) == 1;
}

bool rh_blas_takes(const struct rh_blas_call *call, char argument);

/* describe.c. Returns whether the leading dimensions and increments are large enough. */
bool rh_blas_describe(const struct rh_blas_call *call, struct rh_blas_plan *plan);
/* The multiplications of one item, roughly. */
double rh_blas_work(const struct rh_blas_call *call);

/* check.c. Fills in the types, and fetches the host's scalars. */
enum rh_status rh_blas_check(struct rh_blas_call *call, const struct rh_blas_handle *handle);

/* perform.c. Gives a gemm a copy of each factor that is its result too. */
void rh_blas_copy_overwritten_factors(struct rh_job *job, struct rh_blas_call *call);

/* launch.c */
void rh_blas_launch(struct rh_job *job, struct rh_blas_plan *plan);
void rh_blas_run_kernel(struct rh_job *job, const char *kernel, enum rh_number type, struct rh_span span,
                        const void *argument);

/* padding.c. Does an item with `run`, on its own vectors if there is no room for copies. */
void rh_openblas_run_padded(const struct rh_blas_call *given, int64_t item,
                            void (*run)(const struct rh_blas_call *call, int64_t item));

/* providers.c. Whether all its types are those of a routine of the reference BLAS. */
bool rh_blas_is_classic(const struct rh_blas_call *call);
bool rh_blas_fits_32_bits(const struct rh_blas_call *call);

enum rh_blas_variant { RH_PLAIN, RH_LISTED, RH_STRIDED, RH_BLAS_VARIANTS };

/* The provider's function for a classic call, or NULL. */
void *rh_blas_find(const struct rh_blas_call *call, enum rh_provider provider, enum rh_blas_variant variant);

struct rh_blas_words {
    struct rh_words words;
    _Alignas(16) double _Complex alpha, beta; /* as cuBLAS's type is */
};

/* Adds the arguments for one item, or with a variant for all. */
void rh_blas_spell(const struct rh_blas_call *call, const char *arguments, enum rh_provider provider,
                   enum rh_blas_variant variant, int64_t item, struct rh_blas_words *to);

/* openblas.c and cublas.c. Each returns false, having done nothing, for a call that is left to the kernels. */
bool rh_openblas_add(struct rh_job *job, struct rh_blas_call *call);
bool rh_cublas_add(struct rh_job *job, struct rh_blas_call *call);

/* small.c. Those items of a classic gemm whose scalars are fetched, on the calling thread. */
void rh_multiply_small(const struct rh_blas_call *call, int64_t first, int64_t end);

/* sums.c. The second does one item of a call for which the first holds, on the CPU. */
bool rh_is_long_sum(const struct rh_blas_call *call);
void rh_sum_in_pieces(const struct rh_blas_call *call, int64_t item);

/* widen.c. One item of a gemm on narrow types, on the CPU. Returns false if memory ran out. */
bool rh_multiply_widened(const struct rh_blas_call *call, int64_t item, bool is_small);

#endif
