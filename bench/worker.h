/* A process that runs one peer for the driver. Apart, the peers' copies of LLVM cannot clash, a crash costs one
 * figure, and the threads of those not being timed can be stopped rather than left to spin. */
#ifndef RH_BENCH_WORKER_H
#define RH_BENCH_WORKER_H

#include <sys/types.h>

#include "peers/peer.h"

enum command {
    OPEN,    /* find the device */
    PREPARE, /* load the benchmark, launch it once and check the result; the time is the load's and that launch's */
    WARM_UP,
    TIME,   /* the time is one launch's, averaged over a batch */
    FINISH, /* check once more, since the code may have been specialised by now, and free the arrays */
};

struct request {
    enum command command;
    int benchmark, scale;
};

struct reply {
    bool ok;
    double seconds;
    long resident;  /* the most that the process has held, in kB */
    char text[200]; /* OPEN's description, or why a command failed */
};

/* What every worker of a run is started with. */
struct setting {
    const char *device;
    const char *cache;        /* a folder, empty at first */
    const char *intel_prefix; /* or NULL */
    int data_file;
};

struct worker {
    const struct peer *peer;
    pid_t process; /* 0 while there is none */
    int socket;
};

double seconds_now(void);

/* The driver's side. A worker runs only while it is being asked something, and is ended if that fails. */
struct reply worker_start(struct worker *worker, const struct setting *setting);
struct reply worker_ask(struct worker *worker, struct request request);
void worker_end(struct worker *worker);

/* The worker's side: main() of `rosehip-bench --worker PEER`. */
int worker_serve(const struct peer *peer);

/* Its descriptors. */
enum { WORKER_SOCKET = 100, WORKER_DATA_FILE };

#endif
