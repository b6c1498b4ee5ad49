/* Random numbers, in all their spellings. An entry point puts its arguments into a call, and one of these takes that.
 */
#ifndef RH_LIBRARIES_RAND_RAND_H
#define RH_LIBRARIES_RAND_RAND_H

#include "libraries/common/job.h"
#include "libraries/rand/draw.h"

/* Those from RH_SOBOL_32 on are quasi-random. */
enum rh_generator_kind {
    RH_NO_GENERATOR,
    RH_UNBUILT_GENERATOR,
    RH_XORWOW,
    RH_CUDAS_XORWOW,
    RH_MRG32K3A,
    RH_MTGP32,
    RH_MT19937,
    RH_PHILOX,
    RH_SOBOL_32,
    RH_SCRAMBLED_SOBOL_32,
    RH_SOBOL_64,
    RH_SCRAMBLED_SOBOL_64,
};

enum { RH_SOBOL_DIMENSIONS = 20000 };

struct rocrand_generator_base_type {
    enum rh_generator_kind kind;
    bool fills_host;
    hipStream_t stream;
    uint64_t seed, offset;
    unsigned dimensions;
    bool has_started;
    uint64_t position; /* how many numbers, or goes, or points it has given, and its offset */
    void *memory;      /* on the device: its states, or its direction vectors and scrambles */
    struct rocrand_discrete_distribution_st *table;
    double table_mean;
};

struct rh_rand_call {
    const char *name;
    struct rocrand_generator_base_type *generator;
    void *out;
    uint64_t count;
    enum rh_distribution distribution;
    double mean, deviation;
    bool takes_exp, fills_host;
    enum rh_generator_kind kind;
    int mode;
    hipStream_t stream;
    const double *weights;
    unsigned offset;
    void *table;
};

/* generator.c */
int rh_hiprand_status(enum rh_status status);
int rh_rocrand_status(enum rh_status status);
enum rh_generator_kind rh_hip_generator(int type);
enum rh_generator_kind rh_roc_generator(int type);
double rh_half_value(half value);
enum rh_status rh_rand_create_generator(struct rh_rand_call *call);
enum rh_status rh_rand_destroy_generator(struct rh_rand_call *call);
enum rh_status rh_rand_set_stream(struct rh_rand_call *call);
enum rh_status rh_rand_set_seed(struct rh_rand_call *call);
enum rh_status rh_rand_set_offset(struct rh_rand_call *call);
enum rh_status rh_rand_set_ordering(struct rh_rand_call *call);
enum rh_status rh_rand_set_dimensions(struct rh_rand_call *call);
enum rh_status rh_rand_get_version(struct rh_rand_call *call);

/* cuda_spelling.c */
int rh_curand_status(enum rh_status status);
enum rh_generator_kind rh_cu_generator(int type);
enum rh_status rh_curand_get_property(struct rh_rand_call *call);

/* launch.c */
enum rh_status rh_rand_initialize_generator(struct rh_rand_call *call);
enum rh_status rh_rand_generate(struct rh_rand_call *call);

/* discrete.c */
enum rh_status rh_rand_create_poisson_distribution(struct rh_rand_call *call);
enum rh_status rh_rand_create_discrete_distribution(struct rh_rand_call *call);
enum rh_status rh_rand_destroy_discrete_distribution(struct rh_rand_call *call);

/* sobol.c */
enum rh_status rh_rand_get_directions(struct rh_rand_call *call);
enum rh_status rh_rand_get_scrambles(struct rh_rand_call *call);
/* On the host, for all dimensions, in words of 32 or 64 bits. */
const void *rh_sobol_directions(int bits, bool is_scrambled);
const void *rh_sobol_scrambles(int bits);

#endif
