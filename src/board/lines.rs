//! Sets of rows or of columns, as bit masks with bit i for line i.

/// The positions of the set bits, lowest first.
pub fn members(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(lowest)
    })
}
