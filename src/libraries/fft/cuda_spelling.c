/* The cuFFT spelling has hipFFT's codes and plans, but names a plan by a number. No plan has 0. */
#include <cufft.h>
#include <pthread.h>
#include <stdlib.h>

#include "libraries/fft/fft.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void **plans;
static int capacity;

void *rh_numbered_find(int number)
{
    pthread_mutex_lock(&lock);
    void *plan = number > 0 && number <= capacity ? plans[number - 1] : NULL;
    pthread_mutex_unlock(&lock);
    return plan;
}

static bool grow(void)
{
    int wanted = 2 * capacity + 16;
    void **larger = realloc(plans, wanted * sizeof *plans);
    if (!larger)
        return false;
    for (plans = larger; capacity < wanted;)
        plans[capacity++] = NULL;
    return true;
}

/* Returns 0 if there is no memory. */
static int give_number(void *plan)
{
    int index = 0;
    pthread_mutex_lock(&lock);
    while (index < capacity && plans[index])
        index++;
    bool has_room = index < capacity || grow();
    if (has_room)
        plans[index] = plan;
    pthread_mutex_unlock(&lock);
    return has_room ? index + 1 : 0;
}

static enum rh_status create(struct rh_hipfft_call *call, enum rh_status (*make)(struct rh_hipfft_call *call))
{
    cufftHandle *number = call->out;
    if (!number)
        return RH_BAD_POINTER;
    struct hipfftHandle_t *plan;
    call->out = &plan;
    enum rh_status status = make(call);
    call->out = number;
    *number = status ? 0 : give_number(plan);
    if (status || *number)
        return status;
    rh_hipfft_destroy(call);
    return RH_NO_MEMORY;
}

enum rh_status rh_numbered_create(struct rh_hipfft_call *call)
{
    return create(call, rh_hipfft_create);
}

enum rh_status rh_numbered_create_and_make(struct rh_hipfft_call *call)
{
    return create(call, rh_hipfft_create_and_make);
}

enum rh_status rh_numbered_destroy(struct rh_hipfft_call *call)
{
    if (!call->plan)
        return RH_BAD_HANDLE;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < capacity; i++)
        if (plans[i] == call->plan)
            plans[i] = NULL;
    pthread_mutex_unlock(&lock);
    return rh_hipfft_destroy(call);
}

enum rh_status rh_cufft_get_version(struct rh_hipfft_call *call)
{
    return call->property < 0
               ? RH_GIVE(int, call->out, CUFFT_VERSION)
               : rh_give_property(call->out, call->property, CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH);
}
