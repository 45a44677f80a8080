// Diagonals of a board up to 32 wide. Twin of `carry_chain::layout::Layout::TwoWords`.
// A family's low word holds its bits 0 to 31 and its high word bits 31 to 62. That overlap makes the
// two shifts `row` and `31 - row`, so neither is ever 32, which would be undefined.

const ROW_BITS = 5u;
// Keeps every field of the later rows inside one word.
const CURSOR_BIAS = 4u;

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

// Leaves the fields above in place: every shift by a row masks it, which costs no instruction.
fn row_at(window: u32, offset: u32) -> u32 {
    return window >> offset;
}

fn entering_row(later_rows: u32, tag: u32, cursor: u32) -> u32 {
    return select(later_rows, tag, cursor >= 64u) >> (cursor & 31u);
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
