/* The one chip that every device of the process answers as. It is settled, for good, by the modules that the program
 * has when something first depends on it. */
#ifndef RH_CORE_DEVICE_CHIP_H
#define RH_CORE_DEVICE_CHIP_H

#include "format/code_object.h"

struct rh_chip_choice {
    const struct rh_chip *chip; /* NULL if all the program's kernels predate chips, or are CUDA's */
    unsigned warp_size;
    unsigned cpu_warp_size; /* which ROSEHIP_WARP_SIZE may change, unless there is CUDA code */
    unsigned architecture;  /* the highest that a CUDA kernel was compiled for, or 0 */
};

/* `loading` is a module that counts too, or NULL. Needs no device. Fails, and says why, if ROSEHIP_CHIP is wrong. */
const struct rh_chip_choice *rh_chip_settle(const struct rh_object_list *loading);

/* Shows the objects of each module that is part of the program. core/module implements it. */
void rh_modules_survey(void (*see)(const struct rh_object_list *list, const void *image, void *context), void *context);

/* That of the first device if it is one of AMD's, and otherwise NULL. It opens no other kind of device. */
const struct rh_chip *rh_real_chip(void);

/* NULL while it is open. */
const struct rh_chip_choice *rh_chip_if_settled(void);

/* The part of a module that goes with the choice. If it has none, says so, with the remedy, and returns NULL. */
const struct rh_object_entry *rh_chip_pick(const struct rh_chip_choice *choice, const struct rh_object_list *list);

#endif
