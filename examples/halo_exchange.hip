// Heat spreads along a ring that is split among MPI ranks. At each step neighbours exchange their edge cells.
//
//     hipcc halo_exchange.hip $(mpicxx --showme:compile) $(mpicxx --showme:link) -o halo_exchange
//     ROSEHIP_DEVICE=cpu mpirun -n 2 ./halo_exchange
//
// MPI is given device buffers directly. On the CPU they are ordinary memory; on a GPU that takes a CUDA-aware MPI.
#define OMPI_SKIP_MPICXX
#include <hip/hip_runtime.h>
#include <mpi.h>

#include <cstdio>
#include <vector>

constexpr int cells = 4096, steps = 50; // a rank's cells lie at 1 to `cells`, between copies of its neighbours' edges

static void check(hipError_t error)
{
    if (error != hipSuccess) {
        std::fprintf(stderr, "HIP error: %s\n", hipGetErrorString(error));
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

__host__ __device__ static int blend(int left, int middle, int right)
{
    return (left + 2 * middle + right) / 4;
}

__global__ void diffuse(const int *now, int *next)
{
    int i = 1 + blockIdx.x * blockDim.x + threadIdx.x;
    next[i] = blend(now[i - 1], now[i], now[i + 1]);
}

static void exchange(int *edge, int to, int *halo, int from)
{
    MPI_Sendrecv(edge, 1, MPI_INT, to, 0, halo, 1, MPI_INT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static std::vector<int> solve_part(const int *start, int rank, int ranks)
{
    int *now = nullptr, *next = nullptr, left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
    check(hipMalloc(&now, (cells + 2) * sizeof(int)));
    check(hipMalloc(&next, (cells + 2) * sizeof(int)));
    check(hipMemcpy(now + 1, start, cells * sizeof(int), hipMemcpyHostToDevice));
    for (int step = 0; step < steps; step++) {
        exchange(now + 1, left, now + cells + 1, right);
        exchange(now + cells, right, now, left);
        diffuse<<<cells / 256, 256>>>(now, next);
        check(hipDeviceSynchronize());
        std::swap(now, next);
    }
    std::vector<int> part(cells);
    check(hipMemcpy(part.data(), now + 1, cells * sizeof(int), hipMemcpyDeviceToHost));
    check(hipFree(now));
    check(hipFree(next));
    return part;
}

static std::vector<int> solve_whole(std::vector<int> ring)
{
    size_t size = ring.size();
    for (int step = 0; step < steps; step++) {
        std::vector<int> before = ring;
        for (size_t i = 0; i < size; i++)
            ring[i] = blend(before[(i + size - 1) % size], before[i], before[(i + 1) % size]);
    }
    return ring;
}

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape)
{
    int rank = 0, ranks = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    std::vector<int> ring(cells * ranks);
    for (size_t i = 0; i < ring.size(); i++)
        ring[i] = i * i % 1000003;
    std::vector<int> part = solve_part(&ring[rank * cells], rank, ranks), whole = solve_whole(ring);

    int wrong = !std::equal(part.begin(), part.end(), whole.begin() + rank * cells);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        std::printf("%s with %d ranks\n", wrong ? "FAILED" : "PASSED", ranks);
    MPI_Finalize();
    return wrong != 0;
}
