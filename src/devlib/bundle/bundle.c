/* A build tool: links the device library's bitcode for one target, tidies it, and writes it as a C array.
 *
 *     rh_bundle SYMBOL OUTPUT.c OUTPUT.bc SHARED.bc... -- OWN.bc...
 *
 * A definition after a `--`, of which there may be several, replaces one of the same name before it. */
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Nothing here threads jumps or reshapes loops, which would undo the library's care for lanes in lockstep. */
#define CLEAN "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)"
#define PASSES "always-inline,function(lower-expect)," CLEAN "," CLEAN ",cgscc(function-attrs),globaldce"

static _Noreturn void fail(const char *what, const char *detail)
{
    fprintf(stderr, "rh_bundle: %s: %s\n", what, detail);
    exit(EXIT_FAILURE);
}

static LLVMModuleRef read_module(LLVMContextRef context, const char *path)
{
    LLVMMemoryBufferRef buffer;
    LLVMModuleRef module;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        fail(path, message);
    if (LLVMParseBitcodeInContext2(context, buffer, &module))
        fail(path, "not bitcode");
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

static void relink(LLVMModuleRef module, LLVMLinkage from, LLVMLinkage to)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == from)
            LLVMSetLinkage(function, to);
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

/* A function that is always inlined is no part of what the library offers. */
static void hide_steps(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("alwaysinline")))
            LLVMSetLinkage(function, LLVMInternalLinkage);
}

/* Clang takes every external function for one that talks to other lanes. Outside maths does not. */
static void free_outside_maths(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function)) {
        size_t length;
        const char *name = LLVMGetValueName2(function, &length);
        bool is_const = LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("memory"));
        if (LLVMIsDeclaration(function) && is_const && strncmp(name, "__rh_", 5) != 0 && !LLVMGetIntrinsicID(function))
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("convergent"));
    }
}

/* On one function, or on all if that is NULL. */
static void run_passes(LLVMModuleRef module, LLVMValueRef function, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, passes, NULL, options)
                                  : LLVMRunPasses(module, passes, NULL, options);
    if (error)
        fail("passes", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}

/* C cannot ask for a select. A file's pick() becomes one before it is inlined, or the arithmetic of its arguments would
 * sink into its branches. */
static LLVMModuleRef with_selects(LLVMModuleRef module)
{
    LLVMValueRef pick = LLVMGetNamedFunction(module, "pick");
    if (pick)
        run_passes(module, pick, "sroa,simplifycfg");
    return module;
}

static void write_array(LLVMModuleRef module, const char *symbol, const char *path)
{
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    const unsigned char *bytes = (const unsigned char *)LLVMGetBufferStart(buffer);
    size_t size = LLVMGetBufferSize(buffer);
    FILE *file = fopen(path, "w");
    if (!file)
        fail(path, "cannot create");
    fprintf(file, "#include <stddef.h>\nconst size_t %s_size = %zu;\n", symbol, size);
    fprintf(file, "_Alignas(8) const unsigned char %s[] = {", symbol);
    for (size_t i = 0; i < size; i++)
        fprintf(file, i % 32 ? "%u," : "\n%u,", bytes[i]);
    fputs("};\n", file);
    if (ferror(file) || fclose(file))
        fail(path, "cannot write");
    LLVMDisposeMemoryBuffer(buffer);
}

int main(int argc, char **argv)
{
    if (argc < 5)
        fail("usage", "rh_bundle SYMBOL OUTPUT.c OUTPUT.bc SHARED.bc... -- OWN.bc...");
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = with_selects(read_module(context, argv[4]));
    for (int i = 5; i < argc; i++) {
        if (strcmp(argv[i], "--") == 0)
            relink(module, LLVMExternalLinkage, LLVMWeakAnyLinkage);
        else if (LLVMLinkModules2(module, with_selects(read_module(context, argv[i]))))
            fail(argv[i], "cannot link");
    }
    relink(module, LLVMWeakAnyLinkage, LLVMExternalLinkage);
    hide_steps(module);
    free_outside_maths(module);
    run_passes(module, NULL, PASSES);
    relink(module, LLVMExternalLinkage, LLVMLinkOnceODRLinkage);
    LLVMSetSourceFileName(module, argv[1], strlen(argv[1]));

    write_array(module, argv[1], argv[2]);
    if (LLVMWriteBitcodeToFile(module, argv[3]))
        fail(argv[3], "cannot write");
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    return EXIT_SUCCESS;
}
