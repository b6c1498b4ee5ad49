// Each atom's energy over a list of neighbours, within a cut-off.
KERNEL void lennard_jones(int n, int count, GLOBAL const int *neighbours, GLOBAL const double *positions,
                          GLOBAL double *energies)
{
    int i = GLOBAL_X;
    if (i >= n)
        return;
    double x = positions[3 * i], y = positions[3 * i + 1], z = positions[3 * i + 2], energy = 0;
    for (int k = 0; k < count; k++) {
        int j = neighbours[k * n + i];
        double dx = positions[3 * j] - x, dy = positions[3 * j + 1] - y, dz = positions[3 * j + 2] - z;
        double squared = dx * dx + dy * dy + dz * dz;
        if (squared < 0.6) {
            double inverse = 1 / (squared + 0.5), sixth = inverse * inverse * inverse;
            energy += 4 * sixth * (sixth - 1);
        }
    }
    energies[i] = energy;
}
