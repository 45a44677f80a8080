//! A checkpoint under its writer, and taken away from under it.

use super::*;

fn writer_with(path: &Path, plan: &Plan, results: &[(u32, u128)]) -> (Writer, Journal) {
    let (mut writer, mut journal) = Writer::resume_or_create(path, &header(plan)).unwrap();
    add_run(&mut journal, "a", results);
    writer.save(&mut journal, true).unwrap();
    (writer, journal)
}

#[cfg(unix)]
fn units_in(path: &Path) -> Option<Vec<u32>> {
    let checkpoint = Checkpoint::read(path).unwrap();
    assert_eq!(checkpoint.damaged_records(), 0);
    finished(&checkpoint.facts)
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
        let (mut writer, mut journal) = writer_with(path, &whole(9), &[(2, 8)]);
        let old = std::fs::read(path).unwrap();
        distrust(&mut journal, "a");
        let author = add_run(&mut journal, "b", &[(3, 8)]);
        writer.save(&mut journal, false).unwrap();
        assert!(writer.notes.is_empty());

        mishap(path, &old);
        journal.add_result(result(4, 8, author));
        writer.save(&mut journal, false).unwrap();
        assert!(matches!(&writer.notes[..], [Note::Rewritten(_)]), "{:?}", writer.notes);
        assert_eq!((units_in(path).unwrap(), Checkpoint::read(path).unwrap().suspect_units()), (vec![3, 4], 1));
    }
}

#[test]
#[cfg(unix)]
fn another_runs_file_is_never_written_over() {
    let usurpers: [fn(&Path) -> Option<Writer>; 3] = [
        |path| std::fs::write(path, "my thesis").ok().and(None),
        |path| Some(writer_with(path, &whole(10), &[(7, 8)])).and(None),
        |path| Some(writer_with(path, &whole(9), &[(7, 8)]).0),
    ];
    for usurper in usurpers {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("run");
        std::fs::write(folder.path().join("run.rescued-1"), "taken").unwrap();
        let (mut writer, mut journal) = writer_with(path, &whole(9), &[(1, 8), (2, 8)]);
        std::fs::remove_file(path).unwrap();
        let (_still_running, theirs) = (usurper(path), std::fs::read(path).unwrap());
        writer.save(&mut journal, true).unwrap();
        let [Note::Moved(_, beside)] = &writer.notes[..] else { panic!("{:?}", writer.notes) };
        assert!(beside.ends_with("run.rescued-2"));
        assert_eq!((units_in(beside).unwrap(), std::fs::read(path).unwrap()), (vec![1, 2], theirs));
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_takes_its_place_and_disagrees_opens_a_dispute() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("run");
    let (mut writer, mut journal) = writer_with(path, &whole(9), &[(1, 8)]);
    std::fs::remove_file(path).unwrap();
    writer_with(path, &whole(9), &[(1, 16)]);
    writer.save(&mut journal, true).unwrap();
    assert_eq!((units_in(path), finished(journal.facts())), (None, None));
}

#[test]
fn a_file_resumes_only_its_own_plan_and_has_one_writer() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("run");
    // Its first save has put a new file in the place of the one that it locked.
    let writer = writer_with(path, &whole(9), &[(1, 8)]);
    let refusal = |header: &Header| Writer::open(path, header).err().unwrap().to_string();
    assert!(refusal(&header(&whole(9))).contains("another run"));
    drop(writer);
    assert!(refusal(&header(&whole(8))).contains("it holds N = 9"));
    assert!(refusal(&Header { plan: whole(9), unit_count: 1 }).contains("units"));
    assert!(Writer::resume_or_create(&folder.path().join("no/folder"), &header(&whole(9))).is_err());
}

#[test]
#[cfg(unix)]
fn writing_anew_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (&folder.path().join("run"), &folder.path().join("link"));
    writer_with(path, &whole(9), &[(1, 8)]);
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(path, link).unwrap();
    writer_with(link, &whole(9), &[(2, 8)]);
    assert_eq!((units_in(path).unwrap(), path.metadata().unwrap().permissions().mode() & 0o777), (vec![1, 2], 0o640));
}

#[test]
fn a_long_runs_clocks_do_not_pile_up() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("run");
    let ((mut writer, mut journal), id) = (writer_with(path, &whole(9), &[(1, 8)]), Id::fresh());
    for seconds in 1..=1000 {
        journal.extend([clock(id, seconds)]);
        writer.save(&mut journal, false).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap().lines().count() < 150);
    assert_eq!(Checkpoint::read(path).unwrap().facts.elapsed().as_secs(), 1000);
}
