// Sums, scans and sorts with the rocPRIM that the system has, and prints the size of a warp if all agree with the host.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <numeric>
#include <rocprim/rocprim.hpp>
#include <vector>

template <class Algorithm> static bool run(Algorithm algorithm)
{
    size_t size = 0;
    void *scratch = nullptr;
    return !algorithm(scratch, size) && !hipMalloc(&scratch, size) && !algorithm(scratch, size) &&
           !hipDeviceSynchronize() && !hipFree(scratch);
}

int main()
{
    const unsigned count = 100003;
    int *in, *sum, *sums, *sorted, lanes;
    for (int **array : {&in, &sum, &sums, &sorted})
        if (hipMallocManaged(array, count * sizeof(int)))
            return 1;
    for (unsigned i = 0; i < count; i++)
        in[i] = int(i * 2654435761u >> 20) - 2000;
    std::vector<int> expected_sums(count), expected_order(in, in + count);
    std::partial_sum(in, in + count, expected_sums.begin());
    std::sort(expected_order.begin(), expected_order.end());

    if (!run([&](void *at, size_t &size) { return rocprim::reduce(at, size, in, sum, count); }) ||
        !run([&](void *at, size_t &size) { return rocprim::inclusive_scan(at, size, in, sums, count); }) ||
        !run([&](void *at, size_t &size) { return rocprim::radix_sort_keys(at, size, in, sorted, count); }) ||
        hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0))
        return 2;
    if (*sum != expected_sums.back() || !std::equal(sums, sums + count, expected_sums.begin()) ||
        !std::equal(sorted, sorted + count, expected_order.begin()))
        return 3;
    printf("%d\n", lanes);
}
