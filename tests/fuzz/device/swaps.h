// Atomics as programs make them out of compare-and-swap, in several spellings.
template <int SPELLING, class T, class Change> HELPER T by_swaps(T *place, Change change)
{
    using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;
    Bits *word = (Bits *)place, old = load_relaxed(word), assumed;
    if constexpr (SPELLING % 4 == 0) {
        do {
            assumed = old;
            old = atomicCAS(word, assumed, Bits(change(T(assumed))));
        } while (assumed != old);
    } else if constexpr (SPELLING % 4 == 1) {
        while (change(T(old)) != T(old)) {
            assumed = old;
            if ((old = atomicCAS(word, assumed, Bits(change(T(assumed))))) == assumed)
                break;
        }
    } else if constexpr (SPELLING % 4 == 2) {
        do
            old = *as_volatile(word);
        while (atomicCAS(word, old, Bits(change(T(old)))) != old);
    } else {
        while (
            !__atomic_compare_exchange_n(word, &old, Bits(change(T(old))), true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        }
    }
    return T(old);
}

#define SWAPPING(name, result)                                                                                         \
    template <int SPELLING, class T, class Operand> HELPER T name(T *place, Operand operand)                           \
    {                                                                                                                  \
        return by_swaps<SPELLING>(place, [b = T(operand)](T a) { return T(result); });                                 \
    }
SWAPPING(swap_sum, add(a, b))
SWAPPING(swap_least, least(a, b))
SWAPPING(swap_most, most(a, b))
SWAPPING(swap_xor, a ^ b)
