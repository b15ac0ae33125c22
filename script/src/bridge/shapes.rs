//! Keeps the shapes of the objects that native code makes.
//!
//! QuickJS shares a shape only while some object has it, and `{x, y}` passes through `{}` and `{x}`, which none keeps. So
//! each new point would build its shapes afresh. Keeping one object for each step takes a fifth off its cost.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::{Atom, Result, Value};

#[derive(Default)]
struct Kept {
    /// Two lists of keys with one fingerprint would only cost the second its speed.
    fingerprints: FxHashSet<u64>,
    objects: Vec<Value>,
}

thread_local! {
    static KEPT: RefCell<Kept> = RefCell::default();
}

#[inline]
pub(super) fn keep(prototype: &Value, keys: &[Atom]) -> Result<()> {
    let mix = |fingerprint: u64, key: &Atom| fingerprint.wrapping_mul(1021).wrapping_add(key.0.into());
    let fingerprint = keys.iter().fold(u64::from(prototype.is_undefined()), mix);
    if KEPT.with_borrow(|kept| kept.fingerprints.contains(&fingerprint)) {
        Ok(())
    } else {
        add(fingerprint, prototype, keys)
    }
}

#[cold]
fn add(fingerprint: u64, prototype: &Value, keys: &[Atom]) -> Result<()> {
    KEPT.with_borrow_mut(|kept| kept.fingerprints.insert(fingerprint));
    for n_keys in 0..=keys.len() {
        let object = Value::empty(prototype)?;
        keys[..n_keys].iter().try_for_each(|&key| object.define(key, Value::NULL))?;
        KEPT.with_borrow_mut(|kept| kept.objects.push(object));
    }
    Ok(())
}

/// The shapes belong to a context, and go with it.
pub(super) fn forget() {
    KEPT.take();
}
