// What a CUDA kernel has in place of some of lockstep.h: locks and waits that end only if lanes are independent.

template <int HOW, class T> HELPER void independent_add(u32 *locks, T *sums, int index, T value)
{
    constexpr int FORM = HOW / 10 - LOCKSTEP_FORMS;
    u32 *lock = locks + index % LOCK_COUNT, ticket = 0;
    if constexpr (FORM == 0) { // the upper half counts tickets, and the lower those that have been served
        ticket = atomicAdd(lock, 1u << 16) >> 16;
        while (u16(*as_volatile(lock)) != ticket)
            ;
    } else if constexpr (FORM == 1) {
        while (atomicOr(lock, 1u))
            __nanosleep(1);
    } else {
        do {
            while (*as_volatile(lock))
                ;
        } while (atomicCAS(lock, 0u, 1u));
    }
    fence<HOW>();
    sums[index] = add(sums[index], value);
    if constexpr (FORM == 3)
        __syncwarp(1u << LANE);
    fence<HOW>();
    if constexpr (FORM == 0) {
        u32 alone = (ticket + 1) << 16 | ticket;
        if (atomicCAS(lock, alone, 0u) != alone)
            atomicAdd(lock, u16(ticket + 1) - ticket);
    } else if constexpr (FORM == 1) {
        atomicSub(lock, 1u);
    } else {
        *as_volatile(lock) = 0;
    }
}

template <int HOW, class T> HELPER void cuda_add(u32 *locks, T *sums, int index, T value)
{
    if constexpr (HOW / 10 < LOCKSTEP_FORMS)
        locked_add<HOW>(locks, sums, index, value);
    else
        independent_add<HOW>(locks, sums, index, value);
}

// The sender comes after those that wait, or on the other side of their branch.
template <int HOW> HELPER u32 hand_back(u32 *box, u32 value, int sender, bool waits)
{
    bool sends = RANK == sender;
    if (waits && !sends) {
        wait_for<HOW>(box, 1);
    } else if (HOW % 2 && sends) {
        box[1] = value;
        post<HOW>(box, 1);
    }
    u32 got = waits ? sends ? value : box[1] : 0;
    if (HOW % 2 == 0 && sends) {
        box[1] = value;
        post<HOW>(box, 1);
    }
    empty_box(box);
    return got;
}
