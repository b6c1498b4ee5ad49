/* malloc and free in kernels. Every case leaves the heap empty. */
#include "kernels.h"

static size_t heap_size()
{
    size_t size = 0;
    CHECK_HIP(hipDeviceGetLimit(&size, hipLimitMallocHeapSize));
    return size;
}

__device__ static bool can_allocate(size_t size)
{
    char *block = opaque((char *)malloc(size));
    if (block)
        block[0] = block[size - 1] = 1;
    free(block);
    return block;
}

static void check_whole(int line = __builtin_LINE())
{
    size_t size = heap_size();
    run(1, 1, [=] __device__(unsigned) { EXPECT(can_allocate(size) && !can_allocate(size + 1)); }, __FILE__, line);
}

TEST(heap_blocks_are_distinct)
{
    unsigned char **blocks = shared_array<unsigned char *>(4096);
    for (unsigned round = 0; round < 3; round++) {
        auto size_of = [=](unsigned i) { return 1 + unsigned(scramble(i + round) % 700); };
        run(TEST_SIZE(32, 2), 128, [=] __device__(unsigned i) {
            blocks[i] = (unsigned char *)malloc(size_of(i));
            EXPECT(blocks[i] && (size_t)blocks[i] % 16 == 0);
            if (blocks[i])
                memset(blocks[i], int(i % 251), size_of(i));
        });
        run(TEST_SIZE(32, 2), 128, [=] __device__(unsigned i) {
            for (unsigned j = 0; blocks[i] && j < size_of(i); j++)
                EXPECT(blocks[i][j] == i % 251);
            free(blocks[i]);
        });
    }
}

TEST(heap_is_reused_and_bounded)
{
    /* 16 GB in all, but little at once. */
    int rounds = TEST_SIZE(500, 20);
    run(4, 32, [=] __device__(unsigned i) {
        for (int round = 0; round < rounds; round++) {
            volatile unsigned *block = opaque((unsigned *)malloc(256 << 10));
            EXPECT(block);
            if (!block)
                return;
            *block = i;
            EXPECT(*block == i);
            free((void *)block);
        }
        EXPECT(!opaque(malloc(opaque(1ull << 50))) && !opaque(malloc(opaque(~0ull))));
        free(opaque<void *>(nullptr));
    });
}

TEST(a_buffer_grows_to_the_whole_heap)
{
    size_t size = heap_size();
    run(1, 1, [=] __device__(unsigned) {
        for (size_t wanted = 100; wanted < size; wanted += wanted / 8)
            EXPECT(can_allocate(wanted));
    });
    check_whole();
}

TEST(large_blocks_are_not_rounded)
{
    size_t third = heap_size() / 3 - 32;
    run(1, 3, [=] __device__(unsigned) {
        void *block = opaque(malloc(third));
        EXPECT(block);
        __syncthreads();
        EXPECT(!can_allocate(1 << 20));
        __syncthreads();
        free(block);
    });
    check_whole();
}

struct Link {
    Link *next;
    unsigned owner;
};

enum { BLOCKS = 16, THREADS = BLOCKS * 128 };

/* Each thread adds blocks to its list until malloc fails. Returns their number. */
static size_t fill(Link **lists, size_t size)
{
    unsigned *count = shared_array<unsigned>(THREADS);
    run(TEST_SIZE(BLOCKS, 1), 128, [=] __device__(unsigned i) {
        unsigned taken = 0;
        Link *list = lists[i];
        for (Link *link; (link = opaque((Link *)malloc(size))); list = link, taken++)
            *link = {list, i};
        lists[i] = list;
        count[i] = taken;
    });
    size_t total = 0;
    for (unsigned i = 0; i < THREADS; i++)
        total += count[i];
    return total;
}

template <class Choice> static void release(Link **lists, Choice is_chosen)
{
    run(TEST_SIZE(BLOCKS, 1), 128, [=] __device__(unsigned i) {
        Link *kept = nullptr;
        for (Link *link = lists[i], *next; link; link = next) {
            EXPECT(link->owner == i);
            next = link->next;
            if (is_chosen(link)) {
                free(link);
            } else {
                link->next = kept;
                kept = link;
            }
        }
        lists[i] = kept;
    });
}

static void release_all(Link **lists)
{
    release(lists, [] __device__(Link *) { return true; });
}

TEST(a_heap_that_was_full_serves_any_other_size)
{
    SKIP_UNDER_CHECKER("it gives each block pages of its own");
    Link **lists = shared_array<Link *>(THREADS);
    for (size_t cost : {1 << 10, 1 << 20, 1 << 12, 1 << 16}) {
        CHECK_EQ(fill(lists, cost - 16), heap_size() / cost);
        release_all(lists);
    }
    check_whole();
}

TEST(neighbours_are_joined_around_live_blocks)
{
    SKIP_UNDER_CHECKER("it gives each block pages of its own");
    enum { COST = 1 << 13, RUN = 1 << 22 };
    Link **lists = shared_array<Link *>(THREADS), **others = shared_array<Link *>(THREADS);
    size_t count = fill(lists, COST - 16);

    /* Holes that do not touch serve their own size alone. */
    release(lists, [] __device__(Link * link) { return (size_t)link / COST % 2 == 0; });
    CHECK_EQ(fill(others, COST + 16), 0);
    CHECK_EQ(fill(lists, COST - 16), count / 2);

    release(lists, [] __device__(Link * link) { return (size_t)link % RUN >= COST; });
    CHECK_EQ(fill(others, RUN), 0);
    CHECK(fill(others, RUN - COST - 16) >= heap_size() / RUN - 1);
    release_all(others);
    release_all(lists);
    check_whole();
}

/* Together they ask for more than the heap has, so some fail while others join what has just been freed. */
TEST(lanes_of_a_warp_allocate_any_sizes_at_once)
{
    run(TEST_SIZE(BLOCKS, 1), 128, [] __device__(unsigned i) {
        for (unsigned round = 0; round < 8; round++) {
            unsigned long long bits = scramble(8 * i + round);
            size_t words = 1 + (bits >> 8) % (size_t(2) << bits % (round % 4 ? 14 : 22));
            volatile unsigned *block = opaque((unsigned *)malloc(4 * words));
            if (block)
                block[0] = block[words / 2] = block[words - 1] = i;
            __syncthreads();
            EXPECT(!block || (block[0] == i && block[words / 2] == i && block[words - 1] == i));
            free((void *)block);
        }
    });
    check_whole();
}

TEST_CHILD(use_a_small_heap)
{
    CHECK_HIP(hipDeviceSetLimit(hipLimitMallocHeapSize, 1 << 20));
    run(4, 64, [] __device__(unsigned i) { delete[] opaque(new int[1 + i]); });
    check_whole();
}

TEST(the_limit_is_the_largest_block)
{
    char output[512];
    CHECK_EQ(test_child("use_a_small_heap", nullptr, output, sizeof output), 0);
    CHECK_STR(output, "");
}
