// What the two kernels of the bulk methods share. `docs/bulk-gpu.md` explains them.
//
// The host lists the queens of one color on the odd columns, and the tally kernel adds those on the even columns.
// File f is column 2f. A table row has a cell for each set of files. All sets of a row are equally large, so file 0
// follows from the others, and the cell of a set is at `set >> 1`.
//
// The host defines WORKGROUP_SIZE, and the kernel defines WORDS.

// Words of the report. Twins of the constants in `report.rs`.
const WRAPPED_TASKS = 0u;
const OVERFLOWS = 1u;
// Each job has two 64-bit numbers from here on. The second counts 2^32 times.
const FIRST_JOB = 2u;

// All workgroup memory is one array, since each variable would be padded. The first word is taken.
var<workgroup> words: array<atomic<u32>, WORDS>;
const SIGNATURES = 0u;

fn clear_words(lane: u32, count: u32) {
    for (var word = lane; word < count; word += WORKGROUP_SIZE) {
        atomicStore(&words[word], 0u);
    }
    workgroupBarrier();
}

fn lowest_bit(bits: u32) -> u32 {
    return bits & (0u - bits);
}

// Each lane's last act. Workgroups are many and short, and if each lane signed off in the report, all would wait in
// line for one word. It ends in a barrier, after which lane 0 may report for all, and must call `sign_off_for_all`.
fn sign_off_in_workgroup() {
    atomicAdd(&words[SIGNATURES], signature() + checksum);
    checksum = 0u;
    workgroupBarrier();
}

fn sign_off_for_all() {
    atomicAdd(&report[0], atomicLoad(&words[SIGNATURES]) + checksum);
}
