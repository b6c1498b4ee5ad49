// The part of prelude.h in which threads meet through memory or in loops of votes, each in several spellings.
// exchanges.c counts the spellings. Where a function has a fence too, HOW is ten times its form plus the fence's.

enum { LOCK_COUNT = 8, LOCKSTEP_FORMS = 15 };

template <class T> HELPER volatile T *as_volatile(T *pointer)
{
    return pointer;
}

template <class T> HELPER T load_relaxed(T *pointer)
{
    return __hip_atomic_load(pointer, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
}

template <class T> HELPER void store_relaxed(T *pointer, T value)
{
    __hip_atomic_store(pointer, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
}

HELPER void clear(u32 *array, int size)
{
    for (int k = RANK; k < size; k += THREADS)
        array[k] = 0;
    __syncthreads();
}

template <int HOW> HELPER void fence()
{
    if constexpr (HOW % 10 == 0)
        __syncwarp();
    else if constexpr (HOW % 10 == 1)
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "wavefront");
    else if constexpr (HOW % 10 == 2)
        __threadfence_block();
    else if constexpr (HOW % 10 == 3)
        __threadfence();
    else
        __threadfence_system();
}

template <int HOW> HELPER void post(u32 *flag, u32 value)
{
    constexpr int FORM = HOW / 10;
    if constexpr (FORM != 2)
        fence<HOW>();
    if constexpr (FORM == 0)
        *as_volatile(flag) = value;
    else if constexpr (FORM == 1)
        atomicExch(flag, value);
    else if constexpr (FORM == 2)
        __hip_atomic_store(flag, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_WORKGROUP);
    else
        *flag = value, fence<HOW>();
}

template <int HOW> HELPER void wait_for(u32 *flag, u32 value)
{
    constexpr int FORM = HOW / 10;
    if constexpr (FORM == 0) {
        while (*as_volatile(flag) != value)
            ;
    } else if constexpr (FORM == 1) {
        while (atomicAdd(flag, 0u) != value)
            ;
    } else if constexpr (FORM == 2) {
        while (__hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_WORKGROUP) != value)
            ;
    } else if constexpr (FORM == 3) {
        while (*flag != value)
            fence<HOW>();
    } else {
        do
            fence<HOW>();
        while (*flag != value);
    }
    if constexpr (FORM != 2)
        fence<HOW>();
}

// A box is a flag and a value, which are zero between uses.
HELPER void empty_box(u32 *box)
{
    __syncthreads();
    if (RANK == 0)
        box[0] = box[1] = 0;
    __syncthreads();
}

template <int HOW> HELPER u32 hand_over(u32 *box, u32 value, int sender, bool waits)
{
    u32 got = 0;
    if (RANK == sender) {
        box[1] = value;
        post<HOW>(box, 1);
    }
    if (waits) {
        wait_for<HOW>(box, 1);
        got = box[1];
    }
    empty_box(box);
    return got;
}

template <int HOW> HELPER u32 relay(u32 *box, u32 value)
{
    u32 turn = (THREADS - 1) / warpSize - RANK / warpSize;
    wait_for<HOW>(box, turn);
    u32 got = box[1];
    __syncwarp();
    if (LANE == 0) {
        box[1] = got * 31 + value;
        post<HOW>(box, turn + 1);
    }
    empty_box(box);
    return got;
}

template <int HOW, class T> HELPER void add_and_unlock(u32 *lock, T *sum, T value)
{
    fence<HOW>();
    *sum = add(*sum, value);
    fence<HOW>();
    atomicExch(lock, 0u);
}

template <int HOW, class T> static __device__ bool try_to_add(u32 *lock, T *sum, T value)
{
    if (atomicCAS(lock, 0u, 1u))
        return false;
    add_and_unlock<HOW>(lock, sum, value);
    return true;
}

template <int HOW, class T> HELPER void locked_add(u32 *locks, T *sums, int index, T value)
{
    constexpr int FORM = HOW / 10;
    u32 *lock = locks + index % LOCK_COUNT;
    T *sum = sums + index;
    bool done = false;
    if constexpr (FORM == 0) {
        do {
            if (atomicCAS(lock, 0u, 1u) == 0) {
                add_and_unlock<HOW>(lock, sum, value);
                done = true;
            }
        } while (!done);
    } else if constexpr (FORM == 1) {
        do {
            done = atomicCAS(lock, 0u, 1u) == 0;
            if (done)
                add_and_unlock<HOW>(lock, sum, value);
        } while (!done);
    } else if constexpr (FORM == 2) {
        do {
            if ((done = !atomicExch(lock, 1u))) {
                fence<HOW>();
                *sum = add(*sum, value);
                fence<HOW>();
            }
            if (done)
                atomicExch(lock, 0u);
        } while (!done);
    } else if constexpr (FORM == 3) {
        while (!try_to_add<HOW>(lock, sum, value))
            ;
    } else if constexpr (FORM == 4) {
        for (u32 old = 1; old != 0;) {
            old = atomicCAS(lock, 0u, 1u);
            if (old == 0)
                add_and_unlock<HOW>(lock, sum, value);
        }
    } else if constexpr (FORM == 5) {
        for (;;) {
            done = atomicOr(lock, 1u) == 0;
            if (done)
                add_and_unlock<HOW>(lock, sum, value);
            if (done)
                break;
        }
    } else if constexpr (FORM == 6) {
        while (!done)
            done = *as_volatile(lock) == 0 && try_to_add<HOW>(lock, sum, value);
    } else if constexpr (FORM == 7) {
    again:
        done = atomicCAS(lock, 0u, 1u) == 0;
        switch (int(done)) {
        case 1:
            add_and_unlock<HOW>(lock, sum, value);
        default:;
        }
        if (!done)
            goto again;
    } else if constexpr (FORM == 8) {
        while (__any(!done))
            if (!done)
                done = try_to_add<HOW>(lock, sum, value);
    } else if constexpr (FORM == 9) {
        for (u64 left = __ballot(1); left; left &= left - 1)
            if (LANE == __builtin_ctzll(left)) {
                while (atomicCAS(lock, 0u, 1u))
                    ;
                add_and_unlock<HOW>(lock, sum, value);
            }
    } else if constexpr (FORM == 10) {
        while (true)
            if (atomicCAS(lock, 0u, 1u) == 0) {
                add_and_unlock<HOW>(lock, sum, value);
                break;
            }
    } else if constexpr (FORM == 11) {
        for (;;)
            if (!atomicExch(lock, 1u))
                return add_and_unlock<HOW>(lock, sum, value);
    } else if constexpr (FORM == 12) {
        while (true) {
            if (*as_volatile(lock) || atomicCAS(lock, 0u, 1u))
                continue;
            add_and_unlock<HOW>(lock, sum, value);
            break;
        }
    } else if constexpr (FORM == 13) {
        while (atomicCAS(lock, 0u, 1u))
            ;
        add_and_unlock<HOW>(lock, sum, value);
    } else {
        for (int left = 2; left > 0;) // in two instalments
            left -= try_to_add<HOW>(lock, sum, left == 2 ? T(1) : sub(value, T(1)));
    }
}

template <int FORM> HELPER u64 peers(int key)
{
    u64 found = 0;
    bool mine = false;
    if constexpr (FORM == 0) {
        do {
            mine = key == __shfl(key, __builtin_ctzll(__ballot(1)));
            u64 agreeing = __ballot(mine);
            if (mine)
                found = agreeing;
        } while (!mine);
    } else if constexpr (FORM == 1) {
        do {
            mine = key == __builtin_amdgcn_readfirstlane(key);
            if (mine)
                found = __ballot(1);
        } while (!mine);
    } else if constexpr (FORM == 2) {
        while (!mine) {
            u64 left = __activemask();
            if (key == __shfl_sync(left, key, __builtin_ctzll(left))) {
                found = __activemask();
                mine = true;
            }
        }
    } else if constexpr (FORM == 3) {
        for (u64 left = __ballot(1); left;) {
            mine = key == __shfl(key, __builtin_ctzll(left));
            u64 agreeing = __ballot(mine);
            found = mine ? agreeing : found;
            left &= ~agreeing;
        }
    } else if constexpr (FORM == 4) {
        while (true)
            if (key == __builtin_amdgcn_readfirstlane(key)) {
                found = __ballot(1);
                break;
            }
    } else if constexpr (FORM == 5) {
        for (int k = 0;; k++)
            if (key == k)
                return __ballot(1);
    } else {
        for (int k = 0;; k++) {
            mine = key == k;
            if (mine)
                found = __ballot(1);
            if (mine)
                break;
        }
    }
    return found;
}
