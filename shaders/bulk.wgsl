// What all kernels of the two bulk methods share. `docs/color-split-gpu.md` explains them.
//
// The host lists the queens of one color on the odd columns, and a lane adds those on the even columns. File f is
// column 2f. A table row has a cell for each set of files. All sets of a row are equally large, so file 0 follows from
// the others, and the cell of a set is at `set >> 1`.
//
// The host defines WORKGROUP_SIZE, and WIDTH: the bits that a set of files takes.

// The rows that a search fills, in its order. Twin of `route::Route`.
struct Route {
    // How far each row is from the one before, in rows of the same parity and modulo 32. Five bits each: `x` holds
    // the last six moves and `y` those before, and in each word the earliest move is lowest.
    gaps: vec2<u32>,
    // Bits 0 to 4 and 8 to 12: the rising and the falling diagonal through file 0 of the first row.
    // Bits 16 to 31: the files of pinned queens.
    start: u32,
    // Bits 0 to 15: the rows, counted from the topmost. Bits 16 to 20: how many there are.
    rows: u32,
}

// A partial placement, at the row that it fills next.
struct Node {
    // The files still to try in that row.
    open: u32,
    // Bits 0 to WIDTH - 1: the files taken. Above them: the number of the table row.
    cell: u32,
    // Attacked diagonals, rotated so that bit f crosses that row in file f. A color has at most 32 each way.
    rising: u32,
    falling: u32,
    gaps: vec2<u32>,
}

// Eight words of a search that is put aside until the next dispatch.
struct Frame {
    front: vec4<u32>,
    back: vec4<u32>,
}

// Words of the report. Twins of the constants in `report.rs`.
const OVERFLOWS = 0u;
const UNFINISHED_LANES = 1u;
const TICKETS_DRAWN = 2u;
const LOAD = 3u;
// Each job has two 64-bit numbers from here on. The second counts 2^32 times.
const FIRST_JOB = 4u;

// A cell that reaches this stops the run. Below it, no sum or product of cells can wrap.
const COUNT_LIMIT = 1u << 25u;

// The files that a search may use.
var<private> files: u32;

fn rotate_left(bits: u32, by: u32) -> u32 {
    return (bits << (by & 31u)) | (bits >> ((0u - by) & 31u));
}

fn rotate_right(bits: u32, by: u32) -> u32 {
    return (bits >> (by & 31u)) | (bits << ((0u - by) & 31u));
}

fn lowest_bit(bits: u32) -> u32 {
    return bits & (0u - bits);
}

fn new_node(cell: u32, rising: u32, falling: u32, gaps: vec2<u32>) -> Node {
    return Node(~(cell | rising | falling) & files, cell, rising, falling, gaps);
}

// The root of the tree that completes a placement, whose rising and falling diagonals these are.
fn new_root(diagonals: vec2<u32>, route: Route, table_row: u32) -> Node {
    let cell = (table_row << WIDTH) | (route.start >> 16u);
    return new_node(
        cell, rotate_right(diagonals.x, route.start), rotate_right(diagonals.y, route.start >> 8u), route.gaps
    );
}

// A ticket stands for one of the 2^part_bits parts of a tree. Part p keeps those choices at the root that are p modulo
// the number of parts: of four parts, part 1 has the mask 0x22222222.
fn part_mask(ticket: u32, part_bits: u32) -> u32 {
    let parts = 1u << part_bits;
    return (0xffffffffu / ((1u << parts) - 1u)) << (ticket & (parts - 1u));
}
