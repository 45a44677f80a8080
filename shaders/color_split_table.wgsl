// What the three color-split kernels share.

// One row set and one set of odd columns. Twin of `work::TableRow`.
struct TableRow {
    tally: Route,
    lookup: Route,
    // Its job's place in the report.
    job: u32,
    // Where its cells' weights start, in bytes.
    weights: u32,
}

@group(0) @binding(3) var<storage, read> table_rows: array<TableRow>;
