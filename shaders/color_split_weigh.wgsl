// Between the tally and the lookup: multiplies each cell by its symmetry weight.
// The host defines WEIGH_SPAN, the cells of one workgroup, and zeroes the table up to a multiple of it.

@group(0) @binding(2) var<storage, read_write> table: array<vec4<u32>>;
// A byte for each cell of a row.
@group(0) @binding(4) var<storage, read> weights: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn weigh(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) workgroup: vec3<u32>) {
    var all_bits = 0u;
    for (var place = lane; place < WEIGH_SPAN / 4u; place += WORKGROUP_SIZE) {
        let quad = workgroup.x * (WEIGH_SPAN / 4u) + place;
        let counts = table[quad];
        let bits = counts.x | counts.y | counts.z | counts.w;
        if bits != 0u {
            let cell = 4u * quad;
            let row = cell >> (WIDTH - 1u);
            let bytes = weights[(table_rows[row].weights + cell % (1u << (WIDTH - 1u))) / 4u];
            table[quad] = counts * ((vec4(bytes) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu));
            all_bits |= bits;
        }
    }
    if all_bits >= COUNT_LIMIT {
        report_add(OVERFLOWS, 1u);
    }
    sign_off();
}
