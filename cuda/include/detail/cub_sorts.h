/* Programs give CUB's segmented sorts one array as both input and output. Its manual forbids that, yet it works,
 * whereas rocPRIM's first pass can overwrite what it has yet to read. So hipCUB is made to call these, which sort from
 * a copy. */
#include <rocprim/device/device_segmented_radix_sort.hpp>

namespace rocprim
{
/* Takes the room for the copies from the end of the temporary storage. */
struct __rosehip_copies {
    char *storage;
    size_t room, taken;
    hipStream_t stream;
    hipError_t error;

    template <class T> const T *apart(const T *input, const T *output, size_t count)
    {
        if (input != output || error != hipSuccess)
            return input;
        taken += count * sizeof(T) + alignof(T);
        if (!storage)
            return input;
        if (taken > room) {
            error = hipErrorInvalidValue;
            return input;
        }
        T *copy = (T *)(((size_t)storage + room - taken + alignof(T) - 1) / alignof(T) * alignof(T));
        error = hipMemcpyAsync(copy, input, count * sizeof(T), hipMemcpyDeviceToDevice, stream);
        return copy;
    }

    /* `sort` is given the bytes that are left. */
    template <class Sort> hipError_t run(size_t &bytes, Sort sort)
    {
        size_t left = storage ? room - taken : 0;
        if (error == hipSuccess)
            error = sort(left);
        if (!storage)
            bytes = left + taken;
        return error;
    }
};

#define __ROSEHIP_SORT_APART(pairs, keys)                                                                              \
    template <class K, class V, class Count, class Segments, class Offsets, class First, class End>                    \
    hipError_t __rosehip_##pairs(void *storage, size_t &bytes, const K *keys_in, K *keys_out, const V *values_in,      \
                                 V *values_out, Count count, Segments segments, Offsets begins, Offsets ends,          \
                                 First first_bit, End end_bit, hipStream_t stream, bool debugs)                        \
    {                                                                                                                  \
        __rosehip_copies copies = {(char *)storage, storage ? bytes : 0, 0, stream, hipSuccess};                       \
        keys_in = copies.apart(keys_in, keys_out, count);                                                              \
        values_in = copies.apart(values_in, values_out, count);                                                        \
        return copies.run(bytes, [&](size_t &left) {                                                                   \
            return pairs(storage, left, keys_in, keys_out, values_in, values_out, count, segments, begins, ends,       \
                         first_bit, end_bit, stream, debugs);                                                          \
        });                                                                                                            \
    }                                                                                                                  \
    template <class K, class Count, class Segments, class Offsets, class First, class End>                             \
    hipError_t __rosehip_##keys(void *storage, size_t &bytes, const K *keys_in, K *keys_out, Count count,              \
                                Segments segments, Offsets begins, Offsets ends, First first_bit, End end_bit,         \
                                hipStream_t stream, bool debugs)                                                       \
    {                                                                                                                  \
        __rosehip_copies copies = {(char *)storage, storage ? bytes : 0, 0, stream, hipSuccess};                       \
        keys_in = copies.apart(keys_in, keys_out, count);                                                              \
        return copies.run(bytes, [&](size_t &left) {                                                                   \
            return keys(storage, left, keys_in, keys_out, count, segments, begins, ends, first_bit, end_bit, stream,   \
                        debugs);                                                                                       \
        });                                                                                                            \
    }                                                                                                                  \
    template <class... Any> hipError_t __rosehip_##pairs(Any &&...arguments)                                           \
    {                                                                                                                  \
        return pairs(arguments...);                                                                                    \
    }                                                                                                                  \
    template <class... Any> hipError_t __rosehip_##keys(Any &&...arguments)                                            \
    {                                                                                                                  \
        return keys(arguments...);                                                                                     \
    }
__ROSEHIP_SORT_APART(segmented_radix_sort_pairs, segmented_radix_sort_keys)
__ROSEHIP_SORT_APART(segmented_radix_sort_pairs_desc, segmented_radix_sort_keys_desc)
#undef __ROSEHIP_SORT_APART
} // namespace rocprim

/* cub.cuh takes these back. */
#define segmented_radix_sort_pairs __rosehip_segmented_radix_sort_pairs
#define segmented_radix_sort_keys __rosehip_segmented_radix_sort_keys
#define segmented_radix_sort_pairs_desc __rosehip_segmented_radix_sort_pairs_desc
#define segmented_radix_sort_keys_desc __rosehip_segmented_radix_sort_keys_desc
