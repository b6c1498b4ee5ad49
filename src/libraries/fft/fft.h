/* Fourier transforms. An entry point puts its arguments into a call, and one of these functions takes that. */
#ifndef RH_LIBRARIES_FFT_FFT_H
#define RH_LIBRARIES_FFT_FFT_H

#include "libraries/common/convert.h"
#include "libraries/common/status.h"

/* hipfft.c. Its axes run from the slowest. */
struct rh_hipfft_call {
    const char *name;
    void *plan, *out, *input, *output;
    int rank, type, direction, property;
    int64_t sizes[3], batch;
    const void *lengths;             /* instead of the sizes */
    enum rh_number integer, compute; /* the first is the type of the lengths and the embeddings */
    struct rh_hipfft_side {
        const void *embedding;
        int64_t stride, distance;
        enum rh_number type;
    } in, to;
    size_t *work_size, shared_size;
    void **functions, **data; /* of callbacks */
    double scale;
    hipStream_t stream;
};

int rh_hipfft_status(enum rh_status status);
enum rh_status rh_hipfft_create(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_make(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_create_and_make(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_estimate(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_execute(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_destroy(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_set_stream(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_set_scale(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_set_callback(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_set_shared_size(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_get_size(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_accept(struct rh_hipfft_call *call);
enum rh_status rh_hipfft_get_version(struct rh_hipfft_call *call);

/* cuda_spelling.c */
#define rh_cufft_status rh_hipfft_status
/* The plan that has a number, or NULL. */
void *rh_numbered_find(int number);
enum rh_status rh_numbered_create(struct rh_hipfft_call *call);
enum rh_status rh_numbered_create_and_make(struct rh_hipfft_call *call);
enum rh_status rh_numbered_destroy(struct rh_hipfft_call *call);
enum rh_status rh_cufft_get_version(struct rh_hipfft_call *call);

/* rocfft.c. Its axes run from the fastest. */
struct rh_rocfft_call {
    const char *name;
    void *plan, *object, *out, *stream, *field, *brick;
    int placement, kind, precision, device, side;
    size_t rank, batch, size;
    const size_t *lengths, *lower, *upper;
    void **functions, **data; /* of callbacks */
    struct rh_rocfft_side {
        int type;
        const size_t *offsets, *strides;
        size_t rank, distance;
        void **buffers;
    } in, to;
    double scale;
};

int rh_rocfft_status(enum rh_status status);
enum rh_status rh_rocfft_accept(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_get_version_string(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_plan_create(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_plan_destroy(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_plan_get_work_buffer_size(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_execute(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_create_settings(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_destroy_settings(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_set_scale(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_set_layout(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_set_stream(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_set_callback(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_add_field(struct rh_rocfft_call *call);

/* field.c */
enum rh_status rh_rocfft_brick_create(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_brick_destroy(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_field_create(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_field_destroy(struct rh_rocfft_call *call);
enum rh_status rh_rocfft_field_add_brick(struct rh_rocfft_call *call);

#endif
