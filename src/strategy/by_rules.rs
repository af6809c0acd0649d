//! Shares the result of slow work among the threads that play one strategy.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::board::Rules;

/// A value for each set of rules, made when first asked for. Clones share the values.
#[derive(Clone)]
pub(crate) struct ByRules<T>(Arc<Mutex<HashMap<Rules, T>>>);

impl<T> Default for ByRules<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Clone> ByRules<T> {
    /// Other threads wait for `make`, so that it runs only once.
    pub fn get(&self, rules: &Rules, make: impl FnOnce() -> T) -> T {
        let mut values = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        values.entry(rules.clone()).or_insert_with(make).clone()
    }
}
