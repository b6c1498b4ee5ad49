/* Runs the kernels of kernels.hip. */
#include "libraries/solver/routine.h"

RH_KERNEL_FILE(kernels, "solver");

void rh_solver_launch(struct rh_job *job, const char *kernel, struct rh_span span, const void *argument)
{
    rh_job_launch(job, &kernels, kernel, RH_NO_NUMBER, span, argument);
}
