/* The devices that this process sees, found at the first call that needs one. */
#ifndef RH_CORE_DEVICE_DEVICE_H
#define RH_CORE_DEVICE_DEVICE_H

#include <stdatomic.h>

#include "core/device/backend.h"
#include "core/device/chip.h"

/* A set of devices is one 32-bit mask. */
#define RH_MAX_DEVICES 32
#define RH_ALL_DEVICES UINT32_MAX

/* What a program can set, and hipDeviceReset restores. */
struct rh_settings {
    _Atomic unsigned flags;
    _Atomic hipFuncCache_t cache_config;
    _Atomic size_t stack_size, printf_size, heap_size;
    _Atomic uint32_t peers; /* the devices whose memory this one's kernels may use */
};

struct rh_device {
    int ordinal;
    const struct rh_backend *backend;
    struct rh_hardware *hardware;
    struct rh_hardware_info info;
    struct rh_settings settings;
};

static inline uint32_t rh_device_bit(const struct rh_device *device)
{
    return 1u << device->ordinal;
}

static inline enum rh_activity rh_device_activity(const struct rh_device *device)
{
    return device->backend->activity ? device->backend->activity(device->hardware) : RH_ACTIVITY_NONE;
}

/* Finds the devices if that has not been done. Fails if there are none, and in the child of a fork. */
hipError_t rh_runtime_start(void);
/* 0 where rh_runtime_start fails. */
int rh_device_count(void);
/* For an ordinal below rh_device_count(). */
struct rh_device *rh_device_at(int ordinal);
hipError_t rh_device_get(int ordinal, struct rh_device **device);

/* The calling thread's device. */
hipError_t rh_device_current(struct rh_device **device);
void rh_device_select(const struct rh_device *device);
/* Selects it unless the thread has selected one itself. */
void rh_device_prefer(const struct rh_device *device);

/* Why the back end of this name has no device, whatever ROSEHIP_DEVICE says; NULL if it has some. */
const char *rh_device_absence(const char *backend_name);
/* Describes a device of a back end that has none in use, for a tool. Fails beyond the last. */
bool rh_device_look_at(const struct rh_backend *backend, int index, struct rh_device *device);

/* Starts the runtime, settles the chip, and has every device answer as that: in its properties, and in the warp size of
 * its target. `loading` is for rh_chip_settle(), and `choice` may be NULL. */
hipError_t rh_devices_settle(const struct rh_object_list *loading, const struct rh_chip_choice **choice);

bool rh_device_reaches(const struct rh_device *device, const struct rh_device *peer);

/* What is the same on every device. */
void rh_properties_init(hipDeviceProp_t *properties);
void rh_properties_answer_as(const struct rh_chip_choice *choice, struct rh_hardware_info *info);
void rh_settings_init(struct rh_settings *settings);

/* Called as the runtime starts, to begin compiling what the program is likely to launch. core/module implements it. */
void rh_modules_guess(const struct rh_device *device);

#endif
