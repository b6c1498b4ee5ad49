#include "core/module/module.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/checker.h"
#include "core/base/fork.h"
#include "core/base/handle.h"
#include "core/jit/job.h"
#include "core/memory/memory.h"
#include "core/memory/transfer.h"
#include "core/module/variant.h"
#include "format/text_form.h"
#include "util/log.h"

enum { BASE_ALIGNMENT = 256 };

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct rh_module *modules;
RH_FORGET_AT_FORK(list_lock);
RH_FORGET_AT_FORK(modules);

struct rh_module *rh_module_create(const void *image)
{
    struct rh_module *module = calloc(1, sizeof *module);
    if (!module)
        return NULL;
    module->image = image;
    pthread_mutex_init(&module->lock, NULL);
    pthread_mutex_lock(&list_lock);
    if ((module->next = modules))
        modules->previous = module;
    modules = module;
    pthread_mutex_unlock(&list_lock);
    return module;
}

static hipError_t list_functions(struct rh_module *module)
{
    size_t count = module->object.kernel_count, devices = (size_t)rh_device_count();
    struct rh_function *functions = calloc(count + 1, sizeof *functions + devices * sizeof *functions->variants);
    if (!functions)
        return hipErrorOutOfMemory;
    struct rh_variants *_Atomic *slots = (void *)(functions + count);
    for (size_t i = 0; i < count; i++)
        functions[i] =
            (struct rh_function){module, &module->object.kernels[i], NULL, NULL, slots + i * devices, -1, -1, false};
    module->functions = functions;
    return hipSuccess;
}

void rh_modules_survey(void (*see)(const struct rh_object_list *list, const void *image, void *context), void *context)
{
    pthread_mutex_lock(&list_lock);
    for (const struct rh_module *module = modules; module; module = module->next) {
        struct rh_object_list list;
        rh_code_object_list(module->image, RH_OBJECT_SIZE_UNKNOWN, &list);
        see(&list, module->image, context);
    }
    pthread_mutex_unlock(&list_lock);
}

static hipError_t read_image(struct rh_module *module, const char *image, size_t size,
                             const struct rh_object_list *list, const struct rh_chip_choice *choice)
{
    const struct rh_object_entry *entry = !list->count          ? NULL
                                          : module->is_portable ? list->entries
                                                                : rh_chip_pick(choice, list);
    if (list->count && !entry)
        return hipErrorNoBinaryForGpu;
    const char *reason;
    size_t offset = entry ? entry->offset : list->fault;
    enum rh_object_status status =
        rh_code_object_parse(image ? image + offset : NULL, rh_object_rest(size, offset), &module->object, &reason);
    if (status == RH_OBJECT_OUT_OF_MEMORY)
        return hipErrorOutOfMemory;
    if (status != RH_OBJECT_OK) {
        rh_log_error("cannot load a code object: %s", reason);
        return status == RH_OBJECT_FOREIGN ? hipErrorNoBinaryForGpu : hipErrorInvalidImage;
    }
    hipError_t err = list_functions(module);
    if (err)
        rh_code_object_finish(&module->object);
    return err;
}

static hipError_t open_module(struct rh_module *module, const void *image, size_t size)
{
    hipError_t err = rh_runtime_start();
    if (err || module->opened)
        return err ? err : module->status;
    struct rh_object_list list;
    const struct rh_chip_choice *choice = NULL;
    rh_code_object_list(image, size, &list);
    if (list.count && (err = rh_devices_settle(module->image || module->is_portable ? NULL : &list, &choice)))
        return err;
    pthread_mutex_lock(&module->lock);
    if (!module->opened) {
        module->status = read_image(module, image, size, &list, choice);
        module->opened = module->status != hipErrorOutOfMemory;
    }
    err = module->status;
    pthread_mutex_unlock(&module->lock);
    return err;
}

static hipError_t load(const void *image, size_t size, bool is_portable, struct rh_module **result)
{
    struct rh_module *module = rh_module_create(NULL);
    if (!module)
        return hipErrorOutOfMemory;
    module->is_portable = is_portable;
    hipError_t err = open_module(module, image, size);
    if (!err && !(module->handle = rh_handle_create(RH_HANDLE_MODULE, module)))
        err = hipErrorOutOfMemory;
    if (err)
        rh_module_destroy(module);
    else
        *result = module;
    return err;
}

hipError_t rh_module_load(const void *image, size_t size, struct rh_module **result)
{
    if (!rh_code_object_is_text(image, size))
        return load(image, size, false, result);
    struct rh_buffer bytes = {0};
    hipError_t err = rh_text_form_read(image, size, &bytes)
                         ? load(bytes.bytes ? bytes.bytes : "", bytes.size, false, result)
                         : hipErrorOutOfMemory;
    rh_buffer_finish(&bytes);
    return err;
}

hipError_t rh_module_load_portable(const void *image, struct rh_module **result)
{
    return load(image, RH_OBJECT_SIZE_UNKNOWN, true, result);
}

static void unload(struct rh_module *module, int ordinal)
{
    rh_jobs_end(&module->object, rh_device_at(ordinal));
    for (size_t i = 0; module->functions && i < module->object.kernel_count; i++)
        rh_variants_destroy(atomic_exchange(&module->functions[i].variants[ordinal], NULL));
    rh_memory_release(module->segments[ordinal].block, RH_ORIGIN_RUNTIME);
    module->segments[ordinal].block = module->segments[ordinal].data = NULL;
}

void rh_module_destroy(struct rh_module *module)
{
    pthread_mutex_lock(&list_lock);
    *(module->previous ? &module->previous->next : &modules) = module->next;
    if (module->next)
        module->next->previous = module->previous;
    pthread_mutex_unlock(&list_lock);

    for (int i = 0; module->functions && i < rh_device_count(); i++)
        unload(module, i);
    for (size_t i = 0; module->functions && i < module->object.kernel_count; i++)
        rh_handle_take(RH_HANDLE_FUNCTION, module->functions[i].handle);
    for (struct rh_managed *variable = module->managed, *next; variable; variable = next) {
        next = variable->next;
        rh_memory_release(variable->block, RH_ORIGIN_RUNTIME);
        free(variable);
    }
    free(module->functions);
    rh_code_object_finish(&module->object);
    pthread_mutex_destroy(&module->lock);
    free(module);
}

hipError_t rh_module_function(struct rh_module *module, const char *name, struct rh_function **function)
{
    hipError_t err = open_module(module, module->image, RH_OBJECT_SIZE_UNKNOWN);
    const struct rh_object_kernel *kernel = err ? NULL : rh_code_object_kernel(&module->object, name);
    if (!kernel)
        return err ? err : hipErrorNotFound;
    *function = &module->functions[kernel - module->object.kernels];
    return hipSuccess;
}

hipError_t rh_modules_find_kernel(int ordinal, const char *name, struct rh_module **result)
{
    int with_variables = 0;
    *result = NULL;
    pthread_mutex_lock(&list_lock);
    for (struct rh_module *module = modules; module; module = module->next) {
        if (!module->opened || module->status || !rh_code_object_kernel(&module->object, name))
            continue;
        pthread_mutex_lock(&module->lock);
        if (module->segments[ordinal].data ? !with_variables++ : !*result)
            *result = module;
        pthread_mutex_unlock(&module->lock);
    }
    pthread_mutex_unlock(&list_lock);
    return !*result ? hipErrorNotFound : with_variables > 1 ? hipErrorInvalidValue : hipSuccess;
}

hipError_t rh_function_handle(struct rh_function *function, hipFunction_t *handle)
{
    pthread_mutex_lock(&function->module->lock);
    if (!function->handle)
        function->handle = rh_handle_create(RH_HANDLE_FUNCTION, function);
    *handle = function->handle;
    pthread_mutex_unlock(&function->module->lock);
    return *handle ? hipSuccess : hipErrorOutOfMemory;
}

static hipError_t allocate_aligned(struct rh_device *device, enum rh_memory_kind kind, size_t size, size_t alignment,
                                   void **block, void **address)
{
    alignment = RH_MAX(alignment, BASE_ALIGNMENT);
    size = RH_MAX(size, 1) + alignment - BASE_ALIGNMENT;
    hipError_t err = rh_memory_allocate(device, kind, RH_ORIGIN_RUNTIME, size, hipMemAttachGlobal, block);
    if (!err)
        *address = (void *)rh_align_up((uintptr_t)*block, alignment);
    return err;
}

static struct rh_managed *find_managed(const struct rh_module *module, const char *name)
{
    struct rh_managed *variable = module->managed;
    while (variable && strcmp(variable->name, name) != 0)
        variable = variable->next;
    return variable;
}

static struct rh_managed *add_managed(struct rh_module *module, const struct rh_managed *description)
{
    struct rh_managed *variable = malloc(sizeof *variable);
    if (variable) {
        *variable = *description;
        variable->next = module->managed;
        module->managed = variable;
    }
    return variable;
}

/* The variable starts as the first `size` bytes of `initial`, then zeros. */
static hipError_t place_managed(struct rh_managed *variable, const void *initial, size_t size)
{
    hipError_t err = allocate_aligned(rh_device_at(0), RH_MEMORY_MANAGED, variable->size, variable->alignment,
                                      &variable->block, &variable->address);
    if (err)
        return err;
    memset(variable->address, 0, variable->size);
    if (size)
        memcpy(variable->address, initial, size);
    if (variable->host_pointer)
        *variable->host_pointer = variable->address;
    return hipSuccess;
}

hipError_t rh_module_manage(struct rh_module *module, const struct rh_managed *description)
{
    /* Without a device, host code still has a variable to use. */
    *description->host_pointer = (void *)description->initial;
    hipError_t started = rh_runtime_start(); /* which surveys the modules */
    pthread_mutex_lock(&module->lock);
    struct rh_managed *variable = find_managed(module, description->name);
    hipError_t err = hipSuccess;
    if (variable && variable->address)
        *description->host_pointer = variable->address;
    else if (!variable && !(variable = add_managed(module, description)))
        err = hipErrorOutOfMemory;
    else if (!(err = started))
        err = place_managed(variable, variable->initial, variable->size);
    pthread_mutex_unlock(&module->lock);
    return err;
}

bool rh_modules_find_managed(const void *host, void **address, size_t *size)
{
    bool found = false;
    pthread_mutex_lock(&list_lock);
    for (struct rh_module *module = modules; host && module && !found; module = module->next) {
        pthread_mutex_lock(&module->lock);
        for (const struct rh_managed *variable = module->managed; variable && !found; variable = variable->next) {
            if ((found = variable->address == host)) {
                *address = variable->address;
                *size = variable->size;
            }
        }
        pthread_mutex_unlock(&module->lock);
    }
    pthread_mutex_unlock(&list_lock);
    return found;
}

static hipError_t bind_managed(struct rh_module *module, struct rh_device *device,
                               const struct rh_object_global *global, const char *image, char *data)
{
    struct rh_managed *variable = find_managed(module, global->name);
    struct rh_managed description = {.name = global->name, .size = global->size, .alignment = global->alignment};
    if (!variable && !(variable = add_managed(module, &description)))
        return hipErrorOutOfMemory;
    hipError_t err = hipSuccess;
    if (!variable->address && variable->initial) {
        err = place_managed(variable, variable->initial, variable->size);
    } else if (!variable->address) {
        size_t offset = RH_MIN(global->offset, module->object.image_size);
        err = place_managed(variable, image + offset, RH_MIN(global->size, module->object.image_size - offset));
    }
    return err ? err : rh_transfer_now(device, data + global->pointer_offset, &variable->address, sizeof(void *));
}

static hipError_t fill_segment(struct rh_module *module, struct rh_device *device, char *data)
{
    const struct rh_code_object *object = &module->object;
    char *image = malloc(object->image_size + 1);
    if (!image)
        return hipErrorOutOfMemory;
    rh_code_object_relocate(object, (uintptr_t)data, image);
    hipError_t err = rh_transfer_now(device, data, image, object->image_size);
    if (!err)
        err = rh_clear_now(device, data + object->image_size, object->data_size - object->image_size);
    for (size_t i = 0; !err && i < object->global_count; i++)
        if (object->globals[i].kind == RH_GLOBAL_MANAGED)
            err = bind_managed(module, device, &object->globals[i], image, data);
    free(image);
    return err;
}

hipError_t rh_module_data(struct rh_module *module, struct rh_device *device, void **data)
{
    const struct rh_code_object *object = &module->object;
    hipError_t err = hipSuccess;
    pthread_mutex_lock(&module->lock);
    *data = module->segments[device->ordinal].data;
    void *block = NULL;
    if (!*data && object->data_size) {
        err = allocate_aligned(device, RH_MEMORY_DEVICE, object->data_size, object->data_alignment, &block, data);
        if (err || (err = fill_segment(module, device, *data))) {
            rh_memory_release(block, RH_ORIGIN_RUNTIME);
        } else {
            module->segments[device->ordinal].block = block;
            module->segments[device->ordinal].data = *data;
            if (rh_check_kinds)
                rh_check_name_variables(*data, object);
        }
    }
    pthread_mutex_unlock(&module->lock);
    return err;
}

/* CUDA finds a `static` variable by its name in the source, which C++ has mangled. */
static const struct rh_object_global *find_global(const struct rh_code_object *object, const char *name)
{
    const struct rh_object_global *global = rh_code_object_global(object, name);
    char prefix[32];
    size_t length = (size_t)snprintf(prefix, sizeof prefix, "_ZL%zu", strlen(name));
    for (size_t i = 0; !global && i < object->global_count; i++)
        if (!strncmp(object->globals[i].name, prefix, length) && !strcmp(object->globals[i].name + length, name))
            global = &object->globals[i];
    return global;
}

hipError_t rh_module_global(struct rh_module *module, struct rh_device *device, const char *name, void **address,
                            size_t *size)
{
    hipError_t err = open_module(module, module->image, RH_OBJECT_SIZE_UNKNOWN);
    const struct rh_object_global *global = err ? NULL : find_global(&module->object, name);
    if (!global)
        return err ? err : hipErrorNotFound;
    void *data;
    if ((err = rh_module_data(module, device, &data)))
        return err;
    pthread_mutex_lock(&module->lock);
    const struct rh_managed *variable = global->kind == RH_GLOBAL_MANAGED ? find_managed(module, global->name) : NULL;
    *address = variable ? variable->address : (char *)data + global->offset;
    pthread_mutex_unlock(&module->lock);
    *size = global->size;
    return hipSuccess;
}

/* A GPU's reset takes the managed memory that it provided, and every device's segment points to that. */
static bool drop_managed(struct rh_module *module, const struct rh_device *device)
{
    bool dropped = false;
    for (struct rh_managed *variable = module->managed; variable; variable = variable->next) {
        struct rh_allocation allocation;
        if (device->info.host_addressable || !rh_memory_find(variable->block, &allocation) ||
            allocation.provider != device)
            continue;
        rh_memory_release(variable->block, RH_ORIGIN_RUNTIME);
        variable->block = variable->address = NULL;
        if (variable->host_pointer)
            *variable->host_pointer = (void *)variable->initial;
        dropped = true;
    }
    return dropped;
}

hipError_t rh_module_wait(const struct rh_module *module)
{
    struct rh_device *current;
    hipError_t err = rh_device_current(&current);
    uint32_t devices = err ? 0 : rh_device_bit(current);
    for (int i = 0; module->functions && i < rh_device_count(); i++)
        for (size_t j = 0; j < module->object.kernel_count; j++)
            devices |= (uint32_t)(module->functions[j].variants[i] != NULL) << i;
    return rh_devices_wait(devices);
}

void rh_modules_reset(struct rh_device *device)
{
    rh_jobs_end(NULL, device);
    pthread_mutex_lock(&list_lock);
    for (struct rh_module *module = modules; module; module = module->next) {
        bool everywhere = drop_managed(module, device);
        for (int i = 0; i < rh_device_count(); i++) {
            if (i != device->ordinal && everywhere)
                rh_device_wait(rh_device_at(i), true);
            if (i == device->ordinal || everywhere)
                unload(module, i);
        }
    }
    pthread_mutex_unlock(&list_lock);
}

hipError_t rh_modules_restore(void)
{
    hipError_t err = hipSuccess;
    pthread_mutex_lock(&list_lock);
    for (struct rh_module *module = modules; module; module = module->next)
        for (struct rh_managed *variable = module->managed; variable && !err; variable = variable->next)
            if (variable->initial && !variable->address)
                err = place_managed(variable, variable->initial, variable->size);
    pthread_mutex_unlock(&list_lock);
    return err;
}
