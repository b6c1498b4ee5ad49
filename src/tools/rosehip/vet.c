#include "tools/rosehip/vet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi/gcn.h"
#include "format/gcn_image.h"
#include "toolchain/process.h"
#include "util/file.h"
#include "util/log.h"

/* Beside libdevice if not on PATH: <toolkit>/nvvm/libdevice/libdevice.10.bc and <toolkit>/bin/ptxas. */
char *rh_find_ptxas(const char *libdevice)
{
    char *path = rh_process_find("ptxas");
    const char *nvvm = libdevice ? strstr(libdevice, "/nvvm/libdevice/") : NULL;
    if (path || !nvvm)
        return path;
    char *beside = rh_format("%.*s/bin/ptxas", (int)(nvvm - libdevice), libdevice);
    path = beside ? rh_process_find(beside) : NULL;
    free(beside);
    return path;
}

bool rh_vet_ptx(const char *ptxas, const char *scratch, const struct rh_compile_request *request,
                const struct rh_code *code)
{
    char *path = rh_format("%s/kernel.ptx", scratch), architecture[32];
    struct rh_words command = {0};
    pid_t process = -1;
    snprintf(architecture, sizeof architecture, "-arch=sm_%u", request->target.sm);
    if (path && rh_file_write(path, code->bytes, code->size - 1, 0600)) {
        RH_WORDS_ADD(&command, ptxas, architecture, "--disable-warnings", "-o", "/dev/null", path);
        process = command.failed ? -1 : rh_process_start(&command, NULL, NULL);
    }
    bool accepted = process >= 0 && rh_process_wait(process) == 0;
    if (!accepted)
        rh_log_error("%s did not accept the kernel %s", ptxas, request->kernel);
    rh_words_finish(&command);
    free(path);
    return accepted;
}

static const char *find_fault(const struct rh_object_kernel *kernel, const struct rh_compile_request *request,
                              const struct rh_code *code)
{
    struct rh_gcn_kernel image;
    if (!rh_gcn_image_read(code->bytes, code->size, &image))
        return "has no metadata";
    if (image.wave_size != RH_MAX(rh_chip_named(request->target.processor)->warp_size, request->target.warp_size))
        return "has waves of the wrong size";
    /* LLVM rounds a segment with no hidden record up to a word. */
    if (image.argument_size != rh_align_up(kernel->argument_size, 4) &&
        image.argument_size != rh_align_up(kernel->argument_size, 8) + sizeof(struct rh_gcn_hidden))
        return "expects arguments of another size";
    const uint32_t *block = request->facts.block;
    uint32_t threads = block[0] ? block[0] * block[1] * block[2] : kernel->max_threads;
    if (image.max_work_items <
        (code->info.spreads ? rh_gcn_spread_size(RH_MIN(threads, RH_GCN_MAX_SPREAD_THREADS)) : threads))
        return "is for smaller blocks";
    return NULL;
}

bool rh_vet_image(const struct rh_object_kernel *kernel, const struct rh_compile_request *request,
                  const struct rh_code *code)
{
    const char *fault = find_fault(kernel, request, code);
    if (fault)
        rh_log_error("the image of the kernel %s %s", kernel->name, fault);
    return !fault;
}
