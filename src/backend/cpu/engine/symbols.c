/* All that a kernel can call outside itself. */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "abi/check.h"
#include "abi/hangs.h"
#include "abi/shadows.h"
#include "backend/cpu/engine/fibers.h"
#include "backend/cpu/engine/narrow.h"
#include "backend/cpu/engine/program.h"
#include "backend/cpu/engine/thread.h"
#include "check/filter.h"
#include "devlib/services.h"
#include "util/clock.h"
#include "util/macros.h"

typedef void (*function)(void);

static const struct {
    const char *name;
    function address;
} own[] = {
    {"__rh_trap", (function)rh_thread_trap},
    {"__rh_clock", (function)rh_clock_now},
    {"__rh_wall_clock", (function)rh_clock_now},
    {"__rh_cpu_block", (function)rh_lane_block},
    {"__rh_cpu_shared", (function)rh_lane_shared},
    {"__rh_cpu_thread", (function)rh_lane_thread},
    {"rh_lane_meet", (function)rh_lane_meet},
    {"rh_lane_name", (function)rh_lane_name},
    {"rh_lane_descend", (function)rh_lane_descend},
    {"rh_services_allocate", (function)rh_services_allocate},
    {"rh_services_free", (function)rh_services_free},
    {"rh_services_send", (function)rh_services_send},
    {"rh_check_access", (function)rh_check_access},
    {"rh_check_lane_access", (function)rh_check_lane_access},
    {"rh_check_range", (function)rh_check_range},
    {"rh_check_sync", (function)rh_check_sync},
    {"rh_check_lane_sync", (function)rh_check_lane_sync},
    {"rh_check_fault", (function)rh_check_fault},
    {"rh_check_use", (function)rh_check_use},
    {"rh_check_copy_shadow", (function)rh_check_copy_shadow},
    {"rh_check_set_frame", (function)rh_check_set_frame},
    {"rh_check_reach", (function)rh_check_reach},
    {"rh_check_overrun", (function)rh_check_overrun},
    {"rh_check_malloc", (function)rh_check_malloc},
    {"rh_check_free", (function)rh_check_free},
    {"rh_check_sequel", (function)rh_check_sequel},
    {"rh_hang_touch", (function)rh_hang_touch},
    {"rh_hang_repeat", (function)rh_hang_repeat},
    {"rh_hang_take", (function)rh_hang_take},
    {"rh_hang_reread", (function)rh_hang_reread},
    {"rh_hang_endless", (function)rh_hang_endless},
    {"rh_hang_gather", (function)rh_hang_gather},
    {"memcpy", (function)memcpy},
    {"memmove", (function)memmove},
    {"memset", (function)memset},
    {"__extendhfsf2", (function)rh_half_to_float},
    {"__truncsfhf2", (function)rh_float_to_half},
    {"__truncdfhf2", (function)rh_double_to_half},
    {"__truncsfbf2", (function)rh_float_to_bfloat},
    {"__truncdfbf2", (function)rh_double_to_bfloat},
};

/* The maths of the device library, and the helpers that LLVM calls for what a processor has no instruction for. */
static void *sleef, *libm, *libgcc;

static void open_sleef(void)
{
    sleef = dlopen("libsleef.so.3", RTLD_NOW | RTLD_LOCAL);
    if (!sleef)
        sleef = dlopen(RH_SLEEF_PATH, RTLD_NOW | RTLD_LOCAL);
}

static void open_system(void)
{
    libm = dlopen("libm.so.6", RTLD_NOW | RTLD_LOCAL);
    libgcc = dlopen("libgcc_s.so.1", RTLD_NOW | RTLD_LOCAL);
}

void *rh_engine_symbol(const char *name)
{
    static pthread_once_t sleef_once = PTHREAD_ONCE_INIT, system_once = PTHREAD_ONCE_INIT;
    if (rh_check_kinds && !strcmp(name, "rh_services_allocate"))
        return (void *)rh_check_unchecked_malloc;
    if (rh_check_kinds && !strcmp(name, "rh_services_free"))
        return (void *)rh_check_unchecked_free;
    for (size_t i = 0; i < RH_COUNT(own); i++)
        if (!strcmp(name, own[i].name))
            return (void *)own[i].address;
    bool is_sleef = !strncmp(name, "Sleef_", strlen("Sleef_"));
    pthread_once(is_sleef ? &sleef_once : &system_once, is_sleef ? open_sleef : open_system);
    void *library = is_sleef ? sleef : !strncmp(name, "__", 2) ? libgcc : libm;
    return library ? dlsym(library, name) : NULL;
}
