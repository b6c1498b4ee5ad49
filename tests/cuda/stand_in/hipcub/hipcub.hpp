// Stands in for hipCUB. As there, no function has a mask, so all count on lockstep.
namespace hipcub
{
inline __device__ unsigned thread_number()
{
    return threadIdx.x + blockDim.x * threadIdx.y;
}

template <int width, class T> __device__ T scan(T value)
{
    for (unsigned distance = 1; distance < width; distance *= 2) {
        T before = __shfl_up(value, distance, width);
        value += thread_number() % width >= distance ? before : 0;
    }
    return value;
}

template <class T, int width = 32> struct WarpScan {
    struct TempStorage {
    };
    __device__ WarpScan(TempStorage &) {}
    __device__ void InclusiveSum(T value, T &sum) { sum = scan<width>(value); }
};

template <class T, int width = 32> struct WarpReduce {
    struct TempStorage {
        T values[width];
    };
    TempStorage &storage;
    __device__ WarpReduce(TempStorage &given) : storage(given) {}
    __device__ T Sum(T value)
    {
        storage.values[thread_number() % width] = value;
        __builtin_amdgcn_wave_barrier();
        T sum = 0;
        for (T each : storage.values)
            sum += each;
        __builtin_amdgcn_wave_barrier();
        return sum;
    }
};

template <class T, int threads> struct BlockReduce {
    static constexpr int warps = threads / 32;
    struct TempStorage {
        T sums[warps];
    };
    TempStorage &storage;
    __device__ BlockReduce(TempStorage &given) : storage(given) {}
    __device__ T Sum(T value)
    {
        storage.sums[thread_number() / 32] = __shfl(scan<32>(value), 31);
        __syncthreads();
        if (thread_number() < warps)
            value = __shfl(scan<warps>(storage.sums[thread_number()]), warps - 1);
        return value;
    }
};

template <int width, class T> __device__ T ShuffleIndex(T value, int lane, unsigned)
{
    return __shfl(value, lane, width);
}
} // namespace hipcub
