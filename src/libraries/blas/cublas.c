/* BLAS on NVIDIA GPUs. A batch goes to cuBLAS as one where it has such a routine, and else item by item if those are
 * large enough to fill the GPU. */
#include <stdlib.h>
#include <string.h>

#include "libraries/blas/routine.h"
#include "libraries/common/cuda.h"

enum { FEW_ITEMS = 4, DEFAULT_ALGORITHM = -1, COMPUTE_16F = 64, COMPUTE_32F = 68, COMPUTE_32I = 72 };
#define LARGE_ITEM 262144.0 /* multiplications */
#define LARGE_SOLVE 4096.0  /* since one thread of the kernel solves for a whole column */

struct task {
    struct rh_blas_call call;
    void *function;
    enum rh_blas_variant variant;
};

static void spell_typed(const struct rh_array *array, enum rh_blas_variant variant, int64_t item,
                        struct rh_words *words)
{
    rh_add_pointer(words, variant ? array->address : rh_array_item(array, item));
    rh_add_word(words, rh_number_as_hip(array->type));
    rh_add_word(words, array->ld);
    if (variant == RH_STRIDED)
        rh_add_word(words, array->stride);
}

static int run_once(const struct task *task, const struct rh_blas_call *call, void *handle, int64_t item)
{
    struct rh_blas_words to = {0};
    bool is_classic = rh_blas_is_classic(call);
    const char *arguments = call->routine == RH_BLAS_TRMM ? "sutdmnaACC" : rh_routine_of(call)->arguments;
    rh_add_pointer(&to.words, handle);
    rh_blas_spell(call, is_classic ? arguments : "tTmnka", RH_CUBLAS, task->variant, item, &to);
    if (!is_classic) {
        spell_typed(&call->a, task->variant, item, &to.words);
        spell_typed(&call->b, task->variant, item, &to.words);
        rh_blas_spell(call, "b", RH_CUBLAS, task->variant, item, &to);
        spell_typed(&call->c, task->variant, item, &to.words);
    }
    /* The program's own place on the host may not be aligned as cuBLAS needs. */
    bool answers_host = rh_is_reduction(call) && call->answers_host;
    if (rh_is_reduction(call))
        rh_add_pointer(&to.words, answers_host ? (void *)&to.alpha : rh_array_item(&call->result, item));
    if (task->variant)
        rh_add_word(&to.words, call->batch);
    if (!is_classic) {
        rh_add_word(&to.words, call->compute == RH_F16   ? COMPUTE_16F
                               : call->compute == RH_F32 ? COMPUTE_32F
                                                         : COMPUTE_32I);
        rh_add_word(&to.words, (uintptr_t)DEFAULT_ALGORITHM);
    }
    int status = rh_call_words(task->function, &to.words);
    if (answers_host && !status)
        memcpy(rh_array_item(&call->result, item), &to.alpha, rh_size_of(call->result.type));
    return status;
}

static hipError_t run(const void *arguments, struct rh_native_queue *queue)
{
    const struct task *task = arguments;
    struct rh_blas_call call = task->call;
    bool on_device = rh_is_reduction(&call) ? !call.answers_host : call.alpha.address != NULL;
    void *handle, *lists = NULL;
    hipError_t err = rh_cuda_handle(queue, RH_CUBLAS, &handle);
    if (!err && !task->variant)
        err = rh_cuda_read_lists(queue, call.arrays, RH_BLAS_ARRAYS, call.batch, &lists);
    int status = err ? 0 : RH_CALL(RH_CUBLAS, "cublasSetPointerMode_v2", RH_WORD(handle), on_device);
    for (int64_t item = 0; !err && !status && item < (task->variant ? 1 : call.batch); item++)
        status = run_once(task, &call, handle, item);
    free(lists);
    return err ? err : rh_cuda_result(call.name, RH_CUBLAS, status);
}

/* cuBLAS multiplies bytes only in words, and only by a B that is not transposed. */
static bool suits_bytes(const struct rh_blas_call *call)
{
    uintptr_t bits = call->m | call->n | call->k;
    for (const struct rh_array *array = &call->a; array <= &call->c; array++)
        bits |= array->is_list ? 1 : (uintptr_t)array->address | array->ld | array->stride;
    return bits % 4 == 0 && call->trans_b == RH_AS_IS;
}

static void *find(const struct rh_blas_call *call, enum rh_blas_variant variant)
{
    static const char *const forms[] = {"", "Batched", "StridedBatched"};
    static void *_Atomic slots[RH_BLAS_VARIANTS][2];
    if (rh_blas_is_classic(call))
        return rh_blas_find(call, RH_CUBLAS, variant);
    if (call->routine != RH_BLAS_GEMM || (call->type == RH_I8 && !suits_bytes(call)))
        return NULL;
    bool fits = rh_blas_fits_32_bits(call);
    return rh_provider_find(RH_CUBLAS, &slots[variant][fits], "cublasGemm%sEx%s", forms[variant], fits ? "" : "_64");
}

/* rocBLAS's complex numbers are aligned only as their parts are. */
static bool is_misaligned(const struct rh_blas_call *call)
{
    uintptr_t bits = (uintptr_t)call->alpha.address | (uintptr_t)call->beta.address;
    bits = rh_is_complex(call->alpha.type) ? bits : 0;
    for (int i = 0; i < RH_BLAS_ARRAYS; i++)
        bits |= call->arrays[i].is_list ? 0 : (uintptr_t)call->arrays[i].address;
    if (rh_is_complex(call->result.type) && !call->answers_host)
        bits |= (uintptr_t)call->result.address;
    return rh_is_complex(call->type) && bits % rh_size_of(call->type);
}

/* Whether cuBLAS would refuse what rocBLAS allows, or do something else with it. */
static bool is_unusual(const struct rh_blas_call *call)
{
    bool is_unusual = is_misaligned(call) || (rh_blas_takes(call, 'a') && rh_scalar_is(&call->alpha, 0));
    for (const char *letter = "ABCxyP"; *letter; letter++) {
        const struct rh_array *array = *letter == 'x'   ? &call->x
                                       : *letter == 'y' ? &call->y
                                                        : &call->arrays[*letter == 'P' ? 0 : *letter - 'A'];
        is_unusual |= rh_blas_takes(call, *letter) && (!array->address || (!array->ld && *letter != 'P'));
    }
    return is_unusual;
}

static bool has_lists(const struct rh_blas_call *call)
{
    bool has_lists = false;
    for (int i = 0; i < RH_BLAS_ARRAYS; i++)
        has_lists |= call->arrays[i].is_list && call->arrays[i].address;
    return has_lists;
}

bool rh_cublas_add(struct rh_job *job, struct rh_blas_call *call)
{
    if (is_unusual(call) || (!rh_blas_is_classic(call) && call->routine != RH_BLAS_GEMM))
        return false;
    if (!rh_job_note(job, rh_provider_open(RH_CUBLAS, call->name)))
        return true;
    bool is_listed = has_lists(call), solves = rh_routine_of(call)->kind == RH_KIND_SOLVE_VECTOR;
    bool is_batch = is_listed || call->batch > 1;
    struct task task = {.variant = !is_batch                                    ? RH_PLAIN
                                   : is_listed || call->routine == RH_BLAS_TRSM ? RH_LISTED
                                                                                : RH_STRIDED};
    /* Its batched solves are for small matrices. */
    if (call->routine == RH_BLAS_TRSM && !is_listed && call->batch <= FEW_ITEMS)
        task.variant = RH_PLAIN;
    if (!(task.function = find(call, task.variant))) {
        bool pays = rh_blas_work(call) >= (solves ? LARGE_SOLVE * (double)call->batch : LARGE_ITEM) ||
                    (!is_listed && call->batch <= FEW_ITEMS);
        task.variant = RH_PLAIN;
        if (!is_batch || !pays || !(task.function = find(call, RH_PLAIN)))
            return false;
    }
    task.call = *call;
    for (struct rh_array *array = task.call.arrays;
         task.variant == RH_LISTED && array < task.call.arrays + RH_BLAS_ARRAYS; array++)
        if (array->address)
            *array = rh_blas_listed(job, *array, call->batch);
    rh_job_submit(job,
                  (struct rh_routine){
                      .run = run, .arguments = &task, .size = sizeof task, .needs_host = is_listed && !task.variant},
                  rh_is_reduction(call) && call->answers_host);
    return true;
}
