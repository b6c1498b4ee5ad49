/* What the sparse routines are made of. */
#ifndef RH_LIBRARIES_SPARSE_WORK_H
#define RH_LIBRARIES_SPARSE_WORK_H

#include "libraries/sparse/sparse.h"

/* call.c */

/* Checks the arguments and runs a routine. The older calls give loose sizes, from which `shape` makes the operands.
 * `run` gets them as kernels take them, after their operations. It is not called to ask for a buffer's size. */
enum rh_status rh_sparse_perform(struct rh_sparse_call *call, void (*shape)(struct rh_sparse_call *call),
                                 enum rh_status (*run)(struct rh_job *job, struct rh_sparse_call *call));
bool rh_sparse_lacks_pointer(const struct rh_sparse_call *call);
/* The first is CSR, unless the table has said otherwise. The second is by columns, and `across` may have been given. */
void rh_shape(struct rh_matrix *a, int64_t rows, int64_t columns);
void rh_shape_dense(struct rh_matrix *a, int64_t rows, int64_t columns);
/* The same, for one that has this shape after its operation. */
void rh_shape_dense_before(struct rh_matrix *a, int operation, int64_t rows, int64_t columns);
/* Whether kernels that compute in the call's type can read, or also write, the values. */
bool rh_sparse_can_read(const struct rh_sparse_call *call, const struct rh_matrix *a);
bool rh_sparse_can_write(const struct rh_sparse_call *call, const struct rh_matrix *a);
enum rh_status rh_sparse_refuse_types(const struct rh_sparse_call *call);
enum rh_status rh_sparse_need_general(const struct rh_sparse_call *call);
/* Copies from the device to where the handle has its scalars. */
void rh_sparse_give(struct rh_job *job, const struct rh_sparse_call *call, void *to, const void *from, size_t size);

/* launch.c */

void rh_sparse_launch(struct rh_job *job, const char *kernel, enum rh_number type, int64_t x, int64_t y,
                      const void *argument);
/* Cleared scratch memory for a count for each row, and two more. */
int64_t *rh_sparse_counts(struct rh_job *job, int64_t rows);
/* Turns such counts into the starts of the rows of a CSR matrix, which has nothing else yet. */
struct rh_matrix rh_sparse_scan(struct rh_job *job, int64_t *counts, int64_t rows);
void rh_sparse_sort_rows(struct rh_job *job, const struct rh_matrix *a);
/* The same matrix as CSR with sorted rows and no blocks. Its indices are scratch, and its values stay where they are.
 */
struct rh_matrix rh_sparse_sorted(struct rh_job *job, const struct rh_matrix *a);
/* That, unless it is by rows already. */
struct rh_matrix rh_sparse_by_rows(struct rh_job *job, const struct rh_matrix *a);
/* These wait. The second is how many entries a CSR matrix has. */
int64_t rh_sparse_read(struct rh_job *job, const struct rh_indices *indices, int64_t i);
int64_t rh_sparse_read_count(struct rh_job *job, const struct rh_matrix *a);
/* Device memory that outlives the job. */
void *rh_sparse_allocate(struct rh_job *job, size_t size);
/* A copy in scratch memory. */
void *rh_sparse_copy(struct rh_job *job, const void *from, size_t size);

/* Others */

/* c = factor c, for a dense one. */
void rh_sparse_scale(struct rh_job *job, enum rh_number type, const struct rh_matrix *c, struct rh_scalar factor);
enum rh_status rh_sparse_add_up(struct rh_job *job, struct rh_sparse_call *call, struct rh_sum sum);
void rh_hybrid_parts(const struct rh_hybrid *hybrid, struct rh_style style, struct rh_matrix *ell,
                     struct rh_matrix *coo);
void rh_hybrid_clear(struct rh_hybrid *hybrid);
void rh_sparse_info_clear(struct rh_sparse_info *info);

/* levels.c */

struct rh_levels {
    int64_t rows, slots; /* of the matrix that it was made for */
    int64_t count, *starts;
    int64_t first_without_diagonal;        /* or -1 */
    int64_t *device_order, *device_starts; /* one allocation */
    struct rh_matrix pattern;              /* in that too, unless the matrix was plain CSR */
};

/* Waits. Returns NULL if the job fails. */
struct rh_levels *rh_levels_find(struct rh_job *job, const struct rh_matrix *a);
void rh_levels_destroy(struct rh_levels *levels);
/* Launches a kernel over them all. */
void rh_levels_sweep(struct rh_job *job, const struct rh_levels *levels, const char *kernel, struct rh_sweep sweep);

#endif
