// MurmurHash3's 32-bit mixing, over a run of counters.
KERNEL void hash(int n, int rounds, GLOBAL const unsigned *seeds, GLOBAL unsigned *out)
{
    int i = GLOBAL_X;
    if (i >= n)
        return;
    unsigned h = seeds[i];
    for (int r = 0; r < rounds; r++) {
        unsigned k = (unsigned)(i + r) * 0xcc9e2d51u;
        h ^= (k << 15 | k >> 17) * 0x1b873593u;
        h = (h << 13 | h >> 19) * 5 + 0xe6546b64u;
    }
    out[i] = h ^ h >> 16;
}
