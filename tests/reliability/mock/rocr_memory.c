/* The mock's memory. */
#include <pthread.h>
#include <search.h>
#include <sys/mman.h>

#include "rocr.h"

struct piece {
    char *start, *bytes; /* for the GPUs, and for the host */
    size_t size;
    rocr_pool pool;
    uint32_t agents;
    bool is_locked;
    struct piece *next; /* that is locked */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *pieces;
static struct piece *locked;
static _Atomic size_t used[32];

static int compare(const void *first, const void *second)
{
    const struct piece *a = first, *b = second;
    return a->start + a->size <= b->start ? -1 : b->start + b->size <= a->start;
}

static struct piece *find(const void *address)
{
    pthread_mutex_lock(&lock);
    struct piece **found = tfind(&(struct piece){.start = (char *)address, .size = 1}, &pieces, compare);
    struct piece *piece = found ? *found : NULL;
    pthread_mutex_unlock(&lock);
    return piece;
}

static char *map(size_t size, int protection)
{
    char *start = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    INSIST(start != MAP_FAILED);
    return start;
}

static void *add(struct piece piece)
{
    struct piece *made = malloc(sizeof *made);
    INSIST(made);
    *made = piece;
    pthread_mutex_lock(&lock);
    INSIST(tsearch(made, &pieces, compare));
    if (made->is_locked) {
        made->next = locked;
        locked = made;
    }
    pthread_mutex_unlock(&lock);
    return piece.start;
}

static void drop(struct piece *piece)
{
    pthread_mutex_lock(&lock);
    tdelete(piece, &pieces, compare);
    pthread_mutex_unlock(&lock);
    munmap(piece->start, piece->size);
    free(piece);
}

void *mock_reach(rocr_agent gpu, const void *address, size_t size)
{
    const struct piece *piece = find(address);
    INSIST(piece && piece->agents >> gpu & 1);
    size_t offset = (size_t)((const char *)address - piece->start);
    INSIST(size <= piece->size - offset);
    return piece->bytes + offset;
}

rocr_pool mock_pool_of(const void *address)
{
    const struct piece *piece = find(address);
    return piece ? piece->pool : 0;
}

size_t mock_memory_used(rocr_agent gpu)
{
    return used[gpu];
}

rocr_status hsa_amd_agent_iterate_memory_pools(rocr_agent agent, rocr_status (*visit)(rocr_pool, void *), void *context)
{
    for (int kind = 0; kind < POOL_KINDS; kind++)
        if (kind != (agent == HOST ? SHARED : ARGUMENTS))
            INSIST(!visit(agent * POOL_KINDS + kind, context));
    return ROCR_SUCCESS;
}

rocr_status hsa_amd_memory_pool_get_info(rocr_pool pool, int attribute, void *value)
{
    static const uint32_t flags[POOL_KINDS] = {ROCR_POOL_COARSE, ROCR_POOL_FINE,
                                               ROCR_POOL_FINE | ROCR_POOL_FOR_ARGUMENTS};
    bool is_shared = pool % POOL_KINDS == SHARED;
    switch (attribute) {
    case ROCR_POOL_SEGMENT:
        return GIVE(uint32_t, value, is_shared ? ROCR_SEGMENT_GROUP : ROCR_SEGMENT_GLOBAL);
    case ROCR_POOL_FLAGS:
        return GIVE(uint32_t, value, flags[pool % POOL_KINDS]);
    case ROCR_POOL_ALLOCATES:
        return GIVE(bool, value, !is_shared);
    case ROCR_POOL_SIZE:
        return GIVE(size_t, value, is_shared ? MOCK_SHARED : MOCK_MEMORY);
    default:
        return GIVE(size_t, value, 4096);
    }
}

static bool may_reach(rocr_agent agent, rocr_pool pool)
{
    return pool / POOL_KINDS == HOST || pool / POOL_KINDS == agent ||
           (agent != HOST && !mock_setting("MOCK_STRANGERS", 0));
}

rocr_status hsa_amd_agent_memory_pool_get_info(rocr_agent agent, rocr_pool pool, int attribute, void *value)
{
    if (attribute == ROCR_LINK_DETAILS)
        return GIVE(struct rocr_link, value, ((struct rocr_link){.has_atomics_32 = true, .has_atomics_64 = true}));
    return GIVE(uint32_t, value, may_reach(agent, pool));
}

rocr_status hsa_amd_memory_pool_allocate(rocr_pool pool, size_t size, uint32_t flags, void **address)
{
    rocr_agent owner = pool / POOL_KINDS;
    INSIST(size && !flags);
    if (size > MOCK_MEMORY - used[owner])
        return ROCR_OUT_OF_RESOURCES;
    used[owner] += size;
    char *bytes = map(size, PROT_READ | PROT_WRITE), *start = owner == HOST ? bytes : map(size, PROT_NONE);
    return GIVE(void *, address, add((struct piece){start, bytes, size, pool, 1u << owner, false, NULL}));
}

rocr_status hsa_amd_memory_pool_free(void *address)
{
    struct piece *piece = find(address);
    INSIST(piece && piece->start == address && !piece->is_locked);
    used[piece->pool / POOL_KINDS] -= piece->size;
    if (piece->bytes != piece->start)
        munmap(piece->bytes, piece->size);
    drop(piece);
    return ROCR_SUCCESS;
}

static uint32_t set_of(uint32_t count, const rocr_agent *agents, rocr_pool pool)
{
    uint32_t set = 1u << pool / POOL_KINDS;
    for (uint32_t i = 0; i < count; i++) {
        INSIST(may_reach(agents[i], pool));
        set |= 1u << agents[i];
    }
    return set;
}

rocr_status hsa_amd_agents_allow_access(uint32_t count, const rocr_agent *agents, const uint32_t *flags,
                                        const void *address)
{
    struct piece *piece = find(address);
    INSIST(piece && piece->start == address && count && !flags);
    return GIVE(uint32_t, &piece->agents, set_of(count, agents, piece->pool));
}

// NOLINTNEXTLINE(readability-non-const-parameter): as ROCr declares it
rocr_status hsa_amd_memory_lock_to_pool(void *host, size_t size, rocr_agent *agents, int count, rocr_pool pool,
                                        uint32_t flags, void **device)
{
    INSIST(pool == HOST * POOL_KINDS + FINE && !flags);
    struct piece piece = {map(size, PROT_NONE), host, size, pool, set_of((uint32_t)count, agents, pool), true, NULL};
    return GIVE(void *, device, add(piece));
}

rocr_status hsa_amd_memory_unlock(void *host)
{
    pthread_mutex_lock(&lock);
    struct piece **link = &locked;
    while (*link && (*link)->bytes != host)
        link = &(*link)->next;
    struct piece *piece = *link;
    INSIST(piece);
    *link = piece->next;
    pthread_mutex_unlock(&lock);
    drop(piece);
    return ROCR_SUCCESS;
}

rocr_status hsa_amd_pointer_info(const void *address, struct rocr_pointer *info, void *(*allocate)(size_t),
                                 uint32_t *count, void *agents) // NOLINT(readability-non-const-parameter)
{
    const struct piece *piece = find(address);
    INSIST(info->own_size == sizeof *info && !allocate && !count && !agents);
    if (piece)
        *info = (struct rocr_pointer){.type = piece->is_locked ? ROCR_POINTER_LOCKED : ROCR_POINTER_ALLOCATED,
                                      .device_start = piece->start,
                                      .host_start = piece->bytes,
                                      .size = piece->size,
                                      .owner = piece->pool / POOL_KINDS};
    return ROCR_SUCCESS;
}

rocr_status hsa_amd_ipc_memory_create(void *address, size_t size, struct rocr_share *share)
{
    (void)address, (void)size, (void)share;
    return ROCR_ERROR;
}

rocr_status hsa_amd_ipc_memory_attach(const struct rocr_share *share, size_t size, uint32_t count,
                                      const rocr_agent *agents, void **address)
{
    (void)share, (void)size, (void)count, (void)agents, (void)address;
    return ROCR_ERROR;
}

rocr_status hsa_amd_ipc_memory_detach(void *address)
{
    (void)address;
    return ROCR_ERROR;
}
