// The small way to walk a tree: one loop for any depth up to 12, with the functions of `bulk_pipeline.wgsl`.
//
// A lane holds one node, and goes back up by taking its last queen off again. The host defines LOOP_PASSES, and the
// kernel defines `on_leaf`.

const FRAMES = 1u;

var<private> node: Node;
// The rows still to fill after that of `node`, and after that of the root.
var<private> height: u32;
var<private> root_height: u32;
// The files of the queens above `node`, four bits each, with the latest lowest. `x` is the low word.
var<private> path: vec2<u32>;

fn is_idle() -> bool {
    return (node.open == 0u) & (height == root_height);
}

fn can_plant() -> bool {
    return is_idle();
}

fn plant(root: Node, route: Route) {
    let depth = route.rows >> 16u;
    node = root;
    // With no row to fill, the root is its own leaf. File 0 is not part of a cell's address.
    node.open = select(root.open, 1u, depth == 0u);
    root_height = max(depth, 1u) - 1u;
    height = root_height;
}

// The move from the row at `height` to the next, in its lowest five bits.
fn gap_below() -> u32 {
    let from_y = node.gaps.y >> ((5u * (root_height - height)) & 31u);
    let from_x = node.gaps.x >> ((5u * (min(root_height, 6u) - height)) & 31u);
    return select(from_x, from_y, height > 6u);
}

fn go_down() {
    let queen = lowest_bit(node.open);
    let gap = gap_below();
    path = vec2((path.x << 4u) | firstLeadingBit(queen), (path.y << 4u) | (path.x >> 28u));
    height--;
    node = new_node(
        node.cell | queen, rotate_right(node.rising | queen, gap), rotate_left(node.falling | queen, gap), node.gaps
    );
}

fn go_up() {
    let queen = 1u << (path.x & 15u);
    path = vec2((path.x >> 4u) | (path.y << 28u), path.y >> 4u);
    height++;
    let gap = gap_below();
    node = new_node(
        node.cell ^ queen, rotate_left(node.rising, gap) ^ queen, rotate_right(node.falling, gap) ^ queen, node.gaps
    );
    // That file and those below it were tried.
    node.open &= 0u - 2u * queen;
}

fn run_round() {
    for (var turn = 0u; turn < LOOP_PASSES; turn++) {
        if (node.open != 0u) & (height > 0u) {
            go_down();
        }
        if (node.open != 0u) & (height == 0u) {
            let queen = lowest_bit(node.open);
            node.open ^= queen;
            on_leaf(node.cell | queen);
        }
        if (node.open == 0u) & (height < root_height) {
            go_up();
        }
    }
}

fn prepare_to_unload() {}

// The last word has `height` in bits 0 to 3, `root_height` in bits 4 to 7, and the high word of `path` above.
fn unload() -> Frame {
    let last = height | (root_height << 4u) | (path.y << 8u);
    return Frame(vec4(node.open, node.cell, node.rising, node.falling), vec4(node.gaps, path.x, last));
}

fn reload(frame: Frame) {
    node = Node(frame.front.x, frame.front.y, frame.front.z, frame.front.w, frame.back.xy);
    height = frame.back.w & 15u;
    root_height = (frame.back.w >> 4u) & 15u;
    path = vec2(frame.back.z, frame.back.w >> 8u);
}
