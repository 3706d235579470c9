//! The `csplab._core` extension module.
//!
//! Objects here hold indices, and the Python *definition* of their problem. Whatever they need
//! of Python, their words and pictures included, goes through `bridge`.

mod bridge;
mod builder;
mod decomposition;
mod host;
mod lock;
mod mappings;
mod model;
mod moment;
mod optimize;
mod plan;
mod queens;
mod runs;
mod solutions;
mod state;
mod steps;
mod view;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        builder::{Builder, packed_ints},
        decomposition::decomposition,
        mappings::{Assignment, Domains, Mapped},
        model::Model,
        moment::{Moment, Step},
        optimize::{Minimum, Objective},
        plan::Plan,
        queens::{QueensCounter, queens_by_formula, queens_min_conflicts},
        runs::{RepairRun, RevisionRun},
        solutions::{Solutions, Stats},
        state::Stepper,
        steps::steps_of,
        view::View,
    };

    #[cfg(feature = "audit")]
    #[pyo3::pyfunction]
    fn fired() -> std::collections::BTreeMap<&'static str, u64> {
        crate::base::audit::counts()
    }

    #[pymodule_export]
    const RULES: &[&str] = crate::constraints::AnyRule::KINDS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_COUNTED_QUEENS: usize = crate::queens::counter::MAX_SIZE;
}
