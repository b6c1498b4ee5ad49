#include "report.h"

#include <math.h>

/* The OpenMP loops are shown for scale, but run other code than the kernel's text. Shipped code is Rosehip's. */
static bool is_rival(const struct report *report, int k)
{
    return k > 0 && report->peers[k] != &openmp_peer && report->peers[k] != &shipped_peer;
}

static double least_of(double a, double b)
{
    return a > 0 && (a < b || b <= 0) ? a : b;
}

static void add(struct mean *mean, const char *name, double ours, double theirs)
{
    if (ours <= 0 || theirs <= 0)
        return;
    mean->logarithms += log(theirs / ours);
    if (theirs / ours > mean->most) {
        mean->most = theirs / ours;
        mean->best = name;
    }
    if (mean->count++ == 0 || theirs / ours < mean->least) {
        mean->least = theirs / ours;
        mean->worst = name;
    }
}

static bool is_headline(const struct benchmark *benchmark)
{
    for (int k = 0, seen = 0; suite[k] && seen < HEADLINE_KERNELS; seen += suite[k++]->kind == KERNEL)
        if (suite[k] == benchmark)
            return true;
    return false;
}

static void print_heading(struct report *report, enum benchmark_kind section, const char *title)
{
    if (report->section == section)
        return;
    report->section = section;
    printf("\n%-16s", title);
    for (int k = 0; k < report->peer_count; k++)
        printf(" %9s", report->peers[k]->name);
    printf("  speed-up");
    if (section == KERNEL) {
        printf("  %-23s| first launch:", "rate (of the best)");
        for (int k = 0; k < report->peer_count; k++)
            if (report->peers[k] != &openmp_peer)
                printf(" %7s", report->peers[k]->name);
    }
    putchar('\n');
}

/* Returns the faster rival's time. */
static double print_times(const struct report *report, const char *name, const struct figure *figures, double unit)
{
    double rival = 0;
    printf("%-16s", name);
    for (int k = 0; k < report->peer_count; k++) {
        if (figures[k].seconds > 0)
            printf(" %9.*f", figures[k].seconds < unit ? 4 : 2, figures[k].seconds / unit);
        else
            printf(" %9s", figures[k].failed ? "FAILED" : "-");
        if (is_rival(report, k))
            rival = least_of(figures[k].seconds, rival);
    }
    if (rival > 0 && figures[0].seconds > 0)
        printf("  %7.2fx", rival / figures[0].seconds);
    else
        printf("  %8s", "-");
    return rival;
}

static void print_rate(const struct report *report, const struct problem *problem, double seconds)
{
    char text[40] = "";
    bool streams = problem->bytes > 0;
    double rate = seconds > 0 ? (streams ? problem->bytes : problem->flops) / seconds : 0;
    double best = streams ? report->bandwidth : report->peak;
    if (rate > 0)
        snprintf(text, sizeof text, best > 0 ? "%7.1f %-7s (%.0f%%)" : "%7.1f %s", rate / 1e9,
                 streams ? "GB/s" : "GFLOP/s", 100 * rate / best);
    printf("  %-23s", text);
}

static void report_kernel(struct report *report, const struct benchmark *benchmark, const struct problem *problem,
                          const struct figure *figures)
{
    print_heading(report, KERNEL, "milliseconds");
    double rival = print_times(report, benchmark->name, figures, 1e-3), rival_first = 0;
    print_rate(report, problem, figures[0].seconds);
    printf("|%14s", "");
    for (int k = 0; k < report->peer_count; k++) {
        double theirs = k == 0 ? rival : figures[k].seconds;
        add(&report->all[k], benchmark->name, figures[0].seconds, theirs);
        if (is_headline(benchmark))
            add(&report->headline[k], benchmark->name, figures[0].seconds, theirs);
        if (is_rival(report, k))
            rival_first = least_of(figures[k].first, rival_first);
        if (report->peers[k] != &openmp_peer)
            printf(figures[k].seconds > 0 ? " %7.1f" : "       -", figures[k].first * 1e3);
    }
    add(&report->first_launch, benchmark->name, figures[0].first, rival_first);
}

/* Rosehip is measured against these, so its own figure is no part of them. */
static void report_probe(struct report *report, const struct problem *problem, const struct figure *figures)
{
    bool streams = problem->bytes > 0;
    int best = 0;
    for (int k = 1; k < report->peer_count; k++)
        if (figures[k].seconds > 0 && report->peers[k] != &shipped_peer &&
            (best == 0 || figures[k].seconds < figures[best].seconds))
            best = k;
    printf(streams ? "memory bandwidth: " : "single-precision FMA peak: ");
    if (best == 0) {
        printf("no peer measured it");
        return;
    }
    double rate = (streams ? problem->bytes : problem->flops) / figures[best].seconds;
    *(streams ? &report->bandwidth : &report->peak) = rate;
    printf("%.1f %s, by %s", rate / 1e9, streams ? "GB/s" : "GFLOP/s", report->peers[best]->name);
    if (figures[0].seconds > 0)
        printf("; rosehip reaches %.0f%% of it", 100 * figures[best].seconds / figures[0].seconds);
}

static void report_program(struct report *report, const char *name, const struct figure *figures)
{
    print_heading(report, WHOLE_PROGRAM, "milliseconds");
    print_times(report, name, figures, 1e-3);
    printf("\n%-16s", "resident MB");
    for (int k = 0; k < report->peer_count; k++)
        printf(figures[k].seconds > 0 ? " %9.0f" : "         -", (double)figures[k].resident / 1024);
}

void report_row(struct report *report, const struct benchmark *benchmark, int scale, const struct figure *figures)
{
    struct problem problem = benchmark->describe(scale);
    if (benchmark->kind == KERNEL) {
        report_kernel(report, benchmark, &problem, figures);
    } else if (benchmark->kind <= FMA_PROBE) {
        report_probe(report, &problem, figures);
    } else if (benchmark->kind == WHOLE_PROGRAM) {
        report_program(report, benchmark->name, figures);
    } else {
        print_heading(report, QUEUED_LAUNCHES, "microseconds");
        print_times(report, benchmark->name, figures, 1e-6);
    }
    putchar('\n');
    for (int k = 0; k < report->peer_count && report->csv; k++)
        if (figures[k].seconds > 0)
            fprintf(report->csv, "%s,%s,%d,%s,%.6g,%.6g\n", report->device, benchmark->name, scale,
                    report->peers[k]->name, figures[k].seconds, figures[k].first);
}

static void print_mean(const char *what, const char *rival, const struct mean *mean)
{
    if (mean->count > 0)
        printf("  %-14s against %-16s %6.2fx over %2d, least %.2fx (%s)\n", what, rival,
               exp(mean->logarithms / mean->count), mean->count, mean->least, mean->worst);
}

void report_means(const struct report *report)
{
    static const char *const faster = "the faster rival";
    printf("\nRosehip's speed-up, as geometric means:\n");
    for (int k = 1; k < report->peer_count; k++)
        print_mean("first four", report->peers[k]->name, &report->headline[k]);
    for (int k = 1; k < report->peer_count; k++)
        print_mean("all kernels", report->peers[k]->name, &report->all[k]);
    print_mean("all kernels", faster, &report->all[0]);
    print_mean("first launches", faster, &report->first_launch);
    for (const struct mean *mean = report->all + 1; mean < report->all + report->peer_count; mean++)
        if (report->peers[mean - report->all] == &shipped_peer && mean->count > 0)
            printf("Shipped code takes %.2f times as long as specialised code, and at most %.2f times (%s).\n",
                   exp(mean->logarithms / mean->count), mean->most, mean->best);
}
