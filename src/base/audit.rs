//! Lets a random comparison show that it reaches each rewrite, cut and reason.
//!
//! It does nothing except in tests, and with the `audit` feature.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

const IS_ON: bool = cfg!(any(test, feature = "audit"));

/// Waits and size limits are cut by this power of two, so that small models get past them.
pub const HASTE: u32 = if IS_ON { 8 } else { 0 };

static COUNTS: Mutex<BTreeMap<&str, u64>> = Mutex::new(BTreeMap::new());

#[inline(always)]
pub fn fired(what: &'static str) {
    if IS_ON {
        *COUNTS.lock().unwrap_or_else(PoisonError::into_inner).entry(what).or_default() += 1;
    }
}

pub fn counts() -> BTreeMap<&'static str, u64> {
    COUNTS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}
