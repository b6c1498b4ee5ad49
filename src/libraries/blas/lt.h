/* cuBLASLt. The descriptors hold CUDA's values, as the program gave them. */
#ifndef RH_LIBRARIES_BLAS_LT_H
#define RH_LIBRARIES_BLAS_LT_H

#include "libraries/blas/blas.h"

#define rh_cublas_lt_status rh_cublas_status

enum rh_lt_kind { RH_LT_LAYOUT, RH_LT_PRODUCT, RH_LT_TRANSFORM, RH_LT_PREFERENCE, RH_LT_ALGORITHM };

struct rh_lt_layout {
    int32_t type, order, batch;
    int64_t rows, columns, ld, stride, plane_offset;
};

/* A transform has only the members up to `trans_b`. */
struct rh_lt_product {
    int32_t scale_type, pointer_mode, trans_a, trans_b, trans_c, compute, fill_mode, epilogue, bias_type, aux_type;
    void *bias, *aux;
    int64_t bias_stride, aux_ld, aux_stride, alpha_stride;
    float *a_scale, *b_scale, *c_scale, *d_scale, *aux_scale, *d_largest, *aux_largest;
    /* A product is refused unless these are 0. */
    struct rh_lt_unbuilt {
        int32_t chunks[2], scale_modes[6];
        void *counters[2], *scales_out;
    } unbuilt;
    /* These change nothing. */
    int32_t processor_count;
    int8_t accumulates_fast;
};

enum { RH_LT_USUAL_TYPE = -1 }; /* of a bias or an auxiliary matrix */

#define RH_LT_LAYOUT_OF(handle) ((void *)(handle))

struct rh_lt_operand {
    void *address;
    const struct rh_lt_layout *layout;
};

struct rh_lt_call {
    const char *name;
    void *handle, *object; /* the second is a descriptor */
    enum rh_lt_kind kind;
    struct rh_lt_operand a, b, c, d;
    const void *alpha, *beta;
    hipStream_t stream;
    /* For the functions that do no arithmetic. */
    struct rh_lt_layout layout;
    int compute, scale_type, algorithm, count, *found;
    unsigned key; /* of an attribute */
    void *value, *out;
    size_t size, *written;
};

/* lt_descriptors.c */
enum rh_status rh_lt_create(struct rh_lt_call *call);
enum rh_status rh_lt_init(struct rh_lt_call *call);
enum rh_status rh_lt_destroy(struct rh_lt_call *call);
enum rh_status rh_lt_set(struct rh_lt_call *call);
enum rh_status rh_lt_get(struct rh_lt_call *call);
enum rh_status rh_lt_list_algorithms(struct rh_lt_call *call);

/* lt.c */
enum rh_status rh_lt_check_algorithm(struct rh_lt_call *call);
enum rh_status rh_lt_suggest(struct rh_lt_call *call);
enum rh_status rh_lt_multiply(struct rh_lt_call *call);
enum rh_status rh_lt_transform(struct rh_lt_call *call);

#endif
