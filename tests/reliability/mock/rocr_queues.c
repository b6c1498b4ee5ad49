/* The mock's signals, queues and copies. One thread serves all of them, and all copies share one engine. */
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "../rocr_kernels.h"
#include "rocr.h"
#include "util/clock.h"

enum { MAX_QUEUES = 24, MAX_COPIES = 32, PACKET_INVALID = 1, DOORBELL = -1 };

struct signal {
    _Atomic int64_t value;
    uint64_t stamp;
    struct signal *next;
};

struct queue {
    struct rocr_queue public;
    struct signal doorbell;
    _Atomic uint64_t read, written;
    rocr_agent agent;
    int priority;
    uint32_t mask;
    bool is_profiled, is_stopped;
    void (*on_error)(rocr_status, struct rocr_queue *, void *);
    void *context;
};

struct copy {
    struct rocr_box to, from;
    size_t width, height, depth;
    rocr_agent gpu;
    rocr_signal before, completion;
    struct copy *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue *queues[MAX_QUEUES];
static struct copy *first_copy, **last_copy = &first_copy;
static struct signal *_Atomic signals; /* for a leak checker */
static _Atomic uint64_t copies_begun, copies_done;
static _Atomic int copies_of[32], loads;
static _Atomic rocr_agent lost_gpu, unreported_gpu;
static bool has_trapped;

static struct signal *signal_of(rocr_signal signal)
{
    return (struct signal *)(uintptr_t)signal;
}

static bool is_pending(rocr_signal signal)
{
    return signal && signal_of(signal)->value;
}

static void complete(rocr_signal signal, bool is_stamped)
{
    if (!signal)
        return;
    signal_of(signal)->stamp = is_stamped ? rh_clock_now() / 10 : 0;
    INSIST(signal_of(signal)->value-- == 1);
}

/* Returns whether the kernel has ended. */
static bool act_out(struct queue *queue, const struct rocr_dispatch *dispatch)
{
    const char *name = (const char *)(uintptr_t)dispatch->kernel;
    INSIST(mock_pool_of(dispatch->arguments) == HOST * POOL_KINDS + ARGUMENTS &&
           !((uintptr_t)dispatch->arguments % 16));
    const struct {
        void *pointer;
        uint32_t number;
        struct rh_gcn_hidden hidden;
    } *arguments = mock_reach(queue->agent, dispatch->arguments, sizeof *arguments);
    _Atomic uint32_t *trapped = mock_reach(queue->agent, (void *)(uintptr_t)arguments->hidden.trapped, sizeof *trapped);
    INSIST(dispatch->shared_size <= MOCK_SHARED);
    if (!strcmp(name, "stray.kd")) {
        queue->is_stopped = true;
        unreported_gpu = arguments->number == STRAY_AT_ONCE ? 0 : queue->agent;
        lost_gpu = queue->agent;
        if (arguments->number == STRAY_LATE_AND_TRAP)
            *trapped = 1;
        if (arguments->number == STRAY_AT_ONCE)
            mock_report_fault(queue->agent, (uintptr_t)arguments->pointer);
        else
            *(_Atomic uint32_t *)mock_reach(queue->agent, arguments->pointer, sizeof(uint32_t)) = 1;
        return false;
    }
    _Atomic uint32_t *word = mock_reach(queue->agent, arguments->pointer, sizeof *word);
    if (!strcmp(name, "trap.kd")) {
        if (arguments->number == TRAP_DURING_LOAD && !loads)
            return false;
        queue->is_stopped = has_trapped = true;
        if (arguments->number == TRAP_BY_WORD)
            *trapped = 1;
        else
            queue->on_error(ROCR_EXCEPTION, &queue->public, queue->context);
        return false;
    }
    if (!strcmp(name, "spin.kd"))
        return *word == arguments->number;
    if (!strcmp(name, "append.kd"))
        *word = *word * 31 + arguments->number;
    else
        *(struct sighting *)word = (struct sighting){*dispatch, arguments->hidden, queue->priority, queue->mask};
    return true;
}

static bool advance(struct queue *queue)
{
    enum { ORDERING = ROCR_PACKET_IN_ORDER | ROCR_PACKET_ACQUIRES_SYSTEM | ROCR_PACKET_RELEASES_SYSTEM };
    if (queue->is_stopped || queue->doorbell.value < (int64_t)queue->read)
        return false;
    struct rocr_packet *packet = &queue->public.packets[queue->read % queue->public.size];
    uint32_t header = __atomic_load_n(&packet->header, __ATOMIC_ACQUIRE);
    if (header == (ROCR_PACKET_BARRIER | ORDERING)) {
        for (size_t i = 0; i < RH_COUNT(packet->barrier.before); i++)
            if (is_pending(packet->barrier.before[i]))
                return false;
    } else {
        INSIST(header == (ROCR_PACKET_DISPATCH | ROCR_PACKET_THREE_AXES | ORDERING) && !packet->dispatch.unused);
        if (!act_out(queue, &packet->dispatch))
            return false;
    }
    INSIST(!packet->unused);
    complete(packet->completion, queue->is_profiled);
    packet->header = PACKET_INVALID;
    queue->read++;
    return true;
}

static void *row_of(const struct copy *copy, const struct rocr_box *box, size_t y, size_t z)
{
    return mock_reach(copy->gpu, (char *)box->start + y * box->row_pitch + z * box->slice_pitch, copy->width);
}

static bool advance_copies(void)
{
    struct copy *copy = first_copy;
    if (!copy || is_pending(copy->before))
        return false;
    for (size_t z = 0; z < copy->depth; z++)
        for (size_t y = 0; y < copy->height; y++)
            memmove(row_of(copy, &copy->to, y, z), row_of(copy, &copy->from, y, z), copy->width);
    copies_of[copy->gpu]--;
    copies_done++;
    complete(copy->completion, false);
    if (!(first_copy = copy->next))
        last_copy = &first_copy;
    free(copy);
    return true;
}

/* Later queues go first, so that a missing dependency shows. */
static void *serve(void *unused)
{
    for (;; usleep(20)) {
        pthread_mutex_lock(&lock);
        for (int i = MAX_QUEUES; i--;)
            while (queues[i] && advance(queues[i]))
                continue;
        while (advance_copies())
            continue;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void stick_if_lost(void)
{
    if (!lost_gpu)
        return;
    rocr_agent gpu = atomic_exchange(&unreported_gpu, 0);
    if (gpu)
        mock_report_fault(gpu, 0);
    for (;;)
        pause();
}

void mock_use_gpu(void)
{
    loads++;
    for (uint64_t count = copies_begun; copies_done < count;)
        usleep(20);
    stick_if_lost();
    loads--;
}

static void start_serving(void)
{
    pthread_t thread;
    INSIST(!pthread_create(&thread, NULL, serve, NULL) && !pthread_detach(thread));
}

rocr_status hsa_amd_signal_create(int64_t value, uint32_t count, const rocr_agent *consumers, uint64_t attributes,
                                  rocr_signal *result)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_serving);
    struct signal *signal = calloc(1, sizeof *signal);
    INSIST(signal && !count && !consumers && attributes == ROCR_SIGNAL_WITHOUT_INTERRUPT);
    signal->value = value;
    signal->next = atomic_exchange(&signals, signal);
    return GIVE(rocr_signal, result, (uintptr_t)signal);
}

int64_t hsa_signal_load_scacquire(rocr_signal signal)
{
    return signal_of(signal)->value;
}

void hsa_signal_store_screlease(rocr_signal signal, int64_t value)
{
    signal_of(signal)->value = value;
}

rocr_status hsa_amd_profiling_get_dispatch_time(rocr_agent agent, rocr_signal signal, uint64_t *span)
{
    INSIST(agent >= FIRST_GPU && !is_pending(signal) && signal_of(signal)->stamp);
    span[0] = span[1] = signal_of(signal)->stamp;
    return ROCR_SUCCESS;
}

rocr_status hsa_queue_create(rocr_agent agent, uint32_t size, uint32_t type,
                             void (*on_error)(rocr_status, struct rocr_queue *, void *), void *context,
                             uint32_t private_size, uint32_t shared_size, struct rocr_queue **result)
{
    INSIST(!(size & (size - 1)) && type == ROCR_QUEUE_MULTIPLE && on_error);
    INSIST(private_size == UINT32_MAX && shared_size == UINT32_MAX);
    pthread_mutex_lock(&lock);
    int place = 0;
    while (place < MAX_QUEUES && queues[place])
        place++;
    if (place < MAX_QUEUES) {
        struct queue *queue = queues[place] = malloc(sizeof *queue);
        struct rocr_packet *packets = calloc(size, sizeof *packets);
        INSIST(queue && packets);
        for (uint32_t i = 0; i < size; i++)
            packets[i].header = PACKET_INVALID;
        *queue = (struct queue){.public = {.packets = packets, .doorbell = (uintptr_t)&queue->doorbell, .size = size},
                                .doorbell.value = DOORBELL,
                                .agent = agent,
                                .priority = ROCR_PRIORITY_NORMAL,
                                .on_error = on_error,
                                .context = context};
        *result = &queue->public;
    }
    pthread_mutex_unlock(&lock);
    return place < MAX_QUEUES ? ROCR_SUCCESS : ROCR_OUT_OF_RESOURCES;
}

rocr_status hsa_queue_destroy(struct rocr_queue *queue)
{
    stick_if_lost();
    pthread_mutex_lock(&lock);
    INSIST(has_trapped); /* ROCr would keep a pointer to it */
    for (int i = 0; i < MAX_QUEUES; i++)
        queues[i] = queues[i] == (struct queue *)queue ? NULL : queues[i];
    pthread_mutex_unlock(&lock);
    free(queue->packets);
    free(queue);
    return ROCR_SUCCESS;
}

uint64_t hsa_queue_load_read_index_scacquire(const struct rocr_queue *queue)
{
    return ((const struct queue *)queue)->read;
}

uint64_t hsa_queue_add_write_index_screlease(const struct rocr_queue *handle, uint64_t count)
{
    struct queue *queue = (struct queue *)handle;
    INSIST(queue->written + count - queue->read <= handle->size);
    return atomic_fetch_add(&queue->written, count);
}

rocr_status hsa_amd_queue_set_priority(struct rocr_queue *queue, int priority)
{
    return GIVE(int, &((struct queue *)queue)->priority, priority);
}

rocr_status hsa_amd_queue_cu_set_mask(const struct rocr_queue *queue, uint32_t bits, const uint32_t *mask)
{
    INSIST(!bits || bits == 32);
    return GIVE(uint32_t, &((struct queue *)queue)->mask, bits ? *mask : 0);
}

rocr_status hsa_amd_profiling_set_profiler_enabled(struct rocr_queue *queue, int enabled)
{
    return GIVE(bool, &((struct queue *)queue)->is_profiled, enabled);
}

static rocr_status add_copy(struct copy copy, uint32_t count, const rocr_signal *before)
{
    struct copy *made = malloc(sizeof *made);
    INSIST(made && copy.gpu >= FIRST_GPU && copy.width && count == (before != NULL) && is_pending(copy.completion));
    *made = copy;
    made->before = before ? *before : 0;
    pthread_mutex_lock(&lock);
    INSIST(++copies_of[copy.gpu] <= MAX_COPIES); /* ROCr would spin, perhaps for ever */
    copies_begun++;
    *last_copy = made;
    last_copy = &made->next;
    pthread_mutex_unlock(&lock);
    return ROCR_SUCCESS;
}

rocr_status hsa_amd_memory_async_copy(void *to, rocr_agent to_agent, const void *from, rocr_agent from_agent,
                                      size_t size, uint32_t count, const rocr_signal *before, rocr_signal completion)
{
    INSIST(mock_pool_of(to) / POOL_KINDS == to_agent && mock_pool_of(from) / POOL_KINDS == from_agent);
    rocr_agent gpu = from_agent == HOST ? to_agent : from_agent;
    return add_copy((struct copy){{to, 0, 0}, {(void *)from, 0, 0}, size, 1, 1, gpu, 0, completion, NULL}, count,
                    before);
}

static struct rocr_box moved_box(const struct rocr_box *box, const uint32_t *offset, const uint32_t *range)
{
    INSIST(!(((uintptr_t)box->start | box->row_pitch | box->slice_pitch) % 4));
    INSIST(offset[0] + range[0] <= box->row_pitch && !offset[1] && !offset[2]);
    INSIST(range[2] == 1 || box->slice_pitch >= box->row_pitch * range[1]);
    return (struct rocr_box){(char *)box->start + offset[0], box->row_pitch, box->slice_pitch};
}

rocr_status hsa_amd_memory_async_copy_rect(const struct rocr_box *to, const uint32_t *to_offset,
                                           const struct rocr_box *from, const uint32_t *from_offset,
                                           const uint32_t *range, rocr_agent gpu, int direction, uint32_t count,
                                           const rocr_signal *before, rocr_signal completion)
{
    INSIST((direction == ROCR_HOST_TO_DEVICE) ==
           (mock_pool_of((char *)from->start + *from_offset) / POOL_KINDS == HOST));
    if (mock_setting("MOCK_NO_BOXES", 0))
        return ROCR_OUT_OF_RESOURCES;
    struct copy copy = {moved_box(to, to_offset, range),
                        moved_box(from, from_offset, range),
                        range[0],
                        range[1],
                        range[2],
                        gpu,
                        0,
                        completion,
                        NULL};
    return add_copy(copy, count, before);
}
