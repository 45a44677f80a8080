//! Solves Nauck's puzzle of 1850: complete a chessboard that has queens on b4 and d5.

use nqueens::{Solutions, check};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for solution in Solutions::completing(8, &["b4".parse()?, "d5".parse()?])? {
        check(solution.columns())?;
        println!("{:?}", solution.columns());
    }
    Ok(())
}
