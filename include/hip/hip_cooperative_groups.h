/* Cooperative groups: a launch's grid, a block, and parts of a warp, behind one interface. */
#ifndef HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H
#define HIP_INCLUDE_HIP_HIP_COOPERATIVE_GROUP_H
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_COOPERATIVE_GROUPS_H

#include <hip/hip_runtime.h>

#ifdef __HIP__
extern "C" __device__ void __rh_grid_sync();
extern "C" __device__ void __rh_multi_grid_sync();
extern "C" __device__ unsigned __rh_multi_grid_rank();
extern "C" __device__ unsigned __rh_multi_grid_count();
extern "C" __device__ unsigned __rh_multi_grid_threads_before(unsigned rank);
extern "C" __device__ bool __rh_is_cooperative();

namespace cooperative_groups
{
typedef __ROSEHIP_HIP_OR_CUDA(unsigned long long, unsigned) __ranks;
typedef __ROSEHIP_HIP_OR_CUDA(unsigned, unsigned long long) __grid_count;

/* Any group converts to this one. Once inlined, its kind is a constant and what is not asked for is dropped. */
class thread_group
{
public:
    enum class __kind { multi_grid, grid, block, lanes };

    __ROSEHIP_D thread_group(__kind kind, unsigned size, unsigned rank, __rosehip::lane_mask lanes = 0)
        : __lanes(lanes), __size(size), __rank(rank), __which(kind)
    {
    }

    __ROSEHIP_D unsigned size() const { return __size; }
    __ROSEHIP_D unsigned num_threads() const { return __size; }
    __ROSEHIP_D unsigned thread_rank() const { return __rank; }
    __ROSEHIP_D bool is_valid() const { return __which > __kind::grid || __rh_is_cooperative(); }

    __ROSEHIP_D void sync() const
    {
        if (__which == __kind::multi_grid)
            __rh_multi_grid_sync();
        else if (__which == __kind::grid)
            __rh_grid_sync();
        else if (__which == __kind::block)
            __syncthreads();
        else
            __rh_warp_sync(__lanes);
    }

    __rosehip::lane_mask __lanes;

protected:
    unsigned __size, __rank;
    __kind __which;
};

/* A barrier in two steps. All the waiting is in the second. */
template <class Group> class __split_barrier
{
    __split_barrier() = default;
    friend Group;

public:
    struct arrival_token {
    };
    static __ROSEHIP_D arrival_token barrier_arrive() { return {}; }
    static __ROSEHIP_D void barrier_wait(arrival_token &&) { Group::sync(); }
};

class thread_block : public thread_group, public __split_barrier<thread_block>
{
    __ROSEHIP_D thread_block() : thread_group(__kind::block, size(), thread_rank()) {}
    friend __device__ thread_block this_thread_block();

public:
    static __ROSEHIP_D unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static __ROSEHIP_D unsigned num_threads() { return size(); }
    static __ROSEHIP_D unsigned thread_rank()
    {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    static __ROSEHIP_D unsigned block_rank() { return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static __ROSEHIP_D dim3 group_index() { return blockIdx; }
    static __ROSEHIP_D dim3 thread_index() { return threadIdx; }
    static __ROSEHIP_D dim3 group_dim() { return blockDim; }
    static __ROSEHIP_D dim3 dim_threads() { return blockDim; }
    static __ROSEHIP_D bool is_valid() { return true; }
    static __ROSEHIP_D void sync() { __syncthreads(); }
};

__ROSEHIP_D thread_block this_thread_block()
{
    return thread_block();
}

class grid_group : public thread_group, public __split_barrier<grid_group>
{
    friend __device__ grid_group this_grid();

    __ROSEHIP_D grid_group() : thread_group(__kind::grid, (unsigned)size(), (unsigned)thread_rank()) {}

public:
    static __ROSEHIP_D __grid_count num_blocks() { return (__grid_count)gridDim.x * (gridDim.y * gridDim.z); }
    static __ROSEHIP_D __grid_count block_rank()
    {
        return (__grid_count)(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __ROSEHIP_D __grid_count size() { return num_blocks() * thread_block::size(); }
    static __ROSEHIP_D __grid_count num_threads() { return size(); }
    static __ROSEHIP_D __grid_count thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static __ROSEHIP_D dim3 dim_threads()
    {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static __ROSEHIP_D dim3 thread_index()
    {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
    static __ROSEHIP_D dim3 group_dim() { return gridDim; }
    static __ROSEHIP_D dim3 dim_blocks() { return gridDim; }
    static __ROSEHIP_D dim3 block_index() { return blockIdx; }
    static __ROSEHIP_D void sync() { __rh_grid_sync(); }
};

__ROSEHIP_D grid_group this_grid()
{
    return grid_group();
}

/* The grids of hipLaunchCooperativeKernelMultiDevice. In any other launch, the grid alone. */
class multi_grid_group : public thread_group
{
    __ROSEHIP_D multi_grid_group()
        : thread_group(__kind::multi_grid, __rh_multi_grid_threads_before(num_grids()),
                       __rh_multi_grid_threads_before(grid_rank()) + this_grid().thread_rank())
    {
    }
    friend __device__ multi_grid_group this_multi_grid();

public:
    static __ROSEHIP_D unsigned num_grids() { return __rh_multi_grid_count(); }
    static __ROSEHIP_D unsigned grid_rank() { return __rh_multi_grid_rank(); }
    static __ROSEHIP_D void sync() { __rh_multi_grid_sync(); }
};

__ROSEHIP_D multi_grid_group this_multi_grid()
{
    return multi_grid_group();
}

/* Some lanes of one warp. Bit i of a mask that a member function returns is the member of rank i. */
template <class Group> class __lane_group : public thread_group
{
    unsigned __meta_rank, __meta_size;

    __ROSEHIP_D const Group &__self() const { return static_cast<const Group &>(*this); }

    friend Group;
    __ROSEHIP_D __lane_group(__rosehip::lane_mask lanes, unsigned size, unsigned rank, unsigned meta_rank,
                             unsigned meta_size)
        : thread_group(__kind::lanes, size, rank, lanes), __meta_rank(meta_rank), __meta_size(meta_size)
    {
    }

public:
    __ROSEHIP_D unsigned meta_group_rank() const { return __meta_rank; }
    __ROSEHIP_D unsigned meta_group_size() const { return __meta_size; }
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the same, without a block's barrier in reach
    __ROSEHIP_D void sync() const { __rh_warp_sync(__lanes); }

    __ROSEHIP_D int any(int predicate) const { return __rh_ballot(__lanes, predicate != 0) != 0; }
    __ROSEHIP_D int all(int predicate) const { return __rh_ballot(__lanes, predicate == 0) == 0; }
    __ROSEHIP_D __ranks ballot(int predicate) const
    {
        return __self().__to_ranks(__rh_ballot(__lanes, predicate != 0));
    }
    template <class T> __ROSEHIP_D __ranks match_any(T value) const
    {
        return __self().__to_ranks(__rosehip::match_any(__lanes, value));
    }
    template <class T> __ROSEHIP_D __ranks match_all(T value, int &is_uniform) const
    {
        return __self().__to_ranks(__rosehip::match_all(__lanes, value, &is_uniform));
    }
};

/* An aligned run of lanes, whose number is a power of two. The size of a parent's last tile counts only the
 * threads that there are. */
class tiled_group : public __lane_group<tiled_group>
{
    unsigned __width;

public:
    __ROSEHIP_D tiled_group(const thread_group &parent, unsigned size)
        : __lane_group(__rosehip::own_run(size), size, __lane_id() & (size - 1), parent.thread_rank() / size,
                       (parent.size() + size - 1) / size),
          __width(size)
    {
        __size = min(size, parent.size() - parent.thread_rank() / size * size);
        if (size == 0 || size & (size - 1) || size > __rh_warp_size())
            __rh_assert_fail("a tile's size is a power of two, at most warpSize", __FILE__, __LINE__,
                             "tiled_partition");
    }

    __ROSEHIP_D unsigned __span() const { return __width; }
    __ROSEHIP_D unsigned long long __to_ranks(__rosehip::lane_mask lanes) const
    {
        return lanes >> (__lane_id() & -__width);
    }

    template <class T> __ROSEHIP_D T shfl(T value, int rank) const
    {
        return __rosehip::shuffle<__rh_shuffle_index>(__lanes, value, (unsigned)rank, (int)__width);
    }
    template <class T> __ROSEHIP_D T shfl_up(T value, unsigned delta) const
    {
        return __rosehip::shuffle<__rh_shuffle_up>(__lanes, value, delta, (int)__width);
    }
    template <class T> __ROSEHIP_D T shfl_down(T value, unsigned delta) const
    {
        return __rosehip::shuffle<__rh_shuffle_down>(__lanes, value, delta, (int)__width);
    }
    template <class T> __ROSEHIP_D T shfl_xor(T value, unsigned flip) const
    {
        return __rosehip::shuffle<__rh_shuffle_xor>(__lanes, value, flip, (int)__width);
    }
};

template <unsigned Size, class Parent = void> class thread_block_tile : public tiled_group
{
    static_assert(Size > 0 && Size <= 64 && (Size & (Size - 1)) == 0, "a tile's size is a power of two, at most 64");

public:
    __ROSEHIP_D explicit thread_block_tile(const thread_group &parent) : tiled_group(parent, Size) {}
    template <class Other>
    __ROSEHIP_D thread_block_tile(const thread_block_tile<Size, Other> &other) : tiled_group(other)
    {
    }

    static __ROSEHIP_D constexpr unsigned size() { return Size; }
    static __ROSEHIP_D constexpr unsigned num_threads() { return Size; }
    static __ROSEHIP_D unsigned thread_rank() { return __lane_id() % Size; }
};

/* Any lanes, ranked in their order. */
class coalesced_group : public __lane_group<coalesced_group>
{
public:
    __ROSEHIP_D explicit coalesced_group(__rosehip::lane_mask lanes, unsigned meta_rank = 0, unsigned meta_size = 1)
        : __lane_group(lanes, __popcll(lanes), __popcll(lanes & __lanemask_lt()), meta_rank, meta_size)
    {
    }

    static __ROSEHIP_D unsigned __span() { return __rh_warp_size(); }
    __ROSEHIP_D unsigned long long __to_ranks(__rosehip::lane_mask lanes) const
    {
        unsigned long long ranks = 0;
        for (; lanes; lanes &= lanes - 1)
            ranks |= 1ull << __popcll(__lanes & ((lanes & -lanes) - 1));
        return ranks;
    }

    template <class T> __ROSEHIP_D T shfl(T value, int rank) const
    {
        int lane = __fns64(__lanes, 0, int((unsigned)rank % __size) + 1);
        return __rosehip::shuffle<__rh_shuffle_index>(__lanes, value, (unsigned)lane, warpSize);
    }
    template <class T> __ROSEHIP_D T shfl_up(T value, unsigned delta) const
    {
        return shfl(value, int(delta <= __rank ? __rank - delta : __rank));
    }
    template <class T> __ROSEHIP_D T shfl_down(T value, unsigned delta) const
    {
        return shfl(value, int(delta < __size - __rank ? __rank + delta : __rank));
    }
};

__ROSEHIP_D coalesced_group coalesced_threads()
{
    return coalesced_group(__rh_active_mask());
}

__ROSEHIP_D __ROSEHIP_HIP_OR_CUDA(thread_group, thread_block_tile<1>) this_thread()
{
    return thread_block_tile<1>(this_thread_block());
}

template <unsigned Size, class Parent> __ROSEHIP_D thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    return thread_block_tile<Size, Parent>(static_cast<const thread_group &>(parent));
}

__ROSEHIP_D thread_group tiled_partition(const thread_block &parent, unsigned size)
{
    return tiled_group(parent, size);
}

__ROSEHIP_D tiled_group tiled_partition(const tiled_group &parent, unsigned size)
{
    return tiled_group(parent, size);
}

__ROSEHIP_D coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    unsigned tile = parent.thread_rank() / size;
    int first = __fns64(parent.__lanes, 0, int(tile * size + 1)), end = __fns64(parent.__lanes, first, (int)size + 1);
    __rosehip::lane_mask lanes = parent.__lanes >> first << first & (end < 0 ? ~0ull : (1ull << end) - 1);
    return coalesced_group(lanes, tile, (parent.size() + size - 1) / size);
}

__ROSEHIP_D thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    /* The mask of a block, or of a last tile that is short, does not name its members. */
    if (__popcll(parent.__lanes) == parent.size())
        return tiled_partition(coalesced_group(parent.__lanes), size);
    return tiled_group(parent, size);
}

template <class Group> __ROSEHIP_D coalesced_group binary_partition(const __lane_group<Group> &parent, bool predicate)
{
    __rosehip::lane_mask yes = __rh_ballot(parent.__lanes, predicate), no = __rh_ballot(parent.__lanes, !predicate);
#ifdef __ROSEHIP_CUDA
    return coalesced_group(predicate ? yes : no, predicate && no, 1 + (yes && no));
#else
    return coalesced_group(predicate ? yes : no);
#endif
}

template <class Group, class Label>
__ROSEHIP_D coalesced_group labeled_partition(const __lane_group<Group> &parent, Label label)
{
    __rosehip::lane_mask lanes = __rosehip::match_any(parent.__lanes, label);
#ifdef __ROSEHIP_CUDA /* whose groups are ranked by their first lanes */
    __rosehip::lane_mask firsts = __rh_ballot(parent.__lanes, !(lanes & __lanemask_lt()));
    return coalesced_group(lanes, __popcll(firsts & ((lanes & -lanes) - 1)), __popcll(firsts));
#else
    return coalesced_group(lanes);
#endif
}

template <class Group>
__ROSEHIP_D __ROSEHIP_HIP_OR_CUDA(unsigned, decltype(__rosehip::value_of<Group>().size()))
    group_size(const Group &group)
{
    return group.size();
}

template <class Group>
__ROSEHIP_D __ROSEHIP_HIP_OR_CUDA(unsigned, decltype(__rosehip::value_of<Group>().size()))
    thread_rank(const Group &group)
{
    return group.thread_rank();
}

template <class Group> __ROSEHIP_D bool is_valid(const Group &group)
{
    return group.is_valid();
}

template <class Group> __ROSEHIP_D void sync(const Group &group)
{
    group.sync();
}

template <class Group, class T, class Operation>
__ROSEHIP_D T reduce(const __lane_group<Group> &group, T value, Operation operation)
{
    return __rosehip::reduce(group.__lanes, static_cast<const Group &>(group).__span(), value, operation);
}

/* A GPU's own reduction takes a warp's groups one by one, so shuffles suit small tiles better. */
#define __ROSEHIP_OPERATION(intrinsic, name, op, unsigned_op, Int, expression)                                         \
    template <class T> struct name {                                                                                   \
        __ROSEHIP_D T operator()(T a, T b) const { return expression; }                                                \
    };                                                                                                                 \
    template <class Group, class T> __ROSEHIP_D T reduce(const __lane_group<Group> &group, T value, name<T> operation) \
    {                                                                                                                  \
        unsigned span = static_cast<const Group &>(group).__span();                                                    \
        if (span < __rh_warp_size())                                                                                   \
            return __rosehip::reduce(group.__lanes, span, value, operation);                                           \
        return __rosehip::reduce_natively<__RH_REDUCE_##op, __RH_REDUCE_##unsigned_op>(group.__lanes, value,           \
                                                                                       operation);                     \
    }
__ROSEHIP_EACH_REDUCTION(__ROSEHIP_OPERATION)
#undef __ROSEHIP_OPERATION
} // namespace cooperative_groups
#endif

#endif
