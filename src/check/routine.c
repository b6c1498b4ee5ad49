/* Checks a call of a maths library, from what the library says that it will touch. */
#include "check/run.h"

struct visit {
    struct rh_toucher toucher;
    struct rh_check_run *run;
    bool has_strayed;
};

static void record(const struct visit *visit, struct rh_check_fault *fault, const struct rh_check_region *region,
                   uintptr_t origin, const char *action)
{
    fault->party = rh_check_party_of(&visit->run->command, 0, 0, 0, action);
    if (region)
        fault->memory = rh_check_describe(region, origin, fault->address);
    rh_check_record(fault);
}

static bool touch(struct rh_toucher *toucher, const void *origin, const void *start, size_t size, enum rh_touch how)
{
    struct visit *visit = (struct visit *)toucher;
    uintptr_t address = (uintptr_t)start;
    struct rh_check_region *region = rh_check_region_find((uintptr_t)origin);
    struct rh_check_fault fault = {.size = size, .address = address};
    bool is_inside = region && region->is_live && rh_check_region_holds(region, address, size);
    if (!is_inside) {
        rh_check_explain_stray(&fault, region, region ? region->start : 0);
        record(visit, &fault, region, (uintptr_t)origin, how & RH_TOUCH_WRITE ? "write" : "read");
        visit->has_strayed |= rh_check_kinds >> fault.kind & 1;
        return false;
    }
    size_t offset = address - region->start;
    size_t unwritten = how & RH_TOUCH_READ && region->marks ? rh_check_count_unwritten(region, offset, size) : 0;
    if (unwritten) {
        fault.kind = RH_CHECK_UNINITIALIZED;
        fault.problem = rh_check_explain_unwritten(unwritten, size);
        record(visit, &fault, region, (uintptr_t)origin, "read");
    }
    rh_check_look_for_races(visit->run, how & RH_TOUCH_WRITE ? RH_TRANSFER_WRITE : RH_TRANSFER_READ, region, address,
                            size, NULL);
    if (how & RH_TOUCH_WRITE)
        rh_check_mark(region, offset, size);
    return true;
}

void rh_check_routine(struct rh_check_run *run, const struct rh_routine *routine)
{
    struct visit visit = {{touch}, run, false};
    routine->describe(routine->arguments, &visit.toucher);
    run->is_withheld = visit.has_strayed;
}

bool rh_check_withholds(const struct rh_check_run *run)
{
    return run->is_withheld;
}
