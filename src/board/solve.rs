//! One solution of a board of any size, without a search through all of them.

use fastrand::Rng;

/// One solution, as each row's column, by the well-known construction from the remainder of N by 6.
/// `None` for N = 2 and 3, which have none. It takes time and memory in proportion to N.
///
/// ```
/// assert_eq!(nqueens::solve(4), Some(vec![1, 3, 0, 2]));
/// assert!(nqueens::check(&nqueens::solve(1001).unwrap()).is_ok());
/// ```
pub fn solve(n: u32) -> Option<Vec<u32>> {
    if matches!(n, 2 | 3) {
        return None;
    }
    // Two staircases of knight's moves. For two remainders they meet on a diagonal, and a few queens move.
    let (mut odd, mut even): (Vec<u32>, Vec<u32>) = ((1..n).step_by(2).collect(), (0..n).step_by(2).collect());
    match n % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    Some([odd, even].concat())
}

/// A random solution, the same for the same seed, though not all solutions are equally likely.
///
/// It is the local search of Sosič and Gu: columns are dealt to the rows at random while free ones are easy
/// to find, and then queens under attack swap columns for as long as that helps.
pub fn solve_at_random(n: u32, seed: u64) -> Option<Vec<u32>> {
    let mut rng = Rng::with_seed(seed);
    (!matches!(n, 2 | 3)).then(|| std::iter::repeat_with(|| Attempt::new(n).run(&mut rng)).flatten().next())?
}

/// Every column has one queen throughout, so only diagonals can clash.
struct Attempt {
    columns: Vec<u32>,
    /// The queens on each diagonal: those that fall, then those that rise.
    diagonals: Vec<u32>,
}

impl Attempt {
    /// Tries for a free column in a row, before settling for any.
    const DEALS: u32 = 64;

    fn new(n: u32) -> Self {
        Self { columns: (0..n).collect(), diagonals: vec![0; 4 * n as usize] }
    }

    fn through(&self, row: usize, column: u32) -> [usize; 2] {
        let (n, column) = (self.columns.len(), column as usize);
        [n + row - column, 2 * n + row + column]
    }

    /// Puts a row's queen on its diagonals, and returns how many she meets there.
    fn put(&mut self, row: usize) -> u32 {
        let diagonals = self.through(row, self.columns[row]);
        diagonals.into_iter().for_each(|diagonal| self.diagonals[diagonal] += 1);
        diagonals.into_iter().map(|diagonal| self.diagonals[diagonal] - 1).sum()
    }

    /// Takes her off again, and returns how many she met.
    fn lift(&mut self, row: usize) -> u32 {
        let diagonals = self.through(row, self.columns[row]);
        diagonals.into_iter().for_each(|diagonal| self.diagonals[diagonal] -= 1);
        diagonals.into_iter().map(|diagonal| self.diagonals[diagonal]).sum()
    }

    /// Swaps the columns of two rows if that leaves fewer attacks, and returns whether it did.
    fn try_swap(&mut self, one: usize, other: usize) -> bool {
        let mut swap = || {
            let before = self.lift(one) + self.lift(other);
            self.columns.swap(one, other);
            self.put(one) + self.put(other) < before
        };
        let helps = swap();
        if !helps {
            swap();
        }
        helps
    }

    fn run(mut self, rng: &mut Rng) -> Option<Vec<u32>> {
        let n = self.columns.len();
        let mut pick = |first: usize| rng.u32(first as u32..n as u32) as usize;
        let mut attacked = Vec::new();
        for row in 0..n {
            let is_free = |&other: &usize| {
                self.through(row, self.columns[other]).iter().all(|&diagonal| self.diagonals[diagonal] == 0)
            };
            let other = (0..Self::DEALS).map(|_| pick(row)).find(is_free).unwrap_or(row);
            self.columns.swap(row, other);
            if self.put(row) > 0 {
                attacked.push(row);
            }
        }
        // Of any two queens that attack each other, one is in the list. If hers has no partner to swap with, start again.
        while let Some(row) = attacked.pop() {
            if self.through(row, self.columns[row]).iter().all(|&diagonal| self.diagonals[diagonal] == 1) {
                continue;
            }
            let helps = |&other: &usize| other != row && self.try_swap(row, other);
            attacked.extend([(0..4 * n).map(|_| pick(0)).find(helps)?, row]);
        }
        Some(self.columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::check;

    #[test]
    fn every_size_up_to_two_thousand_is_solved() {
        for n in (1..=2000).filter(|n| !matches!(n, 2 | 3)) {
            let columns = solve(n).unwrap();
            assert_eq!((columns.len(), check(&columns)), (n as usize, Ok(())));
        }
        assert_eq!([solve(2), solve(3), solve_at_random(2, 1), solve_at_random(3, 1)], [None, None, None, None]);
    }

    #[test]
    fn random_solutions_are_valid_and_follow_the_seed() {
        for (n, seed) in (4..200).chain([1, 5000]).flat_map(|n| [(n, 1), (n, 2)]) {
            let columns = solve_at_random(n, seed).unwrap();
            assert_eq!((columns.len(), check(&columns)), (n as usize, Ok(())));
        }
        assert!(solve_at_random(50, 1) == solve_at_random(50, 1) && solve_at_random(50, 1) != solve_at_random(50, 2));
    }
}
