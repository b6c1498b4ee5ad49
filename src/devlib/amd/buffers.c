/* Raw buffers. The words of one are an address of 48 bits, a stride that raw accesses ignore, a size in bytes, and
 * flags. An access has two offsets, of which `start` does not count against the size. Each word is checked by itself:
 * beyond the size it reads as zero, and is not written. */
#include "devlib/amd/amd.h"

enum {
    SWIZZLES = 15,       /* a bit of the stride's half of the second word */
    ADDS_LANE = 1 << 23, /* among the flags */
    CHECKS = 3 << 28,
    CHECKS_ONLY_EMPTINESS = 2 << 28,
    STREAMS = 2, /* in an access's policy, whose other bits take it past a cache */
};

word4 __rh_make_buffer(void *address, uint16_t stride, uint64_t size, uint32_t flags)
{
    uint64_t bits = (uintptr_t)address;
    return (word4){bits, (bits >> 32 & 0xffff) | (uint32_t)stride << 16, size, flags};
}

/* Other ways to lay a buffer out are not supported. */
RH_INLINE char *address_in(word4 buffer, uint32_t offset, uint32_t start)
{
    if (RH_RARELY((buffer.y >> 16 >> SWIZZLES) | (buffer.w & ADDS_LANE)))
        __rh_trap();
    return (char *)((uint64_t)(buffer.y & 0xffff) << 32 | buffer.x) + start + offset;
}

RH_INLINE bool holds(word4 buffer, uint32_t offset, uint32_t size)
{
    return (buffer.w & CHECKS) == CHECKS_ONLY_EMPTINESS ? buffer.z != 0 : (uint64_t)offset + size <= buffer.z;
}

word4 __rh_buffer_load(word4 buffer, uint32_t offset, uint32_t start, uint32_t size, uint32_t policy)
{
    const char *address = address_in(buffer, offset, start);
    if (holds(buffer, offset, size))
        return __rh_isa_load(address, size, policy & ~STREAMS);
    word4 value = 0;
#define LOAD_WORD(i)                                                                                                   \
    if (4 * (i) + 4 < size && holds(buffer, offset, 4 * (i) + 4))                                                      \
    value[i] = __rh_isa_load(address + 4 * (i), 4, policy & ~STREAMS).x
    LOAD_WORD(0);
    LOAD_WORD(1);
    LOAD_WORD(2);
    return value;
}

void __rh_buffer_store(word4 value, word4 buffer, uint32_t offset, uint32_t start, uint32_t size, uint32_t policy)
{
    char *address = address_in(buffer, offset, start);
    if (holds(buffer, offset, size)) {
        __rh_isa_store(address, value, size, policy & ~STREAMS);
        return;
    }
#define STORE_WORD(i)                                                                                                  \
    if (4 * (i) + 4 < size && holds(buffer, offset, 4 * (i) + 4))                                                      \
    __rh_isa_store(address + 4 * (i), value[i], 4, policy & ~STREAMS)
    STORE_WORD(0);
    STORE_WORD(1);
    STORE_WORD(2);
}

#define ATOMIC(T, name, ...)                                                                                           \
    T __rh_amdgcn_raw_buffer_atomic_##name(T value, word4 buffer, uint32_t offset, uint32_t start)                     \
    {                                                                                                                  \
        T *address = (T *)address_in(buffer, offset, start);                                                           \
        return holds(buffer, offset, sizeof value) ? (__VA_ARGS__) : (T)0;                                             \
    }
#define FETCH(operation) __scoped_atomic_fetch_##operation(address, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
ATOMIC(uint32_t, add_i32, FETCH(add))
ATOMIC(float, fadd_f32, FETCH(add))
ATOMIC(float, fmin_f32, FETCH(min))
ATOMIC(float, fmax_f32, FETCH(max))
ATOMIC(double, fmin_f64, FETCH(min))
ATOMIC(double, fmax_f64, FETCH(max))

/* The builtin is C's one way to LLVM's own atomic addition of a pair. */
#define OF_PAIRS __attribute__((target("atomic-flat-pk-add-16-insts")))
OF_PAIRS ATOMIC(half2, fadd_v2f16, __builtin_amdgcn_flat_atomic_fadd_v2f16(address, value))
