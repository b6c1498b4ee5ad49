/* Times the suite on Rosehip and its peers. README.md gives the method. */
#include <ftw.h>
#include <getopt.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "data.h"
#include "report.h"
#include "worker.h"

static const char usage[] =
    "usage: rosehip-bench [OPTION...] [BENCHMARK...]\n"
    "  --device cpu|nvidia  default: ROSEHIP_DEVICE, or else the CPU and then the GPU if there is one\n"
    "  --peers A,B,...      from pocl, intel, openmp, nvcc and shipped, or none; default: all\n"
    "  --intel FOLDER       where Intel's OpenCL runtime is installed, if not system-wide\n"
    "  --scale N            multiplies the work, 1 to 32; default: 1 on up to 4 cores, 4 on more, 8 on a GPU\n"
    "  --rounds N           timings of each peer, of which the best counts; default: 5\n"
    "  --csv FILE           also writes the times there\n"
    "  --list               names the benchmarks\n";

static const struct peer *const peers[] = {&rosehip_peer, &pocl_peer,    &intel_peer, &openmp_peer,
                                           &nvcc_peer,    &shipped_peer, NULL};

struct options {
    const char *device, *peers, *intel_prefix;
    int scale, rounds;
    FILE *csv;
    char **names; /* ends with NULL */
};

struct run {
    const struct options *options;
    struct setting setting;
    struct worker workers[MAX_PEERS];
    struct report report;
    int scale;
    bool failed; /* Rosehip did */
};

static _Noreturn void refuse(const char *what, const char *text)
{
    fprintf(stderr, "rosehip-bench: %s %s\n%s", what, text, usage);
    exit(2);
}

static void note_failure(struct run *run, int k, int benchmark, const struct reply *reply, struct figure *figure)
{
    printf("%s failed %s: %s\n", run->workers[k].peer->name, suite[benchmark]->name, reply->text);
    *figure = (struct figure){.failed = true};
    run->failed |= k == 0 || run->workers[k].peer == &shipped_peer;
}

static bool takes_part(const struct worker *worker, int benchmark)
{
    if (suite[benchmark]->kind == GRAPH_REPLAYS)
        return worker->peer->replay;
    return worker->peer != &openmp_peer || suite[benchmark]->loop;
}

static void ask_all(struct run *run, enum command command, int benchmark, struct figure *figures)
{
    for (int k = 0; k < run->report.peer_count; k++) {
        struct worker *worker = &run->workers[k];
        if (figures[k].failed || !takes_part(worker, benchmark))
            continue;
        struct reply reply = worker->process ? (struct reply){.ok = true} : worker_start(worker, &run->setting);
        if (reply.ok)
            reply = worker_ask(worker, (struct request){command, benchmark, run->scale});
        if (!reply.ok)
            note_failure(run, k, benchmark, &reply, &figures[k]);
        else if (command == PREPARE)
            figures[k].first = reply.seconds;
        else if (command == TIME && (figures[k].seconds == 0 || reply.seconds < figures[k].seconds))
            figures[k].seconds = reply.seconds;
    }
}

static void time_launches(struct run *run, int benchmark, struct figure *figures)
{
    ask_all(run, PREPARE, benchmark, figures);
    ask_all(run, WARM_UP, benchmark, figures);
    for (int round = 0; round < run->options->rounds; round++)
        ask_all(run, TIME, benchmark, figures);
    ask_all(run, FINISH, benchmark, figures);
    for (int k = 0; k < run->report.peer_count; k++)
        figures[k].first = figures[k].first > figures[k].seconds ? figures[k].first - figures[k].seconds : 0;
}

/* From the start of a process to its end. Round 0 only fills the cache. */
static void time_programs(struct run *run, int benchmark, struct figure *figures)
{
    for (int round = 0; round <= run->options->rounds; round++)
        for (int k = 0; k < run->report.peer_count; k++) {
            struct worker worker = {.peer = run->workers[k].peer};
            if (figures[k].failed)
                continue;
            double start = seconds_now();
            struct reply reply = worker_start(&worker, &run->setting);
            if (reply.ok)
                reply = worker_ask(&worker, (struct request){PREPARE, benchmark, run->scale});
            worker_end(&worker);
            double seconds = seconds_now() - start;
            if (!reply.ok)
                note_failure(run, k, benchmark, &reply, &figures[k]);
            else if (round == 1 || (round > 1 && seconds < figures[k].seconds))
                figures[k] = (struct figure){.seconds = seconds, .resident = reply.resident};
        }
}

static void run_benchmark(struct run *run, int benchmark)
{
    struct figure figures[MAX_PEERS] = {0};
    if (!data_create(suite[benchmark], run->scale, run->setting.data_file)) {
        printf("%s: %s\n", suite[benchmark]->name, peer_failure());
        run->failed = true;
        return;
    }
    if (suite[benchmark]->kind == WHOLE_PROGRAM)
        time_programs(run, benchmark, figures);
    else
        time_launches(run, benchmark, figures);
    report_row(&run->report, suite[benchmark], run->scale, figures);
}

static bool in_list(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ',') && (at[length] == ',' || !at[length]))
            return true;
    return false;
}

/* Returns whether Rosehip has the device. */
static bool start_peers(struct run *run, bool gpu)
{
    for (int k = 0; peers[k]; k++) {
        bool chosen = !run->options->peers || in_list(run->options->peers, peers[k]->name);
        if (k > 0 && (!chosen || (peers[k] != &shipped_peer && gpu != (peers[k] == &nvcc_peer))))
            continue;
        struct worker worker = {.peer = peers[k]};
        struct reply reply = worker_start(&worker, &run->setting);
        printf("%-8s %s%s\n", peers[k]->name, reply.ok ? "" : "absent: ", reply.text);
        if (k == 0 && !reply.ok)
            return false;
        if (reply.ok) {
            run->workers[run->report.peer_count] = worker;
            run->report.peers[run->report.peer_count++] = peers[k];
        }
    }
    return true;
}

static bool is_chosen(const struct options *options, const struct benchmark *benchmark)
{
    for (char **name = options->names; *name; name++)
        if (strcmp(*name, benchmark->name) == 0)
            return true;
    return !options->names[0];
}

static int default_scale(bool gpu)
{
    cpu_set_t cores;
    return gpu ? 8 : sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) <= 4 ? 1 : 4;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

/* Returns false if Rosehip failed anything, or lacks a device that is `required`. */
static bool run_device(const struct options *options, const char *device, bool required)
{
    char cache[] = "/tmp/rosehip-bench-XXXXXX";
    bool gpu = strcmp(device, "nvidia") == 0;
    struct run run = {options,
                      {device, mkdtemp(cache), options->intel_prefix, memfd_create("bench", MFD_CLOEXEC)},
                      .report = {device, .csv = options->csv, .section = BANDWIDTH_PROBE},
                      .scale = options->scale ? options->scale : default_scale(gpu)};
    if (!run.setting.cache || run.setting.data_file < 0)
        refuse("cannot make", "temporary files");
    printf("== %s, scale %d ==\n", device, run.scale);
    bool present = start_peers(&run, gpu);
    for (int k = 0; present && suite[k]; k++)
        if (is_chosen(options, suite[k]))
            run_benchmark(&run, k);
    if (present && run.report.peer_count > 1)
        report_means(&run.report);
    putchar('\n');
    for (int k = 0; k < run.report.peer_count; k++)
        worker_end(&run.workers[k]);
    close(run.setting.data_file);
    nftw(cache, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return present ? !run.failed : !required;
}

static const struct peer *find_peer(const char *name, size_t length)
{
    for (int k = 0; peers[k]; k++)
        if (strlen(peers[k]->name) == length && strncmp(peers[k]->name, name, length) == 0)
            return peers[k];
    refuse("no such peer:", name);
}

static void check_names(const struct options *options)
{
    for (const char *at = options->peers; at && *at && strcmp(at, "none") != 0; at += *at == ',') {
        find_peer(at, strcspn(at, ","));
        at += strcspn(at, ",");
    }
    for (char **name = options->names; *name; name++) {
        int k = 0;
        while (suite[k] && strcmp(suite[k]->name, *name) != 0)
            k++;
        if (!suite[k])
            refuse("no such benchmark:", *name);
    }
    if (options->device && strcmp(options->device, "cpu") != 0 && strcmp(options->device, "nvidia") != 0)
        refuse("no such device:", options->device);
}

static int parse_count(const char *text, int most)
{
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > most)
        refuse("out of range:", text);
    return (int)count;
}

static void apply_option(struct options *options, int letter)
{
    switch (letter) {
    case 'd':
        options->device = optarg;
        break;
    case 'p':
        options->peers = optarg;
        break;
    case 'i':
        options->intel_prefix = optarg;
        break;
    case 's':
        options->scale = parse_count(optarg, MAX_SCALE);
        break;
    case 'r':
        options->rounds = parse_count(optarg, 1000);
        break;
    case 'c':
        if (!(options->csv = fopen(optarg, "we")))
            refuse("cannot write", optarg);
        fputs("device,benchmark,scale,peer,seconds,first_launch_seconds\n", options->csv);
        break;
    case 'l':
        for (int k = 0; suite[k]; k++)
            puts(suite[k]->name);
        exit(0);
    case 'w':
        exit(worker_serve(find_peer(optarg, strlen(optarg))));
    default:
        fputs(usage, letter == 'h' ? stdout : stderr);
        exit(letter == 'h' ? 0 : 2);
    }
}

int main(int argc, char **argv)
{
    static const struct option known[] = {
        {"device", required_argument, NULL, 'd'}, {"peers", required_argument, NULL, 'p'},
        {"intel", required_argument, NULL, 'i'},  {"scale", required_argument, NULL, 's'},
        {"rounds", required_argument, NULL, 'r'}, {"csv", required_argument, NULL, 'c'},
        {"list", no_argument, NULL, 'l'},         {"worker", required_argument, NULL, 'w'},
        {"help", no_argument, NULL, 'h'},         {NULL, 0, NULL, 0},
    };
    const char *device = getenv("ROSEHIP_DEVICE");
    struct options options = {.device = device && *device && strcmp(device, "all") != 0 ? device : NULL, .rounds = 5};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;)
        apply_option(&options, letter);
    options.names = argv + optind;
    check_names(&options);

    setvbuf(stdout, NULL, _IOLBF, 0);
    bool passed = run_device(&options, options.device ? options.device : "cpu", true);
    if (!options.device)
        passed &= run_device(&options, "nvidia", false);
    if (options.csv)
        passed &= fclose(options.csv) == 0;
    return !passed;
}
