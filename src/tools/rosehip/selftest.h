/* The parts of `rosehip selftest`. */
#ifndef RH_TOOLS_ROSEHIP_SELFTEST_H
#define RH_TOOLS_ROSEHIP_SELFTEST_H

#include "format/chips.h"
#include "util/buffer.h"
#include "util/words.h"

/* selftest_child.c */
struct rh_child_result {
    enum { RH_CHILD_EXITED, RH_CHILD_KILLED, RH_CHILD_HUNG, RH_CHILD_UNSTARTED } ending;
    int number;              /* its status, its signal, or errno */
    struct rh_buffer output; /* of both streams; the caller finishes it */
};

/* Runs a program for so many seconds at most, with its output in a file of `scratch`. If a signal asks this process to
 * end meanwhile, it does, without the program or the folder. */
struct rh_child_result rh_selftest_run(const struct rh_words *command, unsigned seconds, char *scratch);

/* selftest_head.c. The first prints what needs no device. The second opens them, and returns the exit status. */
void rh_selftest_print_system(void);
int rh_selftest_print_devices(void);
/* Finds device 0's own chip in what that printed. NULL unless it is one of AMD's that code can be compiled for. */
const struct rh_chip *rh_selftest_own_chip(const char *devices);

#endif
