//! The `csplab._core` extension module.
//!
//! Objects here hold indices and a Python *definition* of the problem. The definition turns labels
//! into indices and back, checks users' arguments, and words and draws things.

mod host;
mod lock;
mod mappings;
mod model;
mod moment;
mod searches;
mod solutions;
mod state;
mod view;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        mappings::{Assignment, Domains, Mapped},
        model::{Builder, Model},
        moment::{Moment, Step},
        searches::{
            QueensCounter, count, min_conflicts, queens_by_formula, queens_min_conflicts, trace,
        },
        solutions::{Solutions, Stats},
        state::State,
        view::View,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_COUNTED_QUEENS: usize = crate::queens::counter::MAX_SIZE;
}
