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

// A node as a stack keeps it.
struct Frame {
    diagonals: vec4<u32>,
    // The closed columns, the window and the spent squares.
    rest: vec3<u32>,
}

fn to_frame(node: Node) -> Frame {
    let used = node.diagonals;
    let diagonals = vec4(used.differences_low, used.differences_high, used.sums_low, used.sums_high);
    return Frame(diagonals, vec3(node.closed_columns, node.window, node.spent));
}

fn from_frame(frame: Frame) -> Node {
    return Node(unpack_diagonals(frame.diagonals), frame.rest.x, frame.rest.y, frame.rest.z);
}

// Three arrays, because one of frames would pad each to eight words, and leave room for fewer lanes.
var<workgroup> frame_diagonals: array<vec4<u32>, FAST_HEIGHT>;
var<workgroup> frame_columns_and_windows: array<vec2<u32>, FAST_HEIGHT>;
var<workgroup> frame_spent_squares: array<u32, FAST_HEIGHT>;

fn store_frame(place: u32, frame: Frame) {
    frame_diagonals[place] = frame.diagonals;
    frame_columns_and_windows[place] = frame.rest.xy;
    frame_spent_squares[place] = frame.rest.z;
}

fn load_frame(place: u32) -> Frame {
    return Frame(frame_diagonals[place], vec3(frame_columns_and_windows[place], frame_spent_squares[place]));
}
