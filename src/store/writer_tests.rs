//! A checkpoint that is taken away from under its writer.

use std::path::Path;

use super::*;
use crate::board::Size;
use crate::methods::MethodKind;
use crate::plan::Plan;

const UNITS: u32 = 100;

fn author() -> Author {
    let worker = r#"{"host":"h","device":"d","index":null,"backend":"cpu","driver":"native","version":"1"}"#;
    Author::of_a_run([serde_json::from_str(worker).unwrap()]).remove(0)
}

/// A writer that has saved a subtotal of `10 * unit` for each of `units`.
fn writer_with(path: &Path, n: u32, units: &[u32]) -> Writer {
    let plan = Plan { size: Size::new(n).unwrap(), method: MethodKind::default(), shard: None, chunks: None };
    let (mut writer, author) = (Writer::resume_or_create(path, &plan, UNITS).unwrap(), author());
    units.iter().for_each(|&unit| writer.journal().add(unit, 10 * u128::from(unit), &author));
    writer.save(true).unwrap();
    writer
}

fn units_in(path: &Path) -> Vec<u32> {
    let checkpoint = Checkpoint::read(path).unwrap();
    assert_eq!(checkpoint.damaged_records(), 0);
    checkpoint.ledger().unwrap().entries().map(|entry| entry.unit).collect()
}

#[test]
#[cfg(unix)]
fn all_that_is_known_is_written_again() {
    let mishaps: [fn(&Path, &[u8]); 4] = [
        |path, _| std::fs::remove_file(path).unwrap(),
        |path, _| std::fs::remove_dir_all(path.parent().unwrap()).unwrap(),
        |path, old| std::fs::write(path, old).unwrap(),
        |path, old| {
            std::fs::write(path.with_extension("synced"), old).unwrap();
            std::fs::rename(path.with_extension("synced"), path).unwrap();
        },
    ];
    for mishap in mishaps {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("run");
        let mut writer = writer_with(path, 9, &[1, 2]);
        let old = std::fs::read(path).unwrap();
        writer.journal().add(3, 30, &author());
        writer.withdraw(|entry, _| entry.unit == 2);
        writer.save(false).unwrap();
        assert!(writer.notes.is_empty());

        mishap(path, &old);
        writer.journal().add(4, 40, &author());
        writer.save(false).unwrap();
        assert!(matches!(&writer.notes[..], [Note::Rewritten(_)]), "{:?}", writer.notes);
        assert_eq!((units_in(path), Checkpoint::read(path).unwrap().suspect_units()), (vec![1, 3, 4], 1));
    }
}

#[test]
#[cfg(unix)]
fn another_runs_file_is_never_written_over() {
    let usurpers: [fn(&Path) -> Option<Writer>; 4] = [
        |path| std::fs::write(path, "my thesis").ok().and(None),
        |path| Some(writer_with(path, 10, &[7])).filter(|_| false),
        |path| Some(writer_with(path, 9, &[7])),
        // Of the same plan and idle, but it disagrees with us.
        |path| {
            let mut writer = writer_with(path, 9, &[]);
            writer.journal().add(1, 11, &author());
            writer.save(true).ok().and(None)
        },
    ];
    for usurper in usurpers {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("run");
        std::fs::write(folder.path().join("run.rescued-1"), "taken").unwrap();
        let mut writer = writer_with(path, 9, &[1, 2]);
        std::fs::remove_file(path).unwrap();
        let (_still_running, theirs) = (usurper(path), std::fs::read(path).unwrap());
        writer.save(true).unwrap();
        let [Note::Moved(_, beside)] = &writer.notes[..] else { panic!("{:?}", writer.notes) };
        assert!(beside.ends_with("run.rescued-2"));
        assert_eq!((units_in(beside), std::fs::read(path).unwrap()), (vec![1, 2], theirs));
    }
}

#[test]
fn an_author_with_no_run_may_give_a_withdrawn_result_again() {
    let nameless = serde_json::from_value::<Author>(serde_json::json!(author().worker)).unwrap();
    let mut journal = Journal::default();
    [1, 2].into_iter().for_each(|unit| journal.add(unit, 10, &nameless));
    journal.withdraw(|_, _| true);
    journal.add(1, 10, &nameless);
    let mut merged = Journal::default();
    merged.absorb(&[&journal]);
    assert_eq!((merged.entries().count(), Vec::from_iter(merged.suspect_units())), (1, vec![2]));

    // The same worker without the name of its run may be a copy that the first release merged.
    let named = author();
    assert!(!named.worked_apart_from(&nameless) && named.worked_apart_from(&author()));
}
