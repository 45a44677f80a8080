// Diagonals of a board up to 16 wide. Twin of `carry_chain::layout::Layout::OneWord`.
// Columns are the top 16 bits, so that both families reach a row by a left shift, which GPUs fuse
// with the OR that follows.

const ROW_BITS = 4u;
// Makes the cursor 32 when six rows are open.
const CURSOR_BIAS = 8u;

struct Diagonals {
    // Bit 16 + column - row.
    differences: u32,
    // Bit 1 + column + row.
    sums: u32,
}

fn unpack_diagonals(words: vec4<u32>) -> Diagonals {
    return Diagonals(words.x, words.y);
}

fn row_at(window: u32, offset: u32) -> u32 {
    return (window >> offset) & 15u;
}

fn entering_row(later_rows: u32, tag: u32, cursor: u32) -> u32 {
    return later_rows >> (cursor & 31u);
}

fn with_attacked(squares: u32, used: Diagonals, row: u32) -> u32 {
    return (squares | (used.differences << row)) | (used.sums << (row ^ 15u));
}

fn with_queen(used: Diagonals, row: u32, queen: u32) -> Diagonals {
    return Diagonals(used.differences | (queen >> row), used.sums | (queen >> (row ^ 15u)));
}
