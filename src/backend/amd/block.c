/* Blocks come from the pool that the HSA specification sets aside for kernels' arguments. Asking ROCr takes several
 * system calls, so they are kept for reuse, in a list for each power of two. */
#include <string.h>

#include "backend/amd/amd.h"

enum {
    LEAST_ORDER = 9,
    SLAB_ORDER = 16,      /* smaller ones are cut from so much, and are never freed */
    KEPT_SIZE = 64 << 20, /* beyond which the others are */
};

static void keep_locked(struct rh_amd_gpu *gpu, struct rh_amd_block block)
{
    gpu->spare_size += (size_t)1 << block.order;
    memcpy(block.bytes, &gpu->spare_blocks[block.order], sizeof(char *));
    gpu->spare_blocks[block.order] = block.bytes;
}

void rh_amd_return_block_locked(struct rh_amd_gpu *gpu, struct rh_amd_block block)
{
    if (block.bytes && block.order >= SLAB_ORDER && gpu->spare_size > KEPT_SIZE)
        RH_HSA(amd_memory_pool_free, block.bytes);
    else if (block.bytes)
        keep_locked(gpu, block);
}

void rh_amd_return_block(struct rh_amd_gpu *gpu, struct rh_amd_block block)
{
    pthread_mutex_lock(&gpu->lock);
    rh_amd_return_block_locked(gpu, block);
    pthread_mutex_unlock(&gpu->lock);
}

static hipError_t add_slab_locked(struct rh_amd_gpu *gpu, unsigned order)
{
    void *slab;
    size_t size = (size_t)1 << RH_MAX(order, SLAB_ORDER);
    hipError_t err = rh_amd_allocate_host(gpu->argument_pool, size, &slab);
    for (size_t offset = 0; !err && offset < size; offset += (size_t)1 << order)
        keep_locked(gpu, (struct rh_amd_block){(char *)slab + offset, order});
    return err;
}

hipError_t rh_amd_take_block(struct rh_amd_gpu *gpu, size_t size, struct rh_amd_block *block)
{
    unsigned order = LEAST_ORDER;
    while (order < RH_AMD_BLOCK_ORDERS && (size_t)1 << order < size)
        order++;
    if (order == RH_AMD_BLOCK_ORDERS)
        return hipErrorOutOfMemory;
    pthread_mutex_lock(&gpu->lock);
    hipError_t err = gpu->spare_blocks[order] ? hipSuccess : add_slab_locked(gpu, order);
    if (!err) {
        *block = (struct rh_amd_block){gpu->spare_blocks[order], order};
        memcpy(&gpu->spare_blocks[order], block->bytes, sizeof(char *));
        gpu->spare_size -= (size_t)1 << order;
    }
    pthread_mutex_unlock(&gpu->lock);
    return err;
}
