// One workgroup completes some listed placements of one table row, and counts the results by their files.
//
// It counts in workgroup memory, in 16-bit cells, and adds those to the table at the end. The host defines ROW_WORDS,
// the words that this takes. If they do not fit it is 0, and lanes count straight into the table.
// The host also defines PART_BITS, and AT_EDGE: see `necklace_edge.wgsl`.

// Twin of `work::Task`.
struct Task {
    first_placement: u32,
    // Bits 0 to 15: the number of placements. Bits 16 to 31: the files that the search may use.
    count_and_files: u32,
    // Its place in `routes`.
    route: u32,
    // Bits 0 to 4: by how many files to move the placements up, modulo 32. Bits 5 to 31: the table row.
    row_and_slide: u32,
}

@group(0) @binding(3) var<storage, read> tasks: array<Task>;
@group(0) @binding(4) var<storage, read> routes: array<Route>;
// Rising and falling diagonals.
@group(0) @binding(5) var<storage, read> placements: array<vec2<u32>>;

// Word w holds cell 2w in its low half, and cell 2w + 1 in its high half. Two more words follow the row, since a
// variable of their own would be padded.
var<workgroup> words: array<atomic<u32>, ROW_WORDS + 2u>;
const NEXT_TICKET = ROW_WORDS;
// The leaves that lanes counted, less the sum of the cells. A cell that wraps takes 65,535 or 65,536 from that sum.
const LOST_LEAVES = ROW_WORDS + 1u;

var<private> task: Task;
var<private> route: Route;
var<private> leaves: u32;

fn on_leaf(cell: u32) {
    if ROW_WORDS > 0u {
        atomicAdd(&words[cell >> 2u], select(1u, 0x10000u, (cell & 2u) != 0u));
        leaves++;
    } else {
        tally_in_table(cell);
    }
}

// Bit r of a row's falling diagonals crosses file 0 at r rows above it. This turns them to count downwards.
fn upside_down(falling: u32) -> u32 {
    return rotate_left(reverseBits(falling), 1u);
}

fn start_tree(ticket: u32) {
    let listed = placements[task.first_placement + (ticket >> PART_BITS)];
    let diagonals = vec2(rotate_left(listed.x, task.row_and_slide), rotate_left(listed.y, task.row_and_slide));
    var root = new_root(diagonals, route, select(task.row_and_slide >> 5u, 0u, ROW_WORDS > 0u));
    if AT_EDGE != 0u {
        root.open = ~(root.rising | upside_down(root.falling)) & route.rows & 0xffffu;
    }
    root.open &= part_mask(ticket, PART_BITS);
    plant(root, route);
}

fn add_row_to_table(lane: u32) {
    let first_cell = (task.row_and_slide >> 5u) << (WIDTH - 1u);
    for (var word = lane; word < ROW_WORDS; word += WORKGROUP_SIZE) {
        let cells = atomicLoad(&words[word]);
        let low = cells & 0xffffu;
        let high = cells >> 16u;
        if low != 0u {
            atomicAdd(&table[first_cell + 2u * word], low);
        }
        if high != 0u {
            atomicAdd(&table[first_cell + 2u * word + 1u], high);
        }
        leaves -= low + high;
    }
    atomicAdd(&words[LOST_LEAVES], leaves);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn tally(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) workgroup: vec3<u32>) {
    task = tasks[workgroup.x];
    route = routes[task.route];
    files = task.count_and_files >> 16u;
    for (var word = lane; word <= LOST_LEAVES; word += WORKGROUP_SIZE) {
        atomicStore(&words[word], 0u);
    }
    clear_signatures(lane);
    workgroupBarrier();

    let tickets = (task.count_and_files & 0xffffu) << PART_BITS;
    var has_tickets = true;
    while has_tickets | !is_idle() {
        if has_tickets & can_plant() {
            let ticket = atomicAdd(&words[NEXT_TICKET], 1u);
            has_tickets = ticket < tickets;
            if has_tickets {
                start_tree(ticket);
            }
        }
        run_round();
    }
    workgroupBarrier();

    add_row_to_table(lane);
    report_overflow_in_table();
    sign_off_in_workgroup();
    if lane == 0u {
        if atomicLoad(&words[LOST_LEAVES]) != 0u {
            report_add(OVERFLOWS, 1u);
        }
        sign_off_for_all();
    }
}
