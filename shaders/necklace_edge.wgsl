// An edge row of a table needs only the placements with a queen on file 0. So its pipeline starts by choosing that
// queen's row: bit r of the top stage's `open` is the square on file 0, r rows below the topmost.

fn descend_from_edge() {
    if can_descend(TOP) {
        let queen = take_lowest(TOP);
        // The task's route is followed by one for each of its rows, which leaves that row out.
        let gaps = routes[task.route + 1u + countOneBits(route.rows & (queen - 1u))].gaps;
        let top = stages[TOP];
        stages[TOP - 1u] = next_row(TOP, top.cell | 1u, top.rising | queen, top.falling | upside_down(queen), gaps);
    }
}
