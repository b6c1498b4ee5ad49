/* Where cuRAND's numbers differ from rocRAND's, for the generators whose bits they share. */
#ifndef ROCRAND_DETAIL_CUDAS_FORMULAS_H
#define ROCRAND_DETAIL_CUDAS_FORMULAS_H

#include <rocrand/detail/distributions.h>

namespace rocrand_device
{
namespace detail
{
/* The seed that gives xorwow_engine the state that cuRAND makes of this one. Each scrambles a half with a mask and an
 * odd factor, so the factors here are cuRAND's divided by the engine's, modulo 2^32. */
__ROSEHIP_RAND uint64 cudas_xorwow_seed(uint64 seed)
{
    unsigned low = 2854427573u * ((unsigned)seed ^ 0xaad26b49u),
             high = 337172935u * ((unsigned)(seed >> 32) ^ 0xf7dcefddu);
    return (uint64)(high ^ 0xa03697cbu) << 32 | (low ^ 0x2c7f967fu);
}

/* Its uniform numbers lie in the middle of their intervals. */
struct of_cudas_words : of_words {
};

__ROSEHIP_RAND float as_cudas_float(unsigned word)
{
    return ((float)word + 0.5f) / 4294967296.0f;
}

template <class Engine> __ROSEHIP_RAND float uniform(Engine &engine, of_cudas_words)
{
    return as_cudas_float(engine.next());
}

template <class Engine> __ROSEHIP_RAND double uniform_double(Engine &engine, of_cudas_words)
{
    unsigned low = engine.next();
    return ((double)(long long)((uint64)engine.next() << 21 ^ low) + 0.5) / 9007199254740992.0;
}

template <class Engine> struct with_cudas_formulas : Engine {
    typedef of_cudas_words kind;
    using Engine::Engine;
};
} // namespace detail
} // namespace rocrand_device

#endif
