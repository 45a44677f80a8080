// What the three color-split kernels share. `docs/color-split-gpu.md` explains them.
//
// A table row belongs to one row set and one set of odd columns, and has a cell for each set of even
// columns. The host defines WORKGROUP_SIZE, ALL_COLUMNS (a bit for each even column) and WIDTH,
// the bits that a set of them takes in a cell's number.

// How one color's search crosses the rows of its even-column quarter. Twin of `batch::Route`.
struct Route {
    // Bits 0 to 4 and 8 to 12: where the first row's diagonals start. From bit 16: pinned columns.
    start: u32,
    // The distance from each row to the next, modulo 32: five bits each, at most six in a word.
    gaps: array<u32, 3>,
}

// Twin of `batch::TableRow`.
struct TableRow {
    tally: Route,
    lookup: Route,
    // Its job's place in the report.
    job: u32,
    // Where its cells' weights start, in bytes.
    weights: u32,
}

// Words of the report. Twins of the constants in `bay.rs`.
const UNFINISHED_LANES = 0u;
const TICKETS_DRAWN = 1u;
const LOAD = 2u;
const OVERFLOWS = 3u;
const FIRST_JOB = 4u;

// Times a weight of at most 8 and at most 16 leaves a round, a count below this fits 32 bits.
const COUNT_LIMIT = 1u << 25u;

@group(0) @binding(2) var<storage, read> table_rows: array<TableRow>;
