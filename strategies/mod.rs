//! The built-in strategies. To add one, write its file and name it in the list below.

mod cells;

use crate::strategy::Catalog;

/// Declares each strategy's module, and puts its `entry()` in the default catalog.
macro_rules! strategies {
    ($($name:ident),* $(,)?) => {
        $(pub(crate) mod $name;)*

        impl Default for Catalog {
            fn default() -> Self {
                Self::of(vec![$($name::entry()),*])
            }
        }
    };
}

strategies! {
    random,
    hunt,
    parity,
    density,
    exact,
    lookahead,
    adaptive,
    guarded,
    optimal,
}
