#include "core/graph/choice.h"

#include <stdlib.h>

#include "core/graph/condition.h"
#include "util/log.h"

struct rh_choice {
    atomic_int references;
    struct rh_condition condition;
    hipStream_t stream;
    int fault;          /* the device's, when the call starts */
    atomic_int failure; /* to give a body to the stream */
    size_t body_count;
    struct rh_exec *bodies[];
};

void rh_choice_release(struct rh_choice *choice)
{
    if (!choice || --choice->references)
        return;
    for (size_t i = 0; i < choice->body_count; i++)
        if (choice->bodies[i])
            rh_exec_destroy_body(choice->bodies[i]);
    if (choice->stream)
        rh_stream_destroy(choice->stream);
    free(choice);
}

hipError_t rh_choice_create(const struct rh_plan *plan, const struct rh_step *step, struct rh_choice **result)
{
    struct rh_choice *choice = calloc(1, sizeof *choice + step->edge_count * sizeof(struct rh_exec *));
    if (!choice)
        return hipErrorOutOfMemory;
    choice->references = 1;
    choice->condition = step->work->condition;
    choice->body_count = step->edge_count;
    hipError_t err = rh_stream_create(step->work->device, hipStreamNonBlocking, 0, &choice->stream);
    /* The step waits for those that close its bodies, in their order. */
    for (size_t i = 0; !err && i < choice->body_count; i++)
        if (!(err = rh_exec_create_body(plan, plan->edges[step->first_edge + i], &choice->bodies[i])))
            err = rh_exec_upload(choice->bodies[i]);
    if (err)
        rh_choice_release(choice);
    else
        *result = choice;
    return err;
}

/* A kernel's fault stays with the device, where the program finds it. */
static bool run_body(struct rh_choice *choice, struct rh_exec *body)
{
    struct rh_stream *stream;
    hipError_t err = rh_stream_get(choice->stream, &stream);
    if (!err) {
        err = rh_exec_launch(body, stream);
        if (stream->device->backend->queue_wait(stream->queue, true))
            return false;
    }
    if (err) {
        rh_log_error("the body of a conditional node could not be launched (error %d)", err);
        choice->failure = err;
    }
    return !err;
}

static void choose(void *context)
{
    struct rh_choice *choice = context;
    enum rh_condition_kind kind = choice->condition.kind;
    for (bool goes_on = !choice->fault; goes_on;) {
        uint32_t value = *choice->condition.word, index = kind == RH_CONDITION_SWITCH ? value : !value;
        goes_on = index < choice->body_count && run_body(choice, choice->bodies[index]) && kind == RH_CONDITION_WHILE;
    }
    rh_choice_release(choice);
}

hipError_t rh_choice_submit(struct rh_choice *choice, struct rh_stream *stream)
{
    if (choice->failure)
        return choice->failure;
    choice->references++;
    struct rh_command call = {.kind = RH_COMMAND_HOST_CALL, .host_call = {choose, choice, &choice->fault}};
    hipError_t err = rh_stream_submit(stream, &call);
    if (err)
        choice->references--;
    return err;
}

hipError_t rh_choices_begin(const struct rh_plan *plan, struct rh_stream *stream)
{
    hipError_t err = hipSuccess;
    for (size_t i = 0; !err && i < plan->step_count; i++) {
        const struct rh_condition *condition = &plan->steps[i].work->condition;
        struct rh_value value = {.address = condition->word,
                                 .host = condition->word,
                                 .kind = RH_MEMORY_PINNED,
                                 .value = condition->initial,
                                 .size = sizeof *condition->word};
        if (condition->word && rh_condition_is_lost(condition))
            err = hipErrorContextIsDestroyed;
        else if (condition->has_initial)
            err = rh_stream_submit(stream, &(struct rh_command){.kind = RH_COMMAND_WRITE_VALUE, .value = value});
    }
    return err;
}
