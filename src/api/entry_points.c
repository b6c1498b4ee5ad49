/* What the list of entry points yields: the functions that are not supported, and the lookup of any by name. */
#include <hip/hip_deprecated.h>
#include <hip/hip_ext.h>
#include <hip/hip_gl_interop.h>
#include <hip/hiprtc.h>

#include "api/api.h"
#include "util/macros.h"

/* The label gives each its real name, and lets it ignore its arguments. */
#define RH_GROUP(title)
#define RH_BUILT(name)
#define RH_UNSUPPORTED(name)                                                                                           \
    RH_EXPORT hipError_t refuse_##name(void) __asm__(#name);                                                           \
    hipError_t refuse_##name(void)                                                                                     \
    {                                                                                                                  \
        return rh_result(hipErrorNotSupported);                                                                        \
    }
#include "api/entry_points.def"
#undef RH_BUILT
#undef RH_UNSUPPORTED

#define RH_BUILT(name) {#name, (void *)name},
#define RH_UNSUPPORTED(name) {#name, (void *)refuse_##name},
static const struct {
    const char *name;
    void *address;
} entry_points[] = {
#include "api/entry_points.def"
};

/* The headers turn these two names into HIP 6's. What looks them up with dlsym gets HIP 5's, as with ROCm. */
RH_EXPORT hipError_t old_get_properties(hipDeviceProp_tR0000 *properties, int device) __asm__("hipGetDeviceProperties");
RH_EXPORT hipError_t old_choose_device(int *device, const hipDeviceProp_tR0000 *wanted) __asm__("hipChooseDevice");

hipError_t old_get_properties(hipDeviceProp_tR0000 *properties, int device)
{
    return hipGetDevicePropertiesR0000(properties, device);
}

hipError_t old_choose_device(int *device, const hipDeviceProp_tR0000 *wanted)
{
    return hipChooseDeviceR0000(device, wanted);
}

const char *hipApiName(uint32_t id)
{
    return id >= 1 && id <= RH_COUNT(entry_points) ? entry_points[id - 1].name : "unknown";
}

static void *find(const char *name, const char *suffix)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < RH_COUNT(entry_points); i++)
        if (!strncmp(entry_points[i].name, name, length) && !strcmp(entry_points[i].name + length, suffix))
            return entry_points[i].address;
    return NULL;
}

/* A version is 100 times the major number, plus the minor. HIP 6 changed the layout of a device's properties. */
static void *resolve(const char *name, int version, bool per_thread)
{
    void *address = per_thread ? find(name, "_spt") : NULL;
    if (!address)
        address = find(name, version >= 600 ? "R0600" : "R0000");
    return address ? address : find(name, "");
}

hipError_t hipGetProcAddress(const char *name, void **address, int version, uint64_t flags,
                             hipDriverProcAddressQueryResult *result)
{
    if (!name || !*name || !address || flags > hipEnablePerThreadDefaultStream)
        return rh_result(hipErrorInvalidValue);
    *address = resolve(name, version, flags == hipEnablePerThreadDefaultStream);
    if (result)
        *result = *address ? HIP_GET_PROC_ADDRESS_SUCCESS : HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return rh_result(*address ? hipSuccess : hipErrorInvalidValue);
}

hipError_t hipGetDriverEntryPoint(const char *name, void **address, unsigned long long flags,
                                  hipDriverEntryPointQueryResult *result)
{
    hipDriverProcAddressQueryResult found = HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    hipError_t err = hipGetProcAddress(name, address, HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR, flags, &found);
    if (result)
        *result = (hipDriverEntryPointQueryResult)found;
    return err;
}

hipError_t hipGetDriverEntryPoint_spt(const char *name, void **address, unsigned long long flags,
                                      hipDriverEntryPointQueryResult *result)
{
    return hipGetDriverEntryPoint(name, address, flags == hipEnableDefault ? hipEnablePerThreadDefaultStream : flags,
                                  result);
}
