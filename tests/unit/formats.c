/* The parsers of the toolchain, on good, damaged and foreign input. */
#include <elf.h>
#include <sys/mman.h>

#include "format/code_object_format.h"
#include "format/host_object.h"
#include "test.h"
#include "toolchain/relocatable.h"
#include "util/file.h"

enum { ROUNDS = 20000 };

static struct rh_buffer load(const char *name)
{
    struct rh_buffer file = {0};
    if (!CHECK(rh_file_read(name, SIZE_MAX, &file)))
        exit(1);
    return file;
}

static struct rh_buffer load_code_object(void)
{
    return load(TEST_SOURCE_DIR "/../tools/stored/format1.co");
}

static size_t random_below(size_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (state >> 33) % limit;
}

static const char *reason;

static enum rh_object_status parse(const void *bytes, size_t size)
{
    struct rh_code_object object;
    enum rh_object_status status = rh_code_object_parse(bytes, size, &object, &reason);
    rh_code_object_finish(&object);
    return status;
}

static void reseal(struct rh_buffer *file)
{
    struct rh_stored_preamble *preamble = (void *)file->bytes;
    preamble->check = rh_stored_check(preamble);
    preamble->digest = rh_stored_digest(file->bytes, file->size);
}

TEST(hash_is_blake2b)
{
    /* From `b2sum -l 256`, of nothing, and of 128 and 1000 zero bytes. */
    static const char *const expected[] = {"0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8",
                                           "378d0caaaa3855f1b38693c1d6ef004fd118691c95c959d4efa950d6d6fcf7c1",
                                           "919da92d5040aeac86a75eb4125da3d0a9423bae8ae422b733b755f7baa8dadf"};
    static const size_t sizes[] = {0, 128, 1000};
    for (size_t i = 0; i < RH_COUNT(sizes); i++) {
        struct rh_hash hash;
        char text[RH_DIGEST_TEXT_SIZE], zeros[1000] = {0};
        rh_hash_init(&hash);
        rh_hash_add(&hash, zeros, sizes[i] / 3);
        rh_hash_add(&hash, zeros, sizes[i] - sizes[i] / 3);
        struct rh_digest digest = rh_hash_finish(&hash);
        rh_digest_format(&digest, text);
        CHECK_STR(text, expected[i]);
    }
}

TEST(response_file_words)
{
    static const char *const expected[] = {"a", "b c", "", "d\"e'f", "g h", "open end\\"};
    struct rh_words words = {0};
    rh_words_split(&words, "\xef\xbb\xbf a\t'b c'\r\n\"\" 'd\"'\"e'f\" g\\ h \"open end\\");
    if (CHECK_EQ(words.count, RH_COUNT(expected)))
        for (size_t i = 0; i < words.count; i++)
            CHECK_STR(words.items[i], expected[i]);
    rh_words_finish(&words);
}

TEST(tables_of_format_1)
{
    struct rh_buffer file = load_code_object(), copy = {0};
    struct rh_code_object object;
    REQUIRE(rh_code_object_parse(file.bytes, file.size, &object, &reason) == RH_OBJECT_OK);
    const struct rh_object_kernel *kernel = rh_code_object_kernel(&object, "stored");
    const struct rh_object_global *table = rh_code_object_global(&object, "table");
    const struct rh_object_global *third = rh_code_object_global(&object, "third");
    REQUIRE(kernel && table && third && kernel->argument_count == 3 && !rh_code_object_kernel(&object, "store"));
    static const struct rh_object_argument arguments[] = {
        {0, 8, RH_ARGUMENT_POINTER}, {8, 16, RH_ARGUMENT_OTHER}, {24, 1, RH_ARGUMENT_INTEGER}};
    CHECK(!memcmp(kernel->arguments, arguments, sizeof arguments));
    CHECK_EQ(kernel->argument_size, 25);
    CHECK_EQ(object.wavefront_size, 32);
    CHECK_EQ(rh_code_object_global(&object, "bias")->kind, RH_GLOBAL_CONSTANT);
    CHECK_EQ(rh_code_object_global(&object, "launches")->kind, RH_GLOBAL_MANAGED);

    uint64_t image[64];
    REQUIRE(object.image_size <= sizeof image);
    rh_code_object_relocate(&object, 0x10000, image);
    CHECK_EQ(image[third->offset / 8], 0x10000 + table->offset + 8);

    rh_buffer_printf(&copy, "text before, " RH_STORED_MAGIC " in it");
    size_t start = copy.size, position = 0;
    rh_buffer_append(&copy, file.bytes, file.size);
    CHECK_EQ(rh_code_object_find(copy.bytes, copy.size, &position), file.size);
    CHECK_EQ(position, start);
    CHECK_EQ(parse(copy.bytes + start, RH_OBJECT_SIZE_UNKNOWN), RH_OBJECT_OK);
    rh_code_object_finish(&object);
    rh_buffer_finish(&copy);
    rh_buffer_finish(&file);
}

TEST(the_parts_of_format_2)
{
    struct rh_buffer file = load(TEST_SOURCE_DIR "/../tools/stored/format2.co");
    struct rh_object_list list;
    rh_code_object_list(file.bytes, RH_OBJECT_SIZE_UNKNOWN, &list);
    REQUIRE(CHECK_EQ(list.count, 2));
    CHECK(list.entries[0].chip == rh_chip_named("gfx1030") && list.entries[0].wavefront_size == 32);
    CHECK(list.entries[1].chip == rh_chip_named("gfx90a") && list.entries[1].wavefront_size == 64);
    size_t second = list.entries[1].offset;
    CHECK_EQ(parse(file.bytes + second, file.size - second), RH_OBJECT_OK);
    for (size_t cut = 0; cut < second + rh_stored_headers_size(2); cut += 3) {
        rh_code_object_list(file.bytes, cut, &list);
        CHECK(!list.count && parse(file.bytes + list.fault, cut - list.fault) == RH_OBJECT_INVALID);
    }
    rh_buffer_finish(&file);
}

TEST(every_cut_and_every_changed_byte_is_refused)
{
    struct rh_buffer file = load_code_object();
    for (size_t i = 0; i < file.size; i += i < 1000 ? 1 : 7) {
        CHECK_EQ(parse(file.bytes, i), RH_OBJECT_INVALID);
        file.bytes[i] ^= 4;
        CHECK_EQ(parse(file.bytes, RH_OBJECT_SIZE_UNKNOWN), RH_OBJECT_INVALID);
        file.bytes[i] ^= 4;
    }
    CHECK_EQ(parse(NULL, RH_OBJECT_SIZE_UNKNOWN), RH_OBJECT_INVALID);
    rh_buffer_finish(&file);
}

TEST(an_image_cut_at_the_end_of_its_mapping_is_refused)
{
    struct rh_buffer file = load_code_object();
    size_t page = (size_t)getpagesize(), kept = 2000;
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED && !mprotect(pages + page, page, PROT_NONE));
    CHECK_EQ(parse(memcpy(pages + page - kept, file.bytes, kept), RH_OBJECT_SIZE_UNKNOWN), RH_OBJECT_INVALID);
    CHECK_CONTAINS(reason, "truncated");
    munmap(pages, 2 * page);
    rh_buffer_finish(&file);
}

TEST(foreign_images_are_named)
{
    Elf64_Ehdr elf = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3}, .e_machine = EM_AMDGPU};
    CHECK(parse(&elf, sizeof elf) == RH_OBJECT_FOREIGN && strstr(reason, "ROCm"));
    elf.e_machine = EM_CUDA;
    CHECK(parse(&elf, sizeof elf) == RH_OBJECT_FOREIGN && strstr(reason, "CUDA"));
    CHECK_EQ(parse("__CLANG_OFFLOAD_BUNDLE__", 24), RH_OBJECT_FOREIGN);
    struct rh_buffer file = load_code_object();
    ((struct rh_stored_preamble *)file.bytes)->version = RH_OBJECT_VERSION + 1;
    reseal(&file);
    CHECK(parse(file.bytes, file.size) == RH_OBJECT_FOREIGN && strstr(reason, "newer"));
    rh_buffer_finish(&file);
}

static void check_bounds(const struct rh_code_object *object)
{
    for (size_t i = 0; i < object->global_count; i++)
        CHECK((unsigned __int128)object->globals[i].offset + object->globals[i].size <= object->data_size);
    for (size_t i = 0; i < object->relocation_count; i++)
        CHECK((unsigned __int128)object->relocations[i].offset + 8 <= object->image_size);
    for (size_t i = 0; i < object->kernel_count; i++)
        for (size_t j = 0; j < object->kernels[i].argument_count; j++)
            CHECK((uint64_t)object->kernels[i].arguments[j].offset + object->kernels[i].arguments[j].size <=
                  object->kernels[i].argument_size);
}

TEST(tables_with_a_good_checksum_stay_in_bounds)
{
    struct rh_buffer file = load_code_object();
    struct rh_stored_header *header = (void *)file.bytes;
    file.size -= header->section_sizes[RH_SECTION_BITCODE] - 4; /* only the tables matter */
    header->section_sizes[RH_SECTION_BITCODE] = 4;
    header->preamble.size = file.size;
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        struct rh_buffer copy = {0};
        struct rh_code_object object;
        rh_buffer_append(&copy, file.bytes, file.size);
        for (size_t changes = 1 + random_below(3); changes--;)
            copy.bytes[random_below(copy.size)] = (char)(random_below(2) ? random_below(256) : -random_below(2));
        reseal(&copy);
        accepted += rh_code_object_parse(copy.bytes, copy.size, &object, &reason) == RH_OBJECT_OK;
        check_bounds(&object);
        rh_code_object_finish(&object);
        rh_buffer_finish(&copy);
    }
    CHECK_THAT(accepted > ROUNDS / 10 && accepted < ROUNDS * 9 / 10, "%d were accepted", accepted);
    rh_buffer_finish(&file);
}

/* Whatever is damaged in an archive or its object, the device code comes out whole or not at all. */
TEST(damaged_archives_give_no_damaged_code)
{
    struct rh_buffer object = load(TEST_SOURCE_DIR "/../tools/stored/format1.o"), archive = {0};
    rh_buffer_printf(&archive, "!<arch>\n%-48s%-10d`\nname/\n%-48s%-10zu`\n", "//", 6, "/0", object.size);
    rh_buffer_append(&archive, object.bytes, object.size);
    struct rh_device_link good = {0};
    REQUIRE(!rh_device_link_add(&good, NULL, archive.bytes, archive.size) && rh_device_link_count(&good) == 1);
    CHECK_EQ(good.symbols.count, 2);
    for (int round = 0; round < ROUNDS / 4; round++) {
        struct rh_device_link link = {0};
        size_t size = round % 10 ? archive.size : random_below(archive.size) + 1;
        char *copy = memcpy(malloc(size), archive.bytes, size);
        /* The headers are at the start, and the tables at the end. */
        for (size_t changes = 1 + random_below(4); changes--;)
            copy[(size + random_below(2200) - RH_MIN(size, 2000)) % size] = (char)random_below(256);
        rh_device_link_add(&link, NULL, copy, size);
        CHECK(!rh_device_link_count(&link) || !memcmp(link.digests.bytes, good.digests.bytes, good.digests.size));
        rh_device_link_finish(&link);
        free(copy);
    }
    rh_device_link_finish(&good);
    rh_buffer_finish(&archive);
    rh_buffer_finish(&object);
}
