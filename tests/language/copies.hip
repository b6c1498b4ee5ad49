/* Copies, moves and fills of a constant length, on both sides of the sizes at which the compiler changes its way. */
#include "kernels.h"

template <unsigned size, unsigned alignment> static void check()
{
    const unsigned threads = 40, margin = 32, pitch = (size + 2 * margin + 15) / 16 * 16, whole = threads * pitch;
    unsigned char *bytes = shared_array<unsigned char>(4 * whole), *expected = new unsigned char[4 * whole];
    for (unsigned i = 0; i < 4 * whole; i++)
        expected[i] = bytes[i] = (unsigned char)scramble(i);
    auto work = [] __host__ __device__(unsigned char *all, unsigned i) {
        auto at = [=](unsigned array, unsigned offset) {
            return __builtin_assume_aligned(all + array * whole + i * pitch + offset, alignment);
        };
        __builtin_memcpy(at(1, alignment), at(0, alignment), size);
        __builtin_memmove(at(2, alignment), at(2, 2 * alignment), size);
        __builtin_memmove(at(0, 2 * alignment), at(0, alignment), size);
        __builtin_memset(at(3, alignment), (int)(200 + i), size);
    };
    run(1, threads, [=] __device__(unsigned i) { work(bytes, i); });
    for (unsigned i = 0; i < threads; i++)
        work(expected, i);
    test_check(!memcmp(bytes, expected, 4 * whole), __FILE__, __LINE__, __PRETTY_FUNCTION__);
    delete[] expected;
}

TEST(every_byte_and_no_other)
{
    check<3, 1>(), check<67, 1>(), check<30, 2>(), check<64, 4>(), check<263, 4>();
    check<136, 8>(), check<47, 16>(), check<256, 16>(), check<1337, 16>();
}
