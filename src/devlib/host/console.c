/* Joins the pieces of kernels' messages and prints them. */
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "devlib/host/format.h"
#include "devlib/services.h"
#include "util/macros.h"

/* The reader of the ring pauses for twice as long each time that it finds nothing. */
#define SHORTEST_PAUSE_NS 100000
#define BUSY_PAUSE_NS 2000000 /* while a piece has a place but is not written */
#define LONGEST_PAUSE_NS 200000000

struct message {
    uint64_t chain; /* in the ring; first, because it is the key of `unfinished` */
    enum rh_message_kind kind;
    size_t count, capacity;
    uint64_t *words; /* NULL once memory has run out */
};

struct rh_console {
    atomic_bool has_output, has_assertion;

    pthread_mutex_t lock; /* guards the ring and what follows */
    pthread_cond_t closing;
    pthread_t reader;
    bool has_reader, is_closing;
    void *unfinished; /* a search tree of messages */
};

static struct message *message_create(enum rh_message_kind kind)
{
    struct message *message = malloc(sizeof *message);
    if (message) {
        *message = (struct message){.kind = kind, .capacity = 32};
        message->words = malloc(message->capacity * sizeof *message->words);
    }
    return message;
}

static void message_destroy(void *pointer)
{
    struct message *message = pointer;
    free(message->words);
    free(message);
}

/* Returns where the piece's bytes go, zeroed, or NULL. */
static uint64_t *message_extend(struct message *message, uint32_t tag)
{
    size_t start = message->count, words = rh_format_piece_words(tag);
    message->count += 1 + words;
    if (message->words && message->count > message->capacity) {
        message->capacity = 2 * message->count;
        uint64_t *grown = realloc(message->words, message->capacity * sizeof *grown);
        if (!grown)
            free(message->words);
        message->words = grown;
    }
    if (!message->words)
        return NULL;
    message->words[start] = tag;
    return memset(message->words + start + 1, 0, words * sizeof *message->words);
}

/* Destroys the message. */
static int message_print(struct rh_console *console, struct message *message)
{
    FILE *stream = message->kind == RH_MESSAGE_OUTPUT ? stdout : stderr;
    int result = message->words ? rh_format_message(message->words, message->count, stream) : -1;
    if (message->kind == RH_MESSAGE_ASSERTION)
        console->has_assertion = true;
    console->has_output = true;
    message_destroy(message);
    return result;
}

uint64_t rh_services_send(struct rh_services *services, uint64_t chain, uint32_t tag, const void *string, uint64_t word)
{
    const uint64_t lost = UINT64_MAX;
    struct message *message = chain < RH_MESSAGE_KINDS ? message_create(chain) : (struct message *)chain;
    if (!message || chain == lost)
        return lost;
    uint64_t *bytes = tag & RH_PIECE_QUESTION ? NULL : message_extend(message, tag);
    size_t size = tag >> RH_PIECE_SIZE_SHIFT;
    if (bytes && size)
        memcpy(bytes, tag & RH_PIECE_STRING ? string : &word, size);
    return tag & RH_PIECE_LAST ? (uint64_t)message_print(services->console, message) : (uintptr_t)message;
}

static int compare_chains(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* In the ring, a message is named after the place of its first piece. */
static struct message *find_message(struct rh_console *console, uint64_t chain, uint64_t place)
{
    if (chain >= RH_MESSAGE_KINDS) {
        struct message **found = tfind(&chain, &console->unfinished, compare_chains);
        return found ? *found : NULL;
    }
    struct message *message = message_create(chain);
    if (!message)
        return NULL;
    message->chain = place + RH_MESSAGE_KINDS;
    if (tsearch(message, &console->unfinished, compare_chains))
        return message;
    message_destroy(message);
    return NULL;
}

static uint64_t take_word(struct rh_services *services, uint64_t place)
{
    uint64_t word = services->ring[place % RH_RING_WORDS];
    services->ring[place % RH_RING_WORDS] = 0;
    return word;
}

/* Returns the place of the next piece. */
static uint64_t read_piece(struct rh_services *services, uint64_t place)
{
    struct rh_console *console = services->console;
    uint32_t tag = take_word(services, place);
    struct message *message = find_message(console, take_word(services, place + 1), place);
    /* A stray store by a kernel may have hit the ring, so the size is bounded here too. */
    size_t size = RH_MIN(tag >> RH_PIECE_SIZE_SHIFT, tag & RH_PIECE_STRING ? RH_PIECE_MAX_SIZE : sizeof(uint64_t));
    tag = size << RH_PIECE_SIZE_SHIFT | (tag & ((1u << RH_PIECE_SIZE_SHIFT) - 1));

    uint64_t *bytes = message && !(tag & RH_PIECE_QUESTION) ? message_extend(message, tag) : NULL;
    place += RH_PIECE_HEADER_WORDS;
    struct rh_answer *answer =
        tag & RH_PIECE_QUESTION ? &services->answers[services->ring[place % RH_RING_WORDS] % RH_ANSWERS] : NULL;
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = take_word(services, place++);
        if (bytes)
            memcpy(bytes++, &word, RH_MIN(sizeof word, size - done));
    }
    if (message && tag & RH_PIECE_LAST) {
        tdelete(message, &console->unfinished, compare_chains);
        int result = message_print(console, message);
        if (answer)
            __atomic_store_n(&answer->result, result, __ATOMIC_RELAXED);
    }
    return place;
}

static bool has_piece(struct rh_services *services, uint64_t place)
{
    uint64_t word = __atomic_load_n(&services->ring[place % RH_RING_WORDS], __ATOMIC_ACQUIRE);
    return word >> 32 == rh_piece_stamp(place) >> 32;
}

/* Reads up to the first piece that is not written yet, or to `end`. Returns whether there was any. */
static bool read_ring(struct rh_services *services, uint64_t end)
{
    uint64_t start = services->freed;
    while (services->freed < end && has_piece(services, services->freed))
        __atomic_store_n(&services->freed, read_piece(services, services->freed), __ATOMIC_RELEASE);
    return services->freed != start;
}

/* Finished messages can lie behind a piece that is still being written, or never will be because its kernel trapped.
 * This waits a moment for the first kind, and then steps over the second. */
static void read_reserved(struct rh_services *services)
{
    uint64_t end = __atomic_load_n(&services->taken, __ATOMIC_ACQUIRE);
    for (int idle = 0; services->freed < end && idle < 500; idle++) {
        if (read_ring(services, end))
            idle = 0;
        else
            nanosleep(&(struct timespec){.tv_nsec = SHORTEST_PAUSE_NS}, NULL);
    }
    for (uint32_t skipped = 0; services->freed < end && skipped < RH_RING_WORDS; skipped++)
        if (!read_ring(services, end))
            __atomic_store_n(&services->freed, services->freed + 1, __ATOMIC_RELEASE);
    if (services->freed < end)
        __atomic_store_n(&services->freed, end, __ATOMIC_RELEASE);
}

static void *read_while_open(void *pointer)
{
    struct rh_services *services = pointer;
    struct rh_console *console = services->console;
    long pause = SHORTEST_PAUSE_NS;
    pthread_mutex_lock(&console->lock);
    while (!console->is_closing) {
        bool found = read_ring(services, services->freed + RH_RING_WORDS);
        bool is_coming = __atomic_load_n(&services->taken, __ATOMIC_RELAXED) > services->freed;
        pause = found ? SHORTEST_PAUSE_NS : RH_MIN(2 * pause, is_coming ? BUSY_PAUSE_NS : LONGEST_PAUSE_NS);
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec += (until.tv_nsec + pause) / 1000000000;
        until.tv_nsec = (until.tv_nsec + pause) % 1000000000;
        pthread_cond_clockwait(&console->closing, &console->lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&console->lock);
    return NULL;
}

/* The program's signals are not this thread's to handle. */
static bool start_reader(struct rh_services *services)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&services->console->reader, NULL, read_while_open, services) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_setname_np(services->console->reader, "rosehip-console");
    return started;
}

bool rh_services_init(struct rh_services *services, bool uses_ring)
{
    struct rh_console *console = services->console = calloc(1, sizeof *console);
    if (!console)
        return false;
    pthread_mutex_init(&console->lock, NULL);
    pthread_cond_init(&console->closing, NULL);
    console->has_reader = uses_ring && start_reader(services);
    if (console->has_reader == uses_ring)
        return true;
    rh_services_finish(services);
    return false;
}

void rh_services_finish(struct rh_services *services)
{
    struct rh_console *console = services->console;
    if (!console)
        return;
    rh_services_drain(services);
    if (console->has_reader) {
        pthread_mutex_lock(&console->lock);
        console->is_closing = true;
        pthread_cond_signal(&console->closing);
        pthread_mutex_unlock(&console->lock);
        pthread_join(console->reader, NULL);
    }
    tdestroy(console->unfinished, message_destroy);
    pthread_cond_destroy(&console->closing);
    pthread_mutex_destroy(&console->lock);
    free(console);
    services->console = NULL;
}

bool rh_services_drain(struct rh_services *services)
{
    struct rh_console *console = services->console;
    if (console->has_reader) {
        pthread_mutex_lock(&console->lock);
        read_reserved(services);
        pthread_mutex_unlock(&console->lock);
    }
    if (atomic_exchange(&console->has_output, false))
        fflush(stdout);
    return atomic_exchange(&console->has_assertion, false);
}
