// Makes `color_split_search.wgsl` count the first color's placements into the table.

// A count of columns fixes the lowest from the others, so a cell's address leaves that one out.
@group(0) @binding(3) var<storage, read_write> table: array<atomic<u32>>;

var<private> highest_count: u32;

fn my_route(row: u32) -> Route {
    return table_rows[row].tally;
}

fn may_enter(row: u32) -> bool {
    return true;
}

fn visit_leaf() {
    if stages[0].open != 0u {
        let count = atomicAdd(&table[(stages[0].cell | take_lowest(0u)) >> 1u], 1u);
        // A shallower search cannot wrap a cell (see `LONGEST_SHALLOW_LIST`), so it need not wait for the answer.
        if DEPTH > SHALLOW_DEPTH {
            highest_count = max(highest_count, count);
        }
    }
}

fn end_round() {}

fn flush() {
    if highest_count >= COUNT_LIMIT {
        report_add(OVERFLOWS, 1u);
    }
}
