#include "core/device/device.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/base/checker.h"
#include "core/base/lifetime.h"
#include "core/device/visible.h"
#include "util/log.h"

struct census {
    const struct rh_backend *backend;
    bool taken;
    int count;
    char reason[512];
};

/* In order of preference. */
static struct census kinds[] = {
    {.backend = &rh_nvidia_backend}, {.backend = &rh_amd_backend}, {.backend = &rh_cpu_backend}};
static pthread_mutex_t census_lock = PTHREAD_MUTEX_INITIALIZER;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static hipError_t start_status;
static struct rh_device devices[RH_MAX_DEVICES];
static int device_count;
static _Thread_local int current;
static _Thread_local bool selected;

struct candidate {
    const struct rh_backend *backend;
    int index;
};

struct candidates {
    struct candidate list[RH_MAX_DEVICES];
    int count;
};

static int count_devices(struct census *kind)
{
    pthread_mutex_lock(&census_lock);
    if (!kind->taken)
        kind->count = kind->backend->probe(kind->reason, sizeof kind->reason);
    kind->taken = true;
    pthread_mutex_unlock(&census_lock);
    return RH_MAX(kind->count, 0);
}

static struct census *kind_named(const char *name)
{
    for (size_t i = 0; i < RH_COUNT(kinds); i++)
        if (!strcmp(kinds[i].backend->name, name))
            return &kinds[i];
    return NULL;
}

const char *rh_device_absence(const char *backend_name)
{
    struct census *kind = kind_named(backend_name);
    return !kind ? "there is no such kind of device" : count_devices(kind) ? NULL : kind->reason;
}

static void add_kind(struct candidates *candidates, struct census *kind)
{
    for (int i = 0, count = count_devices(kind); i < count && candidates->count < RH_MAX_DEVICES; i++)
        candidates->list[candidates->count++] = (struct candidate){kind->backend, i};
}

static void choose_kinds(struct candidates *candidates)
{
    const char *choice = rh_check_kinds ? rh_cpu_backend.name : getenv("ROSEHIP_DEVICE");
    bool all = choice && !strcmp(choice, "all");
    if (!choice || !*choice || all) {
        for (size_t i = 0; i < RH_COUNT(kinds) && (all || !candidates->count); i++) {
            if (kinds[i].backend->caveat)
                continue;
            add_kind(candidates, &kinds[i]);
            if (kinds[i].count == RH_DEVICES_UNUSABLE)
                rh_log_error("going on without the GPU (ROSEHIP_DEVICE=cpu does so quietly): %s", kinds[i].reason);
        }
        if (!candidates->count)
            rh_log_error("there is no device: %s", rh_device_absence(rh_cpu_backend.name));
    } else if (!kind_named(choice)) {
        rh_log_error("ROSEHIP_DEVICE is \"%s\", which is not cpu, nvidia, amd or all", choice);
    } else if (rh_device_absence(choice)) {
        rh_log_error("ROSEHIP_DEVICE asks for %s, but %s", choice, rh_device_absence(choice));
    } else {
        add_kind(candidates, kind_named(choice));
    }
}

static hipError_t open_device(struct rh_device *device, const struct candidate *candidate)
{
    device->backend = candidate->backend;
    rh_properties_init(&device->info.properties);
    rh_settings_init(&device->settings);
    hipError_t err = device->backend->open(candidate->index, &device->info, &device->hardware);
    if (!err && !device->info.host_addressable)
        rh_process_commit(); /* a GPU's driver does not survive a fork */
    return err;
}

bool rh_device_look_at(const struct rh_backend *backend, int index, struct rh_device *device)
{
    *device = (struct rh_device){0};
    return index < count_devices(kind_named(backend->name)) &&
           !open_device(device, &(struct candidate){backend, index});
}

static void start(void)
{
    struct candidates candidates = {.count = 0};
    if (rh_check_start())
        choose_kinds(&candidates);
    for (int i = 0; i < candidates.count && !start_status; i++)
        start_status = open_device(&devices[i], &candidates.list[i]);
    device_count = start_status ? 0 : rh_keep_visible(devices, candidates.count);
    if (!start_status && !device_count)
        start_status = hipErrorNoDevice;
    for (int i = 0; i < device_count; i++)
        devices[i].ordinal = i;
    if (device_count)
        rh_modules_guess(devices);
}

hipError_t rh_runtime_start(void)
{
    pthread_once(&once, start);
    return start_status ? start_status : rh_process_check();
}

static void answer_as_chip(void)
{
    for (int i = 0; i < device_count; i++)
        rh_properties_answer_as(rh_chip_settle(NULL), &devices[i].info);
}

hipError_t rh_devices_settle(const struct rh_object_list *loading, const struct rh_chip_choice **choice)
{
    static pthread_once_t answered = PTHREAD_ONCE_INIT;
    hipError_t err = rh_runtime_start();
    const struct rh_chip_choice *settled = err ? NULL : rh_chip_settle(loading);
    if (!settled)
        return err ? err : hipErrorNoDevice;
    pthread_once(&answered, answer_as_chip);
    if (choice)
        *choice = settled;
    return hipSuccess;
}

int rh_device_count(void)
{
    return rh_runtime_start() ? 0 : device_count;
}

struct rh_device *rh_device_at(int ordinal)
{
    return &devices[ordinal];
}

hipError_t rh_device_get(int ordinal, struct rh_device **device)
{
    hipError_t err = rh_runtime_start();
    if (!err && (ordinal < 0 || ordinal >= device_count))
        err = hipErrorInvalidDevice;
    *device = err ? NULL : &devices[ordinal];
    return err;
}

hipError_t rh_device_current(struct rh_device **device)
{
    return rh_device_get(current, device);
}

void rh_device_select(const struct rh_device *device)
{
    current = device->ordinal;
    selected = true;
}

void rh_device_prefer(const struct rh_device *device)
{
    current = selected ? current : device->ordinal;
}

bool rh_device_reaches(const struct rh_device *device, const struct rh_device *peer)
{
    if (device == peer)
        return true;
    return device->backend == peer->backend &&
           (!device->backend->can_reach_peer || device->backend->can_reach_peer(device->hardware, peer->hardware));
}
