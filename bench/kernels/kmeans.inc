// The nearest centre to each point. Points are stored one dimension after another.
KERNEL void kmeans(int n, int dimensions, int clusters, GLOBAL const float *points, GLOBAL const float *centres,
                   GLOBAL int *nearest)
{
    int i = GLOBAL_X;
    if (i >= n)
        return;
    float least = 1e30f;
    int best = 0;
    for (int c = 0; c < clusters; c++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
            float gap = points[d * n + i] - centres[c * dimensions + d];
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    nearest[i] = best;
}
