// Completes the listed placements of one color, for as many steps as the budget allows.
//
// The host defines PART_BITS, BLOCK_BITS and ROUND_STEPS. The pipeline or the loop walks the trees.
// The tally or the lookup defines `my_route`, `may_enter`, `on_leaf`, `end_round` and `flush`.

// 2^BLOCK_BITS tickets of one table row. A ticket stands for one part of one placement's tree. Twin of `work::Block`.
struct Block {
    first_placement: u32,
    // Bits 0 to 7: how many of the tickets are real. Bits 8 to 31: the table row.
    row_and_count: u32,
}

const NO_TICKET = 0xffffffffu;
// Workgroups that share a queue work on the same table row. Longer rows get larger teams, so that the
// rows in use fit the cache.
const TEAM = max((1u << WIDTH) >> 13u, 1u);
// A lane empties its team's queue and then helps with others: more even out more, at a round each.
const QUEUE_VISITS = 8u;
// Keeps the counters of different queues in different memory sectors. Twin of the one in `passes.rs`.
const COUNTER_SPACING = 8u;

@group(0) @binding(4) var<storage, read> blocks: array<Block>;
// Rising and falling diagonals.
@group(0) @binding(5) var<storage, read> placements: array<vec2<u32>>;
@group(0) @binding(6) var<storage, read_write> counters: array<atomic<u32>>;
// Entry e of lane l is at e * lanes + l. A lane has one of its own, and two for each frame.
@group(0) @binding(7) var<storage, read_write> saved: array<vec4<u32>>;

var<private> queue: u32;
var<private> queue_count: u32;
var<private> visits_left: u32;
// Drawn, but not yet planted.
var<private> ticket: u32;
var<private> tickets_drawn: u32;
var<private> job: u32;

fn draw_ticket() {
    let tickets = (control.argument >> 6u) << BLOCK_BITS;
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

// Starts a new tree, if there is room for one.
fn refill() {
    if !can_plant() | (visits_left == 0u) {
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
        var root = new_root(placements[block.first_placement + (place >> PART_BITS)], route, row);
        root.open &= part_mask(place, PART_BITS);
        plant(root, route);
    }
}

fn is_finished() -> bool {
    return (visits_left == 0u) & is_idle();
}

// The first word of a lane's own entry has bit 0 set if it is finished, and `visits_left` above.
fn save(lane: u32, lanes: u32) {
    saved[lane] = vec4(u32(is_finished()) | (visits_left << 1u), queue, ticket, job);
    if !is_finished() {
        prepare_to_unload();
        for (var at = lane + lanes; at < lanes * (2u * FRAMES + 1u); at += 2u * lanes) {
            let frame = unload();
            saved[at] = frame.front;
            saved[at + lanes] = frame.back;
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
        for (var at = lane + lanes; at < lanes * (2u * FRAMES + 1u); at += 2u * lanes) {
            reload(Frame(saved[at], saved[at + lanes]));
        }
    }
}

// `control.argument` has bit 0 set in a search's first dispatch, the number of files in bits 1 to 5, and the number
// of blocks above.
@compute @workgroup_size(WORKGROUP_SIZE)
fn search(
    @builtin(global_invocation_id) lane: vec3<u32>,
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(num_workgroups) workgroups: vec3<u32>,
) {
    let lanes = workgroups.x * WORKGROUP_SIZE;
    files = (1u << ((control.argument >> 1u) & 31u)) - 1u;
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
