/* The CPU as a device: its table, its description and its programs. */
#include <stdio.h>
#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "system/workers.h"
#include "util/log.h"
#include "util/macros.h"

/* The limits of AMD's GPUs, so that what runs here fits there. A multiprocessor is a worker. */
enum { SHARED_MEMORY = 64 << 10, RESIDENT_THREADS = 2048, REGISTERS = 65536 };
enum { MAX_DEVICES = 16, NANOSECOND_KILOHERTZ = 1000000 };

static struct rh_cpu_device devices[MAX_DEVICES];

static int probe(char *reason, size_t reason_size)
{
    const char *text = getenv("ROSEHIP_CPU_DEVICES");
    if (!text || !*text)
        return 1;
    char *end;
    long count = strtol(text, &end, 10);
    if (!*end && count >= 1 && count <= MAX_DEVICES)
        return (int)count;
    snprintf(reason, reason_size, "ROSEHIP_CPU_DEVICES is \"%s\", which is not a number from 1 to %d", text,
             MAX_DEVICES);
    return 0;
}

static void describe(int index, hipDeviceProp_t *properties)
{
    const struct rh_machine *machine = rh_machine();
    char uuid[32];
    snprintf(uuid, sizeof uuid, "rosehip-cpu-%04d", index);
    memcpy(properties->uuid.bytes, uuid, sizeof properties->uuid.bytes);
    snprintf(properties->name, sizeof properties->name, "CPU: %s", machine->name);
    properties->pciDomainID = 0xffff; /* no real device's, and each has an address of its own */
    properties->pciBusID = index;
    properties->major = 9; /* programs ask in order to learn whether features are there, and they are */
    properties->multiProcessorCount = (int)rh_worker_count();
    properties->clockRate = properties->clockInstructionRate = NANOSECOND_KILOHERTZ;
    properties->totalGlobalMem = machine->memory_size;
    properties->l2CacheSize = (int)RH_MIN(machine->cache_size, INT_MAX);
    properties->sharedMemPerBlock = properties->sharedMemPerBlockOptin = SHARED_MEMORY;
    properties->sharedMemPerMultiprocessor = properties->maxSharedMemoryPerMultiProcessor = SHARED_MEMORY;
    properties->regsPerBlock = properties->regsPerMultiprocessor = REGISTERS;
    properties->maxThreadsPerMultiProcessor = RESIDENT_THREADS;
    properties->maxBlocksPerMultiProcessor = RH_ENGINE_RESIDENT_BLOCKS;
    properties->singleToDoublePrecisionPerfRatio = 2;
    properties->asyncEngineCount = 2;
    properties->cooperativeLaunch = properties->cooperativeMultiDeviceLaunch = properties->computePreemptionSupported =
        1;
    properties->cooperativeMultiDeviceUnmatchedFunc = properties->cooperativeMultiDeviceUnmatchedSharedMem = 1;
    properties->cooperativeMultiDeviceUnmatchedGridDim = properties->cooperativeMultiDeviceUnmatchedBlockDim = 1;
    properties->globalL1CacheSupported = properties->localL1CacheSupported = 1;
    properties->concurrentManagedAccess = properties->directManagedMemAccessFromHost = 1;
    properties->hostNativeAtomicSupported = properties->canUseHostPointerForRegisteredMem = 1;
    properties->hostRegisterReadOnlySupported = properties->isLargeBar = 1;
}

static hipError_t open_device(int index, struct rh_hardware_info *info, struct rh_hardware **hardware)
{
    rh_engine_target(&info->target);
    describe(index, &info->properties);
    info->identity = rh_engine_processor_identity();
    info->wall_clock_rate = NANOSECOND_KILOHERTZ;
    info->least_priority = 1;
    info->greatest_priority = -1;
    info->page_size = rh_page_size();
    info->host_addressable = info->has_fine_grain = true;
    *hardware = (struct rh_hardware *)&devices[index];
    return hipSuccess;
}

static hipError_t reset(struct rh_hardware *hardware)
{
    ((struct rh_cpu_device *)hardware)->fault = hipSuccess;
    if (rh_check_kinds)
        rh_check_reset_heap();
    return hipSuccess;
}

static hipError_t memory_info(struct rh_hardware *hardware, size_t *available, size_t *total)
{
    (void)hardware;
    *available = rh_pages_available();
    *total = rh_machine()->memory_size;
    return hipSuccess;
}

static hipError_t allocate(struct rh_hardware *hardware, enum rh_memory_kind kind, size_t size, void **address)
{
    (void)hardware;
    return rh_pages_allocate(size, kind != RH_MEMORY_DEVICE, address);
}

static void free_memory(struct rh_hardware *hardware, enum rh_memory_kind kind, void *address, size_t size)
{
    (void)hardware, (void)kind;
    rh_pages_free(address, size);
}

static hipError_t program_load(struct rh_hardware *hardware, const struct rh_program_source *source,
                               struct rh_program_info *info, struct rh_program **result)
{
    (void)hardware;
    struct rh_cpu_program *program = malloc(sizeof *program);
    if (!program)
        return hipErrorOutOfMemory;
    *program = (struct rh_cpu_program){.name = source->name,
                                       .static_shared = source->code->info.static_shared,
                                       .uses_services = source->code->info.uses_services,
                                       .is_logged = rh_log_enabled("jit")};
    enum rh_engine_status status = rh_engine_load(source->code, source->name, source->data, &program->code);
    if (status == RH_ENGINE_OK && rh_check_kinds && !(program->check = rh_engine_checks(program->code, source->name))) {
        rh_engine_unload(program->code);
        status = RH_ENGINE_OUT_OF_MEMORY;
    }
    if (status != RH_ENGINE_OK) {
        free(program);
        return status == RH_ENGINE_OUT_OF_MEMORY ? hipErrorOutOfMemory : hipErrorNoBinaryForGpu;
    }
    if (program->check)
        rh_check_bind_kernel(program->check, source->data);
    *info = (struct rh_program_info){
        .max_threads = 1024, .private_size = source->code->info.private_size, .binary_version = 90, .ptx_version = 90};
    *result = (struct rh_program *)program;
    return hipSuccess;
}

static void program_unload(struct rh_hardware *hardware, struct rh_program *program)
{
    (void)hardware;
    rh_engine_unload(((struct rh_cpu_program *)program)->code);
    free(program);
}

static hipError_t occupancy(struct rh_hardware *hardware, struct rh_program *program, int threads,
                            size_t dynamic_shared, int *blocks)
{
    (void)hardware;
    /* A block that needs more than is usual, as one chip allows, has a multiprocessor to itself. */
    size_t shared = ((struct rh_cpu_program *)program)->static_shared + dynamic_shared;
    *blocks = RH_MIN(RH_ENGINE_RESIDENT_BLOCKS, RESIDENT_THREADS / threads);
    if (shared)
        *blocks = RH_MIN(*blocks, (int)(SHARED_MEMORY / RH_MIN(shared, (size_t)SHARED_MEMORY)));
    return hipSuccess;
}

const struct rh_backend rh_cpu_backend = {
    .name = "cpu",
    .takes_prospects = true,
    .probe = probe,
    .open = open_device,
    .reset = reset,
    .memory_info = memory_info,
    .allocate = allocate,
    .free = free_memory,
    .export_memory = rh_cpu_export,
    .import_memory = rh_cpu_import,
    .close_memory = rh_cpu_close,
    .virtual_memory = &rh_cpu_virtual_memory,
    .queue_create = rh_cpu_queue_create,
    .queue_limit = rh_cpu_queue_limit,
    .queue_destroy = rh_cpu_queue_destroy,
    .submit = rh_cpu_submit,
    .queue_wait = rh_cpu_queue_wait,
    .marker_create = rh_cpu_marker_create,
    .marker_destroy = rh_cpu_marker_destroy,
    .marker_wait = rh_cpu_marker_wait,
    .marker_elapsed = rh_cpu_marker_elapsed,
    .program_load = program_load,
    .program_unload = program_unload,
    .occupancy = occupancy,
};
