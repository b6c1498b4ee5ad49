/* Runs the kernel of kernels.hip. */
#include "libraries/fft/plan.h"

RH_KERNEL_FILE(kernels, "fft");

void rh_fft_copy(struct rh_job *job, const struct rh_fft_data *to, const struct rh_fft_data *from, double scale)
{
    struct rh_span span = {to->lengths[0], to->lengths[1] * to->lengths[2] * to->lengths[3]};
    rh_job_launch(job, &kernels, "copy_signal", RH_NO_NUMBER, span, &(struct rh_fft_copy){*to, *from, scale});
}
