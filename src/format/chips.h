/* AMD's chips, as which device code is compiled and a device answers. */
#ifndef RH_FORMAT_CHIPS_H
#define RH_FORMAT_CHIPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/buffer.h"

struct rh_chip {
    const char *name;
    int major, minor;
    unsigned warp_size;   /* where that is 32, -mwavefrontsize64 can make it 64 */
    unsigned shared_size; /* bytes a block */
};

enum { RH_MAX_CHIPS = 64 };

/* In order of preference. The first is the default. */
extern const struct rh_chip rh_chips[];
extern const size_t rh_chip_count;

/* Bit i stands for rh_chips[i]. */
typedef uint64_t rh_chip_set;

static inline rh_chip_set rh_chip_bit(const struct rh_chip *chip)
{
    return UINT64_C(1) << (chip - rh_chips);
}

/* The most preferred of a set that is not empty. */
static inline const struct rh_chip *rh_first_chip(rh_chip_set set)
{
    return &rh_chips[__builtin_ctzll(set)];
}

/* Whether a GPU that is this chip can be a device. Before gfx900, code needs more of the runtime than ROCr has kept. */
static inline bool rh_chip_is_target(const struct rh_chip *chip)
{
    return chip->major >= 9;
}

/* 0x90a for gfx90a. */
unsigned rh_chip_number(const struct rh_chip *chip);

/* Takes a name as --offload-arch does, such as gfx90a:xnack-, up to a comma. NULL if it is no chip of ours. */
const struct rh_chip *rh_chip_named(const char *name);
/* The one in ROSEHIP_CHIP, or else the first. If that names none, returns NULL and sets *reason to a constant string.
 */
const struct rh_chip *rh_default_chip(const char **reason);
/* Adds "gfx1030, gfx90a". */
void rh_chips_print(rh_chip_set set, struct rh_buffer *text);

/* What a command line asks for. Starts as {0}. */
struct rh_chip_request {
    rh_chip_set chips;
    bool wide;           /* -mwavefrontsize64 */
    const char *unknown; /* a flag's value that names one of AMD's chips that is not ours */
};

/* Returns whether the flag is about chips. `value` is the word after it, if the flag takes one, or NULL. */
bool rh_chip_request_take(struct rh_chip_request *request, const char *flag, const char *value);
#define RH_TARGET_CHIPS_IN_WORDS "gfx900 to gfx950, and gfx1010 to gfx1201"
#define RH_CHIPS_IN_WORDS "gfx803 to gfx950, and gfx1010 to gfx1201"

#endif
