/* What the checker keeps of a kernel, of a running command, and of a running block. */
#ifndef RH_CHECK_RUN_H
#define RH_CHECK_RUN_H

#include "check/check.h"
#include "check/region.h"
#include "check/shadows.h"
#include "core/base/command.h"

/* In a block of 1,024 threads. */
#define RH_CHECK_WARPS 32

struct rh_check_kernel {
    const char *name; /* demangled */
    const struct rh_check_table *table;
    const struct rh_check_site *sites;
    const struct rh_check_variable *variables;
    const char *text;
    struct rh_check_place *places; /* one for each location */
    uintptr_t code;                /* holds the device library's tables */
    size_t code_size;
    uintptr_t data; /* of its module */
    unsigned warp_size;
    bool polls;
    bool is_unchecked; /* the filters leave it out, and its table is empty */
    struct rh_check_kernel *next;
};

static inline bool rh_check_has_action(const struct rh_check_kernel *kernel, enum rh_check_action action)
{
    return kernel->table->actions >> action & 1;
}

/* A command's ticks name its accesses in shadow memory. Block b of a launch has `1 << shift` of them, from
 * `first + (b << shift)`, and moves on to the next at each barrier, fence and warp function. */
struct rh_check_command {
    uint64_t first, end;
    unsigned shift, hand;
    const struct rh_check_kernel *kernel;
    uint32_t grid[3], block[3];
    const char *agent; /* if there is no kernel */
    struct rh_check_place *place;
    bool has_released, has_told_host; /* it has set a flag after a fence; and one that the host can see */
};

enum rh_check_transfer { RH_TRANSFER_READ, RH_TRANSFER_WRITE, RH_TRANSFER_FREE };

/* Of one region. */
#define RH_CHECK_PLANES 12

/* A site's place in a plane. */
struct rh_check_seat {
    int16_t *numbers; /* NULL if it has none */
    unsigned writers; /* of the region, so far */
    int16_t number, first;
    uint8_t shift;
};

/* What one site found at its last access. */
struct rh_check_probe {
    /* A short way for calls of rh_check_access() with this pattern, unless that is 0. It returns false for any that it
     * cannot finish. */
    bool (*quick)(const struct rh_check_probe *probe, uint32_t thread, uint64_t lanes, const uintptr_t *starts,
                  const char *values);
    int64_t pattern;
    uintptr_t start;
    size_t size; /* what may be accessed from `start`; 0 until the site has a region */
    bool can_race;
    struct rh_check_window *window;
    struct rh_check_region *region;
    const struct rh_check_site *site; /* NULL for a command that is no launch */
    uint64_t claimed;                 /* if it leads a bundle: the lanes for which it has judged all of that */

    /* If it can race. */
    struct rh_check_view *view;
    struct rh_check_cells *cells;
    uint64_t cell;  /* but for the tick and the thread */
    uint64_t floor; /* cells below this matter to nobody, once they are past */
    bool writes;
    bool only_reads;  /* nothing in the launch writes the region */
    bool has_readers; /* it writes, and a plane may have reads that it races with */
    struct rh_check_seat plane;

    /* If it has a short way. A group's start may lie from `lowest` to `lowest + leeway`, and has none of `odd_bits`. */
    uintptr_t lowest, leeway, odd_bits;
    uint64_t all_lanes;
    unsigned groups, numbers; /* the second is for each group, or each lane, in a plane */
};

/* How a block sees the cells of global or of shared memory, or a command that is no launch those of global memory. Its
 * bounds are cells with nothing but a tick. */
struct rh_check_view {
    uint64_t horizon;                     /* all below comes before the command; in shared memory, before the block */
    uint64_t past;                        /* the same; in shared memory, before the last barrier */
    uint64_t current_first, current_size; /* the command's ticks; in shared memory, those since that barrier */
    uint64_t command_first, command_size; /* the command's ticks; in shared memory, none */
    uint64_t own_first, own_size;         /* the block's ticks */
    uint64_t barrier;                     /* the block's accesses come before if they are below this */
    int last_lane, warp_shift;
    bool is_shared;
    bool has_phases, has_warp_times; /* current accesses may come before one another: a block's, a warp's */

    /* Of the present access. */
    const struct rh_check_probe *probe;
    uint64_t now; /* the warp's accesses come before if they are below this */
    const struct rh_check_warp *warp;
    enum rh_check_transfer transfer;
    struct rh_check_hold hold;

    struct rh_check_run *run;
    struct rh_check_block *state;      /* NULL for a transfer */
    struct rh_check_command others[4]; /* that were last looked up */
    unsigned turn;
    struct rh_check_passed {
        const struct rh_check_plane *plane;
        int number; /* all readers up to this one come before */
    } passed[RH_CHECK_PLANES];
};

#define RH_CHECK_TARGETS 64

struct rh_check_run {
    struct rh_check_command command; /* without ticks if it has no part in races */
    uint64_t number;                 /* in the history */
    struct rh_check_stream *stream;
    struct rh_check_clock clock;
    uint64_t era;     /* the tick that cells count from */
    uint64_t horizon; /* all earlier ticks come before this command */
    uint64_t floor;   /* and these before every command that is yet to start, and before the host */
    const struct rh_command *work;
    bool is_withheld;          /* see rh_check_withholds() */
    unsigned openings;         /* of device memory */
    unsigned warp_size, warps; /* of a block */
    bool has_flags;            /* the kernel polls or has a fence, so its volatile variables may be flags */
    /* For each warp of the grid, the time before which its accesses have been released to the whole device. NULL if
     * the kernel has no such fence. */
    _Atomic uint32_t *released;
    struct rh_check_flags *flags; /* NULL if the kernel has no fence at all */
    uint64_t turn;                /* among all commands; 0 if another was running at its start */
    int16_t *numbers;             /* that each site last took in a plane; may be NULL */
    struct rh_check_view view;    /* if it is no launch */
    struct rh_check_probe probe;  /* likewise */

    /* If `knows_targets`, it writes nothing but these regions, and perhaps the module's variables. */
    bool knows_targets, writes_variables;
    bool is_alone; /* every other command comes before or after it */
    const struct rh_check_region *targets[RH_CHECK_TARGETS];
    unsigned target_count;
    struct rh_check_watch watch;
};

/* routine.c */
void rh_check_routine(struct rh_check_run *run, const struct rh_routine *routine);

/* access.c. Gives the kind and the problem of an access that is not inside a live region. `region` may be NULL. */
void rh_check_explain_stray(struct rh_check_fault *fault, const struct rh_check_region *region, uintptr_t start);
const char *rh_check_explain_misaligned(const struct rh_check_site *site);

static inline bool rh_check_lies_in(uintptr_t address, size_t size, uintptr_t start, size_t length)
{
    return address - start < length && size <= length - (address - start);
}

/* command.c */
void rh_check_look_for_races(struct rh_check_run *run, enum rh_check_transfer transfer, struct rh_check_region *region,
                             uintptr_t address, size_t size, const void *values);

/* launch.c */
/* Returns the ticks that it needs. */
uint64_t rh_check_prepare_launch(struct rh_check_run *run, const struct rh_launch *launch);
void rh_check_find_targets(struct rh_check_run *run, const struct rh_launch *launch);
void rh_check_finish_launch(struct rh_check_run *run);
bool rh_check_may_write(const struct rh_check_run *run, const struct rh_check_region *region);
bool rh_check_reads_can_race(const struct rh_check_run *run, const struct rh_check_region *region);

/* order.c */

/* Gives the run its clock and, if `ticks` is not 0, its place in the history. */
void rh_check_enter_history(struct rh_check_run *run, const struct rh_check_ticket *ticket, uint64_t ticks);
void rh_check_leave_history(struct rh_check_run *run);
/* Makes the stream come after all commands that have started. */
void rh_check_follow_everything(struct rh_check_stream *stream);
/* Copies the command that has this tick. Fails if it is too long ago. */
bool rh_check_find_command(uint64_t tick, struct rh_check_command *command);
/* The same, if the host has yet to wait for it. */
bool rh_check_find_unawaited_command(uint64_t tick, struct rh_check_command *command);
/* The tick that cells count from. */
uint64_t rh_check_era(void);
void rh_check_note_release(const struct rh_check_run *run, bool to_host);
/* Whether any other command has run at the same time as this one, so far. */
bool rh_check_has_had_company(const struct rh_check_run *run);

static inline void rh_check_close_window(struct rh_check_window *window)
{
    *window = (struct rh_check_window){INTPTR_MAX, INTPTR_MIN};
}

/* A warp's last access to a flag, which it need not tell of again. */
struct rh_check_poll {
    const struct rh_check_probe *probe;
    uintptr_t address;
    uint64_t time;
    const struct rh_check_link *known;
};

/* Times count a block's synchronisations from 0. */
struct rh_check_warp {
    uint64_t now;
    /* Its accesses before these times are behind a fence of that scope, and those are behind a flag too. */
    uint64_t block_fenced, device_fenced, block_released;
    bool has_acquired;
    struct rh_check_poll poll;

    uint64_t arrived, missed; /* lanes that are at the barrier, and lanes that an earlier one opened without */
    uint32_t barrier;         /* the site where it arrived */
    uint32_t missed_barrier, missed_by; /* the first site that those lanes missed, and a thread that was there */
    uint64_t returned;                  /* lanes that left by a return statement */
};

/* A mask that named absent lanes. It is a fault unless they turn out to have returned. */
struct rh_check_absence {
    uint32_t site, thread;
    uint64_t lanes, count;
};

#define RH_CHECK_ABSENCES 64

struct rh_check_moment {
    uint64_t block, time;
    uint32_t warp;
};

/* Flags have been found to lead from a moment to some warps of a block. */
struct rh_check_chain {
    struct rh_check_moment from;
    uint64_t to;
    uint32_t warps;
};

#define RH_CHECK_CHAINS 61

struct rh_check_block {
    struct rh_check_shadows shadows; /* first, where the code finds its slots */
    struct rh_check_probe *probes;   /* one for each site */
    struct rh_check_window *windows; /* likewise */
    struct rh_check_run *run;
    const struct rh_cpu_block *block;
    uint64_t number;      /* in the grid */
    uint64_t shared_tick; /* of time 0, in the cells of shared memory */
    uint64_t barrier_time, latest_time;
    bool has_fenced, has_acquired;
    bool has_missed; /* some lanes were not at the last barrier */
    struct rh_check_warp warps[RH_CHECK_WARPS];
    struct rh_check_absence absences[RH_CHECK_ABSENCES];
    unsigned absence_count;
    uint32_t *barriers;               /* the sites at which warps arrive, and then UINT32_MAX */
    struct rh_check_view views[2];    /* of global and of shared memory */
    struct rh_check_link *flags_read; /* the latest first */
    struct rh_check_chain chains[RH_CHECK_CHAINS];

    char *mapping, *shared;
    struct rh_check_region whole;      /* shared memory's shadow */
    struct rh_check_region *variables; /* one for each of the table's, with a part of that shadow */
    struct rh_check_block *next;
};

/* kernel.c */
struct rh_check_party rh_check_party_of(const struct rh_check_command *command, uint64_t block, uint32_t thread,
                                        uint32_t location, const char *action);
struct rh_check_party rh_check_party_at(const struct rh_check_block *state, const struct rh_check_site *site,
                                        uint32_t thread);

void rh_check_record_at(const struct rh_check_block *state, const struct rh_check_site *site, uint32_t thread,
                        struct rh_check_fault fault);

/* unwritten.c */
const char *rh_check_explain_unwritten(size_t unwritten, size_t size);
bool rh_check_all_marked(const uint8_t *marks, size_t size);
/* Judges one lane's access by the marks, and sets them if it writes. */
void rh_check_marks(const struct rh_check_block *state, const struct rh_check_site *site,
                    struct rh_check_region *region, uint32_t thread, uintptr_t address);

#define EACH_LANE(i, lanes)                                                                                            \
    for (uint64_t lanes_left = (lanes), i; lanes_left && (i = (unsigned)__builtin_ctzll(lanes_left), true);            \
         lanes_left &= lanes_left - 1)

/* Accesses of one size by lanes of one warp. Lane i is the thread `thread + i`. Unless each has an address of its own,
 * lane 0 is among them and lane i is at `address + i * stride`. */
struct rh_check_sweep {
    uintptr_t address;
    int64_t stride;
    uint64_t lanes;
    uint32_t thread;
    size_t size;
    const char *values; /* what each stores, rh_check_value_size() apart; NULL if unknown */
};

/* Up to the last that is there. */
static inline unsigned rh_check_lane_count(uint64_t lanes)
{
    return 64 - __builtin_clzll(lanes);
}

/* Whether it has every byte from its first to its last. */
static inline bool rh_check_is_dense(const struct rh_check_sweep *sweep)
{
    return !sweep->stride || sweep->lanes == 1 ||
           (!(sweep->lanes & (sweep->lanes + 1)) &&
            (sweep->stride == (int64_t)sweep->size || -sweep->stride == (int64_t)sweep->size));
}

/* sync.c */
/* After atomic or volatile accesses. `addresses` is NULL if the sweep gives them. */
void rh_check_note_flag(struct rh_check_block *state, const struct rh_check_probe *probe,
                        const struct rh_check_sweep *sweep, const uintptr_t *addresses);
void rh_check_note_absence(struct rh_check_block *state, uint32_t site, uint32_t thread, uint64_t lanes);
void rh_check_record_absences(struct rh_check_block *state);

/* flags.c */
struct rh_check_flags *rh_check_flags_create(void);
void rh_check_flags_destroy(struct rh_check_flags *flags);
void rh_check_link_flags(struct rh_check_block *state, struct rh_check_warp *warp, const struct rh_check_probe *probe,
                         const struct rh_check_sweep *sweep, const uintptr_t *addresses);
/* False only if no chain of flags leads from that moment of the launch to this warp. */
bool rh_check_flags_lead_from(struct rh_check_block *state, const struct rh_check_warp *warp,
                              struct rh_check_moment moment);

/* view.c: each brings views up to date with what it names. */
struct rh_check_view *rh_check_view_transfer(struct rh_check_run *run, enum rh_check_transfer transfer,
                                             struct rh_check_region *region);
void rh_check_view_launch(struct rh_check_block *state);
void rh_check_view_block(struct rh_check_block *state);
void rh_check_view_barrier(struct rh_check_block *state);
void rh_check_view_probe(struct rh_check_block *state, struct rh_check_probe *probe);

/* sweep.c. All the bytes are inside the region, which is the probe's. */
void rh_check_race(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep);
/* The same for lanes that each have an address of their own. */
void rh_check_race_lanes(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep,
                         const uintptr_t *addresses);
/* Records the sweep if it is plainly harmless, and returns whether it was. The view then keeps the lock of a write,
 * until that has been stored. */
bool rh_check_claim(const struct rh_check_probe *probe, const struct rh_check_sweep *sweep);
/* Does a plain write ahead of the kernel; rh_check_judge() says why. */
void rh_check_store(const struct rh_check_sweep *sweep);
/* The same for a command that is no launch. */
void rh_check_race_transfer(struct rh_check_run *run, enum rh_check_transfer transfer, struct rh_check_region *region,
                            uintptr_t address, size_t size, const char *values);

/* quick.c. After a call with that pattern, gives the probe a short way if there is one. */
void rh_check_quicken(struct rh_check_probe *probe, int64_t pattern);

/* race.c. Finds an access to these bytes that the host's would race with: a plain one, by a command that the host has
 * not waited for. Takes locks of the checker's, but touches none of the program's memory. */
bool rh_check_find_unawaited(const struct rh_check_region *region, uintptr_t address, size_t size, bool host_writes,
                             struct rh_check_party *party);

#endif
