// Counts the completions of work items by iterative backtracking on bitboards.
//
// Lanes are persistent: each takes the next item from the inbox whenever it finishes one, stops
// when the step budget is spent, and resumes from `lanes` in the next dispatch. Every pass of the
// search loop places a queen, so the lanes of a wave stay together. The row to fill next is the
// one with the fewest free squares among the next SCANNED rows of the item's own order.
//
// The host puts before this text: the constants WORKGROUP_SIZE and DEPTH, and either
// `one_word.wgsl` or `two_words.wgsl`. Those hold the diagonals and the stack, which is in workgroup
// memory at level * WORKGROUP_SIZE + lane, so that neighbouring lanes never share a bank. It keeps
// only nodes with squares left to try. `control.argument` is the number of items uploaded so far.

// Each further row costs 7 to 10 instructions a step. Going from 4 to 5 saves 10% of the steps at
// N = 18 and 17% at N = 22; a sixth saves 4% and 9%, and would not fit the window's word.
const SCANNED = 5u;
const ROW_BITS = 5u;
const ALL = 0xffffffffu;
// Keeps every field of the later rows inside one word.
const CURSOR_BIAS = 4u;
// Lanes take new items only this often, which keeps memory traffic out of the search loop. A lane
// idles for half a burst after each item.
const BURST = 16u;

// Words of the report. A slot is a batch of items: how many finished, then their weighted count.
const ITEMS_TAKEN = 0u;
const STEPS = 1u;
const FIRST_SLOT = 3u;
const SLOT_WORDS = 3u;

// Twin of `carry_chain::gpu::item::PackedItem`, which explains the packing.
struct PackedItem {
    diagonals: vec4<u32>,
    closed_columns: u32,
    window: u32,
    later_rows: u32,
    tag: u32,
}

struct Node {
    diagonals: Diagonals,
    // Bits that are not columns of the board count as closed.
    closed_columns: u32,
    // Fields of ROW_BITS: the row being filled, then the SCANNED rows that may follow it.
    window: u32,
    // The squares of that row that are blocked or were tried already.
    spent: u32,
}

// A zeroed lane is NEW. A WAITING one has claimed a place in the inbox that is not yet filled.
const NEW = 0u;
const WAITING = 1u;
const SEARCHING = 2u;

struct Lane {
    status: u32,
    claim: u32,
    later_rows: u32,
    tag: u32,
    depth: u32,
    node: Node,
    stack: array<Node, DEPTH>,
}

@group(0) @binding(2) var<storage, read> inbox: array<PackedItem>;
@group(0) @binding(3) var<storage, read_write> claims: atomic<u32>;
@group(0) @binding(4) var<storage, read_write> lanes: array<Lane>;

// Only the low five bits of `row` count: the shifts mask it, which costs no instruction.
fn blocked_squares(node: Node, row: u32) -> u32 {
    return with_attacked(node.closed_columns, node.diagonals, row);
}

// Ranks the row in one field of the window: more blocked squares first, then the earlier field.
// The low five bits are the field's offset.
// Near a leaf the last fields hold no row. `cursor` then lowers their rank by ROW_BITS squares or
// more, which is enough, since a real row has fewer than SCANNED free squares by then.
fn rank(node: Node, field: u32, cursor: u32) -> u32 {
    let offset = field * ROW_BITS;
    let blocked = countOneBits(blocked_squares(node, node.window >> offset));
    let held = offset + CURSOR_BIAS;
    let presence = select(min(cursor, held), held, field == 1u);
    return ((blocked + presence) << 8u) + (((64u - held) << 8u) | ((7u - field) << 5u) | offset);
}

// Picks the next row of a node that has just gained a queen, and refills the window.
fn choose_row(parent: Node, later_rows: u32, tag: u32) -> Node {
    var node = parent;
    // Grows with the open rows, and so is also the place in `later_rows` of the row that enters.
    let cursor = 32u * ROW_BITS + CURSOR_BIAS - ROW_BITS * countOneBits(node.closed_columns);
    let best = max(
        max(max(rank(node, 1u, cursor), rank(node, 2u, cursor)), rank(node, 3u, cursor)),
        max(rank(node, 4u, cursor), rank(node, 5u, cursor)),
    );
    let offset = best & 31u;
    let row = node.window >> offset;
    let others = insertBits(node.window >> ROW_BITS, node.window, 0u, offset);
    // Only items of more than twelve rows have any in their tag.
    let source = select(later_rows, tag, DEPTH >= 12u && cursor >= 64u);
    let entering = extractBits(source >> (cursor & 31u), 0u, ROW_BITS);
    node.window = insertBits(others, row, 0u, ROW_BITS) | (entering << (SCANNED * ROW_BITS));
    node.spent = blocked_squares(node, row);
    return node;
}

fn slot_of(tag: u32) -> u32 {
    return FIRST_SLOT + SLOT_WORDS * (tag >> 16u);
}

// Cannot overflow: a lane finds at most one solution a step, and budgets stay under 2^23.
fn report_solutions(tag: u32, found: u32) {
    if found != 0u {
        report_add_wide(slot_of(tag) + 1u, found * ((tag >> 12u) & 15u));
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn search(@builtin(global_invocation_id) global: vec3<u32>, @builtin(local_invocation_index) bottom: u32) {
    let id = global.x;
    var status = lanes[id].status;
    var claim = lanes[id].claim;
    var later_rows = lanes[id].later_rows;
    var tag = lanes[id].tag;
    var node = lanes[id].node;
    var top = bottom + lanes[id].depth * WORKGROUP_SIZE;
    // Counting places and not levels keeps drivers from unrolling this loop and the one that saves.
    for (var place = bottom; place < top; place += WORKGROUP_SIZE) {
        store_frame(place, lanes[id].stack[place / WORKGROUP_SIZE]);
    }

    var found = 0u;
    var items_taken = 0u;
    // Queens placed, those that complete a board not counted.
    var steps = control.step_budget;
    var passes_left = control.step_budget;
    while passes_left != 0u {
        if status != SEARCHING || (node.spent == ALL && top == bottom) {
            if status == SEARCHING {
                report_add(slot_of(tag), 1u);
                report_solutions(tag, found);
                steps -= found;
                found = 0u;
            }
            if status != WAITING {
                claim = atomicAdd(&claims, 1u);
            }
            // Signed, because both counters wrap.
            if bitcast<i32>(claim - control.argument) >= 0 {
                status = WAITING;
                steps -= passes_left;
                break;
            }
            let item = inbox[claim & (arrayLength(&inbox) - 1u)];
            status = SEARCHING;
            items_taken++;
            later_rows = item.later_rows;
            tag = item.tag;
            node.diagonals = unpack_diagonals(item.diagonals);
            node.closed_columns = item.closed_columns;
            node.window = item.window;
            node.spent = blocked_squares(node, node.window);
        }

        let burst = min(passes_left, BURST);
        passes_left -= burst;
        for (var burst_left = burst; burst_left != 0u; burst_left--) {
            if node.spent == ALL {
                if top == bottom {
                    steps -= burst_left;
                    break;
                }
                top -= WORKGROUP_SIZE;
                node = load_frame(top);
            }
            let queen = (node.spent | (node.spent + 1u)) ^ node.spent;
            node.spent |= node.spent + 1u;
            if node.spent != ALL {
                store_frame(top, node);
                top += WORKGROUP_SIZE;
            }
            node.closed_columns |= queen;
            node.diagonals = with_queen(node.diagonals, node.window, queen);
            found += u32(node.closed_columns == ALL);
            node = choose_row(node, later_rows, tag);
        }
    }

    for (var place = bottom; place < top; place += WORKGROUP_SIZE) {
        lanes[id].stack[place / WORKGROUP_SIZE] = load_frame(place);
    }
    lanes[id].status = status;
    lanes[id].claim = claim;
    lanes[id].later_rows = later_rows;
    lanes[id].tag = tag;
    lanes[id].depth = top / WORKGROUP_SIZE;
    lanes[id].node = node;

    report_solutions(tag, found);
    report_add(ITEMS_TAKEN, items_taken);
    report_add_wide(STEPS, steps - found);
    sign_off();
}
