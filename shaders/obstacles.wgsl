// For a puzzle with blocked squares: `obstacles_in` gives those of a row, as columns of `two_words.wgsl`.
// Without any, the host defines it as 0, and the search costs nothing more.

@group(0) @binding(5) var<storage, read> obstacles: array<u32, 32>;

fn obstacles_in(row: u32) -> u32 {
    return obstacles[row & 31u];
}
