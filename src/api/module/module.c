/* Modules, and libraries, which are modules by another name. */
#include <errno.h>

#include "api/api.h"
#include "core/base/handle.h"
#include "core/module/registry.h"
#include "util/file.h"

static hipError_t load(hipModule_t *handle, const void *image, size_t size)
{
    struct rh_module *module;
    hipError_t err = rh_module_load(image, size, &module);
    if (!err)
        *handle = module->handle;
    return err;
}

hipError_t hipModuleLoad(hipModule_t *module, const char *path)
{
    if (!module || !path || !*path)
        return rh_result(hipErrorInvalidValue);
    struct rh_buffer contents = {0};
    hipError_t err;
    if (rh_file_read(path, RH_OBJECT_MAX_SIZE, &contents))
        err = load(module, contents.bytes ? contents.bytes : "", contents.size);
    else
        err = errno == ENOMEM ? hipErrorOutOfMemory : errno == EFBIG ? hipErrorInvalidImage : hipErrorFileNotFound;
    rh_buffer_finish(&contents);
    return rh_result(err);
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image)
{
    return rh_result(module && image ? load(module, image, RH_OBJECT_SIZE_UNKNOWN) : hipErrorInvalidValue);
}

/* The options are for CUDA's compiler, and AMD's platform ignores them too. */
hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image, unsigned int optionCount, hipJitOption *options,
                               void **optionValues)
{
    (void)optionCount, (void)options, (void)optionValues;
    return hipModuleLoadData(module, image);
}

hipError_t hipModuleLoadFatBinary(hipModule_t *module, const void *image)
{
    return hipModuleLoadData(module, image);
}

static hipError_t get_module(hipModule_t handle, struct rh_module **module)
{
    return (*module = rh_handle_get(RH_HANDLE_MODULE, handle)) ? rh_runtime_start() : hipErrorInvalidHandle;
}

hipError_t hipModuleUnload(hipModule_t module)
{
    const struct rh_module *loaded = rh_handle_get(RH_HANDLE_MODULE, module);
    hipError_t err = loaded ? rh_module_wait(loaded) : module ? rh_runtime_start() : hipErrorInvalidHandle;
    if (err)
        return rh_result(err);
    struct rh_module *found = rh_handle_take(RH_HANDLE_MODULE, module);
    if (!found)
        return rh_result(hipErrorNotFound);
    rh_registry_forget(found);
    rh_module_destroy(found);
    return rh_result(hipSuccess);
}

static bool is_name(const char *name)
{
    return name && *name;
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name)
{
    struct rh_module *owner;
    struct rh_function *found;
    hipError_t err = function && is_name(name) ? get_module(module, &owner) : hipErrorInvalidValue;
    if (err || (err = rh_module_function(owner, name, &found)))
        return rh_result(err);
    return rh_result(rh_function_handle(found, function));
}

hipError_t hipModuleGetFunctionCount(unsigned int *count, hipModule_t module)
{
    struct rh_module *found;
    return RH_DELIVER(get_module(module, &found), count, (unsigned)found->object.kernel_count);
}

static hipError_t find_global(hipModule_t handle, const char *name, struct rh_module **module, void **address,
                              size_t *size)
{
    struct rh_device *device;
    hipError_t err = is_name(name) ? get_module(handle, module) : hipErrorInvalidValue;
    if (err || (err = rh_device_current(&device)))
        return err;
    return rh_module_global(*module, device, name, address, size);
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t *ptr, size_t *size, hipModule_t module, const char *name)
{
    if (!ptr && !size)
        return rh_result(hipErrorInvalidValue);
    struct rh_module *owner;
    return rh_result(find_global(module, name, &owner, ptr ? ptr : &(void *){NULL}, size ? size : &(size_t){0}));
}

hipError_t hipModuleGetTexRef(textureReference **reference, hipModule_t module, const char *name)
{
    struct rh_module *owner;
    void *address;
    size_t size;
    hipError_t err = reference ? find_global(module, name, &owner, &address, &size) : hipErrorInvalidValue;
    if (err || size != sizeof **reference)
        return rh_result(err ? err : hipErrorNotFound);
    return rh_result(rh_registry_texture(owner, rh_code_object_global(&owner->object, name)->name, reference));
}

hipError_t hipLibraryLoadData(hipLibrary_t *library, const void *image, hipJitOption *jitOptions, void **jitValues,
                              unsigned int jitCount, hipLibraryOption *options, void **values, unsigned int count)
{
    (void)options, (void)values, (void)count;
    return hipModuleLoadDataEx((hipModule_t *)library, image, jitCount, jitOptions, jitValues);
}

hipError_t hipLibraryLoadFromFile(hipLibrary_t *library, const char *path, hipJitOption *jitOptions, void **jitValues,
                                  unsigned int jitCount, hipLibraryOption *options, void **values, unsigned int count)
{
    (void)jitOptions, (void)jitValues, (void)jitCount, (void)options, (void)values, (void)count;
    return hipModuleLoad((hipModule_t *)library, path);
}

hipError_t hipLibraryUnload(hipLibrary_t library)
{
    return library ? hipModuleUnload((hipModule_t)library) : rh_result(hipErrorInvalidValue);
}

hipError_t hipLibraryGetKernel(hipKernel_t *kernel, hipLibrary_t library, const char *name)
{
    return hipModuleGetFunction((hipFunction_t *)kernel, (hipModule_t)library, name);
}

hipError_t hipLibraryGetKernelCount(unsigned int *count, hipLibrary_t library)
{
    return hipModuleGetFunctionCount(count, (hipModule_t)library);
}

hipError_t hipLibraryEnumerateKernels(hipKernel_t *kernels, unsigned int capacity, hipLibrary_t library)
{
    struct rh_module *module;
    hipError_t err = kernels ? get_module((hipModule_t)library, &module) : hipErrorInvalidValue;
    for (size_t i = 0; !err && i < capacity && i < module->object.kernel_count; i++)
        err = rh_function_handle(&module->functions[i], (hipFunction_t *)&kernels[i]);
    return rh_result(err);
}

hipError_t hipKernelGetLibrary(hipLibrary_t *library, hipKernel_t kernel)
{
    struct rh_function *function;
    return RH_DELIVER(rh_function_get((hipFunction_t)kernel, &function), library,
                      (hipLibrary_t)function->module->handle);
}

hipError_t hipKernelGetName(const char **name, hipKernel_t kernel)
{
    struct rh_function *function;
    return RH_DELIVER(rh_function_get((hipFunction_t)kernel, &function), name, function->kernel->name);
}
