// Makes `color_split_search.wgsl` count the first color's placements into the table.

fn my_route(row: u32) -> Route {
    return table_rows[row].tally;
}

fn may_enter(row: u32) -> bool {
    return true;
}

fn on_leaf(cell: u32) {
    tally_in_table(cell);
}

fn end_round() {}

fn flush() {
    report_overflow_in_table();
}
