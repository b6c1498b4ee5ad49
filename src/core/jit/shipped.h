/* Gets the code that `hipcc --aot` shipped in a code object, and says whether there is a compiler to make any other. */
#ifndef RH_CORE_JIT_SHIPPED_H
#define RH_CORE_JIT_SHIPPED_H

#include "core/device/device.h"
#include "format/code_object.h"

/* One kernel's variants, for the target that suits one device best. It owns nothing, and lasts as the object does. */
struct rh_shipped {
    const struct rh_device *device;
    const struct rh_code_object *object;
    const struct rh_object_kernel *kernel;
    bool is_portable;
    size_t first;
    size_t count; /* unless it is 0, the general variant is among them, and on NVIDIA the flat one too */
};

/* There are none where the device wants code that only the compiler makes: under the checker or a debugger, in lanes,
 * with the compiler's switches, or for another size of warp. A portable module does not mind the last. */
struct rh_shipped rh_shipped_find(const struct rh_device *device, const struct rh_code_object *object,
                                  const struct rh_object_kernel *kernel, bool is_portable);

/* `index` is below the count. They have no constants. One with facts about the members of structs has a twin without.
 */
struct rh_facts rh_shipped_facts(const struct rh_shipped *shipped, size_t index);
/* Ready to load, which on NVIDIA takes the driver's assembler. The caller frees code->bytes. */
hipError_t rh_shipped_get(const struct rh_shipped *shipped, size_t index, struct rh_code *code);

/* Whether the compiler is installed, and ROSEHIP_JIT allows it. Starts no process. */
bool rh_jit_is_available(void);

/* For a kernel with no variants and no compiler: tells the user what to do, and returns hipErrorNoBinaryForGpu. */
hipError_t rh_shipped_refuse(const struct rh_shipped *shipped);

#endif
