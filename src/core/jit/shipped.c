#include "core/jit/shipped.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "toolchain/aot_targets.h"
#include "toolchain/cache.h"
#include "toolchain/compiler.h"
#include "toolchain/passes.h"
#include "util/log.h"
#include "util/short_name.h"
#include "util/tree.h"

static bool is_installed, is_allowed;

static void look_for_compiler(void)
{
    char path[PATH_MAX + sizeof RH_COMPILER_PROGRAM];
    snprintf(path, sizeof path, "%s/" RH_COMPILER_PROGRAM, rh_tree_root());
    const char *value = getenv("ROSEHIP_JIT");
    is_allowed = !value || strcmp(value, "0") != 0;
    is_installed = !access(path, F_OK);
}

bool rh_jit_is_available(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, look_for_compiler);
    return is_installed && is_allowed;
}

/* What the user has asked for that no shipped code gives, or NULL. */
static const char *special_need(const struct rh_target *target)
{
    if (target->checks)
        return "ROSEHIP_CHECK or ROSEHIP_SHUFFLE";
    return target->lane_mode || target->debugging == RH_DEBUG_ALL ? "ROSEHIP_CPU_MODE" : NULL;
}

/* With no compiler these are no reason to fail: strace counts as a debugger too. */
static bool prefers_compiler(const struct rh_target *target)
{
    return rh_jit_is_available() && (target->debugging || *rh_skipped_passes() || rh_switches_want_reports());
}

struct rh_shipped rh_shipped_find(const struct rh_device *device, const struct rh_code_object *object,
                                  const struct rh_object_kernel *kernel, bool is_portable)
{
    struct rh_shipped shipped = {device, object, kernel, is_portable, 0, 0};
    const struct rh_target *wanted = &device->info.target;
    const struct rh_shipped_target *target = rh_aot_best(&object->shipped, wanted);
    if (target && !special_need(wanted) && !prefers_compiler(wanted) &&
        (is_portable || wanted->warp_size == object->wavefront_size))
        shipped.count = rh_shipped_code_find(&object->shipped, (uint32_t)(target - object->shipped.targets),
                                             (uint32_t)(kernel - object->kernels), &shipped.first);
    return shipped;
}

struct rh_facts rh_shipped_facts(const struct rh_shipped *shipped, size_t index)
{
    return rh_shipped_code_variant(&shipped->object->shipped, shipped->first + index).facts;
}

static struct rh_digest key_of(const struct rh_shipped *shipped, size_t index)
{
    const struct rh_hardware_info *info = &shipped->device->info;
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add_string(&hash, "shipped code, assembled by " RH_VERSION);
    rh_hash_add(&hash, &info->target, sizeof info->target);
    rh_hash_add_string(&hash, info->identity);
    rh_hash_add(&hash, &shipped->object->digest, sizeof shipped->object->digest);
    rh_hash_add(&hash, &(size_t){shipped->first + index}, sizeof(size_t));
    return rh_hash_finish(&hash);
}

static hipError_t copy_code(const struct rh_code *stored, struct rh_code *code)
{
    *code = *stored;
    if (!(code->bytes = malloc(stored->size)))
        return hipErrorOutOfMemory;
    memcpy(code->bytes, stored->bytes, stored->size);
    return hipSuccess;
}

/* Where there is a cache, it saves the next run the assembler's time. */
static hipError_t assemble(const struct rh_shipped *shipped, size_t index, const struct rh_code *stored,
                           struct rh_code *code)
{
    const struct rh_device *device = shipped->device;
    struct rh_digest key = key_of(shipped, index);
    *code = *stored;
    if (rh_cache_load(&key, &(char){0}, 0, &code->bytes, &code->size))
        return hipSuccess;
    hipError_t err = copy_code(stored, code);
    if (!err && (err = device->backend->assemble(device->hardware, shipped->kernel->name, code)))
        free(code->bytes);
    if (!err)
        rh_cache_store(&key, "", 0, code->bytes, code->size);
    return err;
}

hipError_t rh_shipped_get(const struct rh_shipped *shipped, size_t index, struct rh_code *code)
{
    const struct rh_shipped_code *all = &shipped->object->shipped;
    struct rh_shipped_variant variant = rh_shipped_code_variant(all, shipped->first + index);
    if (rh_log_enabled("jit")) {
        struct rh_buffer text = {0};
        if (rh_aot_describe(&variant.facts, &text))
            rh_log("jit", "%s (%s): shipped for %s", shipped->kernel->name, text.bytes,
                   all->targets[variant.target].name);
        rh_buffer_finish(&text);
    }
    return shipped->device->backend->assemble ? assemble(shipped, index, &variant.code, code)
                                              : copy_code(&variant.code, code);
}

static void explain_targets(const struct rh_shipped *shipped, struct rh_buffer *text)
{
    const struct rh_shipped_code *all = &shipped->object->shipped;
    struct rh_shipped_target advice = rh_aot_advice(&shipped->device->info.target);
    bool is_newer = false;
    rh_buffer_printf(text, "it was %scompiled ahead of time", all->target_count ? "" : "not ");
    for (size_t i = 0; i < all->target_count; i++) {
        rh_buffer_printf(text, "%s%s", i ? ", " : " only for ", all->targets[i].name);
        is_newer |= all->targets[i].machine == advice.machine && all->targets[i].abi > advice.abi;
    }
    if (is_newer)
        rh_buffer_printf(text, ", by a newer Rosehip. Install that release's runtime");
    else if (shipped->is_portable)
        rh_buffer_printf(text,
                         ". It is the maths libraries': use a rosehip-runtime-maths with %s in its ROSEHIP_MATHS_AOT",
                         advice.name);
    else
        rh_buffer_printf(text, ". Add --aot=%s to hipcc's options", advice.name);
}

hipError_t rh_shipped_refuse(const struct rh_shipped *shipped)
{
    const struct rh_target *wanted = &shipped->device->info.target;
    struct rh_buffer text = {0};
    if (special_need(wanted))
        rh_buffer_printf(&text, "%s needs one. Unset that", special_need(wanted));
    else if (rh_aot_best(&shipped->object->shipped, wanted))
        rh_buffer_printf(&text, "it was compiled ahead of time for warps of %u lanes. Unset ROSEHIP_WARP_SIZE",
                         shipped->object->wavefront_size);
    else
        explain_targets(shipped, &text);
    char *name = rh_short_name(shipped->kernel->name);
    rh_log_error("cannot run the kernel %s: %s, and %s, or %s", name ? name : shipped->kernel->name,
                 is_allowed ? "there is no compiler here" : "ROSEHIP_JIT=0 allows no compiler",
                 text.failed ? "it needs one. Use hipcc --aot" : text.bytes,
                 is_allowed ? "install all of Rosehip" : "unset ROSEHIP_JIT");
    free(name);
    rh_buffer_finish(&text);
    return hipErrorNoBinaryForGpu;
}
