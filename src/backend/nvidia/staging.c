/* Large copies of pageable memory. The driver moves it through pinned memory on one thread, at a fraction of the bus's
 * speed. Here several threads fill or empty one pinned slot while the others travel. */
#include <stdlib.h>
#include <string.h>

#include "backend/nvidia/nvidia.h"
#include "system/workers.h"
#include "util/macros.h"

enum {
    SLOTS = 4,
    SLOT_SIZE = 2 << 20,
    PIECE_SIZE = 256 << 10,
    LEAST_SIZE = SLOT_SIZE,
    LEAST_WORKERS = 4, /* one or two are slower than the driver */
};

struct rh_gpu_staging {
    char *slots;
    CUevent arrived[SLOTS];
};

struct move {
    char *to;
    const char *from;
    size_t size;
};

static void move_piece(void *context, size_t index)
{
    const struct move *move = context;
    size_t start = index * PIECE_SIZE;
    memcpy(move->to + start, move->from + start, RH_MIN(PIECE_SIZE, move->size - start));
}

static void move_on_host(struct move move)
{
    rh_workers_each(rh_divide_up(move.size, PIECE_SIZE), move_piece, &move);
}

static struct move part_of(const struct move *whole, size_t index)
{
    size_t start = index * SLOT_SIZE;
    return (struct move){whole->to + start, whole->from + start, RH_MIN(SLOT_SIZE, whole->size - start)};
}

static char *slot_for(const struct rh_gpu_staging *staging, size_t index)
{
    return staging->slots + index % SLOTS * SLOT_SIZE;
}

static hipError_t send(const struct rh_gpu_staging *staging, CUstream stream, size_t index, struct move move)
{
    hipError_t err = RH_CU(MemcpyAsync, move.to, (void *)move.from, move.size, stream);
    return err ? err : RH_CU(EventRecord, staging->arrived[index % SLOTS], stream);
}

static hipError_t upload(const struct rh_gpu_staging *staging, CUstream stream, const struct move *whole)
{
    /* What the stream has yet to do may write the source. */
    hipError_t err = RH_CU(StreamSynchronize, stream);
    for (size_t i = 0; !err && i < rh_divide_up(whole->size, SLOT_SIZE); i++) {
        struct move part = part_of(whole, i);
        if (i >= SLOTS && (err = RH_CU(EventSynchronize, staging->arrived[i % SLOTS])))
            break;
        move_on_host((struct move){slot_for(staging, i), part.from, part.size});
        err = send(staging, stream, i, (struct move){part.to, slot_for(staging, i), part.size});
    }
    return err;
}

static hipError_t download(const struct rh_gpu_staging *staging, CUstream stream, const struct move *whole)
{
    hipError_t err = hipSuccess;
    size_t count = rh_divide_up(whole->size, SLOT_SIZE);
    for (size_t i = 0, sent = 0; !err && i < count; i++) {
        for (; !err && sent < RH_MIN(i + SLOTS, count); sent++) {
            struct move part = part_of(whole, sent);
            err = send(staging, stream, sent, (struct move){slot_for(staging, sent), part.from, part.size});
        }
        struct move part = part_of(whole, i);
        if (!err && !(err = RH_CU(EventSynchronize, staging->arrived[i % SLOTS])))
            move_on_host((struct move){part.to, slot_for(staging, i), part.size});
    }
    return err;
}

static struct rh_gpu_staging *make_staging(void)
{
    struct rh_gpu_staging *staging = calloc(1, sizeof *staging);
    size_t made = 0;
    while (staging && made < SLOTS && !RH_CU(EventCreate, &staging->arrived[made], CU_EVENT_DISABLE_TIMING))
        made++;
    if (made == SLOTS && !RH_CU(MemHostAlloc, (void **)&staging->slots, (size_t)SLOTS * SLOT_SIZE, 0))
        return staging;
    while (made)
        rh_cuda.EventDestroy(staging->arrived[--made]);
    free(staging);
    return NULL;
}

/* What Rosehip takes for pageable may be device memory that a CUDA library allocated. */
static bool is_plain_memory(const struct rh_region *region)
{
    unsigned type;
    return region->kind == RH_MEMORY_PAGEABLE &&
           rh_cuda.PointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, region->address) != CUDA_SUCCESS;
}

bool rh_gpu_stage(struct rh_gpu *gpu, CUstream stream, const struct rh_copy *copy, hipError_t *status)
{
    struct move whole = {copy->to.address, copy->from.address, rh_copy_contiguous_size(copy)};
    bool uploads = copy->to.kind == RH_MEMORY_DEVICE;
    if (whole.size < LEAST_SIZE || (!uploads && copy->from.kind != RH_MEMORY_DEVICE) ||
        rh_worker_count() < LEAST_WORKERS || !is_plain_memory(uploads ? &copy->from : &copy->to) ||
        atomic_flag_test_and_set(&gpu->is_staging))
        return false;
    bool stages = gpu->staging || (gpu->staging = make_staging());
    if (stages) {
        hipError_t err = uploads ? upload(gpu->staging, stream, &whole) : download(gpu->staging, stream, &whole);
        hipError_t ended = RH_CU(StreamSynchronize, stream);
        *status = err ? err : ended;
    }
    atomic_flag_clear(&gpu->is_staging);
    return stages;
}
