//! The public API.

use nqueens::{Cancel, Counter, Device, Error, Method, Solutions, Square};

#[test]
fn counts_with_either_method() {
    for method in [Method::CarryChain, Method::ColorSplit] {
        let count = Counter::new(12).method(method).devices([Device::Cpu]).count().unwrap();
        assert_eq!((count.total, count.unique, count.matches_published), (14_200, Some(1_787), true));
    }
}

#[test]
fn a_progress_callback_can_cancel() {
    for method in [Method::CarryChain, Method::ColorSplit] {
        let cancel = Cancel::new();
        let counter = Counter::new(27).method(method).devices([Device::Cpu]).cancel_with(&cancel);
        let outcome = counter.count_with_progress(|progress| {
            assert!(progress.fraction < 0.01);
            cancel.cancel();
        });
        assert!(matches!(outcome, Err(Error::Cancelled)));
    }
}

#[test]
fn completions_are_counted_and_listed_alike_on_the_largest_board() {
    let solution = Solutions::new(32).unwrap().next().unwrap();
    let squares = solution.columns().iter().zip(0..).map(|(&column, row)| Square { row, column });
    let placed: Vec<_> = squares.filter(|square| square.row % 5 > 1).collect();
    let count = Counter::new(32).place(placed.clone()).count().unwrap();
    assert_eq!((count.total, count.unique), (Solutions::completing(32, &placed).unwrap().count() as u128, None));
    assert!(count.total > 0);
}

#[test]
fn errors_are_typed() {
    let corner = [Square { row: 0, column: 0 }];
    assert!(matches!(Counter::new(33).count(), Err(Error::Input(_))));
    assert!(matches!(Counter::new(8).method(Method::ColorSplit).place(corner).count(), Err(Error::Input(_))));
    assert!(matches!(Counter::new(8).devices([Device::Named("abacus".into())]).count(), Err(Error::Device(_))));
    assert!(matches!(Solutions::new(0), Err(Error::Input(_))));
}
