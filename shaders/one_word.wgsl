// Nodes of a board up to 16 wide. Twin of `carry_chain::layout::Layout::OneWord`.
// Columns are the top 16 bits, so that both families reach a row by a left shift, which GPUs fuse
// with the OR that follows.

struct Diagonals {
    // Bit 16 + column - row.
    differences: u32,
    // Bit 1 + column + row.
    sums: u32,
}

fn unpack_diagonals(words: vec4<u32>) -> Diagonals {
    return Diagonals(words.x, words.y);
}

fn with_attacked(squares: u32, used: Diagonals, row: u32) -> u32 {
    return (squares | (used.differences << (row & 31u))) | (used.sums << ((row ^ 15u) & 31u));
}

fn with_queen(used: Diagonals, row: u32, queen: u32) -> Diagonals {
    let low = queen >> 15u;
    return Diagonals(used.differences | (low << ((row ^ 15u) & 31u)), used.sums | (low << (row & 31u)));
}

// A node as a stack keeps it. The low halves of its two sets of columns are all ones, so their
// high halves share the last word: the closed columns in bits 31-16, and the spent squares in 15-0.
alias Frame = vec4<u32>;

fn to_frame(node: Node) -> Frame {
    let columns = (node.closed_columns & 0xffff0000u) | (node.spent >> 16u);
    return Frame(node.diagonals.differences, node.diagonals.sums, node.window, columns);
}

fn from_frame(frame: Frame) -> Node {
    return Node(Diagonals(frame.x, frame.y), frame.w | 0xffffu, frame.z, (frame.w << 16u) | 0xffffu);
}

var<workgroup> frames: array<Frame, FAST_HEIGHT>;

fn store_frame(place: u32, frame: Frame) {
    frames[place] = frame;
}

fn load_frame(place: u32) -> Frame {
    return frames[place];
}
