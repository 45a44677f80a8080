//! Facts that a task is adding to, and which of them are yet to be saved.

use super::fact::{Doubt, Fact, UnitResult};
use super::facts::Facts;
use super::standing::{Standing, Trust};

/// Every dispute that is open in it is also recorded as a [`Doubt::Dispute`].
#[derive(Default)]
pub struct Journal {
    facts: Facts,
    trust: Trust,
    pub unsaved: Vec<Fact>,
    /// Whether an unsaved fact is one that a cut or a damaged byte must not be able to take away.
    pub has_vital_news: bool,
}

impl Journal {
    /// `saved` are in the file already.
    pub fn new(saved: Facts) -> Self {
        let mut journal = Self { facts: saved, ..Self::default() };
        journal.review();
        journal
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn trust(&self) -> &Trust {
        &self.trust
    }

    pub fn standing(&self) -> Standing {
        Standing::of(&self.facts)
    }

    /// Returns whether it differs from a result that counts, which opens a dispute.
    pub fn add_result(&mut self, result: UnitResult) -> bool {
        self.push(Fact::Result(result));
        let mut counting = self.facts.results_for(result.unit).filter(|other| self.trust.counts(other));
        let is_disputed = self.trust.counts(&result) && counting.any(|other| other.subtotal != result.subtotal);
        drop(counting);
        if is_disputed {
            self.push(Fact::Doubt(Doubt::Dispute { unit: result.unit }));
        }
        is_disputed
    }

    pub fn extend(&mut self, facts: impl IntoIterator<Item = Fact>) {
        let mut bears_on_standing = false;
        for fact in facts {
            let is_of_weight = matches!(fact, Fact::Author(_) | Fact::Doubt(_) | Fact::Result(_));
            bears_on_standing |= self.push(fact) && is_of_weight;
        }
        if bears_on_standing {
            self.review();
        }
    }

    pub fn mark_as_saved(&mut self) {
        (self.unsaved, self.has_vital_news) = Default::default();
    }

    fn push(&mut self, fact: Fact) -> bool {
        let is_new = self.facts.add(fact.clone());
        if is_new {
            self.has_vital_news |= self.facts.is_vital(&fact);
            self.unsaved.push(fact);
        }
        is_new
    }

    fn review(&mut self) {
        let Standing { trust, disputes, .. } = self.standing();
        self.trust = trust;
        disputes.into_iter().for_each(|unit| _ = self.push(Fact::Doubt(Doubt::Dispute { unit })));
    }
}
