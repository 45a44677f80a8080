// Counts placements straight into the table. The host defines MAY_WRAP: see `Walk::may_wrap_a_cell`.

@group(0) @binding(2) var<storage, read_write> table: array<atomic<u32>>;

var<private> highest_count: u32;

fn tally_in_table(cell: u32) {
    let count = atomicAdd(&table[cell >> 1u], 1u);
    // A lane that ignores the answer need not wait for it.
    if MAY_WRAP != 0u {
        highest_count = max(highest_count, count);
    }
}

fn report_overflow_in_table() {
    if highest_count >= COUNT_LIMIT {
        report_add(OVERFLOWS, 1u);
    }
}
