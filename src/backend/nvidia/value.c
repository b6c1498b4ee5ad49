/* Writes a word, or waits for one, in stream order. The host does the waiting. A kernel that did would keep a full grid
 * from fitting, and the driver's own wait holds up every stream that shares its channel. */
#include "backend/nvidia/nvidia.h"

enum { READS_PER_CHECK = 128 };

hipError_t rh_gpu_write_value(CUstream stream, const struct rh_value *value)
{
    if (value->kind == RH_MEMORY_MANAGED) /* which the driver's own write refuses */
        return RH_CU(MemcpyAsync, value->address, (void *)&value->value, value->size, stream);
    return value->size == 4 ? RH_CU(StreamWriteValue32, stream, value->address, (uint32_t)value->value, 0)
                            : RH_CU(StreamWriteValue64, stream, value->address, value->value, 0);
}

struct reader {
    struct rh_gpu *gpu;
    CUstream stream;
    unsigned turn;
};

/* A kernel that was to write the value may have failed. */
static int read_word(void *context, const struct rh_value *value, uint64_t *word)
{
    struct reader *reader = context;
    hipError_t err = reader->gpu->fault;
    if (value->kind == RH_MEMORY_PINNED)
        *word = rh_value_read(value);
    else if (!err)
        err = RH_CU(MemcpyAsync, word, value->address, value->size, reader->stream);
    if (!err && (value->kind != RH_MEMORY_PINNED || ++reader->turn % READS_PER_CHECK == 0))
        err = RH_CU(StreamSynchronize, reader->stream);
    return (int)err;
}

hipError_t rh_gpu_await_value(struct rh_gpu *gpu, CUstream stream, const struct rh_value *value)
{
    return rh_value_await(value, value->kind != RH_MEMORY_PINNED, read_word, &(struct reader){gpu, stream, 0});
}
