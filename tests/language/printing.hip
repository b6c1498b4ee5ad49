/* printf in kernels. */
#include "kernels.h"

#define EVERY_CONVERSION(text, pointer)                                                                                \
    "%d %i %u %o %#x %X %c %s %p %% %5.2f %e %G %a|%hhd %hu %ld %llx %zu|%-6d|%+06d|% d|%*d|%.*s|%10.3s\n", -1, 2, 3u, \
        8, 255, 255, 'c', text, pointer, 3.14159f, 1e-10, 1e20, 1.5, (signed char)-3, (unsigned short)65535,           \
        -(1l << 40), ~0ull, sizeof(int), 7, 8, 9, -4, 1, 2, text, "abcdef"

TEST_CHILD(print_conversions)
{
    run(1, 1, [] __device__(unsigned) {
        char text[] = {'o', opaque('w'), 'n', 0};
        printf(EVERY_CONVERSION(text, (void *)0x1234));
        printf("%s ", opaque<char *>(nullptr));
        printf(opaque("%d %s%n %y %d\n"), 1, 2, 3);
    });
    puts("synchronised");
}

TEST_CHILD(print_from_many_threads)
{
    run(400, 250, [] __device__(unsigned i) {
        if (i % 5)
            printf("%s %6u and again %6u\n", i % 2 ? " odd" : "even", i, i);
    });
}

TEST(printing)
{
    static char output[1 << 22];
    char expected[512];
    int length = snprintf(expected, sizeof expected, EVERY_CONVERSION("own", (void *)0x1234));
    snprintf(expected + length, sizeof expected - length, " 1 %%s%%n %%y %%d\nsynchronised\n");
    CHECK_EQ(test_child("print_conversions", nullptr, output, sizeof output), 0);
    CHECK_STR(output, expected);

    CHECK_EQ(test_child("print_from_many_threads", nullptr, output, sizeof output), 0);
    const size_t line = sizeof "even 123456 and again 123456";
    REQUIRE(CHECK_EQ(strlen(output), 80000 * line));
    static bool seen[100000];
    for (const char *at = output; *at; at += line) {
        unsigned i = strtoul(at + 4, nullptr, 10);
        snprintf(expected, sizeof expected, "%s %6u and again %6u\n", i % 2 ? " odd" : "even", i, i);
        REQUIRE(i < 100000 && i % 5 && !seen[i] && !strncmp(at, expected, line));
        seen[i] = true;
    }
}

template <class... Values> __device__ __noinline__ static int say(const char *format, Values... values)
{
    return printf(format, values...);
}

__device__ char global_format[] = "global %s %p\n";
__constant__ char constant_format[] = "constant %s %p\n";
__device__ const char fixed_formats[2][24] = {"first %p %s\n", "second %s %p\n"};
__device__ char global_text[] = "far";

TEST_CHILD(print_with_any_format)
{
    run(1, 1, [] __device__(unsigned i) {
        __shared__ char shared_format[16], shared_text[5];
        char local_format[] = "local %s %p\n", local_text[] = {'o', opaque('w'), 'n', 0};
        memcpy(shared_format, "shared %s %p\n", 14);
        memcpy(shared_text, "near", 5);
        char *wild = opaque((char *)0x1234), *null = opaque<char *>(nullptr);

        say(EVERY_CONVERSION(local_text, wild));
        printf(global_format, global_text, wild);
        printf(constant_format, "literal", wild);
        printf(shared_format, shared_text, wild);
        printf(local_format, local_text, wild);
        printf(fixed_formats[0], wild, "one");
        printf(fixed_formats[i + 1], "two", wild);
        printf(i ? "%p\n" : "%s\n", "chosen");
        say("%%s %p %% %s|%*.*s|%-*s|%lx|%y %s\n", wild, "a", 5, 2, "bcd", 3, "e", (size_t)wild, "f");
        say("[%s] %p %d\n", null, wild, 0);
        printf(opaque("[%s] %d %s\n"), (char *)nullptr, 0, "");
        say("%s %s %", "last");
    });
}

TEST(a_format_need_not_be_a_literal)
{
    char output[1024], expected[1024];
    int length = snprintf(expected, sizeof expected, EVERY_CONVERSION("own", (void *)0x1234));
    snprintf(expected + length, sizeof expected - length, "%s",
             "global far 0x1234\nconstant literal 0x1234\nshared near 0x1234\nlocal own 0x1234\nfirst 0x1234 one\n"
             "second two 0x1234\nchosen\n%s 0x1234 % a|   bc|e  |1234|%y f\n[] 0x1234 0\n[] 0 \nlast %s %");
    CHECK_EQ(test_child("print_with_any_format", nullptr, output, sizeof output), 0);
    CHECK_STR(output, expected);
}

TEST_CHILD(print_with_a_format_for_each_lane)
{
    run(2, 48, [] __device__(unsigned i) {
        char text[] = {char('a' + i % 26), 0};
        say(i % 3 ? "%2u %s\n" : "%2u %p\n", i, i % 3 ? text : (char *)size_t(i + 256));
    });
}

TEST(each_lane_has_its_own_format)
{
    char output[2048], line[32];
    CHECK_EQ(test_child("print_with_a_format_for_each_lane", nullptr, output, sizeof output), 0);
    CHECK_EQ(strlen(output), 64 * 5 + 32 * 9);
    for (unsigned i = 0; i < 96; i++) {
        snprintf(line, sizeof line, i % 3 ? "%2u %c\n" : "%2u %#x\n", i, i % 3 ? 'a' + i % 26 : i + 256);
        CHECK_CONTAINS(output, line);
    }
}

__device__ __noinline__ static void count_into(int *count, const char *text)
{
    int kept = printf("%s", text);
    *count = kept;
}

TEST_CHILD(print_counts)
{
    run(1, 1, [] __device__(unsigned) {
        printf("%d\n", printf("%g %s\n", 1.0 / 3, "x"));
        int count = 0, *alias = &count, counts[2] = {};
        count_into(&count, "four");
        EXPECT(count == 4 && printf("%s", "") == 0 && printf("|") == 1 && say("%5s%d", "a", -10) == 8);
        count = printf("%d", 123);
        counts[opaque(1)] = printf("\n");
        EXPECT(*alias == 3 && counts[1] == 1 && opaque(&say<int>)("%03d", 7) == 3);
        EXPECT(say(opaque<const char *>(nullptr), 1.0) == -1);
    });
}

/* More than a GPU has answers for at once. */
TEST_CHILD(print_counts_from_many_threads)
{
    run(160, 250, [] __device__(unsigned i) { EXPECT(printf("%*s", int(i % 7), "") == int(i % 7)); });
}

TEST(printf_counts_characters)
{
    static char output[1 << 17];
    CHECK_EQ(test_child("print_counts", nullptr, output, sizeof output), 0);
    CHECK_STR(output, "0.333333 x\n11\nfour|    a-10123\n007");
    CHECK_EQ(test_child("print_counts_from_many_threads", nullptr, output, sizeof output), 0);
    CHECK_EQ(strlen(output), 40000 / 7 * 21 + 1);
}
