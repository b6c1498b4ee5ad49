/* Kernels that count, sort and move entries. */
#include "libraries/sparse/entries.h"

RH_PLAIN_KERNEL add_runs(const rh_scan scan)
{
    RH_EACH_X (run, (scan.count + RH_SCAN_RUN - 1) / RH_SCAN_RUN) {
        i64 sum = 0;
        for (i64 i = run * RH_SCAN_RUN; i < rh_least(scan.count, (run + 1) * RH_SCAN_RUN); i++)
            sum += scan.numbers[i];
        scan.sums[run] = sum;
    }
}

RH_PLAIN_KERNEL scan_runs(const rh_scan scan)
{
    RH_EACH_X (run, (scan.count + RH_SCAN_RUN - 1) / RH_SCAN_RUN) {
        i64 sum = scan.sums ? scan.sums[run] : 0;
        for (i64 i = run * RH_SCAN_RUN; i < rh_least(scan.count, (run + 1) * RH_SCAN_RUN); i++) {
            i64 number = scan.numbers[i];
            scan.numbers[i] = sum;
            sum += number;
        }
    }
}

/* Counts the entries of each row. If `to` has room for them, it puts them in their rows too, in any order. */
RH_PLAIN_KERNEL deal_entries(const rh_layout work)
{
    RH_EACH_X (n, rh_slots(&work.from)) {
        Entry entry = entry_at(work.from, n);
        if (entry.column < 0)
            continue;
        i64 k = add_atomically(&work.counts[entry.row], 1);
        if (work.to.places) {
            k += start_of(work.to, entry.row);
            set_index(work.to.minor, k, entry.column);
            work.to.places[k] = entry.slot;
        }
    }
}

/* Equal columns go by their places, which makes the sort stable. */
RH_DEVICE bool is_out_of_order(const rh_matrix &a, i64 k, i64 later)
{
    i64 first = column_at(a, k), second = column_at(a, later);
    return first > second || (first == second && a.places && a.places[k] > a.places[later]);
}

RH_DEVICE bool put_in_order(const rh_matrix &a, i64 k, i64 later)
{
    if (!is_out_of_order(a, k, later))
        return false;
    i64 column = rh_index(&a.minor, k);
    set_index(a.minor, k, rh_index(&a.minor, later));
    set_index(a.minor, later, column);
    if (a.places) {
        i64 place = a.places[k];
        a.places[k] = a.places[later];
        a.places[later] = place;
    }
    return true;
}

/* Leaves a list of the long ones in `counts`, after its length. */
RH_PLAIN_KERNEL sort_short_rows(const rh_layout work)
{
    const i64 longest = 128;
    RH_EACH_X (row, work.to.rows) {
        i64 start = start_of(work.to, row), end = start_of(work.to, row + 1), k = start + 1;
        while (k < end && !is_out_of_order(work.to, k - 1, k))
            k++;
        if (k < end && end - start > longest)
            work.counts[1 + add_atomically(work.counts, 1)] = row;
        else
            for (; k < end; k++)
                for (i64 at = k; at > start && put_in_order(work.to, at - 1, at);)
                    at--;
    }
}

/* A block sorts a row by a bitonic network whose comparisons all point one way, so that it takes any length. */
RH_PLAIN_KERNEL sort_long_rows(const rh_layout work)
{
    RH_EACH_Y (n, work.counts[0]) {
        i64 row = work.counts[1 + n], start = start_of(work.to, row), length = start_of(work.to, row + 1) - start;
        for (i64 half = 1; half < length; half *= 2)
            for (i64 step = half; step; step /= 2) {
                RH_EACH_X (k, length) {
                    i64 other = k ^ (step == half ? 2 * half - 1 : step);
                    if (other > k && other < length)
                        put_in_order(work.to, start + k, start + other);
                }
                __syncthreads();
            }
    }
}

/* From a CSR matrix, or from a COO one that is sorted by rows. */
RH_PLAIN_KERNEL write_starts(const rh_layout work)
{
    const rh_matrix &from = work.from;
    RH_EACH_X (row, from.rows + 1) {
        i64 start =
            from.format == RH_CSR ? start_of(from, row) : lower_bound(from.major, 0, from.count, row + from.style.base);
        set_index(work.to.major, row, start + work.to.style.base);
    }
}

RH_DEVICE void move_value(const rh_layout &work, void *to, i64 k, i64 slot)
{
    i64 words = work.size / (i64)sizeof(uint32_t);
    if (work.size % (i64)sizeof(uint32_t) == 0)
        for (i64 i = 0; i < words; i++)
            ((uint32_t *)to)[k * words + i] = ((const uint32_t *)work.from.values)[slot * words + i];
    else
        for (i64 i = 0; i < work.size; i++)
            ((char *)to)[k * work.size + i] = ((const char *)work.from.values)[slot * work.size + i];
}

/* From a CSR matrix, to such arrays as `to` has. */
RH_PLAIN_KERNEL write_entries(const rh_layout work)
{
    const rh_matrix &from = work.from, &to = work.to;
    RH_EACH_X (k, rh_least(from.count, start_of(from, from.rows))) {
        if (to.format == RH_COO)
            set_index(to.major, k,
                      lower_bound(from.major, 1, from.rows + 1, k + from.style.base + 1) - 1 + to.style.base);
        if (to.minor.address)
            set_index(to.minor, k, column_at(from, k) + to.style.base);
        if (to.values)
            move_value(work, to.values, k, from.places ? from.places[k] : k);
    }
}

/* The inverse of a permutation, or with none the identity. */
RH_PLAIN_KERNEL write_permutation(const rh_layout work)
{
    RH_EACH_X (k, work.to.count) {
        set_index(work.to.minor, work.from.minor.address ? column_at(work.from, k) : k, k + work.to.style.base);
    }
}

RH_PLAIN_KERNEL write_lengths(const rh_layout work)
{
    RH_EACH_X (row, work.from.rows) {
        set_index(work.to.minor, row, row_of(work.from, row).length);
    }
}

/* What each row has beyond ELL's width, and then the most that one has. */
RH_PLAIN_KERNEL count_overflow(const rh_layout work)
{
    RH_EACH_X (row, work.from.rows) {
        work.counts[row] = rh_most(row_of(work.from, row).length - work.to.count, 0);
        raise_atomically(&work.counts[work.from.rows + 1], work.counts[row]);
    }
}

/* Into ELL, and what is over into COO, from where `counts` says. */
RH_PLAIN_KERNEL split_rows(const rh_layout work)
{
    const rh_matrix &ell = work.to, &rest = work.rest;
    RH_EACH_X (i, work.from.rows) {
        Row row = row_of(work.from, i);
        for (i64 n = 0; n < (rest.count ? rh_most(row.length, ell.count) : ell.count); n++) {
            bool fits = n < ell.count;
            i64 k = fits ? n * ell.rows + i : work.counts[i] + n - ell.count;
            if (n >= row.length) {
                set_index(ell.minor, k, -1);
                for (i64 byte = 0; byte < work.size; byte++)
                    ((char *)ell.values)[k * work.size + byte] = 0;
                continue;
            }
            Entry entry = entry_in(work.from, row, n);
            if (fits) {
                set_index(ell.minor, k, entry.column + ell.style.base);
            } else {
                set_index(rest.major, k, i + rest.style.base);
                set_index(rest.minor, k, entry.column + rest.style.base);
            }
            move_value(work, fits ? ell.values : rest.values, k, entry.slot);
        }
    }
}

/* Into a dense matrix that has been cleared. */
RH_PLAIN_KERNEL spread_rows(const rh_layout work)
{
    RH_EACH_X (i, rh_height(&work.from)) {
        Row row = row_of(work.from, i);
        for (i64 n = 0; n < row.length; n++) {
            Entry entry = entry_in(work.from, row, n);
            if (entry.column >= 0)
                move_value(work, work.to.values, i * work.to.down + entry.column * work.to.across, entry.slot);
        }
    }
}
