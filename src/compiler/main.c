/* The compiler's process. See protocol.h. */
#include <llvm-c/ErrorHandling.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "abi/protocol.h"
#include "compiler/ir/unit.h"
#include "compiler/jobs.h"
#include "system/channel.h"
#include "util/macros.h"

enum {
    SOCKET = STDIN_FILENO,
    DEEP_STACK = 256 << 20, /* passes recurse as deep as a kernel is long */
    SHALLOW_STACK = 8 << 20,
    SIGNAL_STACK = 64 << 10,
    KEPT_HEAP = 16 << 20,
    SPARE_MILLISECONDS = 1000,
};

enum text { LOG, SKIP, KERNEL, LIBDEVICE, TEXT_COUNT };

static struct rh_bitcode *inputs;
static size_t input_count;

static bool answer(const struct rh_answer_head *head, const void *bytes, size_t size)
{
    return rh_channel_send(SOCKET, &(char){RH_ANSWER_FOLLOWS}, 1) && rh_channel_send(SOCKET, head, sizeof *head) &&
           rh_channel_send_parcel(SOCKET, bytes, size);
}

static _Noreturn void give_up(enum rh_outcome outcome, const char *reason)
{
    answer(&(struct rh_answer_head){.outcome = outcome, .is_last = true}, reason, strlen(reason));
    _exit(EXIT_FAILURE);
}

static void on_fatal_error(const char *reason)
{
    give_up(RH_OUTCOME_REFUSED, reason);
}

/* LLVM aborts when it finds no memory. A signal from elsewhere says nothing about the kernel. */
static void on_crash(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (info->si_code <= 0 && info->si_pid != getpid())
        _exit(EXIT_FAILURE);
    give_up(RH_OUTCOME_REFUSED,
            number == SIGABRT ? "the compiler crashed, or ran out of memory" : "the compiler crashed");
}

static void catch_crashes(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
    static char stack[SIGNAL_STACK];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < RH_COUNT(numbers); i++)
        sigaction(numbers[i], &(struct sigaction){.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
    LLVMInstallFatalErrorHandler(on_fatal_error);
}

static char *receive_parcel(size_t *size)
{
    char *bytes = rh_channel_receive_parcel(SOCKET, size);
    if (!bytes)
        give_up(RH_OUTCOME_NO_MEMORY, "");
    return bytes;
}

static void receive_inputs(size_t count)
{
    while (input_count)
        free((void *)inputs[--input_count].bytes);
    free(inputs);
    if (!(inputs = calloc(count, sizeof *inputs)))
        give_up(RH_OUTCOME_NO_MEMORY, "");
    for (; input_count < count; input_count++) {
        struct rh_bitcode *input = &inputs[input_count];
        rh_channel_receive(SOCKET, &input->predates_chips, 1);
        input->bytes = receive_parcel(&input->size);
    }
}

static bool carry_out(const struct rh_order *order, char *const *texts, struct rh_code *code, char **error)
{
    if (order->kind == RH_ORDER_NOTHING)
        return true;
    if (order->kind == RH_ORDER_PACK) {
        struct rh_bitcode object = {0};
        bool packed = rh_run_packing(inputs, input_count, &object, error);
        *code = (struct rh_code){.bytes = (void *)object.bytes, .size = object.size};
        return packed;
    }
    struct rh_compile_request request = {.bitcode = inputs ? inputs->bytes : NULL,
                                         .bitcode_size = inputs ? inputs->size : 0,
                                         .kernel = texts[KERNEL],
                                         .libdevice = *texts[LIBDEVICE] ? texts[LIBDEVICE] : NULL,
                                         .target = order->target,
                                         .facts = order->facts,
                                         .listing = order->listing};
    if (order->kind == RH_ORDER_COMPILE)
        return rh_run_compilation(&request, code, error);
    code->bytes = malloc(code->size = sizeof(struct rh_digest));
    return code->bytes && rh_run_identification(&request, code->bytes, error);
}

static void serve(const struct rh_order *order)
{
    char *texts[TEXT_COUNT], *error = NULL;
    rh_channel_send(SOCKET, &(char){RH_ORDER_TAKEN}, 1);
    for (enum text i = 0; i < TEXT_COUNT; i++)
        texts[i] = receive_parcel(&(size_t){0});
    if (order->input_count)
        receive_inputs(order->input_count);
    if (setenv("ROSEHIP_LOG", texts[LOG], 1) || setenv("ROSEHIP_SKIP", texts[SKIP], 1))
        give_up(RH_OUTCOME_NO_MEMORY, "");

    struct rh_code code = {0};
    if (carry_out(order, texts, &code, &error))
        answer(&(struct rh_answer_head){.outcome = RH_OUTCOME_DONE, .info = code.info}, code.bytes, code.size);
    else if (error)
        answer(&(struct rh_answer_head){.outcome = RH_OUTCOME_REFUSED}, error, strlen(error));
    else
        give_up(RH_OUTCOME_NO_MEMORY, "");
    free(code.bytes);
    free(error);
    for (enum text i = 0; i < TEXT_COUNT; i++)
        free(texts[i]);
}

/* A program that inherits orphans, as a container's first does, may be waiting for all its children to end. */
static bool is_child_of_client(void)
{
    struct ucred client;
    return !getsockopt(SOCKET, SOL_SOCKET, SO_PEERCRED, &client, &(socklen_t){sizeof client}) &&
           client.pid == getppid();
}

static void *serve_all(void *unused)
{
    (void)unused;
    catch_crashes();
    for (struct rh_order order; rh_channel_receive(SOCKET, &order, sizeof order);) {
        serve(&order);
        if ((order.is_spare || is_child_of_client()) &&
            !poll(&(struct pollfd){.fd = SOCKET, .events = POLLIN}, 1, SPARE_MILLISECONDS))
            break;
    }
    _exit(EXIT_SUCCESS);
}

static bool start_serving(void)
{
    struct rlimit addresses;
    bool has_room = !getrlimit(RLIMIT_AS, &addresses) && addresses.rlim_cur / 8 >= DEEP_STACK;
    pthread_t thread;
    pthread_attr_t attributes;
    return !pthread_attr_init(&attributes) &&
           !pthread_attr_setstacksize(&attributes, has_room ? DEEP_STACK : SHALLOW_STACK) &&
           !pthread_create(&thread, &attributes, serve_all, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 2 || strcmp(argv[1], RH_VERSION) != 0) {
        fputs("this is the compiler of Rosehip " RH_VERSION ", which only that release's runtime starts\n", stderr);
        return EXIT_FAILURE;
    }
    closefrom(STDERR_FILENO + 1);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP);
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP);
    rh_start_llvm();
    if (!start_serving()) {
        fputs("it cannot start a thread\n", stderr);
        return EXIT_FAILURE;
    }
    /* Ends with the client, even in the middle of a job. */
    while (poll(&(struct pollfd){.fd = SOCKET, .events = POLLRDHUP}, 1, -1) < 0)
        continue;
    _exit(EXIT_SUCCESS);
}
