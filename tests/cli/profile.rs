use crate::support::*;

#[test]
fn a_profile_names_each_kernel_and_accounts_for_the_whole_run() {
    needs_gpu!();
    for (method, kernels) in [("carry-chain", &["search"][..]), ("necklace", &["any-depth", "multiply"])] {
        let printed = run(&format!("count 12 --method {method} --device gpu --quiet --format json --profile"), 0);
        assert_published(&printed.object());
        // Lavapipe has them, and other adapters may not.
        if printed.err.contains("llvmpipe") || !printed.err.contains("no timestamp queries") {
            kernels.iter().for_each(|kernel| _ = printed.complains(&format!("\n{kernel} ")));
        }
        let shares =
            printed.err.lines().filter_map(|row| row.strip_suffix('%')?.rsplit(' ').next()?.parse::<f64>().ok());
        assert!(shares.sum::<f64>() > 99.5, "{}", printed.err);
    }
    assert!(!run("count 12 --device gpu --quiet", 0).err.contains("profile"));
}
