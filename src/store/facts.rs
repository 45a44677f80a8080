//! A set of facts. Joining two is their union, so order, copies and repeats cannot matter.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::author::{Author, Id};
use super::date::Date;
use super::fact::{Clock, Doubt, Draw, Fact, UnitResult};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub authors: BTreeMap<Id, Author>,
    pub doubts: BTreeSet<Doubt>,
    pub audits: BTreeMap<Id, Draw>,
    pub results: BTreeSet<UnitResult>,
    pub probes: BTreeMap<Id, u32>,
    pub clocks: BTreeMap<Id, Clock>,
}

impl Facts {
    /// Returns whether it says anything new.
    pub fn add(&mut self, fact: Fact) -> bool {
        match fact {
            Fact::Author(author) => self.authors.insert(author.id, author).is_none(),
            Fact::Doubt(doubt) => self.doubts.insert(doubt),
            Fact::Result(result) => self.results.insert(result),
            Fact::Probes { author, passed } => passed > 0 && raise(&mut self.probes, author, passed),
            Fact::Clock(clock) => raise(&mut self.clocks, clock.id, clock),
            Fact::Audit(part) => match self.audits.get_mut(&part.id) {
                None => self.audits.insert(part.id, part).is_none(),
                Some(draw) => {
                    let size = |draw: &Draw| draw.auditors.len() + draw.units.len() + draw.disputed.len();
                    let before = size(draw);
                    draw.auditors.extend(part.auditors);
                    draw.units.extend(part.units);
                    draw.disputed.extend(part.disputed);
                    size(draw) > before
                }
            },
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Fact> {
        (self.authors.values().cloned().map(Fact::Author))
            .chain(self.doubts.iter().cloned().map(Fact::Doubt))
            .chain(self.audits.values().cloned().map(Fact::Audit))
            .chain(self.probes.iter().map(|(&author, &passed)| Fact::Probes { author, passed }))
            .chain(self.clocks.values().copied().map(Fact::Clock))
            .chain(self.results.iter().copied().map(Fact::Result))
    }

    /// Whether losing it could make a result count that should not. An author is, since doubts go by its description.
    pub fn is_vital(&self, fact: &Fact) -> bool {
        match fact {
            Fact::Author(_) | Fact::Doubt(_) | Fact::Audit(_) => true,
            Fact::Result(result) => self.doubts.contains(&Doubt::Dispute { unit: result.unit }),
            Fact::Probes { .. } | Fact::Clock(_) => false,
        }
    }

    /// Whether they count or not.
    pub fn results_for(&self, unit: u32) -> impl Iterator<Item = &UnitResult> {
        let least = UnitResult { unit, subtotal: 0, author: Id::default(), is_repeat: false };
        self.results.range(least..).take_while(move |result| result.unit == unit)
    }

    /// The units of an audit that none of its auditors has computed yet.
    pub fn units_left(&self, draw: &Draw) -> impl Iterator<Item = u32> {
        let is_done = |unit| self.results_for(unit).any(|result| draw.auditors.contains(&result.author));
        draw.units.iter().copied().filter(move |&unit| !is_done(unit))
    }

    /// Over all runs.
    pub fn elapsed(&self) -> Duration {
        Duration::from_millis(self.clocks.values().fold(0, |sum, clock| clock.milliseconds.saturating_add(sum)))
    }

    /// The date for a new author or doubt. It is later than all those here, whatever this machine's clock says.
    pub fn next_date(&self) -> Date {
        let dates = self.authors.values().map(|author| author.began).chain(self.doubts.iter().map(Doubt::date));
        dates.flatten().map(Date::next).fold(Date::now(), Date::max)
    }
}

fn raise<T: Ord>(largest: &mut BTreeMap<Id, T>, id: Id, value: T) -> bool {
    let is_larger = largest.get(&id).is_none_or(|known| value > *known);
    if is_larger {
        largest.insert(id, value);
    }
    is_larger
}

impl FromIterator<Fact> for Facts {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Self {
        // A million results are sorted at once several times as fast as they are inserted.
        let (mut set, mut results) = (Self::default(), Vec::new());
        for fact in facts {
            match fact {
                Fact::Result(result) => results.push(result),
                other => _ = set.add(other),
            }
        }
        Self { results: results.into_iter().collect(), ..set }
    }
}
