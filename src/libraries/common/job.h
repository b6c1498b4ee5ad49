/* The work that one call gives to a stream. Once a step has failed the later ones do nothing, so a run of them needs
 * one check, at its end. */
#ifndef RH_LIBRARIES_COMMON_JOB_H
#define RH_LIBRARIES_COMMON_JOB_H

#include "abi/library.h"
#include "libraries/common/status.h"
#include "libraries/common/view.h"

enum { RH_MOST_SCRATCH = 32 };

struct rh_job {
    const char *name; /* of the function that the program called */
    hipStream_t stream;
    struct rh_stream_facts facts;
    enum rh_status status;
    unsigned scratch_count;
    void *scratch[RH_MOST_SCRATCH];
};

void rh_job_begin(struct rh_job *job, const char *name, hipStream_t stream);
/* Gives back the scratch memory, and returns the first failure. */
enum rh_status rh_job_end(struct rh_job *job);
/* Returns whether the job is still sound. */
bool rh_job_note(struct rh_job *job, enum rh_status status);

static inline bool rh_job_is_on_cpu(const struct rh_job *job)
{
    return job->facts.target == RH_TARGET_CPU;
}

/* An AMD GPU has no provider, and runs no routine. */
static inline bool rh_job_has_providers(const struct rh_job *job)
{
    return job->facts.target != RH_TARGET_AMD;
}

/* For work that no kernel does. Without providers the job fails as not supported. Returns whether it is still sound. */
bool rh_job_require_providers(struct rh_job *job);
/* The same, for a question about such work. A stream that is not valid is left for the work itself to report. */
enum rh_status rh_require_providers(const char *name, hipStream_t stream);

/* Device memory that lasts until the job ends. */
void *rh_job_scratch(struct rh_job *job, size_t size);
/* The same, for a batch of dense matrices. */
struct rh_view rh_job_matrices(struct rh_job *job, enum rh_number type, int64_t rows, int64_t columns, int64_t batch);

void rh_job_fill(struct rh_job *job, void *address, int byte, size_t size);
/* One whose `to` is the host's waits. */
void rh_job_copy(struct rh_job *job, void *to, const void *from, size_t size, hipMemcpyKind kind);
void rh_job_submit(struct rh_job *job, struct rh_routine routine, bool awaited);

/* Runs it now, apart from the job's stream. */
void rh_job_run_aside(struct rh_job *job, struct rh_routine routine);
void rh_job_wait_for_device(struct rh_job *job);

/* How many things a kernel goes over, with RH_EACH_X and RH_EACH_Y. A block has RH_BLOCK threads. */
struct rh_span {
    int64_t x, y;
};

enum { RH_BLOCK = 256 };

/* The kernel's name ends in that of the type that it computes in, unless that is RH_NO_NUMBER. */
void rh_job_launch(struct rh_job *job, struct rh_kernel_file *file, const char *kernel, enum rh_number type,
                   struct rh_span span, const void *argument);

/* The CPU's workers. */
void rh_each(size_t count, void (*body)(void *context, size_t index), void *context);
unsigned rh_workers(void);

/* Defines an array with the bytes of a file. */
#define RH_EMBED(array, path)                                                                                          \
    __asm__(".pushsection .rodata\n.balign 64\n" #array ":\n.incbin \"" path "\"\n.popsection");                       \
    extern const unsigned char array[] __attribute__((visibility("hidden")))

/* Defines a struct rh_kernel_file with the code object that the build made from a folder's kernels.hip. Its bytes
 * come at the link, since the library is linked a second time, with shipped code. */
#define RH_KERNEL_FILE(variable, folder)                                                                               \
    extern const unsigned char variable##_image[] __asm__("rh_kernels_of_" folder)                                     \
        __attribute__((visibility("hidden")));                                                                         \
    static struct rh_kernel_file variable = {variable##_image, NULL}

#endif
