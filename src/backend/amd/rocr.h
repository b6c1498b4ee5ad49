/* The part of ROCr, AMD's HSA runtime, that Rosehip uses, declared here so that building needs no ROCm. */
#ifndef RH_BACKEND_AMD_ROCR_H
#define RH_BACKEND_AMD_ROCR_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* ROCr wraps each handle in a struct, which every ABI that it runs on passes as it does the integer. */
typedef uint64_t rocr_agent, rocr_pool, rocr_signal, rocr_reader, rocr_executable, rocr_symbol, rocr_pages;
typedef int rocr_status;

enum {
    ROCR_SUCCESS = 0,
    ROCR_APERTURE_VIOLATION = 41,
    ROCR_ILLEGAL_INSTRUCTION = 42,
    ROCR_MEMORY_FAULT = 43,
    ROCR_MASK_REDUCED = 44,
    ROCR_OUT_OF_REGISTERS = 45,
    ROCR_ERROR = 0x1000,
    ROCR_INVALID_ARGUMENT = 0x1001,
    ROCR_INVALID_ALLOCATION = 0x1003,
    ROCR_OUT_OF_RESOURCES = 0x1008,
    ROCR_NOT_INITIALIZED = 0x100b,
    ROCR_INCOMPATIBLE_ARGUMENTS = 0x100d,
    ROCR_INVALID_ISA = 0x100f,
    ROCR_INVALID_CODE_OBJECT = 0x1010,
    ROCR_INVALID_SYMBOL_NAME = 0x1013,
    ROCR_EXCEPTION = 0x1016,
    ROCR_INVALID_ISA_NAME = 0x1017,
};

enum {
    ROCR_SYSTEM_TICK_RATE = 3,
    ROCR_SYSTEM_HAS_VIRTUAL_MEMORY = 0x205,

    ROCR_AGENT_NAME = 0,
    ROCR_AGENT_KIND = 17,
    ROCR_AGENT_CACHE_SIZES = 18,
    ROCR_AGENT_CLOCK = 0xa003,
    ROCR_AGENT_PCI_ADDRESS = 0xa006,
    ROCR_AGENT_MEMORY_WIDTH = 0xa007,
    ROCR_AGENT_MEMORY_CLOCK = 0xa008,
    ROCR_AGENT_PRODUCT = 0xa009,
    ROCR_AGENT_PCI_DOMAIN = 0xa00f,
    ROCR_AGENT_UUID = 0xa011,
    ROCR_AGENT_REVISION = 0xa012,
    ROCR_AGENT_COOPERATIVE_UNITS = 0xa014,
    ROCR_AGENT_AVAILABLE_MEMORY = 0xa015,
    ROCR_AGENT_TICK_RATE = 0xa016,
    ROCR_AGENT_COPY_ENGINES = 0xa10a,
    ROCR_AGENT_DIES = 0xa111,
    ROCR_AGENT_NEAREST_HOST = 0xa113,
    ROCR_AGENT_MEMORY_PROPERTIES = 0xa114,
    ROCR_KIND_HOST = 0,
    ROCR_KIND_GPU = 1,
    ROCR_MEMORY_IS_INTEGRATED = 1 << 1, /* its constant in ROCr is the number of the bit */

    ROCR_POOL_SEGMENT = 0,
    ROCR_POOL_FLAGS = 1,
    ROCR_POOL_SIZE = 2,
    ROCR_POOL_ALLOCATES = 5,
    ROCR_POOL_GRANULE = 6,
    ROCR_SEGMENT_GLOBAL = 0,
    ROCR_SEGMENT_GROUP = 3,
    ROCR_POOL_FOR_ARGUMENTS = 1,
    ROCR_POOL_FINE = 2,
    ROCR_POOL_COARSE = 4,

    ROCR_LINK_ACCESS = 0,
    ROCR_LINK_HOPS = 1,
    ROCR_LINK_DETAILS = 2,
    ROCR_ACCESS_NEVER = 0,

    ROCR_POINTER_ALLOCATED = 1,
    ROCR_POINTER_LOCKED = 2,
    ROCR_POINTER_IMPORTED = 4,
    ROCR_HOST_TO_DEVICE = 1,
    ROCR_DEVICE_TO_HOST = 2,
    ROCR_DEVICE_TO_DEVICE = 3,
    ROCR_PAGES_PINNED = 1,

    ROCR_SIGNAL_WITHOUT_INTERRUPT = 1,
    ROCR_QUEUE_MULTIPLE = 0,
    ROCR_PRIORITY_NORMAL = 1,
    ROCR_EVENT_MEMORY_FAULT = 0,
    ROCR_EVENT_HARDWARE_EXCEPTION = 1,

    ROCR_PROFILE_FULL = 1,
    ROCR_ROUNDING_DEFAULT = 0,
    ROCR_SYMBOL_KERNEL_OBJECT = 22,
};

/* A packet's first word. */
enum {
    ROCR_PACKET_DISPATCH = 2,
    ROCR_PACKET_BARRIER = 3,
    ROCR_PACKET_IN_ORDER = 1 << 8, /* the specification's barrier bit */
    ROCR_PACKET_ACQUIRES_SYSTEM = 2 << 9,
    ROCR_PACKET_RELEASES_SYSTEM = 2 << 11,
    ROCR_PACKET_THREE_AXES = 3 << 16,
};

struct rocr_dispatch {
    uint16_t workgroup[3], unused;
    uint32_t work_items[3];
    uint32_t private_size, shared_size;
    uint64_t kernel;
    void *arguments;
} __attribute__((packed, aligned(4)));

struct rocr_barrier {
    uint32_t unused;
    rocr_signal before[5];
} __attribute__((packed, aligned(4)));

struct rocr_packet {
    uint32_t header;
    union {
        struct rocr_dispatch dispatch;
        struct rocr_barrier barrier;
    };
    uint64_t unused;
    rocr_signal completion;
};
_Static_assert(sizeof(struct rocr_packet) == 64, "as in the HSA specification");

struct rocr_queue {
    uint32_t type, features;
    struct rocr_packet *packets;
    rocr_signal doorbell;
    uint32_t size, unused;
    uint64_t id;
};

struct rocr_link {
    uint32_t speeds[4];
    bool has_atomics_32, has_atomics_64, is_coherent;
    uint32_t type, distance;
};

struct rocr_pointer {
    uint32_t own_size, type;
    char *device_start, *host_start;
    size_t size;
    void *user_data;
    rocr_agent owner;
    uint32_t flags;
};

struct rocr_box {
    void *start;
    size_t row_pitch, slice_pitch;
};

struct rocr_event {
    uint32_t type;
    rocr_agent agent;
    uint64_t address; /* of a memory fault */
    uint32_t reasons;
};

struct rocr_access {
    uint32_t permissions;
    rocr_agent agent;
};

struct rocr_share {
    uint32_t words[8];
};

/* Each is its name after "hsa_", its result and its parameters. */
#define RH_ROCR_FUNCTIONS(X)                                                                                           \
    X(init, rocr_status, (void))                                                                                       \
    X(status_string, rocr_status, (rocr_status, const char **))                                                        \
    X(system_get_info, rocr_status, (int, void *))                                                                     \
    X(iterate_agents, rocr_status, (rocr_status (*)(rocr_agent, void *), void *))                                      \
    X(agent_get_info, rocr_status, (rocr_agent, int, void *))                                                          \
    X(amd_register_system_event_handler, rocr_status, (rocr_status (*)(const struct rocr_event *, void *), void *))    \
    X(amd_agent_iterate_memory_pools, rocr_status, (rocr_agent, rocr_status (*)(rocr_pool, void *), void *))           \
    X(amd_memory_pool_get_info, rocr_status, (rocr_pool, int, void *))                                                 \
    X(amd_agent_memory_pool_get_info, rocr_status, (rocr_agent, rocr_pool, int, void *))                               \
    X(amd_memory_pool_allocate, rocr_status, (rocr_pool, size_t, uint32_t, void **))                                   \
    X(amd_memory_pool_free, rocr_status, (void *))                                                                     \
    X(amd_agents_allow_access, rocr_status, (uint32_t, const rocr_agent *, const uint32_t *, const void *))            \
    X(amd_memory_lock_to_pool, rocr_status, (void *, size_t, rocr_agent *, int, rocr_pool, uint32_t, void **))         \
    X(amd_memory_unlock, rocr_status, (void *))                                                                        \
    X(amd_pointer_info, rocr_status, (const void *, struct rocr_pointer *, void *(*)(size_t), uint32_t *, void *))     \
    X(amd_ipc_memory_create, rocr_status, (void *, size_t, struct rocr_share *))                                       \
    X(amd_ipc_memory_attach, rocr_status, (const struct rocr_share *, size_t, uint32_t, const rocr_agent *, void **))  \
    X(amd_ipc_memory_detach, rocr_status, (void *))                                                                    \
    X(amd_memory_async_copy, rocr_status,                                                                              \
      (void *, rocr_agent, const void *, rocr_agent, size_t, uint32_t, const rocr_signal *, rocr_signal))              \
    X(amd_memory_async_copy_rect, rocr_status,                                                                         \
      (const struct rocr_box *, const uint32_t *, const struct rocr_box *, const uint32_t *, const uint32_t *,         \
       rocr_agent, int, uint32_t, const rocr_signal *, rocr_signal))                                                   \
    X(amd_signal_create, rocr_status, (int64_t, uint32_t, const rocr_agent *, uint64_t, rocr_signal *))                \
    X(signal_load_scacquire, int64_t, (rocr_signal))                                                                   \
    X(signal_store_screlease, void, (rocr_signal, int64_t))                                                            \
    X(queue_create, rocr_status,                                                                                       \
      (rocr_agent, uint32_t, uint32_t, void (*)(rocr_status, struct rocr_queue *, void *), void *, uint32_t, uint32_t, \
       struct rocr_queue **))                                                                                          \
    X(queue_destroy, rocr_status, (struct rocr_queue *))                                                               \
    X(queue_load_read_index_scacquire, uint64_t, (const struct rocr_queue *))                                          \
    X(queue_add_write_index_screlease, uint64_t, (const struct rocr_queue *, uint64_t))                                \
    X(amd_queue_set_priority, rocr_status, (struct rocr_queue *, int))                                                 \
    X(amd_queue_cu_set_mask, rocr_status, (const struct rocr_queue *, uint32_t, const uint32_t *))                     \
    X(amd_profiling_set_profiler_enabled, rocr_status, (struct rocr_queue *, int))                                     \
    X(amd_profiling_get_dispatch_time, rocr_status, (rocr_agent, rocr_signal, uint64_t *))                             \
    X(code_object_reader_create_from_memory, rocr_status, (const void *, size_t, rocr_reader *))                       \
    X(code_object_reader_destroy, rocr_status, (rocr_reader))                                                          \
    X(executable_create_alt, rocr_status, (int, int, const char *, rocr_executable *))                                 \
    X(executable_load_agent_code_object, rocr_status,                                                                  \
      (rocr_executable, rocr_agent, rocr_reader, const char *, void *))                                                \
    X(executable_freeze, rocr_status, (rocr_executable, const char *))                                                 \
    X(executable_get_symbol_by_name, rocr_status, (rocr_executable, const char *, const rocr_agent *, rocr_symbol *))  \
    X(executable_symbol_get_info, rocr_status, (rocr_symbol, int, void *))                                             \
    X(executable_destroy, rocr_status, (rocr_executable))

/* Those that older releases lack. */
#define RH_ROCR_LATER_FUNCTIONS(X)                                                                                     \
    X(amd_portable_close_dmabuf, rocr_status, (int))                                                                   \
    X(amd_vmem_address_reserve_align, rocr_status, (void **, size_t, uint64_t, uint64_t, uint64_t))                    \
    X(amd_vmem_address_free, rocr_status, (void *, size_t))                                                            \
    X(amd_vmem_handle_create, rocr_status, (rocr_pool, size_t, int, uint64_t, rocr_pages *))                           \
    X(amd_vmem_handle_release, rocr_status, (rocr_pages))                                                              \
    X(amd_vmem_map, rocr_status, (void *, size_t, size_t, rocr_pages, uint64_t))                                       \
    X(amd_vmem_unmap, rocr_status, (void *, size_t))                                                                   \
    X(amd_vmem_get_access, rocr_status, (void *, uint32_t *, rocr_agent))                                              \
    X(amd_vmem_set_access, rocr_status, (void *, size_t, const struct rocr_access *, size_t))                          \
    X(amd_vmem_export_shareable_handle, rocr_status, (int *, rocr_pages, uint64_t))                                    \
    X(amd_vmem_import_shareable_handle, rocr_status, (int, rocr_pages *))

struct rh_rocr {
#define RH_ROCR_MEMBER(name, result, parameters) result(*name) parameters;
    RH_ROCR_FUNCTIONS(RH_ROCR_MEMBER)
    RH_ROCR_LATER_FUNCTIONS(RH_ROCR_MEMBER)
#undef RH_ROCR_MEMBER
};

/* Valid once rh_rocr_load() has succeeded. The later functions may be NULL. */
extern struct rh_rocr rh_rocr;

/* Called once. Loads and starts ROCr, or says why it cannot and what to install. */
bool rh_rocr_load(char *reason, size_t reason_size);
/* Whether this release can run Rosehip's kernels. If not, it says why. */
bool rh_rocr_is_recent(char *reason, size_t reason_size);

const char *rh_rocr_describe(rocr_status status);
/* HIP's code for ROCr's. `call` names the function, for the log. */
hipError_t rh_rocr_translate(rocr_status status, const char *call);

static inline hipError_t rh_rocr_check(rocr_status status, const char *call)
{
    return status == ROCR_SUCCESS ? hipSuccess : rh_rocr_translate(status, call);
}

/* RH_HSA(queue_destroy, queue) calls hsa_queue_destroy, and is a hipError_t. */
#define RH_HSA(name, ...) rh_rocr_check(rh_rocr.name(__VA_ARGS__), "hsa_" #name)

#endif
