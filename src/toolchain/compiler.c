#include "toolchain/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/protocol.h"
#include "system/channel.h"
#include "toolchain/passes.h"
#include "toolchain/process.h"
#include "util/buffer.h"
#include "util/environment.h"
#include "util/tree.h"

/* One stays for launches and one for what is compiled meanwhile. */
enum { MAX_HELPERS = 16, LASTING_HELPERS = 2, TEXT_SIZE = 1024, HEED_MILLISECONDS = 4 };

struct helper {
    bool is_running, is_busy;
    int socket;
    pid_t child;             /* unless it is an orphan */
    ino_t inode;             /* the program may close our descriptor, and get its number for another file */
    struct rh_digest digest; /* of the bitcode that it holds */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t freed = PTHREAD_COND_INITIALIZER;
static struct helper helpers[MAX_HELPERS];
static bool has_children;
static _Thread_local const _Atomic bool *heeded;

struct job {
    struct rh_order order;
    const char *kernel, *libdevice;
    const struct rh_bitcode *inputs;
    struct rh_digest digest;
    struct rh_answer_head head;
    char *result; /* or the reason */
    size_t size;
    bool was_taken;
    char complaint[TEXT_SIZE]; /* what was printed before that */
};

static ino_t inode_of(int descriptor)
{
    struct stat status;
    return !fstat(descriptor, &status) && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

static bool is_connected(const struct helper *helper)
{
    return helper->is_running && inode_of(helper->socket) == helper->inode;
}

static void dismiss(struct helper *helper)
{
    if (is_connected(helper))
        close(helper->socket);
    if (helper->child > 0)
        rh_process_wait(helper->child);
    *helper = (struct helper){.is_busy = helper->is_busy};
}

/* A child that kept a socket would keep its helper alive, or hide that it has died. */
static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&lock);
}

static void in_child(void)
{
    for (struct helper *helper = helpers; helper < helpers + MAX_HELPERS; helper++) {
        helper->is_busy = false;
        helper->child = 0;
        dismiss(helper);
    }
    freed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    after_fork();
}

static void dismiss_all(void)
{
    for (struct helper *helper = helpers; helper < helpers + MAX_HELPERS; helper++)
        dismiss(helper);
}

void rh_compiler_adopt(void)
{
    has_children = !atexit(dismiss_all);
}

static void mind_forks(void)
{
    pthread_atfork(before_fork, after_fork, in_child);
}

/* Sets errno if it fails. */
static bool start(struct helper *helper)
{
    char path[PATH_MAX + sizeof RH_COMPILER_PROGRAM];
    snprintf(path, sizeof path, "%s/" RH_COMPILER_PROGRAM, rh_tree_root());
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return false;
    /* A program that has closed its standard output may still print. */
    helper->socket = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    helper->inode = inode_of(helper->socket);
    helper->is_running = helper->socket >= 0;
    bool started = helper->is_running && rh_process_start_server((char *[]){path, RH_VERSION, NULL}, ends[1],
                                                                 has_children ? &helper->child : NULL);
    int cause = errno;
    close(ends[0]);
    close(ends[1]);
    if (!started)
        dismiss(helper);
    errno = cause;
    return started;
}

static struct helper *hire(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, mind_forks);
    pthread_mutex_lock(&lock);
    struct helper *helper = helpers;
    while (helper->is_busy) {
        if (++helper == helpers + MAX_HELPERS) {
            pthread_cond_wait(&freed, &lock);
            helper = helpers;
        }
    }
    helper->is_busy = true;
    pthread_mutex_unlock(&lock);
    return helper;
}

static bool send_text(int socket, const char *text)
{
    return rh_channel_send_parcel(socket, text, text ? strlen(text) : 0);
}

static void send_order(struct helper *helper, const struct job *job)
{
    int socket = helper->socket;
    struct rh_order order = job->order;
    order.is_spare = helper >= helpers + LASTING_HELPERS;
    if (job->kernel && !memcmp(&helper->digest, &job->digest, sizeof job->digest))
        order.input_count = 0;
    helper->digest = job->digest;
    bool sent = rh_channel_send(socket, &order, sizeof order) && send_text(socket, rh_getenv("ROSEHIP_LOG")) &&
                send_text(socket, rh_skipped_passes()) && send_text(socket, job->kernel) &&
                send_text(socket, job->libdevice);
    for (const struct rh_bitcode *input = job->inputs; sent && order.input_count--; input++)
        sent = rh_channel_send(socket, &input->predates_chips, 1) &&
               rh_channel_send_parcel(socket, input->bytes, input->size);
}

void rh_compiler_heed(const _Atomic bool *abandoned)
{
    heeded = abandoned;
}

static bool is_abandoned(int socket)
{
    while (heeded && !*heeded && !poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, HEED_MILLISECONDS))
        continue;
    return heeded && *heeded;
}

/* Passes on what the helper prints, up to its answer. */
static bool relay(int socket, struct job *job)
{
    for (char text[4 * TEXT_SIZE]; !is_abandoned(socket);) {
        ssize_t count = recv(socket, text, sizeof text - 1, MSG_PEEK);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return false;
        text[count] = 0;
        size_t length = strcspn(text, (char[]){RH_ORDER_TAKEN, 0}), used = strlen(job->complaint);
        if (!rh_channel_receive(socket, text, length ? length : 1))
            return false;
        if (*text == RH_ANSWER_FOLLOWS)
            return true;
        if (!length)
            job->was_taken = true;
        else if (job->was_taken)
            fwrite(text, 1, length, stderr);
        else
            snprintf(job->complaint + used, TEXT_SIZE - used, "%.*s", (int)length, text);
    }
    return false;
}

static enum rh_outcome converse(struct helper *helper, struct job *job)
{
    send_order(helper, job);
    if (!relay(helper->socket, job) || !rh_channel_receive(helper->socket, &job->head, sizeof job->head))
        return RH_OUTCOME_LOST;
    if (!(job->result = rh_channel_receive_parcel(helper->socket, &job->size)))
        return errno == ENOMEM ? RH_OUTCOME_NO_MEMORY : RH_OUTCOME_LOST;
    return job->head.outcome;
}

/* A helper that was idle may have ended meanwhile, which is no fault of this job's. */
static enum rh_outcome entrust(struct helper *helper, struct job *job)
{
    enum rh_outcome outcome = RH_OUTCOME_LOST;
    for (bool is_new = false; outcome == RH_OUTCOME_LOST && !job->was_taken && !is_new && !(heeded && *heeded);) {
        if ((is_new = !is_connected(helper))) {
            pthread_mutex_lock(&lock);
            dismiss(helper);
            int cause = start(helper) ? 0 : errno;
            pthread_mutex_unlock(&lock);
            if (cause) {
                snprintf(job->complaint, TEXT_SIZE, "%s", strerror(cause));
                return cause == ENOMEM || cause == EAGAIN ? RH_OUTCOME_NO_MEMORY : RH_OUTCOME_LOST;
            }
        }
        outcome = converse(helper, job);
        if (!job->result || job->head.is_last) {
            pthread_mutex_lock(&lock);
            dismiss(helper);
            pthread_mutex_unlock(&lock);
        }
    }
    return outcome;
}

static char *explain(const struct job *job, enum rh_outcome outcome)
{
    struct rh_buffer text = {0};
    if (job->kernel)
        rh_buffer_printf(&text, "cannot compile the kernel %s: ", job->kernel);
    if (outcome == RH_OUTCOME_REFUSED)
        rh_buffer_printf(&text, "%s", job->result);
    else if (job->was_taken || !*job->complaint)
        rh_buffer_printf(&text, "the compiler's process was killed, perhaps for want of memory");
    else
        rh_buffer_printf(&text, "cannot start " RH_COMPILER_PROGRAM ", which needs LLVM %d: %.*s", RH_LLVM_MAJOR,
                         (int)strcspn(job->complaint, "\n"), job->complaint);
    if (text.failed)
        rh_buffer_finish(&text);
    return text.bytes;
}

static enum rh_outcome run(struct job *job, char **error)
{
    struct helper *helper = hire();
    enum rh_outcome outcome = entrust(helper, job);
    pthread_mutex_lock(&lock);
    helper->is_busy = false;
    pthread_cond_signal(&freed);
    pthread_mutex_unlock(&lock);

    *error = NULL;
    if (outcome == RH_OUTCOME_DONE)
        return outcome;
    if (outcome != RH_OUTCOME_NO_MEMORY && !(*error = explain(job, outcome)))
        outcome = RH_OUTCOME_NO_MEMORY;
    free(job->result);
    job->result = NULL;
    job->size = 0;
    return outcome;
}

enum rh_outcome rh_compiler_pack(const struct rh_bitcode *inputs, size_t count, struct rh_bitcode *object, char **error)
{
    struct job job = {.order = {.kind = RH_ORDER_PACK, .input_count = (uint32_t)count}, .inputs = inputs};
    enum rh_outcome outcome = run(&job, error);
    *object = (struct rh_bitcode){.bytes = job.result, .size = job.size};
    return outcome;
}

static enum rh_outcome order_for_kernel(enum rh_order_kind kind, const struct rh_compile_request *request,
                                        const struct rh_digest *digest, struct rh_code *code, char **error)
{
    struct rh_bitcode input = {.bytes = request->bitcode, .size = request->bitcode_size};
    struct job job = {.order = {.kind = kind,
                                .input_count = 1,
                                .listing = request->listing,
                                .target = request->target,
                                .facts = request->facts},
                      .kernel = request->kernel,
                      .libdevice = request->libdevice,
                      .inputs = &input,
                      .digest = *digest};
    enum rh_outcome outcome = run(&job, error);
    *code = (struct rh_code){job.head.info, job.result, job.size};
    return outcome;
}

enum rh_outcome rh_compiler_compile(const struct rh_compile_request *request, const struct rh_digest *digest,
                                    struct rh_code *code, char **error)
{
    return order_for_kernel(RH_ORDER_COMPILE, request, digest, code, error);
}

enum rh_outcome rh_compiler_identify(const struct rh_compile_request *request, const struct rh_digest *digest,
                                     struct rh_digest *identity, char **error)
{
    struct rh_code answer;
    enum rh_outcome outcome = order_for_kernel(RH_ORDER_IDENTIFY, request, digest, &answer, error);
    if (outcome == RH_OUTCOME_DONE)
        memcpy(identity, answer.bytes, sizeof *identity);
    free(answer.bytes);
    return outcome;
}

enum rh_outcome rh_compiler_try(char **error)
{
    struct job job = {.order = {.kind = RH_ORDER_NOTHING}};
    enum rh_outcome outcome = run(&job, error);
    free(job.result);
    return outcome;
}
