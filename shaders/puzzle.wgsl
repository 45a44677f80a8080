// For a puzzle with blocked squares: `ruled_out_in` gives those of a row, as columns of `two_words.wgsl`.
// Without any, the host defines it as 0, and the search costs nothing more.

@group(0) @binding(5) var<storage, read> ruled_out: array<u32, 32>;

fn ruled_out_in(row: u32) -> u32 {
    return ruled_out[row & 31u];
}
