/* BLAS, in all its spellings. An entry point puts its arguments into a call, and one of these functions takes that. */
#ifndef RH_LIBRARIES_BLAS_BLAS_H
#define RH_LIBRARIES_BLAS_BLAS_H

#include "libraries/blas/plan.h"
#include "libraries/common/convert.h"
#include "libraries/common/job.h"
#include "libraries/common/provider.h"

/* Both spellings give these the values of CBLAS. */
enum { RH_AS_IS = 111, RH_TRANSPOSE, RH_ADJOINT };
enum { RH_UPPER = 121, RH_LOWER, RH_BOTH_TRIANGLES };
enum { RH_NON_UNIT = 131, RH_UNIT };
enum { RH_LEFT = 141, RH_RIGHT, RH_BOTH_SIDES };

enum rh_blas_name {
#define RH_ROUTINE(name, ...) RH_BLAS_##name,
#include "libraries/blas/routines.def"
#undef RH_ROUTINE
    RH_BLAS_ROUTINE_COUNT
};

/* The solvers use it too. */
struct rh_blas_handle {
    hipStream_t stream;
    int on_device; /* the pointer mode */
    /* These change nothing, and are kept to be read back. */
    int atomics_mode, math_mode, metric, processor_count;
    size_t workspace_size;
    bool has_users_workspace;
    bool is_measuring; /* calls only say how much workspace they need, which is none */
};

enum { RH_BLAS_ARRAYS = 7 };

struct rh_blas_call {
    const char *name;
    void *handle;
    enum rh_blas_name routine;
    enum rh_number type, compute; /* an array or a scalar that has no type of its own takes one from these */
    int trans_a, trans_b, side, uplo, diag, algorithm;
    bool is_list; /* each array is, which rh_blas_complete_types() hands on to them */
    bool is_async;
    bool answers_host; /* the result, or what rotg and its kin take, is in the host's memory */
    int64_t m, n, k, kl, ku, batch;
    struct rh_scalar alpha, beta;
    union {
        struct {
            struct rh_array a, b, c, d, x, y, parameters;
        };
        struct rh_array arrays[RH_BLAS_ARRAYS];
    };
    struct rh_array result;
    /* For the functions that do no arithmetic. */
    hipStream_t stream;
    void *out;
    size_t size;
    int mode;
};

/* status.c */
int rh_hipblas_status(enum rh_status status);
int rh_rocblas_status(enum rh_status status);
enum rh_number rh_number_of_compute_type(int type);

/* cuda_spelling.c. The converters give hipBLAS's values, or one that it lacks. */
int rh_cublas_status(enum rh_status status);
int rh_of_cublas_operation(int value);
int rh_of_cublas_fill(int value);
int rh_of_cublas_side(int value);
int rh_of_cublas_diagonal(int value);
int rh_of_cublas_compute_type(int value);
int rh_of_cublas_algorithm(int value);
enum rh_status rh_cublas_set_math_mode(struct rh_blas_call *call);
enum rh_status rh_cublas_set_processor_count(struct rh_blas_call *call);
enum rh_status rh_cublas_get_processor_count(struct rh_blas_call *call);
enum rh_status rh_cublas_get_version(struct rh_blas_call *call);
enum rh_status rh_cublas_get_property(struct rh_blas_call *call);

/* legacy.c */
void *rh_cublas_legacy_handle(void);
int rh_cublas_legacy_status(enum rh_status status);
int rh_of_operation_letter(char letter);
int rh_of_fill_letter(char letter);
int rh_of_side_letter(char letter);
int rh_of_diagonal_letter(char letter);
enum rh_status rh_cublas_legacy_perform(struct rh_blas_call *call);

/* handle.c. The first takes a `mode` of RH_CUSOLVER for a handle that will need that. */
enum rh_status rh_blas_create(struct rh_blas_call *call);
enum rh_status rh_blas_destroy(struct rh_blas_call *call);
enum rh_status rh_blas_set_stream(struct rh_blas_call *call);
enum rh_status rh_blas_get_stream(struct rh_blas_call *call);
enum rh_status rh_blas_set_pointer_mode(struct rh_blas_call *call);
enum rh_status rh_blas_get_pointer_mode(struct rh_blas_call *call);
enum rh_status rh_blas_set_atomics_mode(struct rh_blas_call *call);
enum rh_status rh_blas_get_atomics_mode(struct rh_blas_call *call);
enum rh_status rh_blas_set_math_mode(struct rh_blas_call *call);
enum rh_status rh_blas_get_math_mode(struct rh_blas_call *call);
enum rh_status rh_blas_set_performance_metric(struct rh_blas_call *call);
enum rh_status rh_blas_get_performance_metric(struct rh_blas_call *call);
enum rh_status rh_blas_set_workspace(struct rh_blas_call *call);
enum rh_status rh_blas_get_device_memory_size(struct rh_blas_call *call);
enum rh_status rh_blas_start_device_memory_size_query(struct rh_blas_call *call);
enum rh_status rh_blas_stop_device_memory_size_query(struct rh_blas_call *call);
enum rh_status rh_blas_get_version_string(struct rh_blas_call *call);
enum rh_status rh_blas_get_version_string_size(struct rh_blas_call *call);

/* transfer.c */
enum rh_status rh_blas_transfer(struct rh_blas_call *call);

/* check.c. Gives each array and scalar its type. */
void rh_blas_complete_types(struct rh_blas_call *call);

/* perform.c. The first checks a call, and the second takes one that is known to be sound. */
enum rh_status rh_blas_perform(struct rh_blas_call *call);
void rh_blas_add(struct rh_job *job, struct rh_blas_call *call);

/* perform.c. Whether a provider may do what Rosehip has kernels for, as it may if the device has one, unless
 * ROSEHIP_BLAS says otherwise. */
bool rh_may_use_providers(const struct rh_job *job);

/* openblas.c. One item of a call that has the types of the reference BLAS, there and then. */
void rh_openblas_run(const struct rh_blas_call *call, int64_t item);

/* launch.c. Converts, transposes and conjugates as the views say. If `unless` is not NULL, it has a word for each item,
 * and those whose word is not 0 are left alone. */
void rh_blas_copy(struct rh_job *job, struct rh_view to, struct rh_view from, int64_t batch,
                  const struct rh_array *unless);
void rh_blas_clear(struct rh_job *job, struct rh_view view, int64_t batch);
/* The same items, through a list. */
struct rh_array rh_blas_listed(struct rh_job *job, struct rh_array array, int64_t batch);

/* Whether a value is one of `count` from `first`. The enumeration has `known` of them. */
static inline enum rh_status rh_check_option(int value, int first, int count, int known)
{
    return value < first || value >= first + known ? RH_BAD_ENUM : value < first + count ? RH_OK : RH_BAD_VALUE;
}

#endif
