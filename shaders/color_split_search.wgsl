// Completes placements of one color: the host supplies the queens on the odd columns, and a lane
// finds every way to add those on the even columns.
//
// A lane has no stack. It keeps one node for each row still to fill, in registers, as the stages of
// a pipeline: a stage passes its next child down whenever the stage below is empty. All lanes visit
// the stages in the same fixed order, so they never part ways, however their trees differ.
//
// The host defines DEPTH, PART_BITS, BLOCK_BITS, ROUND_STEPS, and the loops over all stages:
// `run_round`, `open_columns`, `trim_stages` and `shift_stages_down`.
// The tally or the lookup defines `my_route`, `may_enter`, `visit_leaf`, `end_round` and `flush`.

// Twin of `batch::Block`. A ticket stands for one part of one placement's tree.
struct Block {
    first_placement: u32,
    // The table row, above eight bits that say how many of the block's tickets are real.
    row_and_count: u32,
}

struct Stage {
    // The columns still to try in this stage's row.
    open: u32,
    // The table row, above WIDTH bits for the columns taken.
    cell: u32,
    // Attacked diagonals, rotated so that bit j crosses this row in column j.
    rising: u32,
    falling: u32,
    gaps: vec3<u32>,
}

// Stage 0 holds the last row.
const TOP = max(DEPTH, 1u) - 1u;
const NO_TICKET = 0xffffffffu;
// Workgroups that share a queue work on the same table row. Longer rows get larger teams, so that the
// rows in use fit the cache.
const TEAM = max((1u << WIDTH) >> 13u, 1u);
// A lane empties its team's queue and then helps with others: more even out more, at a round each.
const QUEUE_VISITS = 8u;
// Keeps the counters of different queues in different memory sectors. Twin of the one in `bay.rs`.
const COUNTER_SPACING = 8u;

@group(0) @binding(4) var<storage, read> blocks: array<Block>;
// Rising and falling diagonals.
@group(0) @binding(5) var<storage, read> placements: array<vec2<u32>>;
@group(0) @binding(6) var<storage, read_write> counters: array<atomic<u32>>;
// Entry e of lane l is at e * lanes + l. A lane has one of its own, and two for each stage.
@group(0) @binding(7) var<storage, read_write> saved: array<vec4<u32>>;

var<private> stages: array<Stage, TOP + 2u>;
var<private> queue: u32;
var<private> queue_count: u32;
var<private> visits_left: u32;
// Drawn, but not yet in the pipeline.
var<private> ticket: u32;
var<private> tickets_drawn: u32;
var<private> job: u32;

fn rotate_left(bits: u32, by: u32) -> u32 {
    return (bits << (by & 31u)) | (bits >> ((0u - by) & 31u));
}

fn rotate_right(bits: u32, by: u32) -> u32 {
    return (bits >> (by & 31u)) | (bits << ((0u - by) & 31u));
}

fn take_lowest(s: u32) -> u32 {
    let open = stages[s].open;
    let lowest = open & (0u - open);
    stages[s].open = open ^ lowest;
    return lowest;
}

// Places the next queen of stage `s`, and gives the node that results.
fn next_child(s: u32) -> Stage {
    let queen = take_lowest(s);
    let gaps = stages[s].gaps;
    let word = (s - 1u) / 6u;
    let gap = select(select(gaps.z, gaps.y, word == 1u), gaps.x, word == 0u);
    let cell = stages[s].cell | queen;
    let rising = rotate_right(stages[s].rising | queen, gap);
    let falling = rotate_left(stages[s].falling | queen, gap);
    let used = select(vec3(0u), vec3(5u), vec3(0u, 1u, 2u) == vec3(word));
    return Stage(~(cell | rising | falling) & ALL_COLUMNS, cell, rising, falling, gaps >> used);
}

// Passes the next child of stage `s` down, if the stage below has room for it.
fn descend(s: u32) {
    if (stages[s].open != 0u) & (stages[s - 1u].open == 0u) {
        stages[s - 1u] = next_child(s);
    }
}

// The same with more instructions: see `kernels::Descent`.
fn descend_by_select(s: u32) {
    let open = stages[s].open;
    let below = stages[s - 1u];
    let moves = (open != 0u) & (below.open == 0u);
    let child = next_child(s);
    stages[s].open = select(open, stages[s].open, moves);
    stages[s - 1u] = Stage(
        select(below.open, child.open, moves),
        select(below.cell, child.cell, moves),
        select(below.rising, child.rising, moves),
        select(below.falling, child.falling, moves),
        select(below.gaps, child.gaps, moves),
    );
}

fn draw_ticket() {
    let tickets = (control.argument >> 1u) << BLOCK_BITS;
    let queue_length = (tickets + queue_count - 1u) / queue_count;
    let place = atomicAdd(&counters[queue * COUNTER_SPACING], 1u);
    if (place < queue_length) & (queue * queue_length + place < tickets) {
        ticket = queue * queue_length + place;
        tickets_drawn++;
    } else {
        // A long stride reaches other row sets, and workgroups that have not started yet.
        queue = (queue + ((queue_count * 3u / 8u) | 1u)) % queue_count;
        visits_left--;
    }
}

// Gives the top stage a new tree, if it is empty.
fn refill() {
    if (stages[TOP].open != 0u) | (visits_left == 0u) {
        return;
    }
    if ticket == NO_TICKET {
        draw_ticket();
        if ticket == NO_TICKET {
            return;
        }
    }
    let block = blocks[ticket >> BLOCK_BITS];
    let place = ticket & ((1u << BLOCK_BITS) - 1u);
    let row = block.row_and_count >> 8u;
    if place >= (block.row_and_count & 0xffu) {
        ticket = NO_TICKET;
    } else if may_enter(row) {
        ticket = NO_TICKET;
        let route = my_route(row);
        let diagonals = placements[block.first_placement + (place >> PART_BITS)];
        let cell = (row << WIDTH) | (route.start >> 16u);
        let rising = rotate_right(diagonals.x, route.start);
        let falling = rotate_right(diagonals.y, route.start >> 8u);
        // Part p of a tree starts in the columns that are p modulo the number of parts.
        let parts = 1u << PART_BITS;
        let part = ((0xffffffffu / ((1u << parts) - 1u)) << (place & (parts - 1u))) & ALL_COLUMNS;
        // With no row to fill, the placement is its own leaf. Column 0 is not part of a cell's address.
        let open = select(~(cell | rising | falling) & part, 1u, DEPTH == 0u);
        stages[TOP] = Stage(open, cell, rising, falling, vec3(route.gaps[0], route.gaps[1], route.gaps[2]));
    }
}

fn is_finished() -> bool {
    return (visits_left | open_columns()) == 0u;
}

// Clears the words that stage `s` never reads, so that saving it does not keep them in registers.
fn trim(s: u32) {
    stages[s].rising *= u32(s > 0u);
    stages[s].falling *= u32(s > 0u);
    stages[s].gaps *= vec3(u32(s > 0u), u32(s > 6u), u32(s > 12u));
}

// Stages leave and return through one end of the pipeline, which keeps the code short: drivers
// that run on a CPU are slow to compile each memory access.
fn save(lane: u32, lanes: u32) {
    saved[lane] = vec4(u32(is_finished()) | (visits_left << 1u), queue, ticket, job);
    if !is_finished() {
        trim_stages();
        for (var at = lane + lanes; at < lanes * (2u * TOP + 3u); at += 2u * lanes) {
            saved[at] = vec4(stages[0].open, stages[0].cell, stages[0].rising, stages[0].falling);
            saved[at + lanes] = vec4(stages[0].gaps, 0u);
            shift_stages_down();
        }
    }
}

fn resume(lane: u32, lanes: u32) {
    let own = saved[lane];
    if (own.x & 1u) == 0u {
        visits_left = own.x >> 1u;
        queue = own.y;
        ticket = own.z;
        job = own.w;
        for (var at = lane + lanes; at < lanes * (2u * TOP + 3u); at += 2u * lanes) {
            shift_stages_down();
            let node = saved[at];
            stages[TOP] = Stage(node.x, node.y, node.z, node.w, saved[at + lanes].xyz);
        }
    }
}

// `control.argument` is the number of blocks, above one bit that is set in a search's first dispatch.
@compute @workgroup_size(WORKGROUP_SIZE)
fn search(
    @builtin(global_invocation_id) lane: vec3<u32>,
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let lanes = workgroups.x * WORKGROUP_SIZE;
    queue_count = (workgroups.x + TEAM - 1u) / TEAM;
    if (control.argument & 1u) == 1u {
        queue = workgroup.x / TEAM;
        visits_left = QUEUE_VISITS;
        ticket = NO_TICKET;
    } else {
        resume(lane.x, lanes);
    }

    let allowed_rounds = max(control.step_budget / ROUND_STEPS, 1u);
    var rounds = 0u;
    while (rounds < allowed_rounds) & !is_finished() {
        refill();
        run_round();
        end_round();
        rounds++;
    }

    flush();
    report_add(UNFINISHED_LANES, u32(!is_finished()));
    report_add(TICKETS_DRAWN, tickets_drawn);
    report_add(LOAD, rounds * 256u / allowed_rounds);
    save(lane.x, lanes);
    sign_off();
}
