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

// An array for each word, so that one address serves them all and no padding takes room from lanes.
// In this order AMD's compiler moves the fewest registers.
var<workgroup> frames: array<array<u32, FAST_HEIGHT>, 7>;

fn store_frame(place: u32, node: Node) {
    frames[6][place] = node.diagonals.differences_low;
    frames[0][place] = node.diagonals.differences_high;
    frames[1][place] = node.diagonals.sums_low;
    frames[2][place] = node.diagonals.sums_high;
    frames[3][place] = node.closed_columns;
    frames[4][place] = node.window;
    frames[5][place] = node.spent;
}

fn load_frame(place: u32) -> Node {
    let diagonals = Diagonals(frames[6][place], frames[0][place], frames[1][place], frames[2][place]);
    return Node(diagonals, frames[3][place], frames[4][place], frames[5][place]);
}
