#include "core/jit/code.h"

#include <elf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/lifetime.h"
#include "system/thread.h"
#include "system/timeline.h"
#include "toolchain/cache.h"
#include "toolchain/compiler.h"
#include "toolchain/passes.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/tree.h"

static struct rh_digest compiler_identity;

static void add_file_status(struct rh_hash *hash, const char *path)
{
    struct stat status = {0};
    if (path)
        stat(path, &status);
    int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    rh_hash_add(hash, facts, sizeof facts);
}

/* A program's notes hold its build id, which a copy keeps and any change alters. Reading them loads nothing. */
static bool add_notes(struct rh_hash *hash, const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    char notes[512];
    bool found = false, ok = pread(descriptor, &header, sizeof header, 0) == sizeof header;
    for (size_t i = 0; ok && i < header.e_phnum; i++) {
        ok =
            pread(descriptor, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) == sizeof segment;
        if (!ok || segment.p_type != PT_NOTE)
            continue;
        ssize_t size = pread(descriptor, notes, RH_MIN(sizeof notes, segment.p_filesz), (off_t)segment.p_offset);
        if (size > 0)
            rh_hash_add(hash, notes, (size_t)size);
        found |= size > 0;
    }
    close(descriptor);
    return found;
}

static void identify_compiler(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", rh_tree_root(), RH_COMPILER_PROGRAM);
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add_string(&hash, RH_VERSION);
    if (!add_notes(&hash, path))
        add_file_status(&hash, path);
    add_file_status(&hash, RH_LLVM_LIBRARY);
    compiler_identity = rh_hash_finish(&hash);
}

static bool verifies_all(void)
{
    return rh_switch_is_on(RH_VERIFY, "all", RH_PASS_KIND_REQUIRED);
}

static struct rh_digest key_of(const struct rh_recipe *recipe)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, identify_compiler);
    const struct rh_hardware_info *info = &recipe->device->info;
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add(&hash, &compiler_identity, sizeof compiler_identity);
    rh_hash_add(&hash, &info->target, sizeof info->target);
    rh_hash_add_string(&hash, info->identity);
    add_file_status(&hash, info->libdevice);
    rh_hash_add(&hash, &recipe->object->digest, sizeof recipe->object->digest);
    rh_hash_add_string(&hash, recipe->kernel);
    rh_hash_add(&hash, &recipe->facts, sizeof recipe->facts);
    rh_hash_add_string(&hash, rh_skipped_passes());
    rh_hash_add(&hash, &(bool){verifies_all()}, sizeof(bool));
    return rh_hash_finish(&hash);
}

static bool is_general(const struct rh_facts *facts)
{
    return !memcmp(facts, &(struct rh_facts){.flat = facts->flat}, sizeof *facts);
}

static void list_arguments(struct rh_buffer *text, const char *label, uint32_t mask, const uint64_t *values)
{
    if (mask)
        rh_buffer_printf(text, ", %s", label);
    for (int i = 0; i < RH_FACT_ARGUMENTS; i++)
        if (mask >> i & 1 && rh_buffer_printf(text, " #%d", i) && values)
            rh_buffer_printf(text, "=%llu", (unsigned long long)values[i]);
}

static void report(const struct rh_recipe *recipe, const char *outcome, uint64_t start)
{
    if (!rh_log_enabled("jit") && !rh_timeline_is_open())
        return;
    uint64_t end = rh_clock_now();
    const struct rh_facts *facts = &recipe->facts;
    struct rh_buffer text = {0};
    if (facts->block[0])
        rh_buffer_printf(&text, "block %ux%ux%u", facts->block[0], facts->block[1], facts->block[2]);
    else
        rh_buffer_printf(&text, is_general(facts) ? "general" : facts->outline ? "outline" : "any block");
    if (facts->flat)
        rh_buffer_printf(&text, ", flat");
    if (facts->few_blocks)
        rh_buffer_printf(&text, ", few blocks");
    if (facts->small_grid)
        rh_buffer_printf(&text, ", small grid");
    if (facts->long_rows)
        rh_buffer_printf(&text, ", long rows%s%s", facts->long_axes & 2 ? " and columns" : "",
                         facts->long_axes & 4 ? ", deep" : "");
    list_arguments(&text, "aligned", facts->aligned, NULL);
    list_arguments(&text, "distinct", facts->distinct, NULL);
    list_arguments(&text, "huge", facts->huge, NULL);
    list_arguments(&text, "constant", facts->constant, facts->values);
    rh_log("jit", "%s (%s): %s in %.1f ms", recipe->kernel, text.failed ? "" : text.bytes, outcome,
           (double)(end - start) / 1e6);
    if (rh_buffer_printf(&text, ": %s", outcome))
        rh_timeline_add(RH_SPAN_COMPILE, &(struct rh_span){.start = start, .end = end}, recipe->kernel, text.bytes);
    rh_buffer_finish(&text);
}

bool rh_code_find(const struct rh_recipe *recipe, struct rh_code *code)
{
    /* Only a compilation can give these reports, and the key does not say which single passes were verified. */
    if (rh_switch_is_used(RH_PRINT) || rh_switch_is_used(RH_TIME) || rh_switch_is_used(RH_REMARK) ||
        (rh_switch_is_used(RH_VERIFY) && !verifies_all()))
        return false;
    uint64_t start = rh_clock_now();
    struct rh_digest key = key_of(recipe);
    if (!rh_cache_load(&key, &code->info, sizeof code->info, &code->bytes, &code->size))
        return false;
    report(recipe, "read from the cache", start);
    return true;
}

static hipError_t run_compiler(const struct rh_recipe *recipe, struct rh_code *code)
{
    const struct rh_hardware_info *info = &recipe->device->info;
    struct rh_compile_request request = {recipe->object->bitcode,
                                         recipe->object->bitcode_size,
                                         recipe->kernel,
                                         info->libdevice,
                                         info->target,
                                         recipe->facts,
                                         RH_LISTING_NONE};
    char *error;
    enum rh_outcome outcome = rh_compiler_compile(&request, &recipe->object->digest, code, &error);
    if (outcome == RH_OUTCOME_DONE || outcome == RH_OUTCOME_NO_MEMORY)
        return outcome ? hipErrorOutOfMemory : hipSuccess;
    if (is_general(&recipe->facts) || outcome == RH_OUTCOME_LOST)
        rh_log_error("%s", error);
    else if (rh_switch_is_used(RH_VERIFY))
        rh_log_error("cannot specialise %s: %s", recipe->kernel, error);
    else
        rh_log("jit", "cannot specialise %s: %s", recipe->kernel, error);
    free(error);
    return outcome == RH_OUTCOME_LOST ? hipErrorSharedObjectInitFailed : hipErrorNoBinaryForGpu;
}

hipError_t rh_code_compile(const struct rh_recipe *recipe, struct rh_code *code)
{
    uint64_t start = rh_clock_now();
    const struct rh_device *device = recipe->device;
    hipError_t err = run_compiler(recipe, code);
    if (err)
        return err;
    if (device->backend->assemble && (err = device->backend->assemble(device->hardware, recipe->kernel, code))) {
        free(code->bytes);
        return err;
    }
    report(recipe, "compiled", start);
    struct rh_digest key = key_of(recipe);
    rh_cache_store(&key, &code->info, sizeof code->info, code->bytes, code->size);
    return hipSuccess;
}

struct rh_job {
    struct rh_recipe recipe;
    struct rh_code code;
    hipError_t status;
    atomic_bool done;
};

static pthread_mutex_t job_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t job_ended = PTHREAD_COND_INITIALIZER;
static atomic_bool job_running;

static void *run_job(void *context)
{
    struct rh_job *job = context;
    job->status = rh_code_find(&job->recipe, &job->code) ? hipSuccess : rh_code_compile(&job->recipe, &job->code);
    pthread_mutex_lock(&job_lock);
    job_running = false;
    job->done = true;
    pthread_cond_broadcast(&job_ended);
    pthread_mutex_unlock(&job_lock);
    return NULL;
}

/* NULL waits for whichever is running. */
static void wait_for_job(const struct rh_job *job)
{
    pthread_mutex_lock(&job_lock);
    while (job ? !job->done : job_running)
        pthread_cond_wait(&job_ended, &job_lock);
    pthread_mutex_unlock(&job_lock);
}

/* NVIDIA's assembler runs in this process, and an exit destroys its statics, which no handler from atexit is sure to
 * precede. The destructors of the exiting thread do, and this is how the C library lets C++ register one. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
extern void *__dso_handle;

static void wait_as_thread_ends(void *unused)
{
    (void)unused;
    if (!rh_process_ending())
        wait_for_job(NULL);
}

static bool wait_at_exit(const struct rh_device *device)
{
    static _Thread_local bool registered;
    return !device->backend->assemble || registered ||
           (registered = !__cxa_thread_atexit_impl(wait_as_thread_ends, NULL, &__dso_handle));
}

void rh_job_wait_for_any(void)
{
    wait_for_job(NULL);
}

bool rh_job_possible(void)
{
    return !job_running && !rh_process_ending();
}

struct rh_job *rh_job_start(const struct rh_recipe *recipe)
{
    struct rh_job *job = calloc(1, sizeof *job);
    if (job && wait_at_exit(recipe->device) && !atomic_exchange(&job_running, true)) {
        job->recipe = *recipe;
        if (rh_thread_start("rosehip-compile", run_job, job))
            return job;
        job_running = false;
    }
    free(job);
    return NULL;
}

bool rh_job_done(const struct rh_job *job)
{
    return job->done;
}

hipError_t rh_job_finish(struct rh_job *job, struct rh_facts *facts, struct rh_code *code)
{
    wait_for_job(job);
    hipError_t status = job->status;
    *facts = job->recipe.facts;
    *code = job->code;
    free(job);
    return status;
}
