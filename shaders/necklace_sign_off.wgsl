// The necklace kernels run very many short workgroups. If each lane signed off in the report, all would wait in line
// for one word. So a workgroup adds up its signatures first.

var<workgroup> signatures: atomic<u32>;

// Call it before the kernel's first barrier.
fn clear_signatures(lane: u32) {
    if lane == 0u {
        atomicStore(&signatures, 0u);
    }
}

// Each lane's last act. It ends in a barrier, after which lane 0 may report for all, and must call `sign_off_for_all`.
fn sign_off_in_workgroup() {
    atomicAdd(&signatures, signature() + checksum);
    checksum = 0u;
    workgroupBarrier();
}

fn sign_off_for_all() {
    atomicAdd(&report[0], atomicLoad(&signatures) + checksum);
}
