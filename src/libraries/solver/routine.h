/* What the files of the solvers share. */
#ifndef RH_LIBRARIES_SOLVER_ROUTINE_H
#define RH_LIBRARIES_SOLVER_ROUTINE_H

#include "libraries/solver/solver.h"

extern const struct rh_solver_routine {
    const char *name; /* in capitals */
    const char *lapack, *cusolver, *size, *batched;
} rh_solver_routines[RH_SOLVER_ROUTINE_COUNT];

/* describe.c */
bool rh_solver_takes(const struct rh_solver_call *call, char argument);

/* What the routine does with each array. One that it does not have is empty. */
struct rh_solver_operands {
    union {
        struct {
            struct rh_view a, b, x, u, v, w, e, tau, tau2, pivots, info, count, failures, residual, sweeps;
        };
        struct rh_view views[RH_SOLVER_ARRAYS];
    };
    enum rh_touch uses[RH_SOLVER_ARRAYS];
};

void rh_solver_describe(const struct rh_solver_call *call, struct rh_solver_operands *operands);
/* Whether the routine has a result to compute, beyond its info. */
bool rh_solver_has_work(const struct rh_solver_call *call);

/* check.c. The first fills in what the call implies. */
void rh_solver_complete(struct rh_solver_call *call);
enum rh_status rh_solver_check(const struct rh_solver_call *call, const struct rh_blas_handle *handle);
/* The place of the first bad argument in `order_of_arguments`, from 1; else 0. */
int rh_solver_find_bad_argument(const struct rh_solver_call *call);

/* perform.c. Takes a sound call in LAPACK's own form: in place, with 32-bit integers, and with an info. */
void rh_solver_add(struct rh_job *job, const struct rh_solver_call *call);

/* compose.c. The same for a routine that is made of others. Returns false, having done nothing, if it cannot be. */
bool rh_solver_compose(struct rh_job *job, const struct rh_solver_call *call);
/* These two take the forms that go beyond LAPACK's. */
void rh_solver_select_eigenvalues(struct rh_job *job, const struct rh_solver_call *call);
void rh_solver_decompose(struct rh_job *job, const struct rh_solver_call *call);

/* launch.c */
void rh_solver_launch(struct rh_job *job, const char *kernel, struct rh_span span, const void *argument);

/* providers.c */
void rh_solver_write_stem(const struct rh_solver_call *call, char stem[8]);

struct rh_solver_workspace {
    void *elements, *reals, *integers;
    int64_t element_count, real_count, integer_count;
    int host_info;
};

/* Adds the arguments for one item, or with `item` negative for all. */
void rh_solver_spell(const struct rh_solver_call *call, const char *arguments, bool is_fortran, int64_t item,
                     struct rh_solver_workspace *workspace, struct rh_words *words);

/* lapack.c and cusolver.c. Each returns false, having done nothing, for a call that its provider cannot do. */
bool rh_lapack_add(struct rh_job *job, const struct rh_solver_call *call);
bool rh_cusolver_add(struct rh_job *job, const struct rh_solver_call *call);

/* padding.c. Does an item with `run`. Both return whether there was memory enough. */
bool rh_lapack_run_padded(const struct rh_solver_call *given, int64_t item,
                          bool (*run)(const struct rh_solver_call *call, int64_t item));

/* settings.c. What hipSOLVER's Jacobi methods report. */
struct rh_solver_settings {
    bool has_run, was_batched;
};

#endif
