/* What the environment asks of the checker. docs/environment.md lists the variables. */
#ifndef RH_CHECK_OPTIONS_H
#define RH_CHECK_OPTIONS_H

#include "check/suppressions.h"
#include "util/words.h"

/* What `rosehip check` tells its processes: the root that it found, and where to count what they find. */
#define RH_CHECK_ROOT_VARIABLE "ROSEHIP_CHECK_DEFAULT_ROOT"
#define RH_CHECK_TALLY_VARIABLE "ROSEHIP_CHECK_TALLY"

enum rh_check_lane_races { RH_LANE_RACES_BY_LANGUAGE, RH_LANE_RACES_NOTE, RH_LANE_RACES_ERROR };

struct rh_check_options {
    struct rh_words own, libraries;   /* patterns for functions and files */
    struct rh_words kernels, skipped; /* and for kernels */
    enum rh_check_lane_races lane_races;
    struct rh_check_suppressions suppressions;
    char *root, *json, *sarif, *baseline, *tally; /* absolute paths, or NULL */
    bool names_root;
};

/* Fixed once it has been read, but for the suppressions' marks of use. */
extern struct rh_check_options rh_check_options;

/* Logs what is wrong. */
bool rh_check_options_read(void);
/* The program may move to another folder. The caller frees the result, which is NULL if memory ran out. */
char *rh_check_absolute(const char *path);

#endif
