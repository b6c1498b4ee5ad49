/* Short names of kernels, and patterns. */
#include "test.h"
#include "util/buffer.h"
#include "util/pattern.h"
#include "util/short_name.h"

#define POLICY "Kokkos::RangePolicy<Kokkos::HIP, Kokkos::Schedule<Kokkos::Static>, Kokkos::IndexType<unsigned long> >"

static void shortens(const char *name, const char *expected)
{
    char *result = rh_short_name(name);
    CHECK_STR(result, expected);
    free(result);
}

TEST(names_are_cut)
{
    shortens("_Z5scalePKiPii", "scale(int const*, int*, int)");
    shortens("run<(lambda at /home/a/app.hip:5:72)>", "run<lambda at app.hip:5>");
    shortens("void Kokkos::launch<Kokkos::Impl::For<app::Flux<double>, " POLICY " >, 256u>(int const*)",
             "Kokkos::launch<For<app::Flux<double>, RangePolicy<HIP, Schedule<...>, IndexType<...>>>, 256u>");
    shortens("void Kokkos::launch<Kokkos::Impl::For<app::step(int) const::{lambda(int)#2}, " POLICY ", " POLICY
             ", " POLICY ", " POLICY "> >()",
             "Kokkos::launch<For<..., app::step::{lambda#2}>>");
    /* More than the demangler takes. */
    char *vast = rh_format("_ZN6Kokkos6launchIN3app4FluxE%02000dEEvv", 0);
    shortens(vast, "Kokkos::launch<..., app::Flux>");
    free(vast);
}

TEST(names_are_told_apart)
{
#define SORT(key) "void rocprim::sort<rocprim::a<rocprim::b<" POLICY ", " POLICY ", " POLICY ", " key "> > >()"
    const char *names[] = {SORT("rocprim::less<int>"), SORT("rocprim::less<float>"), SORT("rocprim::greater<int>"),
                           "f()"};
    const char *endings[] = {"less<...>>>> [int]", "less<...>>>> [float]", "greater<...>>>>", "f()"};
    char *results[RH_COUNT(names)];
    REQUIRE(rh_short_names(names, RH_COUNT(names), results));
    for (size_t i = 0; i < RH_COUNT(names); i++) {
        CHECK_CONTAINS(results[i], endings[i]);
        free(results[i]);
    }
}

TEST(scopes)
{
    const char *cases[][2] = {{"_ZNK6Kokkos4ViewIPiEclEi", "Kokkos::View"},
                              {"_ZZN3app12_GLOBAL__N_12goEvENKUliE_clEi", "app::go"},
                              {"_ZL4filliN4RAJA4gridE", "fill"},
                              {"_ZSt4swapIiEvRT_S1_", "std::swap"},
                              {"main", ""}};
    for (size_t i = 0; i < RH_COUNT(cases); i++) {
        char *scope = rh_name_scope(cases[i][0]);
        CHECK_STR(scope, cases[i][1]);
        free(scope);
    }
}

TEST(patterns)
{
    CHECK(rh_pattern_matches("b", "abc") && rh_pattern_matches("^a*c$", "abcbc") && rh_pattern_matches("*", "a"));
    CHECK(!rh_pattern_matches("^b", "abc") && !rh_pattern_matches("b$", "abc") && !rh_pattern_matches("^a$", "aa"));
    CHECK(!rh_pattern_matches("ab*bc$", "abc") && !rh_pattern_matches("*", ""));
    CHECK(rh_kernel_name_matches("^app::k$", "void app::k<int>(int*)") &&
          rh_kernel_name_matches("k<int>", "void k<int>()"));
}
