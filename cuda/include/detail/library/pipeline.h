/* cuda::pipeline: a queue of stages, which producers fill and consumers empty. Copies are done at once, so one thread's
 * own pipeline has nothing to wait for. A shared one has two barriers for each stage. */
#ifndef ROSEHIP_CUDA_DETAIL_LIBRARY_PIPELINE_H
#define ROSEHIP_CUDA_DETAIL_LIBRARY_PIPELINE_H

#include "barrier.h"

namespace cuda
{
enum class pipeline_role { producer, consumer };

template <thread_scope Scope> struct __pipeline_stage {
    barrier<Scope> filled, emptied;
};

template <thread_scope Scope, unsigned char Stages> struct pipeline_shared_state {
    __pipeline_stage<Scope> __stages[Stages];
    atomic<unsigned, Scope> __producers, __members;
};

template <thread_scope Scope> class pipeline
{
    __pipeline_stage<Scope> *__stages;
    atomic<unsigned, Scope> *__members;
    unsigned __count;
    bool __produces, __consumes;

    /* The stage that is next, and how often it has been passed. */
    struct __cursor {
        unsigned stage, round;
        __ROSEHIP_HD void advance(unsigned count)
        {
            stage = (stage + 1) % count;
            round += stage == 0;
        }
        /* The phase of the last arrival at another stage. */
        __ROSEHIP_HD unsigned last_at(unsigned other) const { return round - (other >= stage); }
    } __head = {0, 0}, __tail = {0, 0};

public:
    template <class Group, unsigned char Stages>
    __ROSEHIP_HD pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state, unsigned producers,
                          unsigned consumers, bool produces, bool consumes)
        : __stages(state->__stages), __members(&state->__members), __count(Stages), __produces(produces),
          __consumes(consumes)
    {
        for (unsigned i = 0; i < Stages && group.thread_rank() == 0; i++) {
            init(&__stages[i].filled, producers);
            init(&__stages[i].emptied, consumers);
            __members->store((unsigned)group.size(), memory_order_relaxed);
        }
        group.sync();
    }

    __ROSEHIP_HD pipeline(pipeline &&other)
        : __stages(other.__stages), __members(other.__members), __count(other.__count), __produces(other.__produces),
          __consumes(other.__consumes), __head(other.__head), __tail(other.__tail)
    {
        other.__stages = nullptr;
    }

    __ROSEHIP_HD ~pipeline()
    {
        if (__stages)
            quit();
    }

    __ROSEHIP_HD void producer_acquire() { __stages[__head.stage].emptied.wait(__head.round - 1); }
    __ROSEHIP_HD void producer_commit() { __stages[__head.stage].filled.arrive(), __head.advance(__count); }
    __ROSEHIP_HD void consumer_wait() { __stages[__tail.stage].filled.wait(__tail.round); }
    __ROSEHIP_HD void consumer_release() { __stages[__tail.stage].emptied.arrive(), __tail.advance(__count); }

    /* Whether this thread was the last to leave. It leaves each barrier in the phase after its last arrival. */
    __ROSEHIP_HD bool quit()
    {
        for (unsigned i = 0; i < __count; i++) {
            if (__produces)
                __stages[i].filled.wait(__head.last_at(i)), __stages[i].filled.arrive_and_drop();
            if (__consumes)
                __stages[i].emptied.wait(__tail.last_at(i)), __stages[i].emptied.arrive_and_drop();
        }
        __stages = nullptr;
        return __members->fetch_sub(1, memory_order_acq_rel) == 1;
    }
};

template <> class pipeline<thread_scope_thread>
{
public:
    __ROSEHIP_HD void producer_acquire() {}
    __ROSEHIP_HD void producer_commit() {}
    __ROSEHIP_HD void consumer_wait() {}
    __ROSEHIP_HD void consumer_release() {}
    __ROSEHIP_HD bool quit() { return true; }
};

__ROSEHIP_HD pipeline<thread_scope_thread> make_pipeline()
{
    return {};
}

template <unsigned char Prior> __ROSEHIP_HD void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {}

template <thread_scope Scope>
__ROSEHIP_HD void pipeline_producer_commit(pipeline<thread_scope_thread> &, barrier<Scope> &)
{
}

template <class Group, thread_scope Scope, unsigned char Stages>
__ROSEHIP_HD pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state)
{
    return {group, state, (unsigned)group.size(), (unsigned)group.size(), true, true};
}

template <class Group, thread_scope Scope, unsigned char Stages>
__ROSEHIP_HD pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state,
                                           ::std::size_t producers)
{
    bool produces = group.thread_rank() < producers;
    return {group, state, (unsigned)producers, unsigned(group.size() - producers), produces, !produces};
}

template <class Group, thread_scope Scope, unsigned char Stages>
__ROSEHIP_HD pipeline<Scope> make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state,
                                           pipeline_role role)
{
    bool produces = role == pipeline_role::producer;
    if (group.thread_rank() == 0)
        state->__producers.store(0, memory_order_relaxed);
    group.sync();
    state->__producers.fetch_add(produces, memory_order_relaxed);
    group.sync();
    unsigned producers = state->__producers.load(memory_order_relaxed);
    return {group, state, producers, (unsigned)group.size() - producers, produces, !produces};
}
} // namespace cuda

#endif
