/* The parts of the CPU back end. All CPU devices share the engine's workers and the machine's memory. */
#ifndef RH_BACKEND_CPU_CPU_H
#define RH_BACKEND_CPU_CPU_H

#include <stdatomic.h>

#include "backend/cpu/engine/engine.h"
#include "check/hangs/streams.h"
#include "core/device/backend.h"

struct rh_cpu_device {
    _Atomic int fault; /* a kernel's hipError_t; the device runs nothing more until it is reset */
};

struct rh_cpu_program {
    struct rh_engine_program *code;
    const char *name;
    size_t static_shared;
    bool uses_services, is_logged;
    struct rh_check_kernel *check; /* NULL unless the checker is on */
};

/* machine.c */
struct rh_machine {
    char name[128];
    size_t cache_size;
    size_t memory_size;      /* the machine's, or the cgroup's if that is less */
    size_t memory_available; /* of that, when first asked */
};

const struct rh_machine *rh_machine(void);

/* pages.c: each allocation has whole pages to itself. What is `for_host` starts on one. */
hipError_t rh_pages_allocate(size_t size, bool for_host, void **address);
void rh_pages_free(void *address, size_t size);
/* Counts memory against the machine's, for those that map their own. */
bool rh_pages_charge(size_t size);
void rh_pages_refund(size_t size);
size_t rh_pages_available(void);
size_t rh_page_size(void);

/* sharing.c */
hipError_t rh_cpu_export(struct rh_hardware *hardware, void *address, size_t size,
                         char handle[RH_SHARED_MEMORY_HANDLE_SIZE]);
hipError_t rh_cpu_import(struct rh_hardware *hardware, const char handle[RH_SHARED_MEMORY_HANDLE_SIZE], void **address,
                         size_t *size);
void rh_cpu_close(struct rh_hardware *hardware, void *address, size_t size);
/* Makes an allocation's pages private again if it was exported. Returns false if they cannot be used again. */
bool rh_cpu_withdraw(void *address);
extern const struct rh_virtual_memory rh_cpu_virtual_memory;

/* execute.c: does any command but those on markers, on the calling thread. `most_workers` is as for the engine.
 * `ticket` is NULL unless the checker is on, and `hangs` unless it looks for deadlocks. */
void rh_cpu_execute(struct rh_cpu_device *device, const struct rh_task *task, unsigned most_workers,
                    const struct rh_check_ticket *ticket, struct rh_hang_stream *hangs);
/* For the checker: whether the command may last until the host or another stream has done something. */
bool rh_cpu_may_wait(const struct rh_command *command);

/* handover.c: runs a launch that has a prospect. `work` describes it to the engine, and is spoilt. */
enum rh_engine_status rh_cpu_run_with_prospect(struct rh_engine_launch *work, const struct rh_launch *launch);

/* queue.c */
hipError_t rh_cpu_queue_create(struct rh_hardware *hardware, int priority, struct rh_queue **result);
void rh_cpu_queue_limit(struct rh_queue *handle, const uint32_t *mask, unsigned multiprocessors);
void rh_cpu_queue_destroy(struct rh_queue *handle);
hipError_t rh_cpu_submit(struct rh_queue *handle, const struct rh_command *command);
hipError_t rh_cpu_queue_wait(struct rh_queue *handle, bool block);
hipError_t rh_cpu_marker_create(struct rh_hardware *hardware, unsigned flags, struct rh_marker **result);
void rh_cpu_marker_destroy(struct rh_marker *handle);
hipError_t rh_cpu_marker_wait(struct rh_marker *marker, bool block);
hipError_t rh_cpu_marker_elapsed(struct rh_marker *start, struct rh_marker *end, float *milliseconds);

#endif
