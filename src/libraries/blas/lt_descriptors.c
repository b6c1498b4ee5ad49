/* cuBLASLt's descriptors, whose attributes are read and written as bytes. A value is checked when it is used. */
#include <cublasLt.h>
#include <stdlib.h>
#include <string.h>

#include "libraries/blas/lt.h"

/* There is one algorithm, which meets every preference. So these two are only kept to be read back. */
struct preference {
    uint32_t search, schemes, alignments[4];
    float waves;
    uint64_t workspace, implementations;
};

struct algorithm {
    uint32_t id, tile, splits, scheme, swizzling, option, stages;
    uint16_t inner_shape, cluster_shape;
};

_Static_assert(sizeof(struct rh_lt_layout) <= sizeof(cublasLtMatrixLayoutOpaque_t) &&
                   sizeof(struct rh_lt_product) <= sizeof(cublasLtMatmulDescOpaque_t) &&
                   offsetof(struct rh_lt_product, trans_c) <= sizeof(cublasLtMatrixTransformDescOpaque_t) &&
                   sizeof(struct preference) <= sizeof(cublasLtMatmulPreferenceOpaque_t) &&
                   sizeof(struct algorithm) <= sizeof(cublasLtMatmulAlgo_t),
               "a program's own descriptor has too little room");

struct field {
    size_t offset, size;
};

#define FIELD(type, member) {offsetof(struct type, member), sizeof((struct type *)0)->member}

static const struct field layout_fields[] = {
    [CUBLASLT_MATRIX_LAYOUT_TYPE] = FIELD(rh_lt_layout, type),
    [CUBLASLT_MATRIX_LAYOUT_ORDER] = FIELD(rh_lt_layout, order),
    [CUBLASLT_MATRIX_LAYOUT_ROWS] = FIELD(rh_lt_layout, rows),
    [CUBLASLT_MATRIX_LAYOUT_COLS] = FIELD(rh_lt_layout, columns),
    [CUBLASLT_MATRIX_LAYOUT_LD] = FIELD(rh_lt_layout, ld),
    [CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT] = FIELD(rh_lt_layout, batch),
    [CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET] = FIELD(rh_lt_layout, stride),
    [CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET] = FIELD(rh_lt_layout, plane_offset),
};

static const struct field product_fields[] = {
    [CUBLASLT_MATMUL_DESC_COMPUTE_TYPE] = FIELD(rh_lt_product, compute),
    [CUBLASLT_MATMUL_DESC_SCALE_TYPE] = FIELD(rh_lt_product, scale_type),
    [CUBLASLT_MATMUL_DESC_POINTER_MODE] = FIELD(rh_lt_product, pointer_mode),
    [CUBLASLT_MATMUL_DESC_TRANSA] = FIELD(rh_lt_product, trans_a),
    [CUBLASLT_MATMUL_DESC_TRANSB] = FIELD(rh_lt_product, trans_b),
    [CUBLASLT_MATMUL_DESC_TRANSC] = FIELD(rh_lt_product, trans_c),
    [CUBLASLT_MATMUL_DESC_FILL_MODE] = FIELD(rh_lt_product, fill_mode),
    [CUBLASLT_MATMUL_DESC_EPILOGUE] = FIELD(rh_lt_product, epilogue),
    [CUBLASLT_MATMUL_DESC_BIAS_POINTER] = FIELD(rh_lt_product, bias),
    [CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE] = FIELD(rh_lt_product, bias_stride),
    [CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = FIELD(rh_lt_product, bias_type),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER] = FIELD(rh_lt_product, aux),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD] = FIELD(rh_lt_product, aux_ld),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE] = FIELD(rh_lt_product, aux_stride),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE] = FIELD(rh_lt_product, aux_type),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER] = FIELD(rh_lt_product, aux_scale),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER] = FIELD(rh_lt_product, aux_largest),
    [CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE] = FIELD(rh_lt_product, alpha_stride),
    [CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET] = FIELD(rh_lt_product, processor_count),
    [CUBLASLT_MATMUL_DESC_A_SCALE_POINTER] = FIELD(rh_lt_product, a_scale),
    [CUBLASLT_MATMUL_DESC_B_SCALE_POINTER] = FIELD(rh_lt_product, b_scale),
    [CUBLASLT_MATMUL_DESC_C_SCALE_POINTER] = FIELD(rh_lt_product, c_scale),
    [CUBLASLT_MATMUL_DESC_D_SCALE_POINTER] = FIELD(rh_lt_product, d_scale),
    [CUBLASLT_MATMUL_DESC_AMAX_D_POINTER] = FIELD(rh_lt_product, d_largest),
    [CUBLASLT_MATMUL_DESC_FAST_ACCUM] = FIELD(rh_lt_product, accumulates_fast),
    [CUBLASLT_MATMUL_DESC_ATOMIC_SYNC_NUM_CHUNKS_D_ROWS] = FIELD(rh_lt_product, unbuilt.chunks[0]),
    [CUBLASLT_MATMUL_DESC_ATOMIC_SYNC_NUM_CHUNKS_D_COLS] = FIELD(rh_lt_product, unbuilt.chunks[1]),
    [CUBLASLT_MATMUL_DESC_ATOMIC_SYNC_IN_COUNTERS_POINTER] = FIELD(rh_lt_product, unbuilt.counters[0]),
    [CUBLASLT_MATMUL_DESC_ATOMIC_SYNC_OUT_COUNTERS_POINTER] = FIELD(rh_lt_product, unbuilt.counters[1]),
    [CUBLASLT_MATMUL_DESC_A_SCALE_MODE] = FIELD(rh_lt_product, unbuilt.scale_modes[0]),
    [CUBLASLT_MATMUL_DESC_B_SCALE_MODE] = FIELD(rh_lt_product, unbuilt.scale_modes[1]),
    [CUBLASLT_MATMUL_DESC_C_SCALE_MODE] = FIELD(rh_lt_product, unbuilt.scale_modes[2]),
    [CUBLASLT_MATMUL_DESC_D_SCALE_MODE] = FIELD(rh_lt_product, unbuilt.scale_modes[3]),
    [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_MODE] = FIELD(rh_lt_product, unbuilt.scale_modes[4]),
    [CUBLASLT_MATMUL_DESC_D_OUT_SCALE_MODE] = FIELD(rh_lt_product, unbuilt.scale_modes[5]),
    [CUBLASLT_MATMUL_DESC_D_OUT_SCALE_POINTER] = FIELD(rh_lt_product, unbuilt.scales_out),
};

static const struct field transform_fields[] = {
    [CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE] = FIELD(rh_lt_product, scale_type),
    [CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE] = FIELD(rh_lt_product, pointer_mode),
    [CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA] = FIELD(rh_lt_product, trans_a),
    [CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB] = FIELD(rh_lt_product, trans_b),
};

static const struct field preference_fields[] = {
    [CUBLASLT_MATMUL_PREF_SEARCH_MODE] = FIELD(preference, search),
    [CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES] = FIELD(preference, workspace),
    [CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK] = FIELD(preference, schemes),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES] = FIELD(preference, alignments[0]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES] = FIELD(preference, alignments[1]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES] = FIELD(preference, alignments[2]),
    [CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES] = FIELD(preference, alignments[3]),
    [CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT] = FIELD(preference, waves),
    [CUBLASLT_MATMUL_PREF_IMPL_MASK] = FIELD(preference, implementations),
};

static const struct field algorithm_fields[] = {
    [CUBLASLT_ALGO_CONFIG_ID] = FIELD(algorithm, id),
    [CUBLASLT_ALGO_CONFIG_TILE_ID] = FIELD(algorithm, tile),
    [CUBLASLT_ALGO_CONFIG_SPLITK_NUM] = FIELD(algorithm, splits),
    [CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME] = FIELD(algorithm, scheme),
    [CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING] = FIELD(algorithm, swizzling),
    [CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION] = FIELD(algorithm, option),
    [CUBLASLT_ALGO_CONFIG_STAGES_ID] = FIELD(algorithm, stages),
    [CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID] = FIELD(algorithm, inner_shape),
    [CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID] = FIELD(algorithm, cluster_shape),
};

static const struct {
    const struct field *fields;
    size_t count, size;
} kinds[] = {
    [RH_LT_LAYOUT] = {layout_fields, RH_COUNT(layout_fields), sizeof(cublasLtMatrixLayoutOpaque_t)},
    [RH_LT_PRODUCT] = {product_fields, RH_COUNT(product_fields), sizeof(cublasLtMatmulDescOpaque_t)},
    [RH_LT_TRANSFORM] = {transform_fields, RH_COUNT(transform_fields), sizeof(cublasLtMatrixTransformDescOpaque_t)},
    [RH_LT_PREFERENCE] = {preference_fields, RH_COUNT(preference_fields), sizeof(cublasLtMatmulPreferenceOpaque_t)},
    [RH_LT_ALGORITHM] = {algorithm_fields, RH_COUNT(algorithm_fields), sizeof(cublasLtMatmulAlgo_t)},
};

enum rh_status rh_lt_init(struct rh_lt_call *call)
{
    enum { ALIGNMENT = 256 };
    if (!call->object || call->algorithm)
        return RH_BAD_VALUE;
    memset(call->object, 0, kinds[call->kind].size);
    call->layout.batch = 1;
    if (call->kind == RH_LT_LAYOUT)
        *(struct rh_lt_layout *)call->object = call->layout;
    else if (call->kind == RH_LT_TRANSFORM)
        memcpy(call->object, &call->scale_type, sizeof call->scale_type);
    else if (call->kind == RH_LT_PRODUCT)
        *(struct rh_lt_product *)call->object = (struct rh_lt_product){.compute = call->compute,
                                                                       .scale_type = call->scale_type,
                                                                       .fill_mode = CUBLAS_FILL_MODE_FULL,
                                                                       .epilogue = CUBLASLT_EPILOGUE_DEFAULT,
                                                                       .bias_type = RH_LT_USUAL_TYPE,
                                                                       .aux_type = RH_LT_USUAL_TYPE};
    else if (call->kind == RH_LT_PREFERENCE)
        *(struct preference *)call->object =
            (struct preference){.schemes = CUBLASLT_REDUCTION_SCHEME_MASK,
                                .alignments = {ALIGNMENT, ALIGNMENT, ALIGNMENT, ALIGNMENT},
                                .implementations = UINT64_MAX};
    return RH_OK;
}

enum rh_status rh_lt_create(struct rh_lt_call *call)
{
    if (!call->out || !(call->object = malloc(kinds[call->kind].size)))
        return call->out ? RH_NO_MEMORY : RH_BAD_POINTER;
    *(void **)call->out = call->object;
    return rh_lt_init(call);
}

enum rh_status rh_lt_destroy(struct rh_lt_call *call)
{
    free(call->object);
    return RH_OK;
}

static struct field field_of(const struct rh_lt_call *call)
{
    bool is_listed = call->object && call->key < kinds[call->kind].count;
    return is_listed ? kinds[call->kind].fields[call->key] : (struct field){0};
}

enum rh_status rh_lt_set(struct rh_lt_call *call)
{
    struct field field = field_of(call);
    if (!field.size || call->size != field.size || !call->value)
        return RH_BAD_VALUE;
    memcpy((char *)call->object + field.offset, call->value, field.size);
    return RH_OK;
}

/* With no room, it only gives the size. */
enum rh_status rh_lt_get(struct rh_lt_call *call)
{
    struct field field = field_of(call);
    if (!field.size || (call->size ? call->size < field.size || !call->value : !call->written))
        return RH_BAD_VALUE;
    if (call->size)
        memcpy(call->value, (char *)call->object + field.offset, field.size);
    if (call->written)
        *call->written = field.size;
    return RH_OK;
}

enum rh_status rh_lt_list_algorithms(struct rh_lt_call *call)
{
    if (!call->handle || call->count <= 0 || !call->out)
        return call->handle ? RH_BAD_VALUE : RH_BAD_HANDLE;
    *(int *)call->out = 0;
    return RH_GIVE(int, call->found, 1);
}

RH_EXPORT size_t cublasLtGetVersion(void)
{
    return CUBLAS_VERSION;
}

RH_EXPORT size_t cublasLtGetCudartVersion(void)
{
    return cublasGetCudartVersion();
}

RH_EXPORT const char *cublasLtGetStatusName(cublasStatus_t status)
{
    return cublasGetStatusName(status);
}

RH_EXPORT const char *cublasLtGetStatusString(cublasStatus_t status)
{
    return cublasGetStatusString(status);
}
