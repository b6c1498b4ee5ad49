/* Plays random programs to the race check's run-time side, as instrumented code and the CPU's back end would, and
 * holds it against model.c. Every report must be of a true race between the two accesses that it names, and a program's
 * first race must be reported. Most accesses that would race are left out, so that one comes late or not at all.
 *
 * usage: fuzz-races COUNT [FIRST-SEED] */
#include <stdio.h>
#include <stdlib.h>

#include "check/run.h"
#include "core/module/module.h"
#include "format/code_object.h"
#include "model.h"

enum { ACCESS_SITES = 16, ARRIVE = ACCESS_SITES, DEPART, WARP_SYNC, FIRST_TARGET, SITES = FIRST_TARGET + GLOBALS };
enum { LARGE_GRID = 1 << 20 }; /* of which few blocks run, but which soon uses up an era's ticks */
enum { MOST_LANES = 64, MOST_MEMBERS = 4, MOST_FAULTS = 4096 };

static uint64_t seed, random_state;

static struct program {
    struct rh_check_region *regions[GLOBALS];
    char *starts[MEMORIES];
    int sizes[MEMORIES];
    struct rh_check_stream streams[STREAMS];
    int known[STREAMS][STREAMS], awaited[STREAMS];
    int stream_count, rarity; /* one racing access in so many is kept */
    bool has_raced;
} program;

static int command_count;
static struct rh_check_fault faults[MOST_FAULTS];
static size_t fault_count;

/* How often each thing was reached. */
static struct {
    uint64_t accesses, races, lane_races, planes, plane_races, bundles, lists, awaits, quick;
} seen;

// NOLINTNEXTLINE(*reserved-identifier,cert-dcl*,misc-use-internal-linkage): the linker's name
uint64_t __wrap_rh_check_record(const struct rh_check_fault *fault)
{
    if (fault_count < MOST_FAULTS)
        faults[fault_count++] = *fault;
    return 1;
}

static void require(bool condition, const char *problem)
{
    if (condition)
        return;
    fprintf(stderr, "seed %llu, access %llu: %s\n", (unsigned long long)seed, (unsigned long long)seen.accesses,
            problem);
    _Exit(1);
}

static uint64_t random_bits(void)
{
    uint64_t bits = random_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static int below(int limit)
{
    return (int)(random_bits() % limit);
}

static bool one_in(int count)
{
    return !below(count);
}

#define ONE_OF(...) ((const int[]){__VA_ARGS__}[below(RH_COUNT(((const int[]){__VA_ARGS__})))])

struct accusation {
    const struct rh_check_fault *fault;
    const struct deed *deed;
};

static bool is_party(const struct deed *deed, const struct rh_check_party *party)
{
    return deed->place == party->place && deed->writes == (strcmp(party->action, "read") != 0) &&
           (party->has_no_thread || ((int)party->block[0] == deed->block && (int)party->thread[0] == deed->thread));
}

static bool is_other(const struct deed *other, const void *context)
{
    const struct accusation *accusation = context;
    return is_party(other, &accusation->fault->other) &&
           model_compare(other, accusation->deed) ==
               (accusation->fault->kind == RH_CHECK_LANE_RACE ? BETWEEN_LANES : BETWEEN_OTHERS);
}

/* Adds the deeds to the model, unless they race and the dice say no. */
static bool admit(const struct deed *deeds, int count, enum verdict *worst)
{
    size_t before = model_count();
    bool may_race = one_in(program.rarity);
    *worst = FINE;
    for (int i = 0; i < count && (may_race || !*worst); i++) {
        enum verdict verdict = model_judge(&deeds[i]);
        *worst = RH_MAX(*worst, verdict);
        model_add(&deeds[i]);
    }
    if (*worst && !may_race)
        model_undo(before);
    return !*worst || may_race;
}

static void weigh_reports(const struct deed *deeds, int count, enum verdict expected)
{
    enum verdict found = FINE;
    for (const struct rh_check_fault *fault = faults; fault < faults + fault_count; fault++) {
        require(RH_CHECKS_RACES >> fault->kind & 1, "a report of something other than a race");
        bool is_true = false;
        for (const struct deed *deed = deeds; deed < deeds + count; deed++)
            is_true |= is_party(deed, &fault->party) &&
                       rh_check_lies_in(fault->memory.offset, 1, deed->offset, deed->size) &&
                       model_has(deed->memory, (int)fault->memory.offset, is_other, &(struct accusation){fault, deed});
        require(is_true, "a report of two accesses that do not race");
        found = RH_MAX(found, fault->kind == RH_CHECK_LANE_RACE ? BETWEEN_LANES : BETWEEN_OTHERS);
        seen.plane_races += fault->other.has_no_thread;
    }
    require(program.has_raced || found == expected,
            found ? "a race between lanes hid a worse one" : "a race was missed");
    seen.accesses++;
    seen.races += expected == BETWEEN_OTHERS;
    seen.lane_races += expected == BETWEEN_LANES;
    program.has_raced |= expected != FINE;
    fault_count = 0;
}

/* Where each site's lanes are. Sites share these, so that a thread often comes back to its own bytes. */
struct habit {
    int memory, start, stride, group, group_stride, block_stride;
};

struct launch {
    struct {
        struct rh_check_table table;
        struct rh_check_site sites[SITES];
        struct rh_check_location locations[ACCESS_SITES];
        struct rh_check_variable variable;
        char text[8];
    } image;
    struct rh_check_kernel *kernel;
    struct habit habits[ACCESS_SITES];
    unsigned written; /* a bit for each memory that it may write */
    int warp_size, warps, blocks;
    struct rh_cpu_block block;
    struct deed deed;
};

static struct habit random_habit(const struct launch *launch, int size, bool writes)
{
    struct habit habit = {.memory = below(MEMORIES), .group = launch->warp_size >> ONE_OF(0, 0, 0, 1, 2, 3)};
    while (writes && !(launch->written >> habit.memory & 1))
        habit.memory = below(MEMORIES);
    habit.stride =
        size * ONE_OF(1, 1, 1, 1, 1, 2, 3, 7, 16, 20, 0, 0, 0, -1, -2) + ONE_OF(0, 0, 0, 0, 0, 0, 0, 0, 1, 4);
    habit.group_stride = one_in(2) ? habit.group * habit.stride : size * ONE_OF(0, 1, 1, 16, 33, 100);
    if (one_in(6)) { /* a transposition */
        habit.stride = size * ONE_OF(9, 17, 33);
        habit.group_stride = size;
    }
    habit.block_stride =
        one_in(4) ? size * below(20) : habit.group_stride * launch->warps * launch->warp_size / habit.group;
    habit.start = one_in(2) && habit.stride >= 0 ? 0 : below(program.sizes[habit.memory] / size + 1) * size;
    return habit;
}

static void make_sites(struct launch *launch)
{
    struct rh_check_site *sites = launch->image.sites;
    bool has_atomics = one_in(3), is_traced = !one_in(3);
    for (int i = 0, members; i < ACCESS_SITES; i += members) {
        struct rh_check_site site = {.action = one_in(2) ? RH_ACTION_READ : RH_ACTION_WRITE, .location = i};
        int like = i && !one_in(3) ? below(i) : -1, size = ONE_OF(1, 2, 3, 4, 4, 4, 4, 8, 8, 12, 16, 80);
        size = like < 0 ? size : (int)sites[like].size;
        if (has_atomics && one_in(3)) {
            site.action = ONE_OF(RH_ACTION_READ, RH_ACTION_UPDATE, RH_ACTION_UPDATE);
            site.manner = RH_MANNER_ATOMIC;
        }
        bool writes = site.action != RH_ACTION_READ;
        members = !site.manner && size <= 8 && one_in(4) ? 2 + below(MOST_MEMBERS - 1) : 1;
        members = RH_MIN(members, ACCESS_SITES - i);
        struct habit habit = like >= 0 && (!writes || launch->written >> launch->habits[like].memory & 1)
                                 ? launch->habits[like]
                                 : random_habit(launch, size * members, writes);
        habit.start += size * ONE_OF(0, 0, 0, 1, -1);
        site.size = size;
        site.alignment =
            habit.start % 4 || habit.stride % 4 || habit.group_stride % 4 || habit.block_stride % 4 || size % 4 ? 1 : 4;
        site.has_value = site.action == RH_ACTION_WRITE && size <= 8;
        site.is_untraced = writes && !is_traced;
        site.bundle_size = members > 1 ? members * size : 0;
        site.leader = i;
        for (int member = 0, descends = one_in(2); member < members; member++) {
            site.bundle_offset = size * (descends ? members - 1 - member : member);
            site.ends_bundle = members > 1 && member + 1 == members;
            sites[i + member] = site;
            launch->habits[i + member] = habit;
        }
    }
    sites[ARRIVE].action = RH_ACTION_ARRIVE;
    sites[DEPART].action = RH_ACTION_DEPART;
    sites[WARP_SYNC].action = RH_ACTION_WARP_SYNC;
    for (int i = 0; i < GLOBALS; i++)
        sites[FIRST_TARGET + i] =
            (struct rh_check_site){.action = RH_ACTION_TARGET, .base = RH_BASE_ARGUMENT, .extent = i * sizeof(char *)};
}

static uint64_t random_lanes(int warp_size)
{
    uint64_t all = UINT64_MAX >> (MOST_LANES - warp_size), bits = random_bits();
    const uint64_t choices[] = {1,
                                1,
                                all,
                                all,
                                all,
                                all,
                                bits,
                                all >> below(warp_size),
                                all << below(warp_size),
                                UINT64_C(1) << below(warp_size),
                                bits & random_bits() & random_bits()};
    return choices[below(RH_COUNT(choices))] & all;
}

/* No byte gets the value that it has, or that another lane gives it, since such stores do not race. */
static void choose_values(const uintptr_t *addresses, uint64_t lanes, int size, char *values)
{
    EACH_LANE (lane, lanes)
        for (int i = 0; i < size; i++)
            values[lane * rh_check_value_size(size) + i] = (char)(((const char *)addresses[lane])[i] + 1 + lane);
}

static void call_checker(struct launch *launch, int number, uint64_t lanes, const int *offsets, int manner)
{
    const struct rh_check_site *site = &launch->image.sites[number];
    const struct habit *habit = &launch->habits[number];
    uint32_t thread = launch->deed.warp * launch->warp_size;
    uintptr_t addresses[MOST_LANES], starts[MOST_LANES];
    char values[MOST_LANES * sizeof(uint64_t)];
    for (int lane = 0; lane < launch->warp_size; lane++)
        addresses[lane] =
            (uintptr_t)program.starts[habit->memory] + offsets[lane] + (site->bundle_size ? site->bundle_offset : 0);
    for (int lane = 0; lane < launch->warp_size; lane += habit->group)
        starts[lane / habit->group] = addresses[lane];
    if (site->has_value)
        choose_values(addresses, lanes, (int)site->size, values);
    const char *given = site->has_value ? values : NULL;
    if (manner == 0) {
        rh_check_access(&launch->block, number, thread, lanes, starts, habit->stride * 256 + habit->group, 0, given);
    } else if (manner == 1) {
        rh_check_access(&launch->block, number, thread, lanes, addresses, 1, 0, given);
    } else {
        EACH_LANE (lane, lanes) {
            uint64_t value = 0;
            if (given)
                memcpy(&value, given + lane * rh_check_value_size(site->size), site->size);
            rh_check_lane_access(&launch->block, number, thread + lane, addresses[lane], 0, value);
        }
    }
    const struct rh_check_probe *probe = &launch->block.checker->probes[number];
    seen.planes += probe->plane.numbers != NULL;
    seen.quick += probe->pattern != 0;
    seen.bundles += probe->claimed != 0;
}

static void play_access(struct launch *launch, int leader, int shift)
{
    const struct rh_check_site *site = &launch->image.sites[leader];
    const struct habit *habit = &launch->habits[leader];
    int whole = site->bundle_size ? site->bundle_size : (int)site->size, members = whole / (int)site->size;
    int offsets[MOST_LANES], manner = ONE_OF(0, 0, 0, 0, 1, 1, 2), count = 0;
    uint64_t lanes = random_lanes(launch->warp_size);
    bool is_scattered = manner && one_in(3);
    for (int lane = 0; lane < launch->warp_size; lane++) {
        int thread = launch->deed.warp * launch->warp_size + lane;
        offsets[lane] = habit->start + shift * whole + launch->deed.block * habit->block_stride +
                        thread / habit->group * habit->group_stride + thread % habit->group * habit->stride +
                        (is_scattered ? below(12) * whole : 0);
        if (offsets[lane] < 0 || offsets[lane] + whole > program.sizes[habit->memory])
            lanes &= ~(UINT64_C(1) << lane);
    }
    static struct deed deeds[MOST_MEMBERS * MOST_LANES];
    for (int member = 0; member < members; member++)
        EACH_LANE (lane, lanes) {
            struct deed *deed = &deeds[count++];
            *deed = launch->deed;
            deed->thread = deed->warp * launch->warp_size + (int)lane;
            deed->writes = site->action != RH_ACTION_READ;
            deed->is_atomic = site->manner == RH_MANNER_ATOMIC;
            deed->place = &launch->kernel->places[site->location];
            deed->memory = habit->memory;
            deed->offset = offsets[lane] + (members > 1 ? site[member].bundle_offset : 0);
            deed->size = (int)site->size;
        }
    enum verdict verdict;
    if (!lanes || !admit(deeds, count, &verdict))
        return;
    for (int member = 0; member < members; member++)
        call_checker(launch, leader + member, lanes, offsets, manner);
    require(!launch->block.checker->views[false].hold.low, "a lock was kept");
    weigh_reports(deeds, count, verdict);
}

static void sync_warp(struct launch *launch, int site, int warp)
{
    rh_check_sync(&launch->block, site, warp * launch->warp_size, UINT64_MAX >> (MOST_LANES - launch->warp_size));
}

/* All warps run much the same code. */
static void play_phase(struct launch *launch, uint64_t code)
{
    int first = below(launch->warps);
    for (int turn = 0; turn < launch->warps; turn++) {
        launch->deed.warp = (first + turn) % launch->warps;
        launch->deed.time = 0;
        for (uint64_t left = code; left; left >>= 8) {
            if (left % 256 >= 224 && rh_check_has_action(launch->kernel, RH_ACTION_WARP_SYNC)) {
                sync_warp(launch, WARP_SYNC, launch->deed.warp);
                launch->deed.time++;
            }
            int site = one_in(8) ? below(ACCESS_SITES) : (int)(left % ACCESS_SITES);
            for (int trip = 0, trips = ONE_OF(1, 1, 1, 3); trip < trips; trip++)
                play_access(launch, (int)launch->image.sites[site].leader, trip);
        }
    }
}

static void play_blocks(struct launch *launch, struct rh_check_run *run)
{
    int phases = rh_check_has_action(launch->kernel, RH_ACTION_ARRIVE) ? 2 + below(2) : 1;
    uint64_t codes[3];
    for (size_t i = 0; i < RH_COUNT(codes); i++)
        codes[i] = random_bits() >> 8 * below(8);
    for (int turn = 0, first = below(launch->blocks); turn < launch->blocks; turn++) {
        launch->block.block_id[0] = launch->deed.block = (first + turn) % launch->blocks;
        require((program.starts[SHARED] = rh_check_begin_block(run, &launch->block)), "no memory");
        model_clear(SHARED);
        for (launch->deed.phase = 0; launch->deed.phase < phases; launch->deed.phase++) {
            for (int i = 0; launch->deed.phase && i < 2 * launch->warps; i++)
                sync_warp(launch, i < launch->warps ? ARRIVE : DEPART, i % launch->warps);
            play_phase(launch, codes[launch->deed.phase]);
        }
        rh_check_leave_block(&launch->block, true);
        if (one_in(4)) /* as if another worker ran the next */
            rh_check_release_block(&launch->block);
    }
    rh_check_release_block(&launch->block);
}

static void play_launch(struct deed deed)
{
    struct launch launch = {.written = below(1 << GLOBALS) | 1 << SHARED,
                            .warp_size = ONE_OF(32, 32, 64),
                            .warps = 1 + below(3),
                            .blocks = 1 + below(3),
                            .deed = deed};
    uint32_t threads = launch.warps * launch.warp_size;
    make_sites(&launch);
    launch.image.table =
        (struct rh_check_table){.site_count = SITES,
                                .location_count = ACCESS_SITES,
                                .variable_count = 1,
                                .text_size = sizeof launch.image.text,
                                .actions = one_in(2) << RH_ACTION_ARRIVE | one_in(2) << RH_ACTION_WARP_SYNC};
    launch.image.variable.size = program.sizes[SHARED];
    launch.kernel = rh_check_kernel_create("random", &launch.image.table,
                                           &(struct rh_cpu_header){.width = launch.warp_size}, NULL, 0);
    require(launch.kernel, "no memory");
    char *arguments[GLOBALS];
    for (int i = 0; i < GLOBALS; i++)
        arguments[i] = launch.written >> i & 1 ? program.starts[i] : NULL;
    struct rh_object_kernel object = {.arguments = &(struct rh_object_argument){.size = sizeof arguments}};
    struct rh_command command = {.kind = RH_COMMAND_LAUNCH,
                                 .launch = {.function = &(struct rh_function){.kernel = &object},
                                            .arguments = arguments,
                                            .argument_size = sizeof arguments,
                                            .grid = {one_in(8) ? LARGE_GRID : launch.blocks, 1, 1},
                                            .block = {threads, 1, 1},
                                            .is_alone = program.stream_count == 1}};
    launch.block = (struct rh_cpu_block){.arguments = arguments,
                                         .block_dim = {threads, 1, 1},
                                         .grid_dim = {launch.blocks, 1, 1},
                                         .threads = threads,
                                         .shared_size = program.sizes[SHARED]};
    struct rh_check_ticket ticket;
    rh_check_ticket_init(&ticket, &program.streams[deed.stream], &command);
    struct rh_check_run *run = rh_check_begin(&ticket, &command, launch.kernel);
    require(run, "no memory");
    play_blocks(&launch, run);
    rh_check_end(run, false);
}

static void play_copy(struct deed deed)
{
    static char host[MOST_BYTES];
    deed.memory = below(GLOBALS);
    deed.offset = below(program.sizes[deed.memory]);
    int most = ONE_OF(8, 300);
    deed.size = 1 + below(RH_MIN(program.sizes[deed.memory] - deed.offset, most));
    deed.writes = one_in(2);
    char *device = program.starts[deed.memory] + deed.offset;
    for (int i = 0; i < deed.size; i++)
        host[i] = (char)(device[i] + 1);
    struct rh_command command = {.kind = RH_COMMAND_COPY,
                                 .copy = {.to.address = deed.writes ? device : host,
                                          .from.address = deed.writes ? host : device,
                                          .extent = {deed.size, 1, 1}}};
    static struct rh_check_place place;
    deed.place = &place;
    enum verdict verdict;
    if (!admit(&deed, 1, &verdict))
        return;
    struct rh_check_ticket ticket;
    rh_check_ticket_init(&ticket, &program.streams[deed.stream], &command);
    ticket.place = &place;
    struct rh_check_run *run = rh_check_begin(&ticket, &command, NULL);
    require(run, "no memory");
    rh_check_end(run, false);
    weigh_reports(&deed, 1, verdict);
}

static void learn(int *later, const int *earlier)
{
    for (int i = 0; i < STREAMS; i++)
        later[i] = RH_MAX(later[i], earlier[i]);
}

static bool is_atomic(const struct deed *deed, const void *context)
{
    (void)context;
    return deed->is_atomic;
}

static bool is_unawaited(const struct deed *deed, const void *host_writes)
{
    return !deed->is_atomic && deed->command > program.awaited[deed->stream] &&
           (deed->writes || *(const bool *)host_writes);
}

static bool is_unawaited_party(const struct deed *deed, const void *party)
{
    return is_unawaited(deed, &(bool){true}) && is_party(deed, party);
}

static void ask_as_host(void)
{
    int memory = below(GLOBALS), offset = below(program.sizes[memory]);
    bool writes = one_in(2);
    struct rh_check_party party;
    if (!program.regions[memory]->is_host_visible || program.has_raced || model_has(memory, offset, is_atomic, NULL))
        return;
    bool is_found =
        rh_check_find_unawaited(program.regions[memory], (uintptr_t)program.starts[memory] + offset, 1, writes, &party);
    require(is_found == model_has(memory, offset, is_unawaited, &writes), "wrong about what the host has waited for");
    require(!is_found || model_has(memory, offset, is_unawaited_party, &party), "wrong about whom the host races with");
    seen.awaits += is_found;
}

static void play_command(void)
{
    int stream = below(program.stream_count), other = below(program.stream_count), *known = program.known[stream];
    if (one_in(4)) {
        rh_check_follow(&program.streams[stream].clock, &program.streams[other].clock);
        learn(known, program.known[other]);
    } else if (one_in(5)) {
        rh_check_follow(NULL, &program.streams[other].clock);
        learn(program.awaited, program.known[other]);
    }
    struct deed deed = {.command = ++command_count, .stream = stream};
    learn(deed.known, known);
    learn(deed.known, program.awaited);
    uint64_t before = seen.accesses;
    bool is_copy = one_in(4);
    (is_copy ? play_copy : play_launch)(deed);
    if (is_copy && seen.accesses == before)
        return;
    learn(known, deed.known);
    known[stream] = deed.command;
    for (int i = 0; i < 8; i++)
        ask_as_host();
}

static void play_program(void)
{
    random_state = seed << 32;
    program = (struct program){.stream_count = ONE_OF(1, STREAMS, STREAMS), .rarity = ONE_OF(3, 20, 100, 1000)};
    model_undo(0);
    for (int i = 0; i < MEMORIES; i++) {
        model_clear(i);
        program.sizes[i] = ONE_OF(100, 700, 700, 2100, MOST_BYTES) - below(8);
    }
    for (int i = 0; i < GLOBALS; i++) {
        struct rh_check_region *region = program.regions[i] = rh_check_arena_take(program.sizes[i], true, one_in(2));
        require(region, "no memory");
        region->is_host_visible = one_in(2);
        rh_check_region_begin(region, program.sizes[i], true);
        program.starts[i] = (char *)region->start;
    }
    for (int i = 0; i < STREAMS; i++)
        rh_check_stream_init(&program.streams[i]);
    for (int left = 1 + below(7); left; left--)
        play_command();
    for (int i = 0; i < STREAMS; i++)
        rh_check_follow(NULL, &program.streams[i].clock);
    for (int i = 0; i < GLOBALS; i++) {
        seen.lists += program.regions[i]->cells.has_lists;
        rh_check_arena_give_back(program.regions[i]);
    }
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3) {
        fputs("usage: fuzz-races COUNT [FIRST-SEED]\n", stderr);
        return 2;
    }
    uint64_t count = strtoull(argv[1], NULL, 10), first = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    require(rh_check_arena_init(), "no memory");
    rh_check_kinds = RH_CHECKS_RACES;
    for (seed = first; seed < first + count; seed++)
        play_program();
    rh_check_kinds = 0;
    const struct {
        const char *name;
        uint64_t count;
    } totals[] = {{"accesses", seen.accesses},
                  {"races", seen.races},
                  {"races between lanes", seen.lane_races},
                  {"reads in planes", seen.planes},
                  {"races with those", seen.plane_races},
                  {"bundles", seen.bundles},
                  {"calls with a short way", seen.quick},
                  {"regions with lists", seen.lists},
                  {"races with the host", seen.awaits}};
    for (size_t i = 0; i < RH_COUNT(totals); i++) {
        printf("%llu %s\n", (unsigned long long)totals[i].count, totals[i].name);
        require(totals[i].count || count < 100, "there should have been some of those");
    }
}
