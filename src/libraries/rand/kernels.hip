/* Fills arrays with random numbers. There is a kernel for each generator and distribution. */
#include <rocrand/detail/cudas_formulas.h>
#include <rocrand/detail/mtgp32_set.h>
#include <rocrand/rocrand_kernel.h>

#include "libraries/common/kernel.h"
#include "libraries/rand/draw.h"

using namespace rocrand_device;
using namespace rocrand_device::detail;

template <rh_distribution> struct Traits;
#define X(name, size, count, words, extra)                                                                             \
    template <> struct Traits<RH_##name> {                                                                             \
        using Bits = unsigned _BitInt(8 * size);                                                                       \
        static constexpr int width = count, inputs = words;                                                            \
    };
RH_DISTRIBUTIONS(X, )
#undef X

template <class T> RH_DEVICE T shaped(const rh_draw &draw, T normal)
{
    T value = (T)draw.mean + (T)draw.deviation * normal;
    return draw.takes_exp ? exp(value) : value;
}

RH_DEVICE float of_short(unsigned word)
{
    return (float)(word % 65536 + 1) / 65536;
}

template <class Word, class Kind> RH_DEVICE unsigned poisson_of(const rh_draw &draw, Word word, Kind kind)
{
    if (draw.table)
        return discrete(word, *draw.table, kind);
    return (unsigned)round(draw.mean + sqrt(draw.mean) * rough_quantile(as_double(word)));
}

/* One go of a pseudo-random generator. */
template <rh_distribution D, class Engine>
RH_DEVICE void sample(const rh_draw &draw, Engine &engine, typename Traits<D>::Bits *out)
{
    auto put = [&](int i, auto value) { out[i] = __builtin_bit_cast(typename Traits<D>::Bits, value); };
    bool is_cudas = __is_base_of(xorwow_engine, Engine) && draw.is_cudas;
    if constexpr (D == RH_UNIFORM_FLOATS) {
        put(0, is_cudas ? uniform(engine, of_cudas_words()) : uniform(engine));
    } else if constexpr (D == RH_UNIFORM_DOUBLES) {
        put(0, is_cudas ? uniform_double(engine, of_cudas_words()) : uniform_double(engine));
    } else if constexpr (D == RH_NORMAL_FLOATS) {
        float2 pair = normal2(engine);
        put(0, shaped(draw, pair.x));
        put(1, shaped(draw, pair.y));
    } else if constexpr (D == RH_NORMAL_DOUBLES) {
        double2 pair = normal_double2(engine);
        put(0, shaped(draw, pair.x));
        put(1, shaped(draw, pair.y));
    } else {
        unsigned word = rocrand(&engine);
        if constexpr (D == RH_POISSON) {
            put(0, poisson_of(draw, word, of_words()));
        } else if constexpr (D == RH_NORMAL_HALVES) {
            float2 pair = normal_pair(of_short(word), of_short(word >> 16));
            put(0, (_Float16)shaped(draw, pair.x));
            put(1, (_Float16)shaped(draw, pair.y));
        } else {
            for (int i = 0; i < Traits<D>::width; i++)
                if constexpr (D == RH_UNIFORM_HALVES)
                    put(i, (_Float16)of_short(word >> 16 * i));
                else
                    out[i] = (typename Traits<D>::Bits)(word >> 8 * sizeof *out * i % 32);
        }
    }
}

template <class Bits, int Count> struct alignas(sizeof(Bits) * Count) Group {
    Bits items[Count];
};

/* Words that have been drawn already. */
template <int Count> struct Ready {
    using kind = of_words;
    unsigned words[Count];
    int used = 0;

    __device__ unsigned next() { return words[used++]; }
};

/* XORWOW or MRG32k3a, in registers. */
template <class Engine, int Words> struct Light : Engine {
    const rh_draw &draw;
    uint32_t *state;

    __device__ unsigned &word(int k)
    {
        if constexpr (__is_same(Engine, xorwow_engine))
            if (k == Words - 1)
                return this->weyl;
        return this->words[k];
    }

    __device__ Light(const rh_draw &whole, int64_t index) : draw(whole), state(whole.states + index) {}

    __device__ void seed(int64_t index)
    {
        *(Engine *)this = Engine(draw.is_cudas ? cudas_xorwow_seed(draw.seed) : draw.seed, index,
                                 draw.position / draw.engines + (index < draw.first_engine));
    }

    __device__ void load()
    {
        for (int k = 0; k < Words; k++)
            word(k) = state[k * draw.engines];
    }

    __device__ void save()
    {
        for (int k = 0; k < Words; k++)
            state[k * draw.engines] = word(k);
    }
};

/* A step of MT19937, as twist() is one of MTGP32. */
RH_DEVICE unsigned twist_classic(unsigned first, unsigned second, unsigned middle, unsigned *word)
{
    unsigned joined = (first & 0x80000000u) | (second & 0x7fffffffu);
    unsigned number = *word = middle ^ joined >> 1 ^ (joined % 2 ? 0x9908b0dfu : 0);
    number ^= number >> 11;
    number ^= number << 7 & 0x9d2c5680u;
    number ^= number << 15 & 0xefc60000u;
    return number ^ number >> 18;
}

/* A Mersenne Twister, whose words stay in memory as a ring. The row after them says where that starts. */
template <int Words> struct Twister {
    using kind = of_words;
    static constexpr mtgp32_fast_params set = __ROSEHIP_MTGP32_SET;
    static constexpr int words = Words, middle = Words == RH_MTGP_WORDS ? set.pos : 397;
    const rh_draw &draw;
    uint32_t *state;
    unsigned start = 0;

    __device__ Twister(const rh_draw &whole, int64_t index) : draw(whole), state(whole.states + index) {}
    __device__ unsigned &word(unsigned k)
    {
        return state[(start + k - (start + k < Words ? 0 : Words)) * RH_TWISTER_ROW];
    }
    __device__ void load() { start = state[Words * RH_TWISTER_ROW]; }
    __device__ void save() { state[Words * RH_TWISTER_ROW] = start; }

    /* With a period so long, states that are drawn at random never meet. */
    __device__ void seed(int64_t index)
    {
        philox4x32_10_engine source(draw.seed, index);
        for (unsigned k = 0; k < Words; k++)
            word(k) = source.next();
    }

    /* Gives the word that follows the state, and returns the number that goes with it. */
    static __device__ unsigned step(unsigned first, unsigned second, unsigned before_middle, unsigned at_middle,
                                    unsigned *word)
    {
        if constexpr (Words == RH_MTGP_WORDS)
            return twist(set, first, second, before_middle, at_middle, word);
        else
            return twist_classic(first, second, at_middle, word);
    }

    __device__ unsigned next()
    {
        unsigned number = step(word(0), word(1), word(middle - 1), word(middle), &word(0));
        start = start + 1 < Words ? start + 1 : 0;
        return number;
    }
};

/* As in rocRAND, whole groups are aligned, and the engine that comes next makes the numbers before and after them. */
template <rh_distribution D> struct Output {
    using Bits = typename Traits<D>::Bits;
    static constexpr int width = Traits<D>::width;
    const rh_draw &draw;
    int64_t head, groups;

    __device__ Output(const rh_draw &whole)
        : draw(whole), head(rh_least(-((uintptr_t)draw.out / sizeof(Bits)) % width, draw.count)),
          groups((draw.count - head) / width)
    {
    }

    template <class Engine> __device__ void make_group(Engine &engine, int64_t i) const
    {
        Group<Bits, width> group;
        sample<D>(draw, engine, group.items);
        ((Group<Bits, width> *)((Bits *)draw.out + head))[i] = group;
    }

    template <class Engine> __device__ void make_ends(Engine &engine) const
    {
        Group<Bits, width> group;
#pragma nounroll
        for (int end = 0; width > 1 && end < 2; end++) {
            int64_t first = end ? head + groups * width : 0, count = end ? draw.count - first : head;
            if (count)
                sample<D>(draw, engine, group.items);
            for (int k = 0; k < width; k++)
                if (k < count)
                    ((Bits *)draw.out)[first + k] = group.items[k];
        }
    }
};

template <class Engine, rh_distribution D> RH_DEVICE void take_turns(const rh_draw &draw)
{
    Output<D> output(draw);
    int64_t i = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= draw.engines || i > output.groups)
        return;
    Engine engine(draw, (i + draw.first_engine) & (draw.engines - 1));
    engine.load();
    for (; i < output.groups; i += draw.engines)
        output.make_group(engine, i);
    if (i == output.groups)
        output.make_ends(engine);
    engine.save();
}

/* A block's twisters in shared memory, a column each. A ring is made of tiles, and a thread twists one tile at a time,
 * so its words lie at fixed distances from a few addresses. A tile's spare row moves the next into other banks. */
template <class Engine> struct Ring {
    static constexpr int tile = 12, tiles = (Engine::words + tile - 1) / tile, columns = block_size / RH_TEAM;
    static_assert(Engine::middle + RH_TEAM * tile <= Engine::words, "a team's step may need none of its own words");
    unsigned cells[tiles][tile + 1][columns];

    /* Word k from the start of a tile. */
    __device__ unsigned &at(unsigned first_tile, unsigned k, unsigned column)
    {
        unsigned own = first_tile + k / tile;
        return cells[own < tiles ? own : own - tiles][k % tile][column];
    }

    /* Reads what `steps` need. All the loads come first, so that a GPU waits for memory once. */
    __device__ void fill(Engine &engine, unsigned steps, unsigned member, unsigned column)
    {
        constexpr int share = (Engine::words + RH_TEAM - 1) / RH_TEAM;
        unsigned words[share];
#pragma unroll
        for (unsigned i = 0, k = member; i < share; i++, k += RH_TEAM)
            words[i] = engine.word(k < Engine::words && (k <= steps || k - (Engine::middle - 1) <= steps) ? k : 0);
#pragma unroll
        for (unsigned i = 0; i < share; i++)
            at(0, member + i * RH_TEAM, column) = words[i];
    }
};

/* Gives what take_turns() would, with a team of threads for each twister, and its state read and written only once. */
template <class Engine, rh_distribution D> RH_DEVICE void twist_in_teams(const rh_draw &draw)
{
    using Words = Ring<Engine>;
    constexpr int tile = Words::tile, inputs = Traits<D>::inputs, middle = Engine::middle;
    __shared__ Words ring;
    Output<D> output(draw);
    unsigned column = threadIdx.x % Words::columns, member = threadIdx.x / Words::columns;
    int64_t leader = (int64_t)blockIdx.x * Words::columns, turn = leader + column;
    auto words_for = [&](int64_t i) { return (output.groups - i + RH_TWISTERS - 1) / RH_TWISTERS * inputs; };
    int64_t count = words_for(turn);
    unsigned few = (unsigned)rh_least(count, Engine::words);
    Engine engine(draw, (turn + draw.first_engine) % RH_TWISTERS);
    engine.load();
    ring.fill(engine, few, member, column);

    unsigned own = member;
    for (int64_t done = 0; done < words_for(leader); done += RH_TEAM * tile) {
        Ready<tile> ready;
        unsigned fresh[tile];
        int64_t first = done + member * tile;
        int left = (int)rh_least(count - first, tile);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < tile; k++)
            ready.words[k] =
                Engine::step(ring.at(own, k, column), ring.at(own, k + 1, column), ring.at(own, middle + k - 1, column),
                             ring.at(own, middle + k, column), &fresh[k]);
        __syncthreads();
        auto keep = [&](int most) {
#pragma unroll
            for (int k = 0; k < tile; k++)
                if (k < most)
                    ring.at(own, Engine::words + k, column) = fresh[k];
#pragma unroll
            for (int k = 0; k < tile / inputs; k++)
                if (ready.used = k * inputs; ready.used < most)
                    output.make_group(ready, turn + (first / inputs + k) * RH_TWISTERS);
        };
        if (left == tile) /* then it has no tests */
            keep(tile);
        else if (left > 0)
            keep(left);
        own += own + RH_TEAM < Words::tiles ? RH_TEAM : RH_TEAM - Words::tiles;
    }
    __syncthreads();

    engine.start = (unsigned)((engine.start + count) % Engine::words);
    unsigned oldest = (unsigned)(count % (Words::tiles * tile));
    for (unsigned k = Engine::words - few + member; k < Engine::words; k += RH_TEAM)
        engine.word(k) = ring.at(0, oldest + k, column);
    __syncthreads();
    if (!member && turn == output.groups % RH_TWISTERS)
        output.make_ends(engine);
    if (!member)
        engine.save();
}

template <rh_distribution D> RH_DEVICE void count_through(const rh_draw &draw)
{
    using Bits = typename Traits<D>::Bits;
    constexpr int goes = 4 / Traits<D>::inputs, width = goes * Traits<D>::width;
    Bits *out = (Bits *)draw.out;
    int64_t whole_groups = (uintptr_t)out % sizeof(Group<Bits, width>) ? 0 : draw.count / width;
    RH_EACH_X (i, (draw.count + width - 1) / width) {
        uint64_t counter = draw.position / 4 + i;
        uint4 block = philox4x32_10_engine::encrypt(draw.seed, counter, 0);
        if (draw.position % 4)
            block = philox4x32_10_engine::splice(block, philox4x32_10_engine::encrypt(draw.seed, counter + 1, 0),
                                                 draw.position % 4);
        Ready<4> source = {{block.x, block.y, block.z, block.w}};
        Group<Bits, width> group;
#pragma unroll
        for (int k = 0; k < goes; k++)
            sample<D>(draw, source, group.items + k * Traits<D>::width);
        if (i < whole_groups) {
            ((Group<Bits, width> *)out)[i] = group;
        } else {
#pragma unroll
            for (int k = 0; k < width; k++)
                if (i * width + k < draw.count)
                    out[i * width + k] = group.items[k];
        }
    }
}

template <rh_distribution D, class Word> RH_DEVICE auto of_point(const rh_draw &draw, Word point)
{
    using Bits = typename Traits<D>::Bits;
    if constexpr (D <= RH_LONGS)
        return (Bits)((uint64_t)point << (64 - 8 * sizeof point) >> (64 - 8 * sizeof(Bits)));
    else if constexpr (D == RH_UNIFORM_HALVES)
        return (_Float16)of_short((unsigned)(point >> (8 * sizeof point - 16)));
    else if constexpr (D == RH_UNIFORM_FLOATS)
        return as_float(point);
    else if constexpr (D == RH_UNIFORM_DOUBLES)
        return as_double(point);
    else if constexpr (D == RH_NORMAL_HALVES)
        return (_Float16)shaped(draw, quantile<float>(point));
    else if constexpr (D == RH_NORMAL_FLOATS)
        return shaped(draw, quantile<float>(point));
    else if constexpr (D == RH_NORMAL_DOUBLES)
        return shaped(draw, quantile<double>(point));
    else
        return poisson_of(draw, point, of_points());
}

/* Points that lie a power of two apart differ by two direction vectors. */
template <class Word, rh_distribution D> RH_DEVICE void walk_points(const rh_draw &draw)
{
    constexpr int bits = 8 * sizeof(Word);
    int64_t length = draw.count / draw.dimensions;
    RH_EACH_Y (dimension, draw.dimensions)
        RH_EACH_X (thread, draw.threads) {
            const Word *directions = (const Word *)draw.directions + dimension * bits;
            Word index = (Word)draw.position + (Word)thread,
                 point = draw.scrambles ? ((const Word *)draw.scrambles)[dimension] : 0;
            for (int k = 0; k < bits; k++)
                point ^= (index ^ index >> 1) >> k & 1 ? directions[k] : 0;
            Word low = directions[__builtin_ctzll(draw.threads) - 1];
            for (int64_t i = thread; i < length; i += draw.threads, index += (Word)draw.threads) {
                ((typename Traits<D>::Bits *)draw.out)[dimension * length + i] =
                    __builtin_bit_cast(typename Traits<D>::Bits, of_point<D>(draw, point));
                point ^= low ^ directions[__builtin_ctzg((Word) ~(index | (Word)(draw.threads - 1)), bits - 1)];
            }
        }
}

template <class Engine> RH_DEVICE void seed_engines(const rh_draw &draw)
{
    RH_EACH_X (index, draw.engines) {
        Engine engine(draw, index);
        engine.seed(index);
        engine.save();
    }
}

using xorwow = Light<xorwow_engine, 6>;
using mrg32k3a = Light<mrg32k3a_engine, 6>;
using mt19937 = Twister<RH_MT_WORDS>;
using mtgp32 = Twister<RH_MTGP_WORDS>;

#define KERNEL(name, ...)                                                                                              \
    RH_PLAIN_KERNEL name(const rh_draw draw)                                                                           \
    {                                                                                                                  \
        __VA_ARGS__(draw);                                                                                             \
    }
#define TURNS(name, size, count, words, Engine) KERNEL(Engine##_##name, take_turns<Engine, RH_##name>)
#define TEAMS(name, size, count, words, Engine) KERNEL(Engine##_teams_##name, twist_in_teams<Engine, RH_##name>)
#define COUNTS(name, ...) KERNEL(philox_##name, count_through<RH_##name>)
#define POINTS(name, size, count, words, bits) KERNEL(sobol##bits##_##name, walk_points<word##bits, RH_##name>)
#define ENGINE(Engine) KERNEL(Engine##_seed, seed_engines<Engine>) RH_DISTRIBUTIONS(TURNS, Engine)

using word32 = unsigned;
using word64 = uint64;
ENGINE(xorwow)
ENGINE(mrg32k3a)
ENGINE(mt19937)
ENGINE(mtgp32)
RH_DISTRIBUTIONS(TEAMS, mt19937)
RH_DISTRIBUTIONS(TEAMS, mtgp32)
RH_DISTRIBUTIONS(COUNTS, )
RH_DISTRIBUTIONS(POINTS, 32)
RH_DISTRIBUTIONS(POINTS, 64)

RH_PLAIN_KERNEL tabulate_poisson(const rh_draw draw)
{
    if (!threadIdx.x)
        rh_tabulate_poisson(draw.table, draw.mean);
}
