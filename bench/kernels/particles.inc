typedef struct {
    float x, y, z, vx, vy, vz, mass;
} Particle;

KERNEL void particles(int n, float dt, GLOBAL Particle *all)
{
    int i = GLOBAL_X;
    if (i >= n)
        return;
    Particle p = all[i];
    p.vz -= dt * p.mass;
    p.x += dt * p.vx;
    p.y += dt * p.vy;
    p.z += dt * p.vz;
    all[i] = p;
}
