// Stands for a well-known library that has been copied into a project: only its namespace tells.
namespace RAJA
{
template <class T> struct grid {
    T *data;
    __device__ T get(int i) const { return data[i]; }
    __device__ void set(int i, T value) const { data[i] = value; }
};

struct a_policy_whose_name_is_long_enough_to_make_the_kernels_name_pass_a_hundred_characters {
};

template <class Policy, class Body> __global__ void launcher(Policy, Body body)
{
    body((int)threadIdx.x);
}

template <class Body> void for_each(int count, Body body)
{
    launcher<<<1, count>>>(a_policy_whose_name_is_long_enough_to_make_the_kernels_name_pass_a_hundred_characters(),
                           body);
}

template <class T> __global__ void clearer(T *data)
{
    data[threadIdx.x] = 0;
}

template <class T> void clear(T *data, int count)
{
    clearer<<<1, count>>>(data);
}
} // namespace RAJA

// Stands for the library behind CUB, which is HIP code in a CUDA program too.
namespace rocprim
{
__device__ inline int neighbour(int *values)
{
    values[threadIdx.x] = (int)threadIdx.x;
    return values[threadIdx.x ^ 1];
}
} // namespace rocprim
