// The fast way to walk a tree, compiled for one depth. `bulk_loop.wgsl` offers the same functions for any depth.
//
// A lane has no stack. It keeps one node for each row still to fill, in registers, as the stages of a pipeline: a
// stage passes its next child down whenever the stage below is empty. All lanes visit the stages in the same fixed
// order, so they never part ways, however their trees differ.
//
// The host defines DEPTH and the loops over all stages: `run_round`, `is_idle`, `prepare_to_unload` and
// `shift_stages_down`. The kernel defines `on_leaf`.

// Stage 0 holds the last row.
const TOP = DEPTH - 1u;
const FRAMES = DEPTH;

var<private> stages: array<Node, DEPTH>;

fn can_plant() -> bool {
    return stages[TOP].open == 0u;
}

fn plant(root: Node, route: Route) {
    stages[TOP] = root;
}

fn take_lowest(s: u32) -> u32 {
    let lowest = lowest_bit(stages[s].open);
    stages[s].open ^= lowest;
    return lowest;
}

// Moves from the row of stage `s`, whose queen is placed, to that of the stage below.
fn next_row(s: u32, cell: u32, rising: u32, falling: u32, gaps: vec2<u32>) -> Node {
    let gap = select(gaps.x, gaps.y, s > 6u);
    let used = select(vec2(5u, 0u), vec2(0u, 5u), s > 6u);
    return new_node(cell, rotate_right(rising, gap), rotate_left(falling, gap), gaps >> used);
}

fn next_child(s: u32) -> Node {
    let queen = take_lowest(s);
    return next_row(s, stages[s].cell | queen, stages[s].rising | queen, stages[s].falling | queen, stages[s].gaps);
}

fn can_descend(s: u32) -> bool {
    return (stages[s].open != 0u) & (stages[s - 1u].open == 0u);
}

fn descend(s: u32) {
    if can_descend(s) {
        stages[s - 1u] = next_child(s);
    }
}

// The same with more instructions: see `walk::Descent`.
fn descend_by_select(s: u32) {
    let moves = can_descend(s);
    let open = stages[s].open;
    let below = stages[s - 1u];
    let child = next_child(s);
    stages[s].open = select(open, stages[s].open, moves);
    stages[s - 1u] = Node(
        select(below.open, child.open, moves),
        select(below.cell, child.cell, moves),
        select(below.rising, child.rising, moves),
        select(below.falling, child.falling, moves),
        select(below.gaps, child.gaps, moves),
    );
}

fn visit_leaf() {
    if stages[0].open != 0u {
        on_leaf(stages[0].cell | take_lowest(0u));
    }
}

// Clears the words that stage `s` never reads, so that unloading it does not keep them in registers.
fn trim(s: u32) {
    stages[s].rising *= u32(s > 0u);
    stages[s].falling *= u32(s > 0u);
    stages[s].gaps *= vec2(u32(s > 0u), u32(s > 6u));
}

// Stages leave through the bottom and return through the top, which keeps the code short: drivers that run on a CPU
// are slow to compile each memory access.
fn unload() -> Frame {
    let node = stages[0];
    shift_stages_down();
    return Frame(vec4(node.open, node.cell, node.rising, node.falling), vec4(node.gaps, 0u, 0u));
}

fn reload(frame: Frame) {
    shift_stages_down();
    stages[TOP] = Node(frame.front.x, frame.front.y, frame.front.z, frame.front.w, frame.back.xy);
}
