/* A contest is one row of the table: the same work, done by Rosehip and by a peer, on the same arrays. */
#ifndef RH_BENCH_LIBRARIES_CONTEST_H
#define RH_BENCH_LIBRARIES_CONTEST_H

#include <hip/hip_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>

enum side { OURS, THEIRS, SIDES };
enum number { HALVES, FLOATS, DOUBLES };

/* In the device's memory. */
struct array {
    void *data;
    size_t count;
    enum number type;
};

struct contest {
    const char *peer;
    bool is_alone;       /* the peer is absent */
    bool peer_is_ours;   /* the peer's side also calls Rosehip */
    const void *problem; /* for the functions below */
    /* Starts the work. Returns nonzero if that failed. */
    int (*run)(const void *problem, enum side side);
    struct array result, original; /* the second, if it exists, is copied over the first before each run */
    struct array peer_result;      /* if it is not the same array */
    /* How far apart the results are; the default is the norm of the difference over that of the peer's result. */
    double (*distance)(const double *ours, const double *theirs, size_t count);
    double tolerance;
    double least_speed;  /* the goal, as a multiple of the peer's speed, */
    double most_seconds; /* or as the time that a call may take beyond the peer's */
};

extern bool on_gpu;

/* contest.c. Prints the row, and returns the speed as a multiple of the peer's, or 0 if there is none. */
__attribute__((format(printf, 2, 3))) double hold_contest(struct contest contest, const char *name, ...);
void print_heading(void);
void print_mean(const char *name, const double *speeds, size_t count, double goal);
bool has_any_failed(void);
/* Ends the program, unless the status is 0. */
void require(int status, const char *what);
#define REQUIRE(call) require(call, #call)

/* arrays.c. They all last until free_arrays(). */
size_t size_of(struct array array);
void *allocate(size_t size);
void *upload(const void *host, size_t size);
/* Multiples of 1/128 between -1 and 1, which every type holds exactly. The same seed gives the same numbers. */
struct array random_array(enum number type, size_t count, unsigned seed);
double random_number(size_t index, unsigned seed);
/* The caller frees the copy. */
double *download(struct array array);
void *allocate_on_host(size_t size);
void free_arrays(void);

/* peers.c */
enum peer { OPENBLAS, FFTW, FFTW_FLOAT, CUDA, CUBLAS, CUSOLVER, CUFFT, CURAND, CUSPARSE, PEERS };
/* Says once if it is absent. */
bool has_peer(enum peer peer);
void *find_in_peer(enum peer peer, const char *name);
void wait_for_peers(void);

/* A peer's function, taken to have the type of `like`, which is a function or the type of one. */
#define PEER(peer, name, like)                                                                                         \
    __extension__({                                                                                                    \
        static __typeof__(like) *found;                                                                                \
        found ? found : (found = find_in_peer(peer, name));                                                            \
    })

/* Calls a Fortran subroutine of OpenBLAS's. Words after its own arguments give the lengths of its strings. */
#define FORTRAN(name, ...) call_fortran(PEER(OPENBLAS, name "_", void(void)), (const void *[13]){__VA_ARGS__})
int call_fortran(void (*function)(void), const void *const arguments[13]);

void bench_blas(void);
void bench_solver(void);
void bench_fft(void);
void bench_rand(void);
void bench_sparse(void);

/* How many cores the program may use. */
int count_cores(void);

#endif
