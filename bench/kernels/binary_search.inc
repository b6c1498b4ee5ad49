KERNEL void binary_search(int n, int size, GLOBAL const unsigned *sorted, GLOBAL const unsigned *keys,
                          GLOBAL int *places)
{
    int i = GLOBAL_X;
    if (i >= n)
        return;
    unsigned key = keys[i];
    int low = 0, high = size;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    places[i] = low;
}
