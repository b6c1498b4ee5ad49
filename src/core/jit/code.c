#include "core/jit/code.h"

#include <stdlib.h>

#include "core/jit/key.h"
#include "system/timeline.h"
#include "toolchain/cache.h"
#include "toolchain/compiler.h"
#include "toolchain/passes.h"
#include "util/clock.h"
#include "util/log.h"

bool rh_is_general(const struct rh_facts *facts)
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
        rh_buffer_printf(&text, rh_is_general(facts) ? "general" : facts->quick ? "quick" : "any block");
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

/* A key does not say which single passes were verified. */
static bool must_compile(void)
{
    return rh_switches_want_reports() || (rh_switch_is_used(RH_VERIFY) && !rh_verifies_all());
}

static struct rh_compile_request request_for(const struct rh_recipe *recipe)
{
    return (struct rh_compile_request){.bitcode = recipe->object->bitcode,
                                       .bitcode_size = recipe->object->bitcode_size,
                                       .kernel = recipe->kernel,
                                       .libdevice = recipe->device->info.libdevice,
                                       .target = recipe->target,
                                       .facts = recipe->facts};
}

static hipError_t status_of(enum rh_outcome outcome)
{
    static const hipError_t statuses[] = {[RH_OUTCOME_DONE] = hipSuccess,
                                          [RH_OUTCOME_REFUSED] = hipErrorNoBinaryForGpu,
                                          [RH_OUTCOME_NO_MEMORY] = hipErrorOutOfMemory,
                                          [RH_OUTCOME_LOST] = hipErrorSharedObjectInitFailed};
    return statuses[outcome];
}

bool rh_code_recall(struct rh_recipe *recipe)
{
    if (must_compile())
        recipe->identity = recipe->object->digest;
    else if (!rh_note_load(RH_ENTRY_IDENTITY, recipe, &recipe->identity, sizeof recipe->identity))
        return false;
    return recipe->is_identified = true;
}

hipError_t rh_code_identify(struct rh_recipe *recipe, char **error)
{
    struct rh_compile_request request = request_for(recipe);
    hipError_t err = status_of(rh_compiler_identify(&request, &recipe->object->digest, &recipe->identity, error));
    if ((recipe->is_identified = !err))
        rh_note_store(RH_ENTRY_IDENTITY, recipe, &recipe->identity, sizeof recipe->identity);
    return err;
}

bool rh_code_find(const struct rh_recipe *recipe, struct rh_code *code)
{
    if (must_compile())
        return false;
    uint64_t start = rh_clock_now();
    struct rh_digest key = rh_key_of(RH_ENTRY_CODE, recipe);
    if (!rh_cache_load(&key, &code->info, sizeof code->info, &code->bytes, &code->size))
        return false;
    report(recipe, "read from the cache", start);
    return true;
}

hipError_t rh_code_compile(const struct rh_recipe *recipe, struct rh_code *code, char **error)
{
    struct rh_compile_request request = request_for(recipe);
    return status_of(rh_compiler_compile(&request, &recipe->object->digest, code, error));
}

hipError_t rh_code_finish(const struct rh_recipe *recipe, struct rh_code *code, uint64_t start)
{
    const struct rh_device *device = recipe->device;
    hipError_t err =
        device->backend->assemble ? device->backend->assemble(device->hardware, recipe->kernel, code) : hipSuccess;
    if (err)
        return err;
    report(recipe, "compiled", start);
    struct rh_digest key = rh_key_of(RH_ENTRY_CODE, recipe);
    if (!must_compile())
        rh_cache_store(&key, &code->info, sizeof code->info, code->bytes, code->size);
    return hipSuccess;
}
