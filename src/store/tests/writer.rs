//! A checkpoint that is taken away from under its writer.

use super::*;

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
        let mut writer = writer_with(path, &whole(9), &[1, 2]);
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
        |path| {
            writer_with(path, &whole(10), &[7]);
            None
        },
        |path| Some(writer_with(path, &whole(9), &[7])),
        // Of the same plan and idle, but it disagrees with us.
        |path| {
            let mut writer = writer_with(path, &whole(9), &[]);
            writer.journal().add(1, 11, &author());
            writer.save(true).ok().and(None)
        },
    ];
    for usurper in usurpers {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("run");
        std::fs::write(folder.path().join("run.rescued-1"), "taken").unwrap();
        let mut writer = writer_with(path, &whole(9), &[1, 2]);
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

#[test]
fn a_file_resumes_only_its_own_plan_and_has_one_writer() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("run");
    let writer = writer_with(path, &whole(9), &[1]);
    let refusal = |plan: &Plan, units| Writer::open(path, plan, units).err().unwrap().to_string();
    let units = writer.checkpoint.header.unit_count;
    assert!(refusal(&whole(9), units).contains("another run"));
    drop(writer);
    assert!(refusal(&whole(8), units).contains("it holds N = 9") && refusal(&whole(9), units + 1).contains("units"));
    assert!(Writer::resume_or_create(&folder.path().join("no/folder"), &whole(9), units).is_err());
}
