//! The core of csplab: constraint satisfaction over integer indices.
//!
//! Each module imports only from those listed before it. Only `python` knows about Python.

pub mod work;

pub mod cpu;

pub mod random;

pub mod domain;

pub mod model;

pub mod propagate;

pub mod search;

pub mod count;

pub mod queens;

#[cfg(feature = "python")]
mod python;
