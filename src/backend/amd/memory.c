/* Allocates, pins and shares memory. A GPU's own is coarse-grained: others see it between kernels. Pinned and managed
 * memory are the host's, and fine-grained. */
#include <stdlib.h>
#include <string.h>

#include "backend/amd/amd.h"
#include "util/log.h"

struct allocation {
    struct rh_range range;
    uint32_t guests; /* the other GPUs that reach it */
    struct allocation *link;
};

struct pin {
    struct rh_range range;
    char *device_start;
};

struct share {
    struct rocr_share share;
    uint64_t whole, size; /* the first is ROCr's idea of it */
};
_Static_assert(sizeof(struct share) <= RH_SHARED_MEMORY_HANDLE_SIZE, "the core carries it");

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_range_set pins;

static uint32_t bit_of(const struct rh_amd_gpu *gpu)
{
    return 1u << (gpu - rh_amd_gpus);
}

static uint32_t list_agents(uint32_t gpus, rocr_agent agents[RH_MAX_DEVICES])
{
    uint32_t count = 0;
    for (int i = 0; i < rh_amd_gpu_count; i++)
        if (gpus >> i & 1)
            agents[count++] = rh_amd_gpus[i].agent;
    return count;
}

/* The list takes the place of any earlier one. */
static hipError_t allow(uint32_t gpus, const void *address)
{
    rocr_agent agents[RH_MAX_DEVICES];
    uint32_t count = list_agents(gpus, agents);
    return RH_HSA(amd_agents_allow_access, count, agents, NULL, address);
}

hipError_t rh_amd_memory_info(struct rh_hardware *hardware, size_t *available, size_t *total)
{
    const struct rh_amd_gpu *gpu = rh_amd_gpu_of(hardware);
    uint64_t left = 0;
    hipError_t err = RH_HSA(agent_get_info, gpu->agent, ROCR_AGENT_AVAILABLE_MEMORY, &left);
    *total = gpu->memory_size;
    *available = RH_MIN(left, *total);
    return err;
}

static hipError_t take_from(rocr_pool pool, size_t size, void **address)
{
    hipError_t err = RH_HSA(amd_memory_pool_allocate, pool, size, 0, address);
    return err == hipErrorInvalidValue ? hipErrorOutOfMemory : err; /* the size is all that can be wrong */
}

hipError_t rh_amd_allocate_host(rocr_pool pool, size_t size, void **address)
{
    hipError_t err = take_from(pool, size, address);
    if (!err && (err = allow(RH_ALL_DEVICES, *address)))
        RH_HSA(amd_memory_pool_free, *address);
    return err;
}

static hipError_t admit_locked(const struct rh_amd_gpu *owner, struct allocation *allocation, uint32_t guests)
{
    if (!(guests & ~allocation->guests))
        return hipSuccess;
    hipError_t err = allow(bit_of(owner) | allocation->guests | guests, allocation->range.start);
    if (!err)
        allocation->guests |= guests;
    return err;
}

static hipError_t allocate_device(struct rh_amd_gpu *gpu, rocr_pool pool, size_t size, void **address)
{
    struct allocation *allocation = malloc(sizeof *allocation);
    hipError_t err = allocation ? take_from(pool, size, address) : hipErrorOutOfMemory;
    if (!err) {
        *allocation = (struct allocation){.range = {*address, size}};
        pthread_mutex_lock(&lock);
        if (!(err = admit_locked(gpu, allocation, gpu->peers)))
            err = rh_range_insert(&gpu->allocations, &allocation->range);
        pthread_mutex_unlock(&lock);
        if (err)
            RH_HSA(amd_memory_pool_free, *address);
    }
    if (err)
        free(allocation);
    return err;
}

hipError_t rh_amd_allocate(struct rh_hardware *hardware, enum rh_memory_kind kind, size_t size, void **address)
{
    struct rh_amd_gpu *gpu = rh_amd_gpu_of(hardware);
    return kind == RH_MEMORY_DEVICE ? allocate_device(gpu, gpu->device_pool, size, address)
                                    : rh_amd_allocate_host(gpu->host_pool, size, address);
}

hipError_t rh_amd_allocate_coherent(struct rh_hardware *hardware, size_t size, void **address)
{
    struct rh_amd_gpu *gpu = rh_amd_gpu_of(hardware);
    if (gpu->coherent_pool)
        return allocate_device(gpu, gpu->coherent_pool, size, address);
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_warned))
        rh_log_error("AMD's runtime offers no fine-grained memory on this GPU, so the host's takes its place, which is "
                     "slower; HSA_FORCE_FINE_GRAIN_PCIE=1 may give the GPU some");
    return rh_amd_allocate_host(gpu->host_pool, size, address);
}

static void forget(struct rh_range_set *set, const void *address)
{
    pthread_mutex_lock(&lock);
    struct rh_range *range = rh_range_find(set, address, 1);
    if (range)
        rh_range_remove(set, range);
    pthread_mutex_unlock(&lock);
    free(range);
}

void rh_amd_free(struct rh_hardware *hardware, enum rh_memory_kind kind, void *address, size_t size)
{
    (void)size;
    if (kind == RH_MEMORY_DEVICE)
        forget(&rh_amd_gpu_of(hardware)->allocations, address);
    RH_HSA(amd_memory_pool_free, address);
}

hipError_t rh_amd_lock_pages(const struct rh_amd_gpu *gpu, void *host, size_t size, void **device)
{
    rocr_agent agents[RH_MAX_DEVICES];
    uint32_t count = list_agents(RH_ALL_DEVICES, agents);
    rocr_status status = rh_rocr.amd_memory_lock_to_pool(host, size, agents, (int)count, gpu->host_pool, 0, device);
    return status == ROCR_ERROR ? hipErrorInvalidValue : rh_rocr_check(status, "hsa_amd_memory_lock_to_pool");
}

hipError_t rh_amd_pin(struct rh_hardware *hardware, void *host, size_t size, unsigned flags, void **device)
{
    (void)flags;
    struct pin *pin = malloc(sizeof *pin);
    hipError_t err = pin ? rh_amd_lock_pages(rh_amd_gpu_of(hardware), host, size, device) : hipErrorOutOfMemory;
    if (!err) {
        *pin = (struct pin){{host, size}, *device};
        pthread_mutex_lock(&lock);
        err = rh_range_insert(&pins, &pin->range);
        pthread_mutex_unlock(&lock);
        if (err)
            RH_HSA(amd_memory_unlock, host);
    }
    if (err)
        free(pin);
    return err == hipErrorAlreadyMapped ? hipErrorHostMemoryAlreadyRegistered : err;
}

void rh_amd_unpin(struct rh_hardware *hardware, void *host)
{
    (void)hardware;
    forget(&pins, host);
    RH_HSA(amd_memory_unlock, host);
}

void *rh_amd_device_address(void *host)
{
    pthread_mutex_lock(&lock);
    const struct pin *pin = rh_range_find(&pins, host, 1);
    void *address = pin ? pin->device_start + ((char *)host - pin->range.start) : host;
    pthread_mutex_unlock(&lock);
    return address;
}

static bool can_reach(const struct rh_amd_gpu *guest, const struct rh_amd_gpu *owner)
{
    uint32_t access = ROCR_ACCESS_NEVER;
    rh_rocr.amd_agent_memory_pool_get_info(guest->agent, owner->device_pool, ROCR_LINK_ACCESS, &access);
    return access != ROCR_ACCESS_NEVER;
}

bool rh_amd_can_reach_peer(struct rh_hardware *hardware, struct rh_hardware *peer)
{
    return can_reach(rh_amd_gpu_of(hardware), rh_amd_gpu_of(peer));
}

bool rh_amd_admit(struct rh_amd_gpu *owner, const void *address, struct rh_amd_gpu *guest)
{
    pthread_mutex_lock(&lock);
    struct allocation *allocation = can_reach(guest, owner) ? rh_range_find(&owner->allocations, address, 1) : NULL;
    bool is_open = allocation && !admit_locked(owner, allocation, bit_of(guest));
    pthread_mutex_unlock(&lock);
    return is_open;
}

static bool is_any(const void *member, const void *context)
{
    (void)member;
    (void)context;
    return true;
}

/* What is open stays so, since copies rely on it too. */
hipError_t rh_amd_set_peer_access(struct rh_hardware *hardware, struct rh_hardware *peer, bool enabled)
{
    struct rh_amd_gpu *guest = rh_amd_gpu_of(hardware), *owner = rh_amd_gpu_of(peer);
    hipError_t err = !enabled || can_reach(guest, owner) ? hipSuccess : hipErrorPeerAccessUnsupported;
    pthread_mutex_lock(&lock);
    struct allocation *allocation =
        enabled ? rh_range_collect(&owner->allocations, is_any, NULL, offsetof(struct allocation, link)) : NULL;
    for (; allocation && !err; allocation = allocation->link)
        err = admit_locked(owner, allocation, bit_of(guest));
    if (!err)
        owner->peers = enabled ? owner->peers | bit_of(guest) : owner->peers & ~bit_of(guest);
    pthread_mutex_unlock(&lock);
    return err;
}

hipError_t rh_amd_export_memory(struct rh_hardware *hardware, void *address, size_t size,
                                char handle[RH_SHARED_MEMORY_HANDLE_SIZE])
{
    (void)hardware;
    struct rocr_pointer found = {.own_size = sizeof found};
    hipError_t err = RH_HSA(amd_pointer_info, address, &found, NULL, NULL, NULL);
    struct share share = {.whole = found.size, .size = size};
    if (err || (err = RH_HSA(amd_ipc_memory_create, address, share.whole, &share.share)))
        return err;
    memset(handle, 0, RH_SHARED_MEMORY_HANDLE_SIZE);
    memcpy(handle, &share, sizeof share);
    return hipSuccess;
}

hipError_t rh_amd_import_memory(struct rh_hardware *hardware, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE],
                                void **address, size_t *size)
{
    const struct rh_amd_gpu *gpu = rh_amd_gpu_of(hardware);
    struct share share;
    rocr_agent agents[RH_MAX_DEVICES];
    memcpy(&share, handle, sizeof share);
    *size = share.size;
    pthread_mutex_lock(&lock);
    uint32_t count = list_agents(bit_of(gpu) | gpu->peers, agents);
    pthread_mutex_unlock(&lock);
    return RH_HSA(amd_ipc_memory_attach, &share.share, share.whole, count, agents, address);
}

void rh_amd_close_memory(struct rh_hardware *hardware, void *address, size_t size)
{
    (void)hardware;
    (void)size;
    RH_HSA(amd_ipc_memory_detach, address);
}
