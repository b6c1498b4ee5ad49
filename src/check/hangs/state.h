/* What the search for deadlocks keeps of commands, workers and blocks. */
#ifndef RH_CHECK_HANGS_STATE_H
#define RH_CHECK_HANGS_STATE_H

#include <sys/types.h>

#include "check/hangs/streams.h"
#include "check/report.h"
#include "util/buffer.h"

/* Who could write to some memory. Each includes those before it. */
enum rh_reach { RH_REACH_BLOCK, RH_REACH_LAUNCH, RH_REACH_PROCESS };

/* A set of aligned words of four bytes, by their addresses. Starts as {0}. */
struct rh_addresses {
    uintptr_t *slots; /* zero where free */
    size_t count, capacity;
    bool is_partial; /* it lacks some that are not known */
};

/* What some threads touch in each idle trip. */
struct rh_footprint {
    struct rh_addresses reads, tallies;
    enum rh_reach reach; /* of the reads */
};

/* A tick is a moment in the order of all that the search notes. None is zero. */
struct rh_proof {
    uint64_t since; /* each running thread has been in its present streak since before this tick; 0 if not known */
    uint64_t until; /* and has made a whole trip of it since this one, touching `footprint` */
    struct rh_footprint footprint;
};

struct rh_hang_thread {
    uint32_t loop, streak; /* as it last told them; the streak is 0 if it has not */
    uint32_t repeats;      /* that it has told of in this period */
    uint32_t read;         /* the location of the read of `address` */
    uintptr_t address;     /* what it most likely waits for; 0 if it reads nothing */
    bool polls;
};

/* A call whose mask named lanes that were elsewhere. Under CUDA's rules the thread would still be there. */
struct rh_hang_absence {
    uint32_t location, kind, mask, absent;
};

struct rh_hang_block {
    struct rh_hang_worker *worker;
    struct rh_watch *watch; /* the engine's, so only for the worker itself */
    uint64_t number;
    uintptr_t shared, grid_state;
    size_t shared_size;
    bool is_live;
    enum rh_reach reach;              /* of its reads in this period */
    struct rh_hang_thread *threads;   /* NULL until it is first watched */
    struct rh_hang_absence *absences; /* likewise one for each thread, or NULL */
    struct rh_hang_block *next;
    uint32_t marks[];
};

struct rh_hang_worker {
    struct rh_hang_work *work;
    void (*escape)(void);
    struct rh_hang_block *blocks;
    struct rh_hang_worker *next;

    /* Under the lock. */
    bool has_left;
    struct rh_proof proof;

    /* Its own. A *period* lasts until each running thread has made a whole idle trip. */
    bool is_watching, is_broken;
    uint64_t period_start; /* a tick */
    struct rh_footprint footprint;
    uint64_t rounds, most_rounds;         /* of this period */
    uint64_t next_watch, watch_start;     /* times */
    uint64_t stall_start, stall_rounds;   /* since a block last started or ended */
    uint64_t next_judgement;              /* a time */
    const struct rh_hang_block *rereader; /* unless NULL, one of its threads keeps all others from running */
    uint32_t rereading_thread, rereading_loop, rereading_streak;
};

/* The last thread to have changed a word by an atomic that may take a lock. */
struct rh_hang_holder {
    atomic_flag is_busy;
    uint32_t thread, location, size;
    uintptr_t address;
    uint64_t value, block_number;
    const struct rh_hang_block *block; /* which may have gone on to another number */
};

#define RH_HANG_HOLDERS 1024

/* A launch, or a wait for a value, which has one worker and no blocks. */
struct rh_hang_work {
    struct rh_hang_stream *stream;
    const struct rh_command *command;
    const struct rh_check_run *run;
    struct rh_hang_origin origin;
    uint32_t threads; /* of a block */
    _Atomic uint64_t capacity, started;
    struct rh_hang_holder *holders; /* NULL unless the kernel polls */

    /* Under the lock. */
    struct rh_hang_worker *workers;
    uint64_t stirred;    /* the tick at which a worker last left */
    uint64_t held_since; /* the time since which it has been stuck, with no proof that it will stay so */
};

static inline struct rh_hang_holder *rh_hang_holder_at(const struct rh_hang_work *work, uintptr_t address)
{
    return &work->holders[(address * UINT64_C(0x9e3779b97f4a7c15) >> 32) % RH_HANG_HOLDERS];
}

/* A thread of the program, or a stream, that waits for a stream. */
struct rh_hang_wait {
    const struct rh_backlog *backlog;
    uint64_t count, since;
    pid_t thread;
    struct rh_check_place *place;
    struct rh_hang_wait *next;
};

/* streams.c */

extern struct rh_hang_process {
    atomic_bool may_be_stuck; /* a command that can wait has been submitted, so lines of the host are worth noting */
    pthread_mutex_t lock;     /* guards the rest, and what the streams are doing */
    struct rh_hang_stream *streams;
    struct rh_hang_wait *host_waits;
    uint64_t stirred; /* the tick at which a command last ended */
} rh_hang_process;

uint64_t rh_hang_tick(void);

static inline bool rh_hang_is_pending(const struct rh_hang_wait *wait)
{
    return wait->backlog->done < wait->count;
}

/* addresses.c */
void rh_addresses_add(struct rh_addresses *words, uintptr_t address, size_t size);
bool rh_addresses_may_meet(const struct rh_addresses *a, const struct rh_addresses *b);
void rh_addresses_clear(struct rh_addresses *words);
void rh_addresses_finish(struct rh_addresses *words);

/* blocks.c */
void rh_hang_free_workers(struct rh_hang_work *work);
enum rh_reach rh_hang_reach_of(const struct rh_hang_block *block, uintptr_t address);

/* judge.c. The first three take the lock. */

/* Makes the worker's period its proof, and reports the deadlock if that shows one. */
void rh_hang_end_period(struct rh_hang_worker *worker);
void rh_hang_withdraw_proof(struct rh_hang_worker *worker);
/* Lets as many blocks start as would without the checker. */
void rh_hang_make_room(struct rh_hang_work *work);
/* Prints what has been recorded, and ends the work of the device. */
void rh_hang_fail(const struct rh_hang_work *work);

/* outsiders.c: what could write to memory, other than commands. These need the lock. */

/* Zero if some thread of the program may be able to go on. Otherwise two calls give the same number only if none has
 * done anything between them. */
uint64_t rh_hang_host_fingerprint(void);
/* Whether another process, or a signal's handler, could write to any of the words. */
bool rh_hang_is_exposed(const struct rh_addresses *words);

/* blame.c. These need the lock, and record a fault. */

/* For work whose threads can all no longer go on. With RH_REACH_PROCESS that holds of all other work too. */
void rh_hang_blame_work(const struct rh_hang_work *work, enum rh_reach reach);
void rh_hang_blame_block(const struct rh_hang_block *block);
struct rh_check_party rh_hang_party(const struct rh_hang_block *block, uint32_t thread, uint32_t location,
                                    const char *action);

#endif
