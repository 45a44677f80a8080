// Nodes of a board up to 32 wide. Twin of `carry_chain::layout::Layout::TwoWords`.
// A family's low word holds its bits 0 to 31 and its high word bits 31 to 62. That overlap makes the
// two shifts `row` and `31 - row`, so neither is ever 32, which would be undefined.

struct Diagonals {
    // Bit 31 + column - row.
    differences_low: u32,
    differences_high: u32,
    // Bit column + row.
    sums_low: u32,
    sums_high: u32,
}

fn unpack_diagonals(words: vec4<u32>) -> Diagonals {
    return Diagonals(words.x, words.y, words.z, words.w);
}

fn with_attacked(squares: u32, used: Diagonals, row: u32) -> u32 {
    let near = row & 31u;
    let far = ~row & 31u;
    let high = (squares | (used.differences_high << near)) | (used.sums_high << far);
    return high | (used.differences_low >> far) | (used.sums_low >> near);
}

fn with_queen(used: Diagonals, row: u32, queen: u32) -> Diagonals {
    let near = row & 31u;
    let far = ~row & 31u;
    return Diagonals(
        used.differences_low | (queen << far),
        used.differences_high | (queen >> near),
        used.sums_low | (queen << near),
        used.sums_high | (queen >> far),
    );
}

// Three arrays, because padding a frame to two vectors would leave room for an eighth fewer lanes.
var<workgroup> frame_diagonals: array<vec4<u32>, DEPTH * WORKGROUP_SIZE>;
var<workgroup> frame_columns: array<vec2<u32>, DEPTH * WORKGROUP_SIZE>;
var<workgroup> frame_windows: array<u32, DEPTH * WORKGROUP_SIZE>;

fn store_frame(place: u32, node: Node) {
    let used = node.diagonals;
    frame_diagonals[place] = vec4(used.differences_low, used.differences_high, used.sums_low, used.sums_high);
    frame_columns[place] = vec2(node.closed_columns, node.spent);
    frame_windows[place] = node.window;
}

fn load_frame(place: u32) -> Node {
    let columns = frame_columns[place];
    return Node(unpack_diagonals(frame_diagonals[place]), columns.x, frame_windows[place], columns.y);
}
