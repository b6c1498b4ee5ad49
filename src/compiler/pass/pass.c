#include "compiler/pass/pass.h"

#include <assert.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <string.h>

#include "compiler/cfg/forms.h"
#include "compiler/ir/ir.h"
#include "util/clock.h"
#include "util/hash.h"
#include "util/log.h"

enum { MAX_NESTING = 8, PIPELINE_SIZE = 1024 };

struct running {
    enum rh_pass pass;
    LLVMValueRef function; /* NULL for the module */
    struct rh_pass_part part;
    struct rh_digest before; /* only for a remark */
    bool is_idle;
    uint64_t start;
};

struct rh_runner {
    unsigned used; /* a bit for each switch */
    struct running stack[MAX_NESTING];
    unsigned depth;
    enum answer { UNASKED, ALLOWED, TAKEN, DECLINED } answers[RH_PASS_COUNT];
};

bool rh_passes_init(struct rh_unit *unit)
{
    unit->runner = RH_NEW(&unit->arena, struct rh_runner, 1);
    for (enum rh_switch which = 0; which < RH_SWITCH_COUNT; which++) {
        char word[RH_PASS_NAME_SIZE];
        unit->runner->used |= (unsigned)rh_switch_is_used(which) << which;
        if (rh_switch_is_wrong(which, word))
            return rh_unit_fail(unit, "%s names '%s', which is no %spass: `rosehip passes` lists them",
                                which == RH_SKIP ? "ROSEHIP_SKIP" : "ROSEHIP_LOG", word,
                                which == RH_SKIP ? "optional " : "");
    }
    return true;
}

static bool is_on(const struct rh_unit *unit, enum rh_switch which, const struct running *running)
{
    return unit->runner->used >> which & 1 && rh_switch_is_on(which, running->part.name, rh_passes[running->pass].kind);
}

static struct running describe(const struct rh_unit *unit, LLVMValueRef function, enum rh_pass pass)
{
    struct running running = {.pass = pass, .function = function};
    if (unit->runner->used) {
        struct rh_pass_part parts[RH_MAX_PASS_PARTS];
        rh_pass_parts(pass, parts);
        running.part = parts[0];
    }
    return running;
}

static const char *kernel_name(const struct rh_unit *unit)
{
    return unit->request ? unit->request->kernel : "packing";
}

static char *text_of(const struct rh_unit *unit, LLVMValueRef function)
{
    return function       ? LLVMPrintValueToString(function)
           : unit->module ? LLVMPrintModuleToString(unit->module)
                          : LLVMCreateMessage("");
}

static struct rh_digest digest_of(const struct rh_unit *unit, LLVMValueRef function)
{
    struct rh_hash hash;
    char *text = text_of(unit, function);
    rh_hash_init(&hash);
    rh_hash_add_string(&hash, text);
    LLVMDisposeMessage(text);
    return rh_hash_finish(&hash);
}

static void verify(struct rh_unit *unit, const struct running *running)
{
    if (running->function && !LLVMVerifyFunction(running->function, LLVMReturnStatusAction))
        return;
    char *text = NULL;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &text))
        rh_unit_fail(unit, "invalid IR after the pass '%s': %s", running->part.name, text);
    LLVMDisposeMessage(text);
}

static void start(const struct rh_unit *unit, struct running *running)
{
    if (is_on(unit, RH_REMARK, running))
        running->before = digest_of(unit, running->function);
    running->start = rh_clock_now();
}

static void remark(const struct rh_unit *unit, const struct running *running)
{
    rh_log_line("remarks", "%s: %s", kernel_name(unit), running->part.name);
}

static void finish(struct rh_unit *unit, const struct running *running)
{
    if (is_on(unit, RH_TIME, running))
        rh_log_line("time", "%s: %s: %.3f ms", kernel_name(unit), running->part.name,
                    (double)(rh_clock_now() - running->start) / 1e6);
    if (unit->failed)
        return;
    if (!running->is_idle && is_on(unit, RH_REMARK, running)) {
        struct rh_digest after = digest_of(unit, running->function);
        if (memcmp(&after, &running->before, sizeof after) != 0)
            remark(unit, running);
    }
    if (is_on(unit, RH_PRINT, running)) {
        char *text = text_of(unit, running->function);
        rh_log_line("ir", "%s: after %s\n%s", kernel_name(unit), running->part.name, text);
        LLVMDisposeMessage(text);
    }
    if (is_on(unit, RH_VERIFY, running))
        verify(unit, running);
}

bool rh_pass_begin(struct rh_unit *unit, LLVMValueRef function, enum rh_pass pass)
{
    struct rh_runner *runner = unit->runner;
    struct running running = describe(unit, function, pass);
    if (unit->failed || runner->answers[pass] == DECLINED || is_on(unit, RH_SKIP, &running))
        return false;
    rh_pass_require(unit, function, rh_passes[pass].form);
    if (unit->failed)
        return false;
    assert(runner->depth < MAX_NESTING);
    start(unit, &running);
    runner->stack[runner->depth++] = running;
    return true;
}

bool rh_pass_end(struct rh_unit *unit)
{
    finish(unit, &unit->runner->stack[--unit->runner->depth]);
    return !unit->failed;
}

static void run_llvm(struct rh_unit *unit, LLVMValueRef function, const struct rh_pass_part *parts, size_t count)
{
    char pipeline[PIPELINE_SIZE];
    int length = 0;
    for (const struct rh_pass_part *part = parts; part < parts + count; part++) {
        bool is_bare = function || !strncmp(part->llvm, "module(", 7) || !strncmp(part->llvm, "cgscc(", 6);
        length += snprintf(pipeline + length, sizeof pipeline - length, is_bare ? "%s%.*s" : "%sfunction(%.*s)",
                           length ? "," : "", part->length, part->llvm);
        assert(length < PIPELINE_SIZE);
    }
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, pipeline, unit->machine, options)
                                  : LLVMRunPasses(unit->module, pipeline, unit->machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        char *text = LLVMGetErrorMessage(error);
        rh_unit_fail(unit, "%s", text);
        LLVMDisposeErrorMessage(text);
    }
}

/* LLVM's passes run in one go, and so share their analyses, up to one that a switch names. */
void rh_pass_tidy(struct rh_unit *unit)
{
    struct running running = unit->runner->stack[unit->runner->depth - 1];
    struct rh_pass_part parts[RH_MAX_PASS_PARTS];
    size_t count = rh_pass_parts(running.pass, parts), first = 1;
    for (size_t i = first; i < count && !unit->failed; i++) {
        bool is_named = false;
        running.part = parts[i];
        running.is_idle = false;
        for (enum rh_switch which = 0; which < RH_SWITCH_COUNT; which++)
            is_named |= is_on(unit, which, &running);
        if (!is_named)
            continue;
        if (first < i)
            run_llvm(unit, running.function, parts + first, i - first);
        first = i + 1;
        if (is_on(unit, RH_SKIP, &running))
            continue;
        start(unit, &running);
        run_llvm(unit, running.function, parts + i, 1);
        finish(unit, &running);
    }
    if (first < count && !unit->failed)
        run_llvm(unit, running.function, parts + first, count - first);
}

void rh_pass_run(struct rh_unit *unit, LLVMValueRef function, enum rh_pass pass)
{
    if (!rh_pass_begin(unit, function, pass))
        return;
    rh_pass_tidy(unit);
    rh_pass_end(unit);
}

void rh_pass_idle(struct rh_unit *unit)
{
    unit->runner->stack[unit->runner->depth - 1].is_idle = true;
}

void rh_pass_forgo(struct rh_unit *unit, enum rh_pass pass)
{
    assert(rh_passes[pass].kind == RH_PASS_KIND_OPTIONAL);
    unit->runner->answers[pass] = DECLINED;
}

bool rh_pass_may_choose(struct rh_unit *unit, enum rh_pass choice)
{
    enum answer *answer = &unit->runner->answers[choice];
    if (*answer == UNASKED) {
        struct running running = describe(unit, NULL, choice);
        *answer = is_on(unit, RH_SKIP, &running) ? DECLINED : ALLOWED;
    }
    return *answer != DECLINED;
}

bool rh_pass_choose(struct rh_unit *unit, enum rh_pass choice)
{
    enum answer *answer = &unit->runner->answers[choice];
    if (rh_pass_may_choose(unit, choice) && *answer != TAKEN) {
        struct running running = describe(unit, NULL, choice);
        *answer = TAKEN;
        if (is_on(unit, RH_REMARK, &running))
            remark(unit, &running);
    }
    return *answer == TAKEN;
}

/* A form is needed even by a function that is held for a debugger, and that LLVM's passes would leave alone. */
static void make_form(struct rh_unit *unit, LLVMValueRef function, enum rh_form form)
{
    enum rh_form has = rh_form_of(unit, function, form);
    if (has >= form)
        return;
    bool is_held = rh_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    rh_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    if (has < RH_FORM_REDUCIBLE)
        RH_RUN_ON(unit, function, MAKE_REDUCIBLE, rh_make_reducible(unit, function));
    if (has < RH_FORM_LOOPS && form >= RH_FORM_LOOPS)
        rh_pass_run(unit, function, RH_PASS_SIMPLIFY_LOOPS);
    if (form >= RH_FORM_CLOSED)
        rh_pass_run(unit, function, RH_PASS_CLOSE_LOOPS);
    if (is_held)
        rh_add_attribute(function, LLVMAttributeFunctionIndex, "optnone", 0);
}

void rh_pass_require(struct rh_unit *unit, LLVMValueRef function, enum rh_form form)
{
    if (form == RH_FORM_ANY || unit->failed)
        return;
    RH_EACH_FUNCTION (each, unit->module)
        if (function ? each == function : !LLVMIsDeclaration(each))
            make_form(unit, each, form);
}
