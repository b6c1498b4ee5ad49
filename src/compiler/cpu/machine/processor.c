#include "compiler/cpu/machine/processor.h"

#include <stdio.h>
#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/ir/machine.h"

/* Baselines that a user can ask for in place of the host's own processor. */
static const struct baseline {
    const char *name, *triple, *processor, *features;
} baselines[] = {
    {"x86-64", "x86_64-unknown-linux-gnu", "x86-64", "+cx16"}, /* used only for atomic accesses of 16 bytes */
    {"x86-64-v2", "x86_64-unknown-linux-gnu", "x86-64-v2", ""},
    {"x86-64-v3", "x86_64-unknown-linux-gnu", "x86-64-v3", "+avx2,+fma"},
    {"x86-64-v4", "x86_64-unknown-linux-gnu", "x86-64-v4", "+avx2,+fma,+avx512f,+avx512bw"},
    {"armv8-a", "aarch64-unknown-linux-gnu", "generic", "+neon"},
};

static bool has(const char *features, const char *feature)
{
    size_t length = strlen(feature);
    for (const char *at = features; (at = strstr(at, feature)); at += length)
        if (at[length] == ',' || !at[length])
            return true;
    return false;
}

static struct rh_processor describe(const struct baseline *cpu)
{
    bool amd = !strncmp(cpu->processor, "znver", 5) || !strncmp(cpu->processor, "bdver", 5);
    if (has(cpu->features, "+avx512f") && has(cpu->features, "+avx512bw"))
        return (struct rh_processor){
            .vector_bytes = 64,
            .vector_registers = 32,
            .least_masked = 1,
            .mask_registers = true,
            .has_nontemporal_stores = true,
            .long_integers = true,
            .scales = true,
            .distant_memory = !amd,
            .gathers = true,
            .scatters = !amd,
            .permute = "llvm.x86.avx512.permvar.si.512",
            .permute_bytes = has(cpu->features, "+avx512vbmi") ? "llvm.x86.avx512.vpermi2var.qi.512" : NULL,
            .pick_bytes = "llvm.x86.avx512.pshuf.b.512",
            .dot_byte_pairs = "llvm.x86.avx512.pmaddubs.w.512",
            .dot_shorts = "llvm.x86.avx512.pmaddw.d.512",
            .dot_bytes = has(cpu->features, "+avx512vnni") ? "llvm.x86.avx512.vpdpbusd.512" : NULL,
            .sleef_bytes = 64,
            .sleef_suffix = "avx512f"};
    if (has(cpu->features, "+avx2") && has(cpu->features, "+fma"))
        return (struct rh_processor){.vector_bytes = 32,
                                     .vector_registers = 16,
                                     .least_masked = 4,
                                     .has_nontemporal_stores = true,
                                     .slow_crossing = true,
                                     .slow_masked_stores = amd,
                                     .permute = "llvm.x86.avx2.permd",
                                     .pick_bytes = "llvm.x86.avx2.pshuf.b",
                                     .take_byte_signs = "llvm.x86.avx2.psign.b",
                                     .dot_byte_pairs = "llvm.x86.avx2.pmadd.ub.sw",
                                     .dot_shorts = "llvm.x86.avx2.pmadd.wd",
                                     .dot_bytes =
                                         has(cpu->features, "+avxvnni") ? "llvm.x86.avx512.vpdpbusd.256" : NULL,
                                     .sleef_bytes = 32,
                                     .sleef_suffix = "avx2"};
    /* SLEEF's names without a suffix take 16 bytes on every architecture that it has vector code for. */
    return (struct rh_processor){.vector_bytes = 16,
                                 .vector_registers = strncmp(cpu->triple, "x86", 3) ? 32 : 16,
                                 .dot_shorts = strncmp(cpu->triple, "x86", 3) ? NULL : "llvm.x86.sse2.pmadd.wd",
                                 .sleef_bytes = 16,
                                 .sleef_suffix = ""};
}

static bool create_machine(struct rh_processor *processor, struct rh_unit *unit, const struct baseline *cpu)
{
    *processor = describe(cpu);
    LLVMCodeGenOptLevel level = unit->request->facts.quick ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault;
    return rh_use_machine(unit, &(struct rh_machine_kind){cpu->triple, cpu->processor, cpu->features, level,
                                                          LLVMRelocPIC, LLVMCodeModelSmall});
}

/* The shuffles of SSE4a have no encoding in AVX, and among its instructions each takes a Zen 3 over a hundred cycles.
 */
static const char *without_sse4a(char *features)
{
    char *feature = strstr(features, "+sse4a");
    if (feature)
        *feature = '-';
    return features;
}

/* Asking the processor is slow in a virtual machine. */
static bool create_for_host(struct rh_processor *processor, struct rh_unit *unit)
{
    static struct baseline host;
    if (!host.triple)
        host = (struct baseline){.triple = LLVMGetDefaultTargetTriple(),
                                 .processor = LLVMGetHostCPUName(),
                                 .features = without_sse4a(LLVMGetHostCPUFeatures())};
    return create_machine(processor, unit, &host);
}

/* Makes the choices of other features, and leaves LLVM to spell them for the host: slow, but it tests them on any
 * machine. */
static bool imitate(struct rh_processor *processor, struct rh_unit *unit, const char *features)
{
    struct rh_processor host;
    if (!create_for_host(&host, unit))
        return false;
    *processor = describe(&(struct baseline){.processor = "", .features = features});
    if (host.vector_bytes >= processor->vector_bytes)
        return true;
    processor->permute = processor->pick_bytes = processor->dot_byte_pairs = processor->dot_shorts = NULL;
    processor->sleef_bytes = host.sleef_bytes;
    processor->sleef_suffix = host.sleef_suffix;
    return true;
}

bool rh_processor_init(struct rh_processor *processor, struct rh_unit *unit)
{
    const char *name = unit->request->target.processor;
    if (!*name)
        return create_for_host(processor, unit);
    if (!strcmp(name, "as-avx512"))
        return imitate(processor, unit, "+avx512f,+avx512bw");
    if (!strcmp(name, "as-avx2"))
        return imitate(processor, unit, "+avx2,+fma");
    for (size_t i = 0; i < RH_COUNT(baselines); i++)
        if (!strcmp(name, baselines[i].name))
            return create_machine(processor, unit, &baselines[i]);
    return rh_unit_fail(unit, "ROSEHIP_CPU_ISA names '%s', not x86-64, x86-64-v2, x86-64-v3, x86-64-v4 or armv8-a",
                        name);
}

void rh_processor_mark(const struct rh_processor *processor, LLVMValueRef function)
{
    char bits[16];
    snprintf(bits, sizeof bits, "%u", 8 * processor->vector_bytes);
    rh_add_string_attribute(function, "prefer-vector-width", bits);
    rh_add_string_attribute(function, "min-legal-vector-width", bits);
    /* An estimate of a quotient would make a NaN of 1 / infinity. */
    rh_add_string_attribute(function, "reciprocal-estimates", "!div,!vec-div");
    /* A large frame must touch the guard page, not jump over it. */
    rh_add_string_attribute(function, "probe-stack", "inline-asm");
    rh_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
}
