// One workgroup takes one set of odd columns round a necklace: for each set of even columns and each turn, it
// multiplies white's cell by black's. `control.argument` is the number of files.

// Twin of `work::Product`. Each vector has white in `x` and black in `y`.
struct Product {
    // Where a color's first table keeps these odd columns: see `home`.
    views: vec2<u32>,
    // The cells of one table of that color, and of all of them.
    strides: vec2<u32>,
    spans: vec2<u32>,
    // Its stretch of `strands`.
    first_strand: u32,
    strand_count: u32,
    // Bit t is set if white moves on to its next table after turn t, and clear if black does.
    white_moves: u32,
    turns: u32,
    // Bits 0 to 7: the weight of the odd columns, 1 or 2. Bits 8 to 15: that of the necklace, up to 4.
    weights: u32,
    // Its job's place in the report.
    job: u32,
}

@group(0) @binding(2) var<storage, read> table: array<u32>;
@group(0) @binding(3) var<storage, read> products: array<Product>;
// Bits 0 to 15: white's files. Bits 16 and 17: their weight.
@group(0) @binding(4) var<storage, read> strands: array<u32>;

// The workgroup's sum, as four numbers that count 1, 2^16, 2^32 and 2^48 times. Each strand adds less than 2^16.
var<workgroup> digit_sums: array<atomic<u32>, 4>;

// The cell that was searched for a set of files. Twin of `homes::View::home`, which explains it. A view has the slack
// in bits 0 to 4, bit 5 set if the set must be mirrored, and the table row above.
fn home(view: u32, taken: u32) -> u32 {
    let seen = select(taken, reverseBits(taken) >> (32u - control.argument), (view & 32u) != 0u);
    let slide = firstLeadingBit(lowest_bit(seen | (1u << (view & 31u))));
    return (((view >> 6u) - slide) << (WIDTH - 1u)) | ((seen >> slide) >> 1u);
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
    let weight = min(strand >> 16u, product.weights & 0xffu) * (product.weights >> 8u);
    let homes = vec2(home(product.views.x, strand & files), home(product.views.y, ~strand & files));
    var counts = vec2(table[homes.x], table[homes.y]);
    var offsets = vec2(0u);
    var sum = vec2(0u);
    var all_bits = 0u;
    for (var turn = 0u; turn < product.turns; turn++) {
        sum = add_product(sum, weight * counts.x, counts.y);
        all_bits |= counts.x | counts.y;

        let is_white = ((product.white_moves >> turn) & 1u) == 1u;
        let moves = vec2(is_white, !is_white);
        offsets += select(vec2(0u), product.strides, moves);
        offsets = select(offsets, vec2(0u), offsets == product.spans);
        counts = select(counts, vec2(table[select(homes.y + offsets.y, homes.x + offsets.x, is_white)]), moves);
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
    files = (1u << control.argument) - 1u;
    for (var digit = lane; digit < 4u; digit += WORKGROUP_SIZE) {
        atomicStore(&digit_sums[digit], 0u);
    }
    clear_signatures(lane);
    workgroupBarrier();

    var digits = vec4(0u);
    for (var at = lane; at < product.strand_count; at += WORKGROUP_SIZE) {
        let sum = go_round(product, strands[product.first_strand + at]);
        digits += (sum.xxyy >> vec4(0u, 16u, 0u, 16u)) & vec4(0xffffu);
    }
    atomicAdd(&digit_sums[0], digits.x);
    atomicAdd(&digit_sums[1], digits.y);
    atomicAdd(&digit_sums[2], digits.z);
    atomicAdd(&digit_sums[3], digits.w);

    sign_off_in_workgroup();
    if lane == 0u {
        let index = FIRST_JOB + 4u * product.job;
        report_digits(index, atomicLoad(&digit_sums[0]), atomicLoad(&digit_sums[1]));
        report_digits(index + 2u, atomicLoad(&digit_sums[2]), atomicLoad(&digit_sums[3]));
        sign_off_for_all();
    }
}
