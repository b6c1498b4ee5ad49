/* hiprtc's linker, which the runtime's hipLink functions forward to. */
#include <errno.h>
#include <hip/hiprtc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "core/base/handle.h"
#include "format/code_object.h"
#include "format/text_form.h"
#include "rtc/saved.h"
#include "toolchain/relocatable.h"
#include "util/file.h"
#include "util/log.h"

struct link {
    pthread_mutex_t lock;
    struct rh_device_link inputs;
    struct rh_buffer whole;   /* a code object that is linked already, which must be the only input */
    struct rh_buffer results; /* struct rh_bitcode: every completed one stays valid */
    char *error_log;          /* the caller's, or NULL */
    size_t error_log_size;
};

static bool are_options(unsigned count, const hipJitOption *options, void *const *values)
{
    for (unsigned i = 0; i < count; i++)
        if (!options || !values ||
            ((unsigned)options[i] >= hipJitOptionNumOptions && options[i] != hipJitOptionIRtoISAOptExt &&
             options[i] != hipJitOptionIRtoISAOptCountExt))
            return false;
    return true;
}

/* NULL if the option is absent. Numbers come cast to pointers. */
static void *value_of(hipJitOption option, unsigned count, const hipJitOption *options, void *const *values)
{
    for (unsigned i = 0; i < count; i++)
        if (options[i] == option)
            return values[i];
    return NULL;
}

/* The options that tune code generation have no effect: that happens at the launch. */
hiprtcResult hiprtcLinkCreate(unsigned int option_count, hipJitOption *options, void **values, hiprtcLinkState *link)
{
    if (!link || !are_options(option_count, options, values))
        return HIPRTC_ERROR_INVALID_INPUT;
    struct link *made = calloc(1, sizeof *made);
    hiprtcLinkState handle = made ? rh_handle_create(RH_HANDLE_LINK, made) : NULL;
    if (!handle) {
        free(made);
        return HIPRTC_ERROR_OUT_OF_MEMORY;
    }
    pthread_mutex_init(&made->lock, NULL);
    made->error_log_size =
        (unsigned)(size_t)value_of(hipJitOptionErrorLogBufferSizeBytes, option_count, options, values);
    if (made->error_log_size && (made->error_log = value_of(hipJitOptionErrorLogBuffer, option_count, options, values)))
        *made->error_log = 0;
    char *info_log = value_of(hipJitOptionInfoLogBuffer, option_count, options, values);
    if (info_log && value_of(hipJitOptionInfoLogBufferSizeBytes, option_count, options, values))
        *info_log = 0;
    *link = handle;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcLinkDestroy(hiprtcLinkState link)
{
    struct link *taken = rh_handle_take(RH_HANDLE_LINK, link);
    if (!taken)
        return HIPRTC_ERROR_INVALID_INPUT;
    const struct rh_bitcode *results = (const void *)taken->results.bytes;
    for (size_t i = 0; i < taken->results.size / sizeof *results; i++)
        free((void *)results[i].bytes);
    rh_buffer_finish(&taken->whole);
    rh_buffer_finish(&taken->results);
    rh_device_link_finish(&taken->inputs);
    pthread_mutex_destroy(&taken->lock);
    free(taken);
    return HIPRTC_SUCCESS;
}

static void report(struct link *link, const char *subject, const char *reason)
{
    if (link->error_log)
        snprintf(link->error_log, link->error_log_size, "%s: %s", subject, reason);
    else
        rh_log_error("%s: %s", subject, reason);
}

static bool is_ours(hipJitInputType type)
{
    return type == hipJitInputLLVMBitcode || type == hipJitInputLLVMBundledBitcode ||
           type == hipJitInputLLVMArchivesOfBundledBitcode;
}

/* CUDA's programs link a whole module too, as their way to compile it. Returns NULL, or why it cannot be taken. */
static const char *add_bytes(struct link *link, const char *path, const void *bytes, size_t size)
{
    struct rh_object_list list;
    rh_code_object_list(bytes, size, &list);
    bool is_whole = list.count && list.entries->architecture;
    if (link->whole.size || (is_whole && link->inputs.seen))
        return "code that was compiled without -rdc=true cannot be linked with other code";
    if (is_whole)
        return rh_buffer_append(&link->whole, bytes, size) ? NULL : strerror(ENOMEM);
    size_t seen = link->inputs.seen;
    const char *reason = rh_device_link_add(&link->inputs, path, bytes, size);
    if (reason || link->inputs.seen != seen)
        return reason;
    struct rh_code_object object;
    bool is_foreign = rh_code_object_parse(bytes, size, &object, &reason) == RH_OBJECT_FOREIGN;
    rh_code_object_finish(&object);
    return is_foreign ? reason : "it holds no device code from -fgpu-rdc";
}

static hiprtcResult add(struct link *link, const char *name, const char *path, const void *bytes, size_t size)
{
    struct rh_buffer decoded = {0};
    pthread_mutex_lock(&link->lock);
    const char *reason = !rh_is_text_form(bytes, size) ? add_bytes(link, path, bytes, size)
                         : rh_text_form_read(bytes, size, &decoded) && decoded.size
                             ? add_bytes(link, path, decoded.bytes, decoded.size)
                             : "its text cannot be read";
    rh_buffer_finish(&decoded);
    if (reason)
        report(link, name, reason);
    pthread_mutex_unlock(&link->lock);
    return reason ? HIPRTC_ERROR_PROGRAM_CREATION_FAILURE : HIPRTC_SUCCESS;
}

hiprtcResult hiprtcLinkAddData(hiprtcLinkState link, hipJitInputType type, void *data, size_t size, const char *name,
                               unsigned int option_count, hipJitOption *options, void **values)
{
    struct link *own = rh_handle_get(RH_HANDLE_LINK, link);
    if (!own || !is_ours(type) || !data || !size || !are_options(option_count, options, values))
        return HIPRTC_ERROR_INVALID_INPUT;
    return add(own, name && *name ? name : "the linker's input", NULL, data, size);
}

hiprtcResult hiprtcLinkAddFile(hiprtcLinkState link, hipJitInputType type, const char *path, unsigned int option_count,
                               hipJitOption *options, void **values)
{
    struct link *own = rh_handle_get(RH_HANDLE_LINK, link);
    if (!own || !is_ours(type) || !path || !are_options(option_count, options, values))
        return HIPRTC_ERROR_INVALID_INPUT;
    struct rh_buffer file = {0};
    hiprtcResult result = HIPRTC_ERROR_PROGRAM_CREATION_FAILURE;
    if (rh_file_read(path, RH_OBJECT_MAX_SIZE, &file))
        result = add(own, path, path, file.bytes, file.size);
    else
        report(own, path, strerror(errno));
    rh_buffer_finish(&file);
    return result;
}

static hiprtcResult complete(struct link *link, void **code, size_t *size)
{
    if (link->whole.size) {
        *code = link->whole.bytes;
        *size = link->whole.size;
        return HIPRTC_SUCCESS;
    }
    struct rh_bitcode object = {0};
    char *error = NULL;
    if (rh_rtc_pack(&link->inputs, &object, &error) && rh_buffer_append(&link->results, &object, sizeof object)) {
        *code = (void *)object.bytes;
        *size = object.size;
        return HIPRTC_SUCCESS;
    }
    hiprtcResult result = error ? HIPRTC_ERROR_LINKING : HIPRTC_ERROR_OUT_OF_MEMORY;
    if (error)
        report(link, "linking device code", error);
    free((void *)object.bytes);
    free(error);
    return result;
}

hiprtcResult hiprtcLinkComplete(hiprtcLinkState link, void **code, size_t *size)
{
    struct link *own = rh_handle_get(RH_HANDLE_LINK, link);
    if (!own || !code || !size)
        return HIPRTC_ERROR_INVALID_INPUT;
    pthread_mutex_lock(&own->lock);
    hiprtcResult result = complete(own, code, size);
    pthread_mutex_unlock(&own->lock);
    return result;
}
