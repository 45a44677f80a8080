//! Which results of one file are struck by the withdrawals of another, when the two are joined.

use std::collections::HashSet;

use super::journal::Journal;
use crate::plan::Entry;

/// A unit and its subtotal, whoever computed it.
type Claim = (u32, u128);

#[derive(Default)]
pub struct Doubts {
    entries: HashSet<Entry>,
    /// Runs of which a file has withdrawn all it holds. That file may be a snapshot, so their later results go too.
    authors: HashSet<u32>,
    claims: HashSet<Claim>,
    /// The claims that were withdrawn from an author whose record is damaged.
    anonymous: HashSet<Claim>,
    /// The claims that were computed again after their withdrawal.
    renewed: HashSet<Claim>,
}

impl Doubts {
    /// `renumber` gives an entry of `journal` the author's number in the joined file.
    pub fn gather(&mut self, journal: &Journal, renumber: impl Fn(Entry) -> Entry) {
        if journal.withdrawn().next().is_none() {
            return;
        }
        let standing: HashSet<Entry> = journal.entries().collect();
        let standing_claims: HashSet<Claim> = standing.iter().map(claim).collect();
        let trusted: HashSet<u32> = standing.iter().map(|entry| entry.author).collect();
        for entry in journal.withdrawn() {
            self.claims.insert(claim(&entry));
            self.renewed.extend(standing_claims.get(&claim(&entry)));
            // Only an author with no name for its run can have given the very same result again.
            self.entries.extend((!standing.contains(&entry)).then(|| renumber(entry)));
            match journal.author(&entry) {
                None => _ = self.anonymous.insert(claim(&entry)),
                Some(author) if author.names_its_run() && !trusted.contains(&entry.author) => {
                    self.authors.insert(renumber(entry).author);
                }
                Some(_) => {}
            }
        }
    }

    /// Where either author is unknown, the two may be the same, so the claim alone decides.
    pub fn cover(&self, entry: &Entry, has_known_author: bool) -> bool {
        let could_match = if has_known_author { &self.anonymous } else { &self.claims };
        self.entries.contains(entry)
            || self.authors.contains(&entry.author)
            || could_match.contains(&claim(entry)) && !self.renewed.contains(&claim(entry))
    }
}

fn claim(entry: &Entry) -> Claim {
    (entry.unit, entry.subtotal)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Author;
    use crate::store::format::Record;

    fn new_run() -> Author {
        Author::of_a_run([
            serde_json::from_str(r#"{"host":"h","device":"d","backend":"b","driver":"","version":"1"}"#).unwrap()
        ])
        .remove(0)
    }

    fn without_authors(journal: &Journal) -> Journal {
        let damage = |record: &Option<Record>| record.filter(|record| !matches!(record, Record::AuthorText { .. }));
        Journal::new(journal.records().iter().map(damage).collect())
    }

    fn units_after_joining(files: &[&Journal]) -> Vec<u32> {
        let mut joined = Journal::default();
        joined.absorb(files);
        joined.entries().map(|entry| entry.unit).collect()
    }

    #[test]
    fn a_withdrawal_outlasts_damage_to_its_author_and_reaches_the_same_runs_later_results() {
        let (mut live, liar) = (Journal::default(), new_run());
        live.add(1, 10, &liar);
        let mut snapshot = live.clone();
        snapshot.withdraw(|_, _| true);
        let damaged = without_authors(&snapshot);
        assert!(units_after_joining(&[&damaged, &live]).is_empty());
        assert!(units_after_joining(&[&snapshot, &without_authors(&live)]).is_empty());
        live.add(2, 20, &liar);
        assert!(units_after_joining(&[&live, &snapshot]).is_empty());

        let mut resumed = damaged.clone();
        resumed.add(1, 10, &new_run());
        assert_eq!(units_after_joining(&[&damaged, &resumed]), [1]);
    }
}
