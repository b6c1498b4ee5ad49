/* A call of any spelling of the library, as the tables fill it in, and the functions that they give it to. */
#ifndef RH_LIBRARIES_SPARSE_SPARSE_H
#define RH_LIBRARIES_SPARSE_SPARSE_H

#include "libraries/common/convert.h"
#include "libraries/common/job.h"
#include "libraries/sparse/kernels.h"

struct rh_sparse_handle {
    hipStream_t stream;
    int has_scalars_on_device;
};

/* The first four have the values of a generic matrix's attributes. */
enum rh_style_field { RH_FILL, RH_DIAGONAL, RH_KIND, RH_STORAGE, RH_BASE };

static inline int *rh_style_field(struct rh_style *style, int field)
{
    return (int *[]){&style->is_upper, &style->has_unit_diagonal, &style->kind, &style->is_unsorted,
                     &style->base}[field];
}

/* Each keeps its own analysis and pivots. */
enum rh_family { RH_VECTOR_SOLVE, RH_MATRIX_SOLVE, RH_LU, RH_CHOLESKY, RH_FAMILIES };

/* Stands behind every type of info. */
struct rh_sparse_info {
    struct {
        struct rh_levels *levels[2][2]; /* by whether it is the upper triangle, and whether it is transposed */
        uint64_t *pivots;               /* on the device */
        int64_t block_size, base;
        double tolerance;
    } families[RH_FAMILIES];
    struct rh_scalar boost, boost_below;
    struct rh_matrix permutation; /* that sorted a matrix */
    bool lacks_product, lacks_addend;
    struct {
        int operation;
        enum rh_number scalars, compute;
    } inputs; /* rocsparse_spmv_set_input()'s */
};

/* Stands behind the generic calls' vectors and matrices. A vector is a column if dense, and else a row. */
struct rh_descriptor {
    struct rh_matrix matrix;
    int order;
    struct rh_sparse_info info;
};

/* Its fields lie where hipSPARSE's tests read them to check a conversion. Only those need `slots`, which is ELL's size.
 */
struct rh_hybrid {
    int rows, columns, partition, slots, width;
    void *ell_columns, *ell_values;
    int count;
    void *coo_rows, *coo_columns, *coo_values;
    enum rh_number type;
};

/* The first five have rocSPARSE's values. */
enum rh_stage { RH_ASK_SIZE = 1, RH_PREPARE, RH_COMPUTE, RH_FIND_PATTERN, RH_FIND_VALUES, RH_PREPARE_AND_COMPUTE };
enum rh_sparse_operation { RH_AS_STORED, RH_TRANSPOSED, RH_CONJUGATE_TRANSPOSED };
enum { RH_BY_COLUMNS = 1, RH_OPERANDS = 4 };

struct rh_sparse_call {
    const char *name;
    bool is_roc;
    struct rh_sparse_handle *handle;
    enum rh_number type; /* to compute in */
    enum rh_stage stage;
    bool asks_without_buffer; /* a null buffer asks for its size */
    bool prepares_too;        /* the stage includes RH_PREPARE */
    int64_t m, n, k;
    union {
        struct {
            struct rh_matrix a, b, c, d;
        };
        struct rh_matrix operands[RH_OPERANDS];
    };
    int operations[2], direction, base, moves_no_values;
    struct rh_scalar alpha, beta, threshold;
    struct rh_indices mask, permutation;
    int64_t mask_size, down, across;
    enum rh_family family;
    enum rh_vector_step step;
    int setting, value;
    size_t data_size;
    void *buffer;
    /* None of these may be RH_LACKING. */
    union {
        struct {
            struct rh_style *styles[RH_OPERANDS];
            struct rh_descriptor *given[RH_OPERANDS];
            struct rh_sparse_info *info;
            struct rh_hybrid *hybrid;
            void *object, *out, *data;
            size_t *sizes[3];
            int *small_size, *iterations;
            struct {
                int64_t *rows, *columns, *count, *ld, *block_size, *stride;
                void **major, **minor, **values;
                int *major_type, *minor_type, *type, *base, *order, *format, *direction, *batch;
            } get;
        };
        void *needed[35];
    };
    void *arrays[5]; /* nor may these, unless there is nothing to do */
};

/* What a null pointer becomes where the table marks it with '!'. So null means that the function has no such argument.
 */
#define RH_LACKING ((void *)1)
#define RH_NEEDED(pointer) ((pointer) ? (void *)(pointer) : RH_LACKING)
/* The same for a size that must be above zero. */
#define RH_POSITIVE(size) ((size) > 0 ? (size) : -1)
#define RH_REAL_PART(number) ((number).x)
#define RH_OF_ROC_OPERATION(operation) ((int)(operation) - 111)
#define RH_INDEX_TYPE(type) ((int)(type) == 2 ? RH_I32 : (int)(type) == 3 ? RH_I64 : RH_OTHER_NUMBER)

int rh_hipsparse_status(enum rh_status status);
int rh_rocsparse_status(enum rh_status status);

typedef enum rh_status rh_sparse_handler(struct rh_sparse_call *call);

/* cuda_spelling.c. The enumerations that reach a call have hipSPARSE's values. */
int rh_cusparse_status(enum rh_status status);
rh_sparse_handler rh_cusparse_get_version, rh_cusparse_get_property;
/* objects.c */
rh_sparse_handler rh_sparse_create_handle, rh_sparse_destroy_handle, rh_sparse_set_stream, rh_sparse_get_stream,
    rh_sparse_set_mode, rh_sparse_get_mode, rh_sparse_get_version, rh_sparse_get_revision, rh_sparse_create_style,
    rh_sparse_destroy_style, rh_sparse_copy_style, rh_sparse_set_style, rh_sparse_create_info, rh_sparse_destroy_info,
    rh_sparse_clear_info, rh_sparse_set_input, rh_sparse_create_hybrid, rh_sparse_destroy_hybrid;
/* descriptors.c */
rh_sparse_handler rh_sparse_create, rh_sparse_destroy, rh_sparse_get, rh_sparse_set_arrays, rh_sparse_set_count,
    rh_sparse_set_batch, rh_sparse_get_attribute, rh_sparse_set_attribute;
/* multiply.c */
rh_sparse_handler rh_sparse_multiply, rh_sparse_multiply_as_set, rh_sparse_multiply_from_right,
    rh_sparse_multiply_vector, rh_sparse_multiply_hybrid, rh_sparse_sample, rh_sparse_step_vectors, rh_sparse_dot;
/* sum.c */
rh_sparse_handler rh_sparse_sum, rh_sparse_sum_product, rh_sparse_update_product;
/* convert.c */
rh_sparse_handler rh_sparse_transpose, rh_sparse_sort, rh_sparse_sort_values, rh_sparse_unsort_values,
    rh_sparse_recode_rows, rh_sparse_permute, rh_sparse_to_dense;
/* ell.c */
rh_sparse_handler rh_sparse_to_ell, rh_sparse_to_hybrid, rh_sparse_from_hybrid;
/* solve.c */
rh_sparse_handler rh_sparse_solve, rh_sparse_factor, rh_sparse_factor_copy, rh_sparse_get_pivot, rh_sparse_set_boost,
    rh_sparse_tolerance, rh_sparse_get_history, rh_sparse_solve_bands;

#endif
