/* Shipped code outlives the build that made it, so what it relies on must not change unnoticed.
 * docs/internals/code-object-format.md says what to do when a case here fails. */
#include <ctype.h>

#include "abi/cpu.h"
#include "abi/gcn.h"
#include "abi/ptx.h"
#include "format/code_object.h"
#include "test.h"
#include "toolchain/aot_targets.h"
#include "util/file.h"

#define SHARED_HEADERS "devlib/services.h", "devlib/grid.h", "devlib/image.h"
/* On a GPU, kernels of different releases share one heap. */
#define HEAP_HEADERS "devlib/heap/blocks.h", "devlib/heap/joining.h", "devlib/heap/heap.h"

static struct rh_buffer load(const char *name)
{
    struct rh_buffer file = {0};
    char *path = rh_format(TEST_SOURCE_DIR "/../../src/%s", name);
    if (!CHECK_THAT(rh_file_read(path, SIZE_MAX, &file), "%s", name))
        exit(1);
    free(path);
    return file;
}

/* All but comments, white space and the ends of continued lines. */
static void add_text(struct rh_buffer *text, const char *const *names)
{
    for (; *names; names++) {
        struct rh_buffer file = load(*names);
        for (const char *at = file.bytes; *at; at++)
            if (!strncmp(at, "/*", 2))
                at = strstr(at, "*/") + 1;
            else if (!isspace((unsigned char)*at) && *at != '\\')
                rh_buffer_append(text, at, 1);
        rh_buffer_finish(&file);
    }
}

/* Those that the engine defines for a kernel, other than the checker's. */
static void add_symbols(struct rh_buffer *text)
{
    struct rh_buffer file = load("backend/cpu/engine/symbols.c");
    for (const char *at = file.bytes; (at = strstr(at, "{\"")); at++)
        if (strncmp(at + 2, "rh_check_", strlen("rh_check_")) != 0 &&
            strncmp(at + 2, "rh_hang_", strlen("rh_hang_")) != 0)
            rh_buffer_append(text, at, strcspn(at, ","));
    rh_buffer_finish(&file);
}

static void check_version(const char *macro, size_t version, struct rh_buffer *text, const uint64_t *hashes,
                          size_t count)
{
    uint64_t hash = rh_hash_64(text->bytes, text->size);
    CHECK_THAT(version == count && hashes[count - 1] == hash,
               "what shipped code relies on has changed: raise %s, and then add the hash, now 0x%llx, to this test",
               macro, (unsigned long long)hash);
    rh_buffer_finish(text);
}

TEST(the_cpu_abi_changes_only_with_its_version)
{
    static const uint64_t hashes[] = {0xf031568cf169d07f};
    struct rh_buffer text = {0};
    add_text(&text, (const char *[]){"abi/cpu.h", SHARED_HEADERS, NULL});
    add_symbols(&text);
    check_version("RH_CPU_ABI_VERSION", RH_CPU_ABI_VERSION, &text, hashes, RH_COUNT(hashes));
}

TEST(the_ptx_abi_changes_only_with_its_version)
{
    static const uint64_t hashes[] = {0x8ced2b8c62b7d4a7};
    struct rh_buffer text = {0};
    add_text(&text, (const char *[]){"abi/ptx.h", SHARED_HEADERS, HEAP_HEADERS, NULL});
    check_version("RH_PTX_ABI_VERSION", RH_PTX_ABI_VERSION, &text, hashes, RH_COUNT(hashes));
}

TEST(the_gcn_abi_changes_only_with_its_version)
{
    static const uint64_t hashes[] = {0x38af6b39ec0227c9};
    struct rh_buffer text = {0};
    add_text(&text, (const char *[]){"abi/gcn.h", SHARED_HEADERS, HEAP_HEADERS, NULL});
    check_version("RH_GCN_ABI_VERSION", RH_GCN_ABI_VERSION, &text, hashes, RH_COUNT(hashes));
}

/* A new field must be stored, in a new format, unless zero is always right for it. Then change these sizes. */
TEST(no_field_is_forgotten)
{
    CHECK_EQ(sizeof(struct rh_facts), 312);
    CHECK_EQ(sizeof(struct rh_code_info), 188);
}

TEST(a_variant_comes_back_as_it_was_stored)
{
    struct rh_object_kernel kernel = {.argument_count = 1, .argument_size = 64};
    struct rh_code_object object = {.kernels = &kernel, .kernel_count = 1};
    struct rh_shipped_target target;
    REQUIRE(rh_aot_target_named("sm_80", &target));
    for (int flag = 0; flag < 7; flag++) {
        struct rh_shipped_variant variant = {.facts = {.block = {2, 3, 4},
                                                       .aligned = 5,
                                                       .distinct = 6,
                                                       .huge = 7,
                                                       .long_axes = 2,
                                                       .small_grid = flag == 0,
                                                       .long_rows = flag == 1,
                                                       .small_arrays = flag == 2,
                                                       .flat = flag == 3,
                                                       .few_blocks = flag == 4},
                                             .code.info = {.static_shared = 8,
                                                           .own_shared = 9,
                                                           .private_size = 10,
                                                           .specialisable = 11,
                                                           .folds = 12,
                                                           .uses_services = flag == 0,
                                                           .assumes_64_lanes = flag == 1,
                                                           .recurses = flag == 2,
                                                           .may_wait = flag == 3,
                                                           .reads_arguments = flag == 4,
                                                           .is_delicate = flag == 5,
                                                           .spreads = flag == 6,
                                                           .member_count = 2,
                                                           .members = {{16, 8, true}, {60, 4, false}}},
                                             .code.bytes = "text",
                                             .code.size = sizeof "text"};
        struct rh_buffer section = {0};
        struct rh_shipped_code shipped;
        REQUIRE(rh_shipped_code_write(&target, 1, &variant, 1, &section));
        REQUIRE(rh_shipped_code_parse(section.bytes, section.size, &object, &shipped));
        struct rh_shipped_variant read = rh_shipped_code_variant(&shipped, 0);
        CHECK(!memcmp(&read.facts, &variant.facts, sizeof read.facts));
        CHECK(!memcmp(&read.code.info, &variant.code.info, sizeof read.code.info));
        CHECK_STR(read.code.bytes, "text");
        for (size_t cut = 1; cut < section.size; cut++)
            CHECK(!rh_shipped_code_parse(section.bytes, cut, &object, &shipped));
        rh_buffer_finish(&section);
    }
}

TEST(damaged_tables_stay_in_bounds)
{
    struct rh_buffer file = load("../tests/tools/stored/format3.co");
    struct rh_code_object object;
    const char *reason;
    REQUIRE(rh_code_object_parse(file.bytes, file.size, &object, &reason) == RH_OBJECT_OK);
    REQUIRE(CHECK_EQ(object.shipped.target_count, 2));
    char *bytes = (char *)object.shipped.bytes;
    size_t size = object.shipped.size, refused = 0;
    size_t tables = (size_t)((char *)rh_shipped_code_variant(&object.shipped, 0).code.bytes - bytes);
    for (size_t change = 0; change < 8 * tables; change++) {
        struct rh_shipped_code shipped;
        bytes[change / 8] = (char)(bytes[change / 8] ^ 1 << change % 8);
        bool is_sound = rh_shipped_code_parse(bytes, size, &object, &shipped);
        for (size_t i = 0; is_sound && i < shipped.variant_count; i++) {
            struct rh_shipped_variant variant = rh_shipped_code_variant(&shipped, i);
            CHECK(variant.kernel < object.kernel_count && variant.code.info.member_count <= RH_FACT_ARGUMENTS &&
                  (size_t)((char *)variant.code.bytes - bytes) + variant.code.size <= size);
        }
        refused += !is_sound;
        bytes[change / 8] = (char)(bytes[change / 8] ^ 1 << change % 8);
    }
    CHECK(refused > tables / 2);
    rh_code_object_finish(&object);
    rh_buffer_finish(&file);
}

TEST(code_that_needs_more_is_passed_over)
{
    struct rh_target cpu = {.kind = RH_TARGET_CPU};
    struct rh_shipped_target targets[2] = {rh_aot_advice(&cpu)};
    struct rh_shipped_code shipped = {.targets = targets, .target_count = 2};
    REQUIRE(rh_aot_target_named("native", &targets[1]));
    targets[0].features[0] = 1;
    CHECK(rh_aot_best(&shipped, &cpu) == &targets[1]);
    targets[1].abi++;
    CHECK(rh_aot_best(&shipped, &cpu) == &targets[0]);
    targets[0].features[0] |= UINT64_C(1) << 63;
    targets[0].features[1] = UINT64_MAX;
    CHECK(!rh_aot_best(&shipped, &cpu));
}

TEST(code_for_an_amd_chip_serves_that_chip_alone)
{
    struct rh_shipped_target targets[3];
    struct rh_shipped_code shipped = {.targets = targets, .target_count = 3};
    REQUIRE(rh_aot_target_named("gfx90a", &targets[0]) && rh_aot_target_named("gfx942", &targets[1]) &&
            rh_aot_target_named("sm_70", &targets[2]));
    struct rh_target gpu = {.kind = RH_TARGET_AMD, .processor = "gfx942"};
    CHECK(rh_aot_best(&shipped, &gpu) == &targets[1]);
    targets[1].abi++;
    CHECK(!rh_aot_best(&shipped, &gpu));
    CHECK_STR(rh_aot_advice(&gpu).name, "gfx942");
}
