/* Kernels whose result is sparse. A thread has a row of blocks. */
#include "libraries/sparse/entries.h"

/* Calls visit(row, column, value) for each term. */
template <class T, class Visit> RH_DEVICE void each_term(const rh_sum &sum, i64 block_row, bool has_values, Visit visit)
{
    i64 first = block_row * sum.c.block_rows;
    for (int part = 0; part < 2; part++) {
        const rh_matrix a = part ? sum.d : sum.a;
        bool is_product = !part && sum.b.format, is_filtered = !part && sum.threshold.type;
        i64 end = a.format ? rh_least(first + sum.c.block_rows, rh_height(&a)) : 0;
        T factor = has_values && a.format ? value_of<T>(part ? sum.beta : sum.alpha) : T(0);
        for (i64 i = first; i < end; i++) {
            Row row = row_of(a, i);
            for (i64 n = 0; n < row.length; n++) {
                Entry entry = entry_in(a, row, n);
                if (entry.column < 0)
                    continue;
                T value = has_values || is_filtered ? value_at<T>(a, entry.slot) : T(0);
                if (is_filtered && magnitude(value) <= real_part(value_of<T>(sum.threshold)))
                    continue;
                value = times(factor, value);
                Row other = is_product ? row_of(sum.b, entry.column) : Row{0, 0, 1};
                for (i64 k = 0; k < other.length; k++) {
                    Entry last = is_product ? entry_in(sum.b, other, k) : entry;
                    if (last.column >= 0)
                        visit(i, last.column, is_product && has_values ? value * value_at<T>(sum.b, last.slot) : value);
                }
            }
        }
    }
}

/* Into a hash table whose free places are negative. Returns whether the key is new. */
RH_DEVICE bool insert(const rh_indices &table, i64 start, i64 size, i64 key)
{
    i64 at = (i64)((uint64_t)((uint32_t)key * 2654435761u) * (uint32_t)size >> 32);
    for (i64 tries = 0; tries < size; tries++, at = at + 1 < size ? at + 1 : 0) {
        i64 found = rh_index(&table, start + at);
        if (found < 0)
            set_index(table, start + at, key);
        if (found < 0 || found == key)
            return found < 0;
    }
    return false;
}

/* A copy's count is exact. Any other is a bound, and the largest follows the others. */
template <class T> RH_DEVICE void count_terms(const rh_sum &sum)
{
    RH_EACH_X (row, sum.c.rows) {
        i64 count = 0;
        each_term<T>(sum, row, false, [&](i64, i64, T) { count++; });
        if (!rh_sum_is_copy(&sum))
            raise_atomically(&sum.counts[sum.c.rows + 1], count = rh_least(count, sum.c.columns));
        sum.counts[row] = count;
    }
}

template <class T> RH_DEVICE void count_columns(const rh_sum &sum)
{
    rh_indices tables = {sum.tables, RH_I64, false};
    RH_EACH_X (self, sum.table_count) {
        for (i64 row = self; row < sum.c.rows; row += sum.table_count) {
            i64 start = self * sum.table_size, size = 2 * sum.counts[row], count = 0;
            for (i64 k = 0; k < size; k++)
                sum.tables[start + k] = -1;
            each_term<T>(sum, row, false, [&](i64, i64 column, T) {
                count += insert(tables, start, size, block_of(column, sum.c.block_columns));
            });
            sum.counts[row] = count;
        }
    }
}

/* Each row of c is its own table, and is left unsorted. */
template <class T> RH_DEVICE void find_columns(const rh_sum &sum)
{
    const rh_matrix &c = sum.c;
    RH_EACH_X (row, c.rows) {
        i64 start = start_of(c, row), size = start_of(c, row + 1) - start;
        for (i64 k = 0; k < size; k++)
            set_index(c.minor, start + k, -1);
        each_term<T>(sum, row, false, [&](i64, i64 column, T) {
            insert(c.minor, start, size, block_of(column, c.block_columns) + c.style.base);
        });
    }
}

template <class T> RH_DEVICE void add_terms(const rh_sum &sum)
{
    const rh_matrix &c = sum.c;
    T gamma = value_of<T>(sum.gamma);
    RH_EACH_X (row, c.rows) {
        i64 size = c.block_rows * c.block_columns;
        for (i64 slot = start_of(c, row) * size, end = start_of(c, row + 1) * size; slot < end; slot++)
            update(c, slot, gamma, T(0));
        each_term<T>(sum, row, true, [&](i64 i, i64 column, T value) {
            i64 block = block_of(column, c.block_columns), k = find_column(c, row, block);
            if (k >= 0)
                update(c, slot_of(c, k, i - row * c.block_rows, column - block * c.block_columns), T(1), value);
        });
    }
}

template <class T> RH_DEVICE void copy_terms(const rh_sum &sum)
{
    const rh_matrix &c = sum.c;
    RH_EACH_X (row, c.rows) {
        i64 k = start_of(c, row), end = start_of(c, row + 1);
        each_term<T>(sum, row, c.values, [&](i64, i64 column, T value) {
            if (k == end)
                return;
            set_index(c.minor, k, column + c.style.base);
            if (c.values)
                store(c.values, k, c.type, value);
            k++;
        });
    }
}

RH_CLASSIC_KERNELS(count_terms, rh_sum)
RH_CLASSIC_KERNELS(count_columns, rh_sum)
RH_CLASSIC_KERNELS(find_columns, rh_sum)
RH_CLASSIC_KERNELS(add_terms, rh_sum)
RH_CLASSIC_KERNELS(copy_terms, rh_sum)
