//! Changes checkpoints and mends their checksums, going only by docs/checkpoint-format.md.

use serde_json::Value;

/// Changes some results by 8. `is_chosen` gets each result's place among the results, and its unit.
pub fn falsified(file: Vec<u8>, is_chosen: impl FnMut(usize, u32) -> bool) -> Vec<u8> {
    if file[8] == 1 { in_format_1(file, is_chosen) } else { in_format_2(&String::from_utf8(file).unwrap(), is_chosen) }
}

fn in_format_1(mut file: Vec<u8>, mut is_chosen: impl FnMut(usize, u32) -> bool) -> Vec<u8> {
    let header_end = 20 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    let (header, records) = file.split_at_mut(header_end);
    for (index, record) in records.chunks_mut(32).filter(|record| record[0] == b'U').enumerate() {
        if is_chosen(index, u32::from_le_bytes(record[4..8].try_into().unwrap())) {
            record[8] ^= 8;
            let checksum = crc32fast::hash(&[&header[..header_end - 4], &record[..28]].concat());
            record[28..].copy_from_slice(&checksum.to_le_bytes());
        }
    }
    file
}

/// It drops the repeats, which would give the forgery away.
fn in_format_2(file: &str, mut is_chosen: impl FnMut(usize, u32) -> bool) -> Vec<u8> {
    let plan: Value = serde_json::from_str(file.lines().nth(2).unwrap()).unwrap();
    let puzzle = plan["puzzle"]["rows"].as_str().map(|rows| format!("{rows} ")).unwrap_or_default();
    let board = format!("{} {} {puzzle}", plan["n"], plan["method"].as_str().unwrap());
    let (mut forged, mut places) = (String::new(), 0..);
    for line in file.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["repeat", ..] => {}
            ["result", unit, subtotal, author, _] if is_chosen(places.next().unwrap(), unit.parse().unwrap()) => {
                let text = format!("result {unit} {} {author}", subtotal.parse::<u128>().unwrap() ^ 8);
                forged += &format!("{text} {:08x}\n", crc32fast::hash(format!("{board}{text}").as_bytes()));
            }
            _ => forged += &format!("{line}\n"),
        }
    }
    forged.into_bytes()
}
