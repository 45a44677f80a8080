// Makes `color_split_search.wgsl` add up, for each placement of the second color, the weighted count
// of the first color's placements on the columns that it leaves.

@group(0) @binding(2) var<storage, read> table: array<u32>;

// Added one leaf late, so that the lane has other work while the load is on its way.
var<private> last_count: u32;
var<private> round_sum: u32;
var<private> sum_low: u32;
var<private> sum_high: u32;

fn my_route(row: u32) -> Route {
    return table_rows[row].lookup;
}

// A lane has one sum, so it finishes its trees before it turns to another job.
fn may_enter(row: u32) -> bool {
    let next = table_rows[row].job;
    if (next != job) & is_idle() {
        flush();
        job = next;
    }
    return next == job;
}

fn on_leaf(cell: u32) {
    round_sum += last_count;
    last_count = table[(cell ^ files) >> 1u];
}

// A round has at most 16 leaves, and a weighted cell is below 8 * COUNT_LIMIT, so their sum fits 32 bits.
fn end_round() {
    let addend = round_sum + last_count;
    sum_low += addend;
    sum_high += u32(sum_low < addend);
    round_sum = 0u;
    last_count = 0u;
}

// Each half of the sum goes to a 64-bit number of its own, which no dispatch can fill.
fn flush() {
    if sum_low != 0u {
        report_add_wide(FIRST_JOB + 4u * job, sum_low);
    }
    if sum_high != 0u {
        report_add_wide(FIRST_JOB + 4u * job + 2u, sum_high);
    }
    sum_low = 0u;
    sum_high = 0u;
}
