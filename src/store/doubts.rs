//! Which results of one file are struck by the withdrawals of another, when the two are joined.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::journal::Journal;
use crate::plan::Entry;

/// A unit and its subtotal, whoever computed it.
type Claim = (u32, u128);

/// One of the files that are joined, with the numbers that its authors have in the joined file.
pub struct Input<'j> {
    pub journal: &'j Journal,
    pub numbers: BTreeMap<u32, u32>,
    /// For every author that `numbers` lacks. With `None` they keep their own.
    pub unknown: Option<u32>,
}

impl Input<'_> {
    pub fn renumber(&self, entry: Entry) -> Entry {
        Entry { author: self.numbers.get(&entry.author).copied().or(self.unknown).unwrap_or(entry.author), ..entry }
    }

    /// Its results, withdrawn or not.
    pub fn results(&self) -> impl Iterator<Item = Entry> {
        self.journal.entries().chain(self.journal.withdrawn()).map(|entry| self.renumber(entry))
    }
}

#[derive(Default)]
pub struct Doubts {
    entries: HashSet<Entry>,
    /// Runs that are struck whole. The file with the withdrawal may be a snapshot, so their later results go too.
    runs: HashSet<u32>,
}

impl Doubts {
    pub fn among(inputs: &[&Input]) -> Self {
        let (mut doubts, claims) = (Self::default(), WithdrawnClaims::of(inputs));
        if !claims.most.is_empty() {
            for input in inputs {
                doubts.add_withdrawals(input);
                doubts.add_lookalikes(input, &claims);
            }
        }
        doubts
    }

    pub fn cover(&self, entry: &Entry) -> bool {
        self.entries.contains(entry) || self.runs.contains(&entry.author)
    }

    fn add_withdrawals(&mut self, input: &Input) {
        let (journal, doubted) = (input.journal, input.journal.doubted_numbers());
        let standing: HashSet<Entry> = journal.entries().map(|entry| input.renumber(entry)).collect();
        for entry in journal.withdrawn() {
            let renumbered = input.renumber(entry);
            // An author that is unknown, or has no name for its run, can have given the very same result again.
            self.entries.extend((!standing.contains(&renumbered)).then_some(renumbered));
            if doubted.contains(&entry.author) && journal.author(&entry).is_some_and(|author| author.names_its_run()) {
                self.runs.insert(renumbered.author);
            }
        }
    }

    /// Where the author of a result or of a withdrawal is unknown, the two may be the same, so the claim decides.
    fn add_lookalikes(&mut self, input: &Input, claims: &WithdrawnClaims) {
        let (journal, own) = (input.journal, withdrawals_by_claim(input.journal));
        let mut unknown_lookalikes = HashSet::new();
        for entry in journal.entries().filter(|entry| claims.has_missed_one(&own, entry)) {
            let renumbered = input.renumber(entry);
            match journal.author(&entry) {
                None => _ = unknown_lookalikes.insert(entry.author),
                Some(_) if !claims.anonymous.contains(&claim(&entry)) || claims.renewed.contains(&renumbered) => {}
                Some(author) if author.names_its_run() => _ = self.runs.insert(renumbered.author),
                Some(_) => _ = self.entries.insert(renumbered),
            }
        }
        let theirs = journal.entries().filter(|entry| unknown_lookalikes.contains(&entry.author));
        self.entries.extend(theirs.map(|entry| input.renumber(entry)));
    }
}

/// The withdrawals of all files, told apart by claim alone.
#[derive(Default)]
struct WithdrawnClaims {
    /// How often each was withdrawn, in the file where that is most often.
    most: HashMap<Claim, usize>,
    /// Those withdrawn from an author whose record is damaged.
    anonymous: HashSet<Claim>,
    /// Results that stand in a file with every withdrawal of their claim, and so were computed after them.
    renewed: HashSet<Entry>,
}

impl WithdrawnClaims {
    fn of(inputs: &[&Input]) -> Self {
        let mut claims = Self::default();
        let counts: Vec<_> = inputs.iter().map(|input| withdrawals_by_claim(input.journal)).collect();
        for (&claim, &count) in counts.iter().flatten() {
            let most = claims.most.entry(claim).or_default();
            *most = count.max(*most);
        }
        for (input, own) in inputs.iter().zip(&counts).filter(|(_, own)| !own.is_empty()) {
            let journal = input.journal;
            claims
                .anonymous
                .extend(journal.withdrawn().filter(|entry| journal.author(entry).is_none()).map(|entry| claim(&entry)));
            let is_renewed = |entry: &Entry| own.contains_key(&claim(entry)) && !claims.has_missed_one(own, entry);
            let renewed: Vec<Entry> = journal.entries().filter(is_renewed).map(|entry| input.renumber(entry)).collect();
            claims.renewed.extend(renewed);
        }
        claims
    }

    /// Whether a file with the withdrawals `own` lacks one of `entry`'s claim that another file has.
    fn has_missed_one(&self, own: &HashMap<Claim, usize>, entry: &Entry) -> bool {
        own.get(&claim(entry)) < self.most.get(&claim(entry))
    }
}

fn withdrawals_by_claim(journal: &Journal) -> HashMap<Claim, usize> {
    let mut counts = HashMap::new();
    journal.withdrawn().for_each(|entry| *counts.entry(claim(&entry)).or_default() += 1);
    counts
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
        assert_eq!(units_after_joining(&[&live, &resumed]), [1]);

        let mut distrusted_again = resumed.clone();
        distrusted_again.withdraw(|_, _| true);
        assert!(units_after_joining(&[&without_authors(&distrusted_again), &resumed]).is_empty());
    }
}
