KERNEL void collatz(int n, GLOBAL int *lengths)
{
    int i = GLOBAL_X;
    if (i >= n)
        return;
    int steps = 0;
    for (uint64 x = i + 1; x != 1; steps++) {
        if (x & 1)
            x = 3 * x + 1;
        else
            x >>= 1;
    }
    lengths[i] = steps;
}
