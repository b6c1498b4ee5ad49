/* hiprtc's entry points for programs. */
#include "rtc/program.h"

#include <stddef.h>
#include <string.h>

#include "core/base/handle.h"

const char *hiprtcGetErrorString(hiprtcResult result)
{
#define NAMED(name)                                                                                                    \
    case name:                                                                                                         \
        return #name
    switch (result) {
        NAMED(HIPRTC_SUCCESS);
        NAMED(HIPRTC_ERROR_OUT_OF_MEMORY);
        NAMED(HIPRTC_ERROR_PROGRAM_CREATION_FAILURE);
        NAMED(HIPRTC_ERROR_INVALID_INPUT);
        NAMED(HIPRTC_ERROR_INVALID_PROGRAM);
        NAMED(HIPRTC_ERROR_INVALID_OPTION);
        NAMED(HIPRTC_ERROR_COMPILATION);
        NAMED(HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE);
        NAMED(HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
        NAMED(HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
        NAMED(HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
        NAMED(HIPRTC_ERROR_INTERNAL_ERROR);
        NAMED(HIPRTC_ERROR_LINKING);
    }
#undef NAMED
    return "Invalid HIPRTC error code";
}

/* hiprtc has a version of its own, which has stood still since HIP 3. */
hiprtcResult hiprtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return HIPRTC_ERROR_INVALID_INPUT;
    *major = 9;
    *minor = 0;
    return HIPRTC_SUCCESS;
}

void __hipGetPCH(const char **header, unsigned int *size)
{
    if (header)
        *header = NULL;
    if (size)
        *size = 0;
}

static void destroy(struct rh_rtc_program *program)
{
    free(program->source);
    free(program->name);
    rh_words_finish(&program->headers);
    rh_words_finish(&program->header_names);
    rh_words_finish(&program->expressions);
    rh_words_finish(&program->lowered_names);
    rh_buffer_finish(&program->log);
    rh_buffer_finish(&program->code);
    pthread_mutex_destroy(&program->lock);
    free(program);
}

bool rh_rtc_is_list(const char *const *strings, int count)
{
    for (int i = 0; i < count; i++)
        if (!strings || !strings[i])
            return false;
    return count >= 0;
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name, int header_count,
                                 const char *const *headers, const char *const *header_names)
{
    if (!program)
        return HIPRTC_ERROR_INVALID_PROGRAM;
    if (!source || !rh_rtc_is_list(headers, header_count) || !rh_rtc_is_list(header_names, header_count))
        return HIPRTC_ERROR_INVALID_INPUT;
    struct rh_rtc_program *made = calloc(1, sizeof *made);
    if (!made)
        return HIPRTC_ERROR_OUT_OF_MEMORY;
    pthread_mutex_init(&made->lock, NULL);
    made->source = strdup(source);
    made->name = strdup(name && *name ? name : "default_program");
    rh_words_add_all(&made->headers, headers, header_count);
    rh_words_add_all(&made->header_names, header_names, header_count);
    bool whole = made->source && made->name && !made->headers.failed && !made->header_names.failed;
    hiprtcProgram handle = whole ? rh_handle_create(RH_HANDLE_RTC_PROGRAM, made) : NULL;
    if (!handle) {
        destroy(made);
        return HIPRTC_ERROR_OUT_OF_MEMORY;
    }
    *program = handle;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program)
{
    if (!program)
        return HIPRTC_ERROR_INVALID_INPUT;
    struct rh_rtc_program *taken = rh_handle_take(RH_HANDLE_RTC_PROGRAM, *program);
    if (!taken)
        return HIPRTC_ERROR_INVALID_PROGRAM;
    destroy(taken);
    *program = NULL;
    return HIPRTC_SUCCESS;
}

struct rh_rtc_program *rh_rtc_lock(hiprtcProgram handle)
{
    struct rh_rtc_program *program = rh_handle_get(RH_HANDLE_RTC_PROGRAM, handle);
    if (program)
        pthread_mutex_lock(&program->lock);
    return program;
}

hiprtcResult rh_rtc_unlock(struct rh_rtc_program *program, hiprtcResult result)
{
    pthread_mutex_unlock(&program->lock);
    return result;
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char *expression)
{
    if (!expression || !*expression)
        return HIPRTC_ERROR_INVALID_INPUT;
    struct rh_rtc_program *own = rh_rtc_lock(program);
    if (!own)
        return HIPRTC_ERROR_INVALID_PROGRAM;
    if (own->compiled)
        return rh_rtc_unlock(own, HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    bool added = rh_words_has(&own->expressions, expression) || *rh_words_add(&own->expressions, expression);
    return rh_rtc_unlock(own, added ? HIPRTC_SUCCESS : HIPRTC_ERROR_OUT_OF_MEMORY);
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, const char *const *options)
{
    if (!rh_rtc_is_list(options, option_count))
        return HIPRTC_ERROR_INVALID_INPUT;
    struct rh_rtc_program *own = rh_rtc_lock(program);
    return own ? rh_rtc_unlock(own, rh_rtc_compile(own, options, option_count, 0)) : HIPRTC_ERROR_INVALID_PROGRAM;
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char *expression, const char **name)
{
    if (!expression || !name)
        return HIPRTC_ERROR_INVALID_INPUT;
    struct rh_rtc_program *own = rh_rtc_lock(program);
    if (!own)
        return HIPRTC_ERROR_INVALID_PROGRAM;
    if (!own->compiled)
        return rh_rtc_unlock(own, HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    for (size_t i = 0; i < own->expressions.count; i++)
        if (!strcmp(own->expressions.items[i], expression) && *own->lowered_names.items[i]) {
            *name = own->lowered_names.items[i];
            return rh_rtc_unlock(own, HIPRTC_SUCCESS);
        }
    return rh_rtc_unlock(own, HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
}

enum product { LOG, CODE, BITCODE };

/* Gives a product's size or its bytes, whichever is asked for. */
static hiprtcResult get(hiprtcProgram handle, enum product product, size_t *size, char *bytes)
{
    if (!size && !bytes)
        return HIPRTC_ERROR_INVALID_INPUT;
    struct rh_rtc_program *program = rh_rtc_lock(handle);
    if (!program)
        return HIPRTC_ERROR_INVALID_PROGRAM;
    if (product != LOG && (!program->compiled || program->relocatable != (product == BITCODE)))
        return rh_rtc_unlock(program, HIPRTC_ERROR_INVALID_PROGRAM);
    const struct rh_buffer *buffer = product == LOG ? &program->log : &program->code;
    size_t length = buffer->size + (product == LOG && buffer->size);
    if (size)
        *size = length;
    if (bytes && length)
        memcpy(bytes, buffer->bytes, length);
    return rh_rtc_unlock(program, HIPRTC_SUCCESS);
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size)
{
    return get(program, LOG, size, NULL);
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log)
{
    return get(program, LOG, NULL, log);
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size)
{
    return get(program, CODE, size, NULL);
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code)
{
    return get(program, CODE, NULL, code);
}

hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram program, size_t *size)
{
    return get(program, BITCODE, size, NULL);
}

hiprtcResult hiprtcGetBitcode(hiprtcProgram program, char *bitcode)
{
    return get(program, BITCODE, NULL, bitcode);
}
