//! Limits that count steps and not seconds, so that a refusal is reproducible.

/// The steps that a computation may still take. A step is a few nanoseconds.
pub(crate) struct Work(pub u64);

/// The limit was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OutOfWork;

impl Work {
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), OutOfWork> {
        self.0 = self.0.checked_sub(steps).ok_or(OutOfWork)?;
        Ok(())
    }
}
