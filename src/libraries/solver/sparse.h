/* cuSOLVER's sparse solvers, which work on the host. */
#ifndef RH_LIBRARIES_SOLVER_SPARSE_H
#define RH_LIBRARIES_SOLVER_SPARSE_H

#include "libraries/solver/solver.h"

#define rh_cusolver_sp_status rh_cusolver_status
#define rh_cusolver_rf_status rh_cusolver_status

struct rh_sp_call {
    const char *name;
    void *handle, *style, *info, *out;
    enum rh_number type;
    bool on_device, is_qr, is_square; /* the last says that n is m */
    int m, n, count, reorders;
    int *starts, *ends, *columns; /* without `ends`, a row ends where the next starts */
    const int *row_order, *column_order;
    void *values, *b, *x;
    const void *shift; /* taken from the diagonal */
    double tolerance;
    size_t *internal_size, *size;
    hipStream_t stream;
};

enum rh_status rh_sp_create(struct rh_sp_call *call);
enum rh_status rh_sp_destroy(struct rh_sp_call *call);
enum rh_status rh_sp_set_stream(struct rh_sp_call *call);
enum rh_status rh_sp_get_stream(struct rh_sp_call *call);
enum rh_status rh_sp_give_size(struct rh_sp_call *call);

enum rh_status rh_sp_is_symmetric(struct rh_sp_call *call);
enum rh_status rh_sp_order(struct rh_sp_call *call);
enum rh_status rh_sp_permute(struct rh_sp_call *call);

enum rh_status rh_sp_solve_at_once(struct rh_sp_call *call);
enum rh_status rh_sp_create_info(struct rh_sp_call *call);
enum rh_status rh_sp_destroy_info(struct rh_sp_call *call);
enum rh_status rh_sp_analyse(struct rh_sp_call *call);
enum rh_status rh_sp_set_up(struct rh_sp_call *call);
enum rh_status rh_sp_factor(struct rh_sp_call *call);
enum rh_status rh_sp_find_pivot(struct rh_sp_call *call);
enum rh_status rh_sp_solve(struct rh_sp_call *call);

#endif
