/* The dense solvers, in all their spellings. An entry point puts its arguments into a call, as in BLAS. */
#ifndef RH_LIBRARIES_SOLVER_SOLVER_H
#define RH_LIBRARIES_SOLVER_SOLVER_H

#include "libraries/blas/blas.h"

enum rh_solver_name {
#define RH_ROUTINE(name, ...) RH_SOLVER_##name,
#include "libraries/solver/routines.def"
#undef RH_ROUTINE
    RH_SOLVER_ROUTINE_COUNT
};

/* Most options are LAPACK's letters, or one of these, or 0 in a call that lacks them. */
enum { RH_WRONG_OPTION = '!', RH_UNKNOWN_OPTION = '?' };

enum { RH_SOLVER_ARRAYS = 15 };

struct rh_solver_call {
    const char *name;
    void *handle;
    enum rh_solver_name routine;
    enum rh_number type;
    int trans, uplo, side, diag; /* as in BLAS */
    char vectors, problem, range, order, left, right;
    int64_t m, n, k, batch; /* k also counts right-hand sides, and a rank */
    union {
        struct {
            struct rh_array a, b, x, u, v, w, e, tau, tau2, pivots, info, count, failures, residual, sweeps;
        };
        struct rh_array arrays[RH_SOLVER_ARRAYS];
    };
    bool is_list;   /* a, b and x are lists */
    bool is_dense;  /* the items of the other arrays touch */
    bool is_square; /* m is n */
    bool may_lack_pivots;
    bool has_x; /* the result goes there, and not in place */
    bool has_e; /* as a workspace, which is left alone */
    bool has_failures;
    bool has_info; /* though the routine cannot fail */
    bool is_jacobi, has_settings;
    bool keeps_apart;    /* singular vectors may not overwrite a */
    bool gives_v;        /* and not its adjoint. `vectors` then says whether there are any */
    bool has_rank;       /* only the k largest singular values are wanted, and a is kept */
    int is_economical;   /* only as many singular vectors as values */
    double low, high;    /* the range of eigenvalues, by value */
    int64_t first, last; /* and by index, from 1 */
    int most_sweeps;
    int *host_info, *host_count;
    const char *order_of_arguments;
    /* For the functions that do no arithmetic. */
    void *settings, *out;
    size_t size, *host_size;
    int mode, first_mode; /* the second is the first value of its enumeration */
};

/* options.c */
int rh_hipsolver_status(enum rh_status status);
#define rh_rocsolver_status rh_rocblas_status
char rh_option_letter(int value, int first, const char *letters);
char rh_hip_vectors(int value);
char rh_roc_vectors(int value);
char rh_hip_problem(int value);
char rh_roc_problem(int value);
char rh_hip_range(int value);
char rh_roc_range(int value);
char rh_hip_singular_vectors(int value);
char rh_roc_singular_vectors(int value);
char rh_roc_order(int value);
int rh_roc_storage(int storage);

/* cuda_spelling.c */
int rh_cusolver_status(enum rh_status status);
char rh_cu_vectors(int value);
char rh_cu_problem(int value);
char rh_cu_range(int value);
enum rh_status rh_cusolver_get_version(struct rh_solver_call *call);
enum rh_status rh_cusolver_get_property(struct rh_solver_call *call);

/* settings.c */
enum rh_status rh_solver_create_settings(struct rh_solver_call *call);
enum rh_status rh_solver_destroy_settings(struct rh_solver_call *call);
enum rh_status rh_solver_set_jacobi(struct rh_solver_call *call);
enum rh_status rh_solver_get_jacobi(struct rh_solver_call *call);
enum rh_status rh_solver_set_deterministic_mode(struct rh_solver_call *call);
enum rh_status rh_solver_get_deterministic_mode(struct rh_solver_call *call);
enum rh_status rh_solver_give_size(struct rh_solver_call *call);
enum rh_status rh_solver_get_version_string(struct rh_solver_call *call);
enum rh_status rh_solver_get_version_string_size(struct rh_solver_call *call);

/* perform.c */
enum rh_status rh_solver_perform(struct rh_solver_call *call);
enum rh_status rh_solver_perform_and_report(struct rh_solver_call *call);

#endif
