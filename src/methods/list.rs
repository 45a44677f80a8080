//! The one list of methods, and all that is derived from it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::board::{Puzzle, Size};
use crate::error::{Ability, Error, Refusal, Result, by_name};
use crate::seam::{Aptitude, Method};

macro_rules! methods {
    ($($(#[$attribute:meta])+ $kind:ident($name:literal) = $folder:ident::$method:ident,)+) => {
        /// A way of counting. Each checks the others.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum MethodKind {
            $($(#[$attribute])+ #[serde(rename = $name)] $kind,)+
        }

        impl MethodKind {
            /// Every method.
            pub const ALL: &[Self] = &[$(Self::$kind),+];

            /// Its name in results and stored files, such as `color-split`. It also parses from this.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)+
                }
            }

            fn aptitude(self) -> Aptitude {
                match self {
                    $(Self::$kind => super::$folder::$method::APTITUDE,)+
                }
            }

            /// It must be [able](MethodKind::require) to count the board.
            pub(crate) fn on(self, size: Size, puzzle: Option<&Puzzle>) -> AnyMethod {
                match self {
                    $(Self::$kind => AnyMethod::$kind(Box::new(build(size, puzzle))),)+
                }
            }
        }

        /// One of the methods, on one board.
        pub enum AnyMethod {
            $($kind(Box<super::$folder::$method>),)+
        }

        /// `with_method!(any, method => body)` evaluates `body` with the method inside an [`AnyMethod`].
        macro_rules! with_method {
            ($any:expr, $inner:ident => $body:expr) => {
                match $any {
                    $(AnyMethod::$kind($inner) => $body,)+
                }
            };
        }
    };
}

methods! {
    /// Backtracking inwards from the two outer rings. It can also complete a partly filled board.
    #[default]
    CarryChain("carry-chain") = carry_chain::CarryChain,
    /// Counts the white and the black squares apart, in bulk. Much faster on large boards.
    ColorSplit("color-split") = color_split::ColorSplit,
    /// Color split that searches each shape of rows and of columns once. The fastest, but for even boards only.
    Necklace("necklace") = necklace::Necklaces,
}
#[expect(clippy::single_component_path_imports, reason = "it gives the macro a path")]
pub(super) use with_method;

fn build<M: Method>(size: Size, puzzle: Option<&Puzzle>) -> M {
    puzzle.map_or_else(|| M::new(size), |puzzle| M::completing(puzzle).expect("it can complete boards"))
}

impl MethodKind {
    /// The fastest method for a whole board of side `n`. It never depends on the device, so shards agree.
    pub fn fastest(n: u32) -> Self {
        Self::fastest_with(n, &[])
    }

    /// The fastest for a board of side `n` among those that have these abilities.
    pub fn fastest_with(n: u32, abilities: &[Ability]) -> Self {
        let able = || Self::ALL.iter().copied().filter(|kind| kind.check(n, abilities).is_ok());
        let is_ahead = |kind: &Self| n >= kind.aptitude().fastest_from;
        able().rfind(is_ahead).or_else(|| able().next()).unwrap_or_default()
    }

    /// Whether it can do this kind of count.
    pub fn can(self, ability: Ability) -> bool {
        self.aptitude().abilities.contains(&ability)
    }

    /// Refuses a board of side `n` that it cannot count, or an ability that it lacks, and names a method that will do.
    pub fn require(self, n: u32, abilities: &[Ability]) -> Result<()> {
        self.check(n, abilities).map_err(|what| {
            let instead = Self::fastest_with(n, abilities).name();
            Refusal::Unsupported { method: self.name(), what, instead }.into()
        })
    }

    fn check(self, n: u32, abilities: &[Ability]) -> Result<(), Ability> {
        let mut needed = abilities.iter().copied().chain((n % 2 == 1).then_some(Ability::OddSizes));
        needed.find(|&ability| !self.can(ability)).map_or(Ok(()), Err)
    }
}

impl fmt::Display for MethodKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for MethodKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name(name, "a method", Self::ALL, Self::name)
    }
}
