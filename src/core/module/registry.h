/* The kernels and variables that are compiled into the program, by the host addresses that stand for them. */
#ifndef RH_CORE_MODULE_REGISTRY_H
#define RH_CORE_MODULE_REGISTRY_H

#include "core/module/module.h"

/* Objects that were linked with -fgpu-rdc share one image, and so one module. NULL if memory ran out. */
struct rh_module *rh_registry_add_module(const void *bytes);
void rh_registry_remove_module(struct rh_module *module);
/* `name` outlives the module. */
hipError_t rh_registry_add(struct rh_module *module, const void *host, const char *name);
/* Forgets the module's symbols. */
void rh_registry_forget(struct rh_module *module);
/* A loaded module's texture has no host variable, so this makes one, once. `name` outlives the module. */
hipError_t rh_registry_texture(struct rh_module *module, const char *name, textureReference **reference);

hipError_t rh_registry_function(const void *host, struct rh_function **function);
hipError_t rh_registry_variable(const void *host, struct rh_device *device, void **address, size_t *size);

/* Shows `see` the names that were registered after a kernel's, in that order, until it returns false. That is about the
 * order of the source. Returns false if the kernel was not registered. */
bool rh_registry_follow(const struct rh_function *function, bool (*see)(const char *name, void *context),
                        void *context);

#endif
