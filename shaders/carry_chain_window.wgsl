// Chooses the row that the carry-chain search fills next. `carry_chain::gpu::item` is the packing's twin.
//
// The row with the fewest free squares is best, but looking at all open rows costs too much. So the
// host sorts an item's rows once, the likeliest first, and a node looks only at the next five,
// its *candidates*, which stay in that order from field 1 up.
//
// A node's `window` holds six row numbers:
//
//     bits    29-25  24-20  19-15  14-10   9-5    4-0
//     field     5      4      3      2      1      0
//             '---------- candidates --------'   the row being filled
//
// The item's other rows wait in `later_rows` and `tag`. Each queen closes one row and lets one more in,
// so the number of open rows says whose turn it is, and no node needs to keep a queue:
//
//     open rows   13    12  |   11     10      9      8      7     6  | 5 or fewer
//     bits        9-5   4-0 | 31-27  26-22  21-17  16-12   11-7   6-2 | none is left, and
//     of the word    `tag`  |                `later_rows`             | garbage comes in
//
// Open rows are counted on entry to `choose_row`, when the row in field 0 has its queen. If k < 5 are open
// then, fields 1 to k hold them, and the fields above are *vacant*.

// Each further candidate costs 7 to 10 instructions a step. Going from 4 to 5 saves 10% of the steps
// at N = 18 and 17% at N = 22; a sixth saves 4% and 9%, and would not fit the word.
const CANDIDATES = 5u;
const ROW_BITS = 5u;

// A number of open rows, scaled so that its low five bits are the shift in the table above:
// 6 rows give 34 = 32 + 2, 11 give 59 = 32 + 27, and 12 give 64 + 0.
fn cursor_at(open_rows: u32) -> u32 {
    return ROW_BITS * open_rows + 4u;
}

// The squares of a row that cannot take a queen. Only the low five bits of `row` count, so a
// shifted window will do for it.
fn blocked_squares(node: Node, row: u32) -> u32 {
    return with_attacked(node.closed_columns | ruled_out_in(row), node.diagonals, row);
}

fn blocked_in_field(node: Node, field: u32) -> u32 {
    return blocked_squares(node, node.window >> (ROW_BITS * field));
}

// A number that is greatest for the best candidate, and that also says where it is:
//
//     bits 8 and up   its blocked squares + 64 - penalty
//     bits 5 to 7     7 - field, so that a tie goes to the row that the host put first
//     bits 0 to 4     the field's first bit in the window
//
// The penalty keeps a vacant field from winning. It is 5 * (field - open rows) for such a field, and
// 0 for any other. That is enough: with at most 4 rows open, there are at most 4 open columns, so
// garbage cannot look more than 4 squares tighter than a real row.
fn rank(blocked: u32, field: u32, cursor: u32) -> u32 {
    // The field holds a real row once the cursor is at `filled`, so the penalty is `filled - reached`.
    // `64 - filled` goes into the constant, where the 64 keeps it positive.
    let filled = cursor_at(field);
    // Field 1 is vacant only on a full board, where the choice does not matter.
    let reached = select(min(cursor, filled), filled, field == 1u);
    let constant = ((64u - filled) << 8u) | ((7u - field) << 5u) | (ROW_BITS * field);
    return ((countOneBits(blocked) + reached) << 8u) + constant;
}

// Takes a node whose row has just got its queen, and returns it ready to fill the next: the best
// candidate is in field 0, and `spent` has that row's blocked squares, or all if the node is a dead end.
//
// For example, 8 rows are open, and row 9 is in bits 16-12 of `later_rows`:
//
//     field            5   4   3   2   1   0
//     window before    2  11   4   8   6   7    row 7 has its queen now
//     free squares     3   2   2   4   3        rows 4 and 11 tie, and field 3 beats field 4
//     window after     9   2  11   8   6   4
//
// Row 4 replaces row 7. The fields below its old place stay, those above it move down, and row 9 enters.
fn choose_row(parent: Node, later_rows: u32, tag: u32) -> Node {
    var node = parent;
    // As many rows are open as columns.
    let cursor = cursor_at(32u - countOneBits(node.closed_columns));
    let blocked_1 = blocked_in_field(node, 1u);
    let blocked_2 = blocked_in_field(node, 2u);
    let blocked_3 = blocked_in_field(node, 3u);
    let blocked_4 = blocked_in_field(node, 4u);
    let blocked_5 = blocked_in_field(node, 5u);
    let best = max(
        max(max(rank(blocked_1, 1u, cursor), rank(blocked_2, 2u, cursor)), rank(blocked_3, 3u, cursor)),
        max(rank(blocked_4, 4u, cursor), rank(blocked_5, 5u, cursor)),
    );

    let first_bit = best & 31u;
    // The chosen row, and the fields above it.
    let row = node.window >> first_bit;
    // Takes all of those out of the window, and puts back the ones above, a field lower.
    let closed_up = node.window + (((row >> ROW_BITS) - row) << first_bit);
    // Only items of 13 or 14 rows use the tag. DEPTH is their most rows less one, so smaller boards drop the test.
    let waiting = select(later_rows, tag, DEPTH >= 12u && cursor >= cursor_at(12u));
    let entering = extractBits(waiting >> (cursor & 31u), 0u, ROW_BITS);
    node.window = insertBits(closed_up, row, 0u, ROW_BITS) | (entering << (CANDIDATES * ROW_BITS));

    // Once the candidates are all the open rows, an open column that is blocked in each of them can
    // never get a queen. Garbage in a vacant field may hide such a column, but cannot make one up.
    let blocked_in_all = blocked_1 & blocked_2 & blocked_3 & blocked_4 & blocked_5;
    let has_dead_column = (cursor <= cursor_at(CANDIDATES)) & (blocked_in_all != node.closed_columns);
    node.spent = select(blocked_squares(node, row), ALL, has_dead_column);
    return node;
}
