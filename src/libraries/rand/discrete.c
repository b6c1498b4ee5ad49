/* Tables of discrete distributions, for programs' own kernels. */
#include <stdlib.h>
#include <string.h>

#include "libraries/rand/rand.h"

/* Frees the host's. */
static enum rh_status upload(rocrand_discrete_distribution table, size_t room, void **result)
{
    hipError_t err = hipMalloc(result, rh_table_bytes(room));
    if (!err) {
        rh_place_table(table, *result, room);
        if ((err = hipMemcpy(*result, table, rh_table_bytes(room), hipMemcpyHostToDevice)))
            (void)hipFree(*result);
    }
    free(table);
    return rh_status_of(err);
}

enum rh_status rh_rand_create_poisson_distribution(struct rh_rand_call *call)
{
    if (!call->out || !(call->mean > 0 && call->mean <= INT32_MAX))
        return RH_BAD_VALUE;
    size_t room = rh_poisson_room(call->mean);
    rocrand_discrete_distribution table = calloc(1, rh_table_bytes(room));
    if (!table)
        return RH_NO_MEMORY;
    rh_tabulate_poisson(table, call->mean);
    return upload(table, room, call->out);
}

enum rh_status rh_rand_create_discrete_distribution(struct rh_rand_call *call)
{
    if (!call->out || !call->weights || !call->count)
        return RH_BAD_VALUE;
    rocrand_discrete_distribution table = calloc(1, rh_table_bytes(call->count));
    if (!table)
        return RH_NO_MEMORY;
    table->size = (unsigned)call->count;
    table->offset = call->offset;
    rh_place_table(table, table, call->count);
    memcpy(table->probability, call->weights, call->count * sizeof *call->weights);
    rh_finish_table(table);
    return upload(table, call->count, call->out);
}

enum rh_status rh_rand_destroy_discrete_distribution(struct rh_rand_call *call)
{
    return call->table ? rh_status_of(hipFree(call->table)) : RH_BAD_VALUE;
}
