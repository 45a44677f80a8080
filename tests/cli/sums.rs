//! Published chunk sums, our own and those of `--sums`.

use crate::support::*;

const COUNT: &str = "count 16 --method color-split --device cpu --chunks 600..601 --format json";

/// The CSV of two chunks that have no published sum, and those sums.
fn own_sums() -> (String, [u64; 2]) {
    let csv = run(&COUNT.replace("json", "csv --by-chunk"), 0).out;
    let sums: Vec<u64> = csv.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().parse().unwrap()).collect();
    assert!(sums.iter().all(|sum| (1_000..1_000_000).contains(sum)), "{csv}");
    (csv, sums.try_into().unwrap())
}

#[test]
fn every_finished_chunk_is_compared() {
    let scratch = Scratch::new();
    let outcome = |arguments: &str, code| {
        let object = scratch.run(&format!("{arguments} --format json"), code).object();
        (object["published"].as_str().unwrap().to_owned(), object["chunks_confirmed"].as_u64().unwrap())
    };
    let count = "count 28 --method color-split --device cpu --chunks 2047";
    assert_eq!(outcome(count, 0), ("match".into(), 1));
    assert_eq!(outcome(&format!("{count},4000"), 0), ("none".into(), 1));
    let listed =
        include_str!("../../assets/chunk-sums.csv").lines().filter(|line| line.starts_with("14,")).count() as u64;
    assert_eq!(outcome("count 14 --method color-split --device cpu", 0), ("match".into(), listed));

    let count = "count 14 --method color-split --device cpu --chunks 27,31 --checkpoint run";
    scratch.run(count, 0);
    scratch.write("run", falsified(scratch.read("run"), |index, _| index == 0));
    for command in [count, "status run", "merge run"] {
        assert_eq!(outcome(command, 1), ("mismatch".into(), 1));
    }
}

#[test]
fn sums_read_alike_however_they_were_saved() {
    let (scratch, (csv, [first, second])) = (Scratch::new(), own_sums());
    let grouped = |sum: u64, mark| format!("{}{mark}{:03}", sum / 1000, sum % 1000);
    let files = [
        csv.clone().into_bytes(),
        format!("600 {first} 7 ok\n601 {second} 7 ok\n").into_bytes(),
        format!("16,600,{first}\n16,601,{second}\n17,600,4\n").into_bytes(),
        format!("sep=;\nSums;;\n;;\nN;Chunk;Sum\n16;600;{}\n16;601,0;{second},00\n;;\n", grouped(first, '.'))
            .into_bytes(),
        format!("\"sum\",\"chunk\",note\r\"{}\",\"600\",fine\r'{second},601,\r", grouped(first, ',')).into_bytes(),
    ];
    for file in files.into_iter().chain(as_windows_saves(&csv)) {
        scratch.write("sums", &file);
        let object = scratch.run(&format!("{COUNT} --sums sums"), 0).object();
        assert!(
            object["published"] == "match" && object["chunks_confirmed"] == 2,
            "{}",
            String::from_utf8_lossy(&file)
        );
    }

    scratch.write("sums", format!("600 {first}\n601 {}\n", second + 8));
    for command in [&format!("{COUNT} --checkpoint run"), "status run --format json", "merge run --format json"] {
        let printed = scratch.run(&format!("{command} --sums sums"), 1);
        let object = printed.complains("chunk 601 of N = 16").object();
        assert!(object["published"] == "mismatch" && object["chunks_confirmed"] == 1, "{object}");
    }
}

#[test]
fn a_bad_list_of_sums_is_refused_with_its_line() {
    let scratch = Scratch::new();
    let all_of_15: String =
        (0..4096).map(|chunk| format!("{chunk} {} 1 ok\n", if chunk == 9 { 2_279_184 } else { 0 })).collect();
    for (name, text, cause) in [
        ("a", "n,chunk,sum\n\n17,600,4\n", "line 3: these are sums of N = 17, not of N = 16"),
        ("colorsplit_n28.ckpt", "600 4 1 ok\n", "line 1: these are sums of N = 28"),
        ("a", &all_of_15, "line 4096: the sums up to here make the total of N = 15"),
        ("a", "600 7780397743116 1 ok\n", "line 1: the sums up to here are too large"),
        ("a", "n,chunk,sum\n16,600,4\n16,601,four\n", "line 3: 'four' is not a whole number"),
        ("a", "n,chunk,sum\n16,600,4\n#REF!,601,4\n", "line 3: '#REF!' is not a whole number"),
        ("a", "n,chunk,sum\n16,600,4.5\n", "line 2: '4.5' is not"),
        ("a", "n,chunk,sum\n16,600\n", "line 2: it has no sum"),
        ("a", "n,chunk,sum\n16,4096,4\n", "line 2: N = 16 has no chunk 4096"),
        ("a", "600 4 1 ok\n601 12", "line 2: it does not end with ok"),
        ("a", "600 4\n600 8\n", "line 2: chunk 600 has another sum in line 1"),
        ("a", "n;chunk;sum\n16;600;2,3609E+15\n", "line 2: the sum 2,3609E+15 was rounded"),
        (
            "a",
            "n,chunk,sum\n16,1,236089910137242000\n16,2,1186204587344820\n",
            "line 2: the sum 236089910137242000 was rounded",
        ),
        ("a", "n,chunk,sum,note\n16,600,4,\"mine\n16,601,4,\n", "line 2: it has a quote that is not closed"),
        ("a", "n,chunk,sum\n", "it holds no chunk sum"),
    ] {
        scratch.write(name, text);
        assert_eq!(scratch.run(&format!("{COUNT} --sums {name}"), 2).complains(cause).out, "");
    }
    scratch.run("count 16 --method carry-chain --sums a", 2).complains("--method color-split");
}
