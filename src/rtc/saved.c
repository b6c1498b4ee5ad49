/* A program's key is the command that clang's driver makes for its front end. That says what has come of the options,
 * the environment, configuration files and the installed C++ libraries, and running the driver alone is quick. The
 * entry lists the files that mattered, and is used only while they are the same. */
#include "rtc/saved.h"

#include <stdlib.h>
#include <string.h>

#include "rtc/inputs.h"
#include "toolchain/cache.h"
#include "toolchain/identity.h"
#include "toolchain/passes.h"
#include "util/log.h"

/* An entry holds these, one after another. */
enum part { INPUTS, LOG, NAMES, BITCODE, PART_COUNT };

bool rh_rtc_may_save(const char *flag)
{
    if (rh_word_matches(flag, "-Wp,* -Wa,* -fmodule* -fcxx-modules -fplugin* -fprofile* -ftime-* -fproc-stat* "
                              "-fsave-* -fstack-usage -ftest-coverage -gen-* -mllvm"))
        return false;
    if (rh_word_matches(flag, "-D* -U* -I* -isystem* -iquote* -idirafter* -include --include --include=* -imacros "
                              "--include-directory* --define-macro* --undefine-macro* -O* -W* -w -g* -m* -std* --std* "
                              "-pedantic* -nostdinc* -nogpuinc -pthread -L* -l* --gpu-max-threads-per-block=* "
                              "-ffp-* -fdenormal-* -ftemplate-* -fconstexpr-* -fbracket-depth=* -ferror-limit=* "
                              "-fvisibility=* -fdiagnostics-* -fgpu-default-stream=* -fgpu-inline-threshold=*"))
        return true;
    return !strncmp(flag, "-f", 2) && !strchr(flag, '='); /* a value may name a file */
}

/* Only debug information records the current folder. */
static void add_command(struct rh_hash *hash, const struct rh_rtc_entry *entry, bool has_debug_information)
{
    for (size_t i = 0; i < entry->command.count; i++) {
        const char *word = entry->command.items[i], *scratch = strstr(word, entry->scratch);
        if (!has_debug_information && rh_word_matches(word, "-fdebug-compilation-dir=* -fcoverage-compilation-dir=*"))
            continue;
        if (scratch)
            rh_hash_add(hash, word, (size_t)(scratch - word));
        rh_hash_add_string(hash, scratch ? scratch + strlen(entry->scratch) : word);
    }
}

static void add_words(struct rh_hash *hash, const struct rh_words *words)
{
    rh_hash_add(hash, &words->count, sizeof words->count);
    for (size_t i = 0; i < words->count; i++)
        rh_hash_add_string(hash, words->items[i]);
}

void rh_rtc_entry_init(struct rh_rtc_entry *entry, const struct rh_rtc_program *program, const char *scratch,
                       const char *plan)
{
    /* The version and any warnings come first, and then a line for each command. */
    const char *line = strstr(plan, "\n \"");
    if (!line || strstr(line + 1, "\n \"") || strstr(line, "\"-include-pch\"")) {
        rh_log("jit", "%s: not cached: clang takes other steps than to compile it", program->name);
        return;
    }
    entry->scratch = scratch;
    rh_words_split(&entry->command, line);
    if (entry->command.failed) {
        rh_words_finish(&entry->command);
        return;
    }
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add_string(&hash, "hiprtc's compiler");
    rh_hash_add_compiler(&hash);
    rh_hash_add_file_status(&hash, entry->command.items[0]);
    rh_hash_add(&hash, plan, (size_t)(line - plan));
    add_command(&hash, entry, strstr(line, "\"-debug-info-kind="));
    rh_hash_add_string(&hash, program->name);
    rh_hash_add_string(&hash, program->source);
    add_words(&hash, &program->headers);
    add_words(&hash, &program->header_names);
    add_words(&hash, &program->expressions);
    entry->key = rh_hash_finish(&hash);
    clock_gettime(CLOCK_REALTIME_COARSE, &entry->start);
}

void rh_rtc_entry_finish(struct rh_rtc_entry *entry)
{
    rh_words_finish(&entry->command);
}

static bool unwrap(const char *bytes, const uint64_t sizes[PART_COUNT], struct rh_rtc_program *program,
                   struct rh_buffer *bitcode)
{
    const char *log = bytes + sizes[INPUTS], *names = log + sizes[LOG], *code = names + sizes[NAMES];
    rh_buffer_append(&program->log, log, sizes[LOG]);
    for (const char *name = names; name < code; name += strlen(name) + 1)
        rh_words_add(&program->lowered_names, name);
    if (rh_buffer_append(bitcode, code, sizes[BITCODE]) && !program->log.failed && !program->lowered_names.failed)
        return true;
    rh_buffer_finish(&program->log);
    rh_words_finish(&program->lowered_names);
    rh_buffer_finish(bitcode);
    return false;
}

bool rh_rtc_load(const struct rh_rtc_entry *entry, struct rh_rtc_program *program, struct rh_buffer *bitcode)
{
    uint64_t sizes[PART_COUNT];
    void *bytes;
    if (!entry->command.count || !rh_cache_load(&entry->key, sizes, sizeof sizes, &bytes, &(size_t){0}))
        return false;
    bool loaded = rh_rtc_inputs_hold(bytes, sizes[INPUTS], entry->scratch) && unwrap(bytes, sizes, program, bitcode);
    free(bytes);
    return loaded;
}

void rh_rtc_save(const struct rh_rtc_entry *entry, const struct rh_rtc_program *program, const struct rh_words *read,
                 const struct rh_buffer *bitcode)
{
    struct rh_rtc_run run = {entry->scratch, &entry->command, read, &program->header_names, entry->start};
    struct rh_buffer bytes = {0};
    const char *obstacle = rh_rtc_record_inputs(&run, &bytes);
    uint64_t sizes[PART_COUNT] = {[INPUTS] = bytes.size, [LOG] = program->log.size, [BITCODE] = bitcode->size};
    rh_buffer_append(&bytes, program->log.bytes, program->log.size);
    for (size_t i = 0; i < program->lowered_names.count; i++)
        rh_buffer_append(&bytes, program->lowered_names.items[i], strlen(program->lowered_names.items[i]) + 1);
    sizes[NAMES] = bytes.size - sizes[INPUTS] - sizes[LOG];
    if (obstacle)
        rh_log("jit", "%s: not cached: %s", program->name, obstacle);
    else if (rh_buffer_append(&bytes, bitcode->bytes, bitcode->size) && !program->log.failed)
        rh_cache_store(&entry->key, sizes, sizeof sizes, bytes.bytes, bytes.size);
    rh_buffer_finish(&bytes);
}

static struct rh_digest key_of_link(const struct rh_device_link *link)
{
    const struct rh_bitcode *inputs = (const struct rh_bitcode *)link->inputs.bytes;
    struct rh_hash hash;
    rh_hash_init(&hash);
    rh_hash_add_string(&hash, "hiprtc's linker");
    rh_hash_add_compiler(&hash);
    for (size_t i = 0; i < rh_device_link_count(link); i++) {
        rh_hash_add(&hash, link->digests.bytes + i * sizeof(struct rh_digest), sizeof(struct rh_digest));
        rh_hash_add(&hash, &inputs[i].predates_chips, sizeof inputs[i].predates_chips);
    }
    return rh_hash_finish(&hash);
}

bool rh_rtc_pack(const struct rh_device_link *link, struct rh_bitcode *object, char **error)
{
    /* Only the compiler can follow a switch. */
    if (rh_any_switch_is_used())
        return rh_device_link_pack(link, object, error);
    struct rh_digest key = key_of_link(link);
    void *bytes;
    if (rh_cache_load(&key, NULL, 0, &bytes, &object->size)) {
        rh_log("jit", "hiprtc's code object: read from the cache");
        object->bytes = bytes;
        return true;
    }
    if (!rh_device_link_pack(link, object, error))
        return false;
    rh_cache_store(&key, NULL, 0, object->bytes, object->size);
    return true;
}
