/* All that the core knows of the checker, which src/check implements. */
#ifndef RH_CORE_BASE_CHECKER_H
#define RH_CORE_BASE_CHECKER_H

#include "abi/check.h"

struct rh_allocation;
struct rh_code_object;

/* Called once, before any device opens. Reads ROSEHIP_CHECK, and fails if that cannot be honoured. */
bool rh_check_start(void);
/* The kinds of fault that are looked for, a bit for each. The rest is called only if there are any. */
extern uint32_t rh_check_kinds;
/* Whether the filters let a kernel of that mangled name be checked. */
bool rh_check_covers(const char *kernel);

/* Memory with wide gaps around it, whose addresses are not soon used again. NULL if there is no room. The host may
 * touch only what is `host_visible`. */
void *rh_check_take(size_t size, bool host_visible);
void rh_check_give_back(void *address);

/* The checker mirrors the table of allocations. */
void rh_check_track(const struct rh_allocation *allocation);
void rh_check_untrack(const struct rh_allocation *allocation);
void rh_check_name_variables(void *data, const struct rh_code_object *object);
/* Says that memory which the runtime allocated is an array, for the program to free. */
void rh_check_note_array(void *data);
/* Says that the caller frees a graph's memory, now or by a RETIRE command. */
void rh_check_note_free(const void *address, bool is_done);
/* Says that the allocation counts as written from now on, as it must if another process can write to it. */
void rh_check_share(void *address);

#endif
