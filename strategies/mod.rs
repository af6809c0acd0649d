//! The built-in strategies. To add one, write its file and name it in the list below.

use crate::strategy::Catalog;

/// Declares each module, and lists the `entry()` that it defines.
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
    optimal,
}
