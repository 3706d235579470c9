//! The core of csplab: constraint satisfaction over integer indices.
//!
//! Each module imports only from those listed before it. Only `python` knows about Python.

pub mod base;

pub mod schedule;

pub mod domain;

pub mod constraints;

pub mod model;

pub mod lower;

pub mod search;

pub mod textbook;

pub mod local;

pub mod enumerate;

pub mod heuristics;

pub mod learn;

pub mod count;

pub mod queens;

pub mod solve;

#[cfg(feature = "python")]
mod python;
