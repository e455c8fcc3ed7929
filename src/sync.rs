//! Locking a mutex.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks even after another thread's panic, so that launchers and scratch folders are cleaned up.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
