/* How much of a kernel a multiprocessor keeps resident. A cooperative grid hangs if this says too much, so where the
 * chips differ it takes the lesser figure. */
#include "backend/amd/amd.h"
#include "format/gcn_image.h"
#include "util/words.h"

enum {
    SIMDS = 4,
    /* Of a SIMD before gfx10. From then on they never run out. */
    SCALAR_REGISTERS = 800,
    SCALAR_GRANULE = 16,
    TRAP_HANDLER_SCALARS = 16,
};

/* The vector registers of a SIMD, for each lane of the chip's usual wave. */
struct file {
    unsigned size, granule;
};

static struct file file_of(const struct rh_chip *chip)
{
    if (rh_word_matches(chip->name, "gfx90a gfx942 gfx950"))
        return (struct file){512, 8};
    if (rh_word_matches(chip->name, "gfx1100 gfx1101 gfx1151 gfx1200 gfx1201"))
        return (struct file){1536, 24};
    if (chip->major < 10)
        return (struct file){256, 4};
    return (struct file){1024, chip->major == 10 && chip->minor < 3 ? 8 : 16};
}

static unsigned shared_granule(const struct rh_chip *chip)
{
    return rh_word_matches(chip->name, "gfx950") ? 1280 : chip->major < 10 ? 512 : 1024;
}

unsigned rh_amd_most_waves(const struct rh_chip *chip)
{
    return SIMDS * (chip->major < 10 ? 8 : 16);
}

unsigned rh_amd_registers(const struct rh_chip *chip)
{
    return SIMDS * file_of(chip).size * chip->warp_size;
}

unsigned rh_amd_resident_waves(const struct rh_chip *chip, const struct rh_gcn_kernel *kernel)
{
    struct file file = file_of(chip);
    unsigned registers = RH_MAX(RH_MAX(kernel->vector_registers, kernel->accumulators), 1);
    unsigned taken = registers * RH_MAX(kernel->wave_size / chip->warp_size, 1);
    unsigned waves = file.size / file.granule / (unsigned)rh_divide_up(taken, file.granule);
    unsigned scalars = (unsigned)rh_align_up(kernel->scalar_registers, SCALAR_GRANULE) + TRAP_HANDLER_SCALARS;
    if (chip->major < 10)
        waves = RH_MIN(waves, SCALAR_REGISTERS / scalars);
    return RH_MIN(SIMDS * waves, rh_amd_most_waves(chip));
}

unsigned rh_amd_resident_workgroups(const struct rh_amd_gpu *gpu, const struct rh_gcn_kernel *kernel,
                                    unsigned work_items, size_t dynamic_shared)
{
    unsigned count = rh_amd_resident_waves(gpu->chip, kernel) / (unsigned)rh_divide_up(work_items, kernel->wave_size);
    unsigned granule = shared_granule(gpu->chip);
    uint64_t granules = rh_divide_up(kernel->shared_size + RH_MIN(dynamic_shared, UINT32_MAX), granule);
    return granules ? (unsigned)RH_MIN(count, gpu->shared_size / granule / granules) : count;
}
