/* The plainest race check there is: it keeps every access to every byte, and compares each with all before it. */
#ifndef RH_TESTS_RACES_MODEL_H
#define RH_TESTS_RACES_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STREAMS = 2, GLOBALS = 3, SHARED = GLOBALS, MEMORIES, MOST_BYTES = 9000 };

/* One thread's access, or a copy's. */
struct deed {
    int command, stream;
    int known[STREAMS]; /* the last command of each stream that comes before its own */
    int block, warp, thread;
    int phase, time; /* barriers that its block has passed, and warp functions that its warp has */
    bool writes, is_atomic;
    const void *place;
    int memory, offset, size;
};

enum verdict { FINE, BETWEEN_LANES, BETWEEN_OTHERS };

/* Forgets all accesses to one memory. */
void model_clear(int memory);
void model_add(const struct deed *deed);
/* Takes back all that was added since the count was `kept`. */
size_t model_count(void);
void model_undo(size_t kept);

/* The worst of its races with those that have been added. */
enum verdict model_judge(const struct deed *deed);
/* Whether an access that `matches` has this byte. */
bool model_has(int memory, int offset, bool (*matches)(const struct deed *deed, const void *context),
               const void *context);
enum verdict model_compare(const struct deed *earlier, const struct deed *later);

#endif
