/* Finds the GPUs, and gathers the back end's table. */
#include <stdio.h>
#include <string.h>

#include "backend/amd/amd.h"
#include "util/log.h"

enum { OLDEST_MAJOR = 9, USUAL_STACK_SIZE = 1024 };

struct rh_amd_gpu rh_amd_gpus[RH_MAX_DEVICES];
int rh_amd_gpu_count;

struct census {
    rocr_agent host;
    char unusable[64]; /* a chip's name */
};

static rocr_status count_agent(rocr_agent agent, void *context)
{
    struct census *census = context;
    uint32_t kind;
    char name[sizeof census->unusable] = "";
    rocr_status status = rh_rocr.agent_get_info(agent, ROCR_AGENT_KIND, &kind);
    if (!status && kind == ROCR_KIND_HOST && !census->host)
        census->host = agent;
    if (status || kind != ROCR_KIND_GPU || (status = rh_rocr.agent_get_info(agent, ROCR_AGENT_NAME, name)))
        return status;
    const struct rh_chip *chip = rh_chip_named(name);
    if (!chip || strcmp(chip->name, name) != 0 || chip->major < OLDEST_MAJOR) {
        memcpy(census->unusable, name, sizeof name);
    } else if (rh_amd_gpu_count < RH_MAX_DEVICES) {
        rh_amd_gpus[rh_amd_gpu_count].agent = agent;
        rh_amd_gpus[rh_amd_gpu_count++].chip = chip;
    }
    return ROCR_SUCCESS;
}

static hipError_t set_up(struct rh_amd_gpu *gpu, rocr_agent host)
{
    pthread_mutex_init(&gpu->lock, NULL);
    pthread_mutex_init(&gpu->cooperating, NULL);
    gpu->stack_size = USUAL_STACK_SIZE;
    return rh_amd_find_pools(gpu, host);
}

static int probe(char *reason, size_t reason_size)
{
    struct census census = {0};
    if (!rh_rocr_load(reason, reason_size))
        return 0;
    hipError_t err = RH_HSA(iterate_agents, count_agent, &census);
    if (*census.unusable)
        snprintf(reason, reason_size, "Rosehip cannot compile for the GPU's chip, %s", census.unusable);
    else
        snprintf(reason, reason_size, "AMD's runtime sees no GPU");
    if (!err && !rh_amd_gpu_count)
        return *census.unusable ? RH_DEVICES_UNUSABLE : 0;
    if (*census.unusable)
        rh_log_error("leaving out a GPU: %s", reason);
    if (!rh_rocr_is_recent(reason, reason_size))
        return RH_DEVICES_UNUSABLE;
    for (int i = 0; !err && i < rh_amd_gpu_count; i++)
        err = set_up(&rh_amd_gpus[i], census.host);
    if (!err && !rh_amd_watch_memory())
        return rh_amd_gpu_count;
    snprintf(reason, reason_size, "AMD's runtime could not set the GPU up");
    return RH_DEVICES_UNUSABLE;
}

static hipError_t open_gpu(int index, struct rh_hardware_info *info, struct rh_hardware **hardware)
{
    *hardware = (struct rh_hardware *)&rh_amd_gpus[index];
    return rh_amd_describe(&rh_amd_gpus[index], info);
}

static hipError_t reset(struct rh_hardware *hardware)
{
    struct rh_amd_gpu *gpu = rh_amd_gpu_of(hardware);
    gpu->stack_size = USUAL_STACK_SIZE;
    gpu->schedule = hipDeviceScheduleAuto;
    return rh_amd_recover(gpu);
}

static hipError_t set_stack_size(struct rh_hardware *hardware, size_t size)
{
    struct rh_amd_gpu *gpu = rh_amd_gpu_of(hardware);
    if (size > RH_AMD_WAVE_SCRATCH / gpu->chip->warp_size)
        return hipErrorInvalidValue;
    gpu->stack_size = size;
    return hipSuccess;
}

static hipError_t get_stack_size(struct rh_hardware *hardware, size_t *size)
{
    *size = rh_amd_gpu_of(hardware)->stack_size;
    return hipSuccess;
}

static hipError_t set_schedule(struct rh_hardware *hardware, unsigned schedule)
{
    rh_amd_gpu_of(hardware)->schedule = schedule;
    return hipSuccess;
}

const struct rh_backend rh_amd_backend = {
    .name = "amd",
    .caveat = "Rosehip's back end for AMD's GPUs has run only on an emulator",
    .probe = probe,
    .open = open_gpu,
    .reset = reset,
    .set_stack_size = set_stack_size,
    .get_stack_size = get_stack_size,
    .set_schedule = set_schedule,
    .memory_info = rh_amd_memory_info,
    .allocate = rh_amd_allocate,
    .allocate_coherent = rh_amd_allocate_coherent,
    .free = rh_amd_free,
    .pin = rh_amd_pin,
    .unpin = rh_amd_unpin,
    .can_reach_peer = rh_amd_can_reach_peer,
    .set_peer_access = rh_amd_set_peer_access,
    .export_memory = rh_amd_export_memory,
    .import_memory = rh_amd_import_memory,
    .close_memory = rh_amd_close_memory,
    .virtual_memory = &rh_amd_virtual_memory,
    .queue_create = rh_amd_queue_create,
    .queue_limit = rh_amd_queue_limit,
    .queue_destroy = rh_amd_queue_destroy,
    .submit = rh_amd_submit,
    .queue_wait = rh_amd_queue_wait,
    .marker_create = rh_amd_marker_create,
    .marker_destroy = rh_amd_marker_destroy,
    .marker_wait = rh_amd_marker_wait,
    .marker_elapsed = rh_amd_marker_elapsed,
    .program_load = rh_amd_program_load,
    .program_unload = rh_amd_program_unload,
    .occupancy = rh_amd_occupancy,
};
