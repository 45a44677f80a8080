//! Handing out units, and reading their subtotals.

use crate::support::*;

#[test]
fn lists_of_units_finish_a_half_done_shard_and_then_the_board() {
    for method in ALL_METHODS {
        let scratch = Scratch::new();
        let count = format!("count 14 --method {method} --device cpu --format json");
        scratch.run(&format!("{count} --shard 1/2 --checkpoint shard"), 0);
        let bytes = scratch.read("shard");
        scratch.write("shard", &bytes[..bytes.len() * 3 / 4]);
        let status = scratch.json("status shard --by-unit", 0);
        assert_eq!(status["by_unit"].as_array().unwrap().len(), status["units_done"]);

        let left: Vec<&str> = status["units_left"].as_str().unwrap().split(',').collect();
        for (file, list) in ["a", "b"].into_iter().zip(left.chunks(left.len().div_ceil(2))) {
            let part = scratch.run(&format!("{count} --units {} --checkpoint {file}", list.join(",")), 0).object();
            assert!(part["complete"] == false && part["total"].is_null(), "{part}");
        }
        assert_eq!(scratch.json("merge shard a b", 4)["shards_missing"], serde_json::json!(["2/2"]));
        assert_published(&scratch.run(&format!("{count} --checkpoint a"), 0).object());
    }
}

#[test]
fn the_rows_of_units_add_up_to_the_published_figures() {
    let scratch = Scratch::new();
    let rows = scratch.run("count 12 --device cpu --checkpoint run --by-unit --format csv", 0).out;
    assert!(rows.starts_with("unit,subtotal,worker,part_of,confirmed,repeated\n0,"));
    let sum = |part: &str| -> u32 {
        let of_part = rows.lines().filter(|row| row.ends_with(&format!(",{part},false,false")));
        of_part.map(|row| row.split(',').nth(1).unwrap().parse::<u32>().unwrap()).sum()
    };
    assert_eq!(["total", "half_turn", "quarter_turn"].map(sum), [14_200, 80, 8]);
    for command in ["status", "merge"] {
        assert_eq!(scratch.run(&format!("{command} run --by-unit --format csv"), 0).out, rows);
    }
    let two = scratch.run("count 12 --device cpu --units 3..4 --by-unit --format csv", 0).out;
    assert!(two.lines().skip(1).eq(rows.lines().skip(4).take(2)));
}

#[test]
fn a_bad_list_of_units_is_named() {
    run("count 11 --place 0:3 --units 44..45", 2).complains("no unit 45: it has 45 units");
    run("count 8..9 --units 1", 2).complains("--units takes one size");
    run("count 14 --units 1 --by-chunk", 2).complains("--by-chunk");
}
