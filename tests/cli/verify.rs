use crate::support::*;

#[test]
fn small_boards_are_checked_whole() {
    for (method, device) in
        ODD_BOARD_METHODS.iter().flat_map(|method| devices().iter().map(move |device| (method, device)))
    {
        let objects = run(&format!("verify 9..10 --method {method} --device {device} --format json"), 0).objects();
        assert_eq!([&objects[0]["solutions"], &objects[1]["solutions"]], ["352", "724"]);
        assert!(objects.iter().all(|object| object["ok"] == true && object["whole"] == true));
    }
}

#[test]
fn samples_of_large_boards_hold_solutions_and_follow_the_seed() {
    for method in ALL_METHODS {
        let solutions = |device: &str, seed: u32| {
            let object = run(
                &format!("verify 32 --method {method} --device {device} --sample 6 --seed {seed} --format json"),
                0,
            )
            .object();
            assert!(object["probes"] == 6 && object["nonzero"] != 0, "{object}");
            object["solutions"].clone()
        };
        assert_eq!(solutions("cpu", 1), solutions(devices().last().unwrap(), 1));
        assert_ne!(solutions("cpu", 1), solutions("cpu", 2));
    }
}
