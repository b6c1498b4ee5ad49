/* rocFFT's fields: one side of a transform, cut into bricks that may be on several devices. */
#ifndef RH_LIBRARIES_FFT_FIELD_H
#define RH_LIBRARIES_FFT_FIELD_H

#include "libraries/fft/plan.h"

struct rh_fft_field {
    size_t count;
    struct rh_fft_brick {
        int64_t lower[RH_FFT_AXES], lengths[RH_FFT_AXES], strides[RH_FFT_AXES];
        int rank, device;
    } *bricks;
};

/* What `to` held is not freed. It may be `from`. */
enum rh_status rh_fft_field_copy(struct rh_fft_field *to, const struct rh_fft_field *from);
/* Whether its bricks hold each element of that side once. */
bool rh_fft_field_covers(const struct rh_fft_field *field, const struct rh_fft_shape *shape,
                         const struct rh_fft_layout *layout);
/* Copies between the bricks, with a buffer each, and the whole side on the job's device. */
void rh_fft_field_move(struct rh_job *job, const struct rh_fft_field *field, void *const *buffers,
                       const struct rh_fft_data *whole, bool gathers);

#endif
