// One workgroup takes one set of odd columns through the turns of a stretch: for each set of even columns and each
// turn, it multiplies white's cell by black's. `control.argument` is the number of files.

// Twin of `batch::Product`. Each vector has white in `x` and black in `y`.
struct Product {
    // Where a color's first table keeps these odd columns: see `home`.
    views: vec2<u32>,
    // The cells of one table of that color, and of all of them.
    strides: vec2<u32>,
    spans: vec2<u32>,
    // Its part of `strands`.
    first_strand: u32,
    strand_count: u32,
    // Bit t is set if white moves on to its next table after turn t, and clear if black does.
    white_moves: u32,
    turns: u32,
    // Its job's place in the report.
    job: u32,
    padding: u32,
}

@group(0) @binding(2) var<storage, read> table: array<u32>;
@group(0) @binding(3) var<storage, read> products: array<Product>;
// Bits 0 to 15: white's files. Bits 16 to 19: the weight of their cell, 1 to 8.
@group(0) @binding(4) var<storage, read> strands: array<u32>;

// The workgroup's sum, as four numbers that count 1, 2^16, 2^32 and 2^48 times. Each strand adds less than 2^16.
const DIGIT_SUMS = 1u;
const WORDS = DIGIT_SUMS + 4u;

// A cell that reaches this stops the run. Below it, no sum or product of cells can wrap.
const COUNT_LIMIT = 1u << 25u;

// The cell that was searched for a set of files. `homes.rs` explains it. Of a view, bits 0 to 4 say how far the set
// may slide, bit 5 is set if it must be mirrored, and the table row is above.
fn home(view: u32, taken: u32) -> u32 {
    let seen = select(taken, reverseBits(taken) >> (32u - control.argument), (view & 32u) != 0u);
    let slide = firstLeadingBit(lowest_bit(seen | (1u << (view & 31u))));
    return (((view >> 6u) - slide) << (control.argument - 1u)) | ((seen >> slide) >> 1u);
}

// Adds a * b to a 64-bit sum, whose low word is `x`. Both must be below 2^31.
fn add_product(sum: vec2<u32>, a: u32, b: u32) -> vec2<u32> {
    let lows = vec2(a, b) & vec2(0xffffu);
    let highs = vec2(a, b) >> vec2(16u);
    let middle = lows.x * highs.y + highs.x * lows.y + ((lows.x * lows.y) >> 16u);
    let low = sum.x + a * b;
    return vec2(low, sum.y + highs.x * highs.y + (middle >> 16u) + u32(low < sum.x));
}

// The sum over all turns for one strand: at most 32 turns * 8 * COUNT_LIMIT^2 = 2^58.
fn go_round(product: Product, strand: u32) -> vec2<u32> {
    let weight = strand >> 16u;
    let files = (1u << control.argument) - 1u;
    let homes = vec2(home(product.views.x, strand & files), home(product.views.y, ~strand & files));
    var counts = vec2(table[homes.x], table[homes.y]);
    var offsets = vec2(0u);
    var sum = add_product(vec2(0u), weight * counts.x, counts.y);
    var all_bits = counts.x | counts.y;
    for (var turn = 1u; turn < product.turns; turn++) {
        let is_white = ((product.white_moves >> (turn - 1u)) & 1u) == 1u;
        let moves = vec2(is_white, !is_white);
        offsets += select(vec2(0u), product.strides, moves);
        offsets = select(offsets, vec2(0u), offsets == product.spans);
        counts = select(counts, vec2(table[select(homes.y + offsets.y, homes.x + offsets.x, is_white)]), moves);
        sum = add_product(sum, weight * counts.x, counts.y);
        all_bits |= counts.x | counts.y;
    }
    if all_bits >= COUNT_LIMIT {
        report_add(OVERFLOWS, 1u);
    }
    return sum;
}

// Adds `low + 2^16 * high` to a 64-bit number of the report. That is below 2^47, so 65,535 workgroups cannot fill it.
fn report_digits(index: u32, low: u32, high: u32) {
    report_add_wide(index, low);
    report_add_wide(index, high << 16u);
    report_add(index + 1u, high >> 16u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn multiply(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) workgroup: vec3<u32>) {
    let product = products[workgroup.x];
    clear_words(lane, WORDS);

    var digits = vec4(0u);
    for (var at = lane; at < product.strand_count; at += WORKGROUP_SIZE) {
        let sum = go_round(product, strands[product.first_strand + at]);
        digits += (sum.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu);
    }
    atomicAdd(&words[DIGIT_SUMS], digits.x);
    atomicAdd(&words[DIGIT_SUMS + 1u], digits.y);
    atomicAdd(&words[DIGIT_SUMS + 2u], digits.z);
    atomicAdd(&words[DIGIT_SUMS + 3u], digits.w);

    sign_off_in_workgroup();
    if lane == 0u {
        let index = FIRST_JOB + 4u * product.job;
        report_digits(index, atomicLoad(&words[DIGIT_SUMS]), atomicLoad(&words[DIGIT_SUMS + 1u]));
        report_digits(index + 2u, atomicLoad(&words[DIGIT_SUMS + 2u]), atomicLoad(&words[DIGIT_SUMS + 3u]));
        sign_off_for_all();
    }
}
