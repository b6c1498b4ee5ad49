/* NVRTC's entry points. Its programs are hiprtc's, and so are its error codes. */
#include <nvrtc.h>
#include <string.h>

#include "format/cuda.h"
#include "format/text_form.h"
#include "rtc/program.h"
#include "util/macros.h"

const char *nvrtcGetErrorString(nvrtcResult result)
{
#define NAMED(name) [name] = #name
    static const char *const names[] = {
        NAMED(NVRTC_SUCCESS),
        NAMED(NVRTC_ERROR_OUT_OF_MEMORY),
        NAMED(NVRTC_ERROR_PROGRAM_CREATION_FAILURE),
        NAMED(NVRTC_ERROR_INVALID_INPUT),
        NAMED(NVRTC_ERROR_INVALID_PROGRAM),
        NAMED(NVRTC_ERROR_INVALID_OPTION),
        NAMED(NVRTC_ERROR_COMPILATION),
        NAMED(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE),
        NAMED(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION),
        NAMED(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION),
        NAMED(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID),
        NAMED(NVRTC_ERROR_INTERNAL_ERROR),
        NAMED(NVRTC_ERROR_TIME_FILE_WRITE_FAILED),
    };
#undef NAMED
    return (unsigned)result < RH_COUNT(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = RH_CUDA_MAJOR;
    *minor = RH_CUDA_MINOR;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    if (!count)
        return NVRTC_ERROR_INVALID_INPUT;
    for (*count = 0; rh_cuda_architectures[*count];)
        ++*count;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures)
{
    for (size_t i = 0; architectures && rh_cuda_architectures[i]; i++)
        architectures[i] = (int)rh_cuda_architectures[i];
    return architectures ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names)
{
    hiprtcProgram made;
    hiprtcResult result =
        hiprtcCreateProgram(program ? &made : NULL, source, name, header_count, headers, header_names);
    if (program && !result)
        *program = (nvrtcProgram)made;
    return (nvrtcResult)result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    hiprtcProgram own = (hiprtcProgram)*program;
    hiprtcResult result = hiprtcDestroyProgram(&own);
    *program = (nvrtcProgram)own;
    return (nvrtcResult)result;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression)
{
    return (nvrtcResult)hiprtcAddNameExpression((hiprtcProgram)program, expression);
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name)
{
    return (nvrtcResult)hiprtcGetLoweredName((hiprtcProgram)program, expression, name);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options)
{
    if (!rh_rtc_is_list(options, option_count))
        return NVRTC_ERROR_INVALID_INPUT;
    struct rh_rtc_program *own = rh_rtc_lock((hiprtcProgram)program);
    if (!own)
        return NVRTC_ERROR_INVALID_PROGRAM;
    return (nvrtcResult)rh_rtc_unlock(own, rh_rtc_compile_cuda(own, options, (size_t)option_count));
}

enum product { LOG, TEXT, CODE, BITCODE };

/* Gives a product's size or its bytes, whichever is asked for. One that was not made is empty. */
static nvrtcResult get(nvrtcProgram handle, enum product product, size_t *size, char *bytes)
{
    if (!size && !bytes)
        return NVRTC_ERROR_INVALID_INPUT;
    struct rh_rtc_program *program = rh_rtc_lock((hiprtcProgram)handle);
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    bool is_made = program->compiled && (product != BITCODE || program->relocatable);
    struct rh_buffer text = {0};
    if (product == TEXT && is_made)
        rh_text_form_write(program->code.bytes, program->code.size, &text);
    const struct rh_buffer *buffer = product == LOG                ? &program->log
                                     : product == TEXT || !is_made ? &text
                                                                   : &program->code;
    bool is_string = product == LOG || product == TEXT;
    if (size)
        *size = buffer->size + is_string;
    if (bytes && buffer->size)
        memcpy(bytes, buffer->bytes, buffer->size);
    if (bytes && is_string)
        bytes[buffer->size] = 0;
    hiprtcResult result = text.failed ? HIPRTC_ERROR_OUT_OF_MEMORY : HIPRTC_SUCCESS;
    rh_buffer_finish(&text);
    return (nvrtcResult)rh_rtc_unlock(program, result);
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size)
{
    return get(program, LOG, size, NULL);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log)
{
    return get(program, LOG, NULL, log);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size)
{
    return get(program, TEXT, size, NULL);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *text)
{
    return get(program, TEXT, NULL, text);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size)
{
    return get(program, CODE, size, NULL);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *code)
{
    return get(program, CODE, NULL, code);
}

nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size)
{
    return get(program, BITCODE, size, NULL);
}

nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *code)
{
    return get(program, BITCODE, NULL, code);
}
