/* A fortified longjmp refuses to leave the stack that it is on. */
#undef _FORTIFY_SOURCE

#include "compiler/ir/shelter.h"

#include <llvm-c/ErrorHandling.h>
#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/stack.h"

/* Passes recurse as deep as a kernel is long, and the caller's thread may have very little stack. */
enum { STACK_SIZE = 256 << 20, GUARD_SIZE = 64 << 10 };

struct shelter {
    void (*job)(void *context);
    void *context;
    char **error;
    bool completed;
    jmp_buf escape;
};

static _Thread_local struct shelter *current;
static atomic_bool ended;
static atomic_int running;
static _Atomic pid_t process; /* whose threads those are */

/* A host program that shares our LLVM gets what it would have without this: the message, and then the end. */
static void on_fatal_error(const char *reason)
{
    if (current) {
        *current->error = strdup(reason);
        longjmp(current->escape, 1);
    }
    fprintf(stderr, "LLVM ERROR: %s\n", reason);
}

static void install_handler(void)
{
    LLVMInstallFatalErrorHandler(on_fatal_error);
}

/* A signal's handler may exit from within this thread's own job. */
static void on_exit_begun(void)
{
    ended = true;
    while (process == getpid() && running > (current != NULL))
        usleep(1000);
}

bool rh_shelter_has_ended(void)
{
    return ended;
}

static void run_job(void *context)
{
    struct shelter *shelter = context;
    if (setjmp(shelter->escape))
        return;
    shelter->job(shelter->context);
    shelter->completed = true;
}

/* Where there is no room for a deep stack, the thread's own will do for most kernels. */
static void run_deep(struct shelter *shelter)
{
    char *stack =
        mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) {
        run_job(shelter);
        return;
    }
    mprotect(stack, GUARD_SIZE, PROT_NONE);
    rh_stack_call(stack, STACK_SIZE, run_job, shelter);
    munmap(stack, STACK_SIZE);
}

bool rh_shelter_run(void (*job)(void *context), void *context, char **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct shelter shelter = {.job = job, .context = context, .error = error};
    if (atomic_exchange(&process, getpid()) != getpid())
        atexit(on_exit_begun);
    running++;
    if (ended) {
        *error = strdup("the process is exiting");
    } else {
        pthread_once(&once, install_handler);
        /* The program's locale must not shape the code. And a C library that was loaded apart has not met this thread,
         * so this is also what gives it the tables of <ctype.h>. */
        locale_t locale = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
        current = &shelter;
        run_deep(&shelter);
        current = NULL;
        uselocale(locale);
        /* Handlers run last to first, and any job can have added statics. */
        atexit(on_exit_begun);
    }
    running--;
    return shelter.completed;
}
