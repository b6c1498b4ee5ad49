/* Modules: a code object, its variables on each device, and its kernels. All are made ready when first used. */
#ifndef RH_CORE_MODULE_MODULE_H
#define RH_CORE_MODULE_MODULE_H

#include <pthread.h>

#include "core/device/device.h"
#include "format/code_object.h"

struct rh_function {
    struct rh_module *module;
    const struct rh_object_kernel *kernel;
    hipFunction_t handle;                  /* NULL until a program asks for one */
    const void *_Atomic host;              /* its address in the program; NULL in a loaded module */
    struct rh_variants *_Atomic *variants; /* one for each device */
    _Atomic int max_dynamic_shared;        /* as set by the program, or -1 */
    _Atomic int carveout;
    atomic_bool was_guessed; /* see guess.h */
};

/* A __managed__ variable, which all devices share. */
struct rh_managed {
    const char *name;
    size_t size, alignment;
    void *block, *address;
    void **host_pointer; /* how host code reaches it; NULL in a loaded module */
    const void *initial; /* NULL for the image's value */
    struct rh_managed *next;
};

struct rh_module {
    const void *image; /* of a module that is part of the program: read at first use */
    hipModule_t handle;
    bool is_portable; /* its kernels do not mind which chip the device answers as */

    pthread_mutex_t lock;
    atomic_bool opened;
    hipError_t status; /* of reading the image */
    struct rh_code_object object;
    struct rh_function *functions;
    struct {
        void *block, *data;
    } segments[RH_MAX_DEVICES];
    struct rh_managed *managed;

    /* For the registry. */
    int registrations;
    struct rh_symbol *symbols;

    struct rh_module *previous, *next;
};

/* `image` outlives the module. NULL if memory ran out. */
struct rh_module *rh_module_create(const void *image);
/* Keeps nothing of the image, and gives the module a handle. */
hipError_t rh_module_load(const void *image, size_t size, struct rh_module **result);
/* For the libraries' own code objects, whose one entry runs as any chip. */
hipError_t rh_module_load_portable(const void *image, struct rh_module **result);
/* Waits for the current device, and for any other that may be running its kernels. */
hipError_t rh_module_wait(const struct rh_module *module);
/* No queued work uses it. */
void rh_module_destroy(struct rh_module *module);

/* These give hipErrorNotFound for a name that the module lacks. */
hipError_t rh_module_function(struct rh_module *module, const char *name, struct rh_function **function);
hipError_t rh_module_global(struct rh_module *module, struct rh_device *device, const char *name, void **address,
                            size_t *size);

/* Searches the modules that have been used, and prefers one that has variables on the device. Gives hipErrorNotFound,
 * or hipErrorInvalidValue if two have. */
hipError_t rh_modules_find_kernel(int ordinal, const char *name, struct rh_module **result);

/* The address of the data segment on a device; NULL if it is empty. */
hipError_t rh_module_data(struct rh_module *module, struct rh_device *device, void **data);
/* Moves a variable of the program's to managed memory, and aims *host_pointer at it. */
hipError_t rh_module_manage(struct rh_module *module, const struct rh_managed *description);
/* Host code names such a variable by its address in managed memory. */
bool rh_modules_find_managed(const void *host, void **address, size_t *size);

hipError_t rh_function_handle(struct rh_function *function, hipFunction_t *handle);

/* Around a device's reset: modules stay loaded, and their variables start afresh. */
void rh_modules_reset(struct rh_device *device);
hipError_t rh_modules_restore(void);

#endif
