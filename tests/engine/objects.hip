// Which names are one object and which are two, and how much room local variables take.
// test-cpu-env: ROSEHIP_CPU_MODE=lanes
// test-cpu-env: ROSEHIP_CPU_MODE=debug
#include "engine.h"

enum { THREADS = 64 };

extern __shared__ int at_file_scope[];

template <class T> static __device__ T *dynamic_shared()
{
    extern __shared__ __align__(16) unsigned char bytes[];
    return reinterpret_cast<T *>(bytes);
}

static __device__ __noinline__ void double_mine()
{
    extern __shared__ int in_a_call[];
    in_a_call[threadIdx.x] *= 2;
}

__global__ void use_all_names(int *out)
{
    extern __shared__ int first[];
    extern __shared__ int second[];
    int i = threadIdx.x;
    first[i] = i;
    second[i] += 5;
    at_file_scope[i] += 10;
    dynamic_shared<int>()[i] += 100;
    double_mine();
    bool same = &first[0] == &second[0] && at_file_scope + i == dynamic_shared<int>() + i && &second[i] - first == i;
    out[i] = same ? first[i] : -1;
}

TEST(all_dynamic_shared_names_are_one_array)
{
    Buffer<int> out(THREADS);
    use_all_names<<<1, THREADS, THREADS * sizeof(int)>>>(out);
    CHECK_EACH(out, 2 * (i + 115));
}

struct Table {
    int v[8];
};

static constexpr Table counting = {{1, 2, 3, 4, 5, 6, 7, 8}};

template <int FORM> static __device__ bool are_one(const Table *a, const Table *b)
{
    return FORM == 0 ? a == b : FORM == 1 ? uintptr_t(a) == uintptr_t(b) : !(a < b) && !(b < a);
}

template <int FORM> static __device__ int choose_two(const Table &x, const Table &y)
{
    int i = threadIdx.x;
    const Table *a = i & 1 ? &x : &y, *b = i & 2 ? &x : &y;
    return are_one<FORM>(a, b) ? -1 : a->v[i & 7] + b->v[i & 7];
}

template <int FORM> __global__ void compare_copies(Table table, Table twin, int *out)
{
    Table copy = table, other = twin, another = twin, first = counting, second = counting;
    out[threadIdx.x] = choose_two<FORM>(table, copy);
    out[threadIdx.x + THREADS] = choose_two<FORM>(other, another);
    out[threadIdx.x + 2 * THREADS] = choose_two<FORM>(first, second);
}

TEST(copies_have_addresses_of_their_own)
{
    for (auto *kernel : {compare_copies<0>, compare_copies<1>, compare_copies<2>}) {
        Buffer<int> out(3 * THREADS);
        kernel<<<1, THREADS>>>(counting, counting, out);
        CHECK_EACH(out, !(i & 1) == !(i & 2) ? -1 : 2 * (i % 8 + 1));
    }
}

struct Empty {
};
__device__ Empty one_empty, other_empty;
__device__ const Table one_table = counting, other_table = counting;

__global__ void list_addresses(Empty argument, Empty other_argument, uintptr_t *out)
{
    __shared__ Empty near, other_near;
    __shared__ int word, other_word;
    extern __shared__ int dynamic[];
    Empty local, other_local;
    const void *all[] = {&one_empty,  &other_empty, &one_table, &other_table, &near,     &other_near,    &word,
                         &other_word, dynamic,      &local,     &other_local, &argument, &other_argument};
    for (const void *address : all)
        *out++ = uintptr_t(address);
}

TEST(equal_and_empty_objects_have_addresses_of_their_own)
{
    Buffer<uintptr_t> out(13);
    list_addresses<<<1, 1, sizeof(int)>>>({}, {}, out);
    std::vector<uintptr_t> got = out.read();
    for (size_t a = 0; a < got.size(); a++)
        for (size_t b = 0; b < a; b++)
            CHECK_THAT(got[a] != got[b], "objects %zu and %zu have one address", b, a);
}

template <class T, int SIZE> static __device__ int look_up(int at, int seed)
{
    T table[SIZE];
    for (int k = 0; k < SIZE; k++)
        table[k] = k + seed;
    return int(table[at]);
}

template <int... SEEDS> __global__ void look_up_often(int *out)
{
    int kept[THREADS], i = threadIdx.x;
    for (int k = 0; k < THREADS; k++)
        kept[k] = 1000 * k;
    out[i] = ((look_up<int, 16384>(i, SEEDS) + look_up<double, 4096>(i, SEEDS)) + ...) + kept[i];
}

TEST(arrays_that_are_never_alive_together_count_once)
{
    Buffer<int> out(32);
    look_up_often<0, 1, 2, 3, 4, 5, 6, 7, 8><<<1, 32>>>(out);
    CHECK_EACH(out, 2 * (9 * i + 36) + 1000 * i);
}

struct Triple {
    double parts[3];
};

static __device__ void shuffle_words(Triple &to, const Triple &from, int distance)
{
    for (unsigned k = 0; k < sizeof to / sizeof(int); k++)
        reinterpret_cast<int *>(&to)[k] = __shfl_xor(reinterpret_cast<const int *>(&from)[k], distance);
}

__global__ void sum_as_words(double *out)
{
    Triple sum = {{1, double(threadIdx.x), 0.5}}, other;
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        shuffle_words(other, sum, distance);
        for (int k = 0; k < 3; k++)
            sum.parts[k] += other.parts[k];
    }
    out[threadIdx.x] = sum.parts[0] + sum.parts[1] + sum.parts[2];
}

__global__ void count_through_bits(int trips, double *out)
{
    __shared__ float counts[32];
    int place = threadIdx.x + int(out[threadIdx.x]);
    counts[threadIdx.x] = 1;
    for (int k = 0; k < trips; k++) {
        reinterpret_cast<int *>(counts)[place] += 1 << 23;
        counts[threadIdx.x] += 1;
    }
    out[threadIdx.x] = counts[threadIdx.x];
}

TEST(a_local_or_shared_variable_may_be_read_as_another_type)
{
    Buffer<double> sums(32), counts(32);
    sum_as_words<<<1, 32>>>(sums);
    CHECK_EACH(sums, 32 + 496 + 16);
    count_through_bits<<<1, 32>>>(4, counts);
    CHECK_EACH(counts, 31);
}
