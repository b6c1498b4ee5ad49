/* The checker's run-time side, as the CPU's back end sees it. docs/checking.md says what it finds. */
#ifndef RH_CHECK_CHECK_H
#define RH_CHECK_CHECK_H

#include "core/base/checker.h"

struct rh_command;

/* options.c */

/* While rh_check_kinds is 0, only these two and rh_check_release_block() may be used. */
extern const char *const rh_check_names[RH_CHECK_KINDS];

/* Reads a list of kinds, "all" and "memory", separated by commas. Logs what it does not know. */
bool rh_check_parse(const char *list, uint32_t *kinds);

/* door.c. These bytes, or with NULL all device memory, can be touched until every opening has been closed. */
void rh_check_open(const void *start, size_t size);
void rh_check_close(void);

/* guard.c: the host is about to know all that the clock does. */
struct rh_check_clock;
void rh_check_note_wait(const struct rh_check_clock *clock);

/* heap.c: a device's reset ends what kernels allocated. */
void rh_check_reset_heap(void);

/* kernel.c. The result lasts as long as the process, since reports name kernels that have been unloaded. NULL if
 * memory ran out. */
struct rh_check_kernel *rh_check_kernel_create(const char *name, const struct rh_check_table *table,
                                               const struct rh_cpu_header *header, const void *code, size_t code_size);
/* Says where its module's data segment is. */
void rh_check_bind_kernel(struct rh_check_kernel *kernel, const void *data);
/* Whether it may wait for the host or for another stream. */
bool rh_check_may_wait(const struct rh_check_kernel *kernel);

/* order.c: what is known to have happened before what. Any thread may call. */

/* Streams beyond this number share a hand, which hides races between them. */
#define RH_CHECK_HANDS 64

/* For each stream, the tick before which all its commands are known to have ended. */
struct rh_check_clock {
    uint64_t ticks[RH_CHECK_HANDS];
};

struct rh_check_stream {
    struct rh_check_clock clock;
    unsigned hand;
};

/* One command's passage through a stream. */
struct rh_check_ticket {
    struct rh_check_stream *stream;
    struct rh_check_clock host; /* when it was submitted */
    struct rh_check_place *place;
};

void rh_check_stream_init(struct rh_check_stream *stream);
void rh_check_ticket_init(struct rh_check_ticket *ticket, struct rh_check_stream *stream,
                          const struct rh_command *command);
/* Makes `later` know all that `earlier` does. NULL stands for the host. */
void rh_check_follow(struct rh_check_clock *later, const struct rh_check_clock *earlier);

/* command.c: around the work of any command but those on markers. `kernel` is a launch's. The first returns NULL if
 * memory ran out. */
struct rh_check_run *rh_check_begin(const struct rh_check_ticket *ticket, const struct rh_command *command,
                                    const struct rh_check_kernel *kernel);
/* Whether the command is a routine that would touch memory out of bounds, and so must not run. */
bool rh_check_withholds(const struct rh_check_run *run);
void rh_check_end(struct rh_check_run *run, bool failed);

/* block.c: for the engine. */

/* Before a block starts. Makes block->checker if it is NULL, and returns the block's shared memory; NULL if memory ran
 * out. */
void *rh_check_begin_block(struct rh_check_run *run, struct rh_cpu_block *block);
/* After each of its turns. */
void rh_check_leave_block(const struct rh_cpu_block *block, bool ended);
/* Frees block->checker, which may be NULL or in the middle of anything. */
void rh_check_release_block(struct rh_cpu_block *block);

#endif
