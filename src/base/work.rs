//! The work meter, through which a computation can be stopped, and the host that it reports to.
//!
//! Stopping is cooperative: it happens only where code calls [`Work::spend`] or [`Work::poll`].
//! Some steps, such as conflict analysis, have no meter and are charged for once they end, so a
//! budget or a time limit can be overrun. Each worker thread has a meter of its own.

use std::time::{Duration, Instant};

use super::memory;

/// Why a computation stopped early.
///
/// A halt undoes nothing by itself. Discard what was being changed unless it promises more: a
/// [`Search`](crate::search::Search) can be resumed, but the clause learner cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The host said so, and knows why: Ctrl-C, a time limit, an exception in a predicate.
    Host,
    /// The budget given to [`Work::within`] ran out.
    Budget,
    /// Going on would take too much memory.
    TooLarge,
    /// Constraints keep tightening each other's bounds by small steps, through vast domains.
    Creeping,
    /// Going on would mean looking at each value of a vast domain.
    TooWide,
    /// A helper has more values than a `usize` of 32 bits can index.
    Beyond32Bits,
    /// A solution failed its check, so the search that found it cannot be trusted.
    Fault,
    /// Python declared a kind of rule, or arguments, that the core does not have.
    UnknownRule,
}

impl Halt {
    /// Whether another method might still manage the model.
    pub fn is_about_size(self) -> bool {
        matches!(self, Self::TooLarge | Self::Creeping | Self::Beyond32Bits)
    }
}

pub type Result<T> = std::result::Result<T, Halt>;

/// What to do when a predicate cannot answer for a tuple, as `x % y` cannot for `y = 0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnError {
    /// Keep the tuple for now: another constraint may yet rule it out.
    Allow,
    Raise,
    /// Raise, and also object if the tuple, which was allowed before, no longer is.
    Confirm,
}

/// What a student's own ordering function is shown.
pub struct Position {
    /// Each variable's values; none for an assigned one.
    pub domains: Vec<Vec<usize>>,
    pub assignment: Vec<Option<usize>>,
}

/// The program that runs the core.
pub trait Host {
    /// Called many times a second with the fraction of the job done. An error stops the job.
    fn poll(&mut self, _progress: f64) -> Result<()> {
        Ok(())
    }

    /// The bytes to keep free beyond the usual headroom.
    fn extra_headroom(&self) -> usize {
        0
    }

    /// Evaluates one of the host's predicates on value indices.
    fn test(&mut self, _predicate: usize, _tuple: &[usize], _on_error: OnError) -> Result<bool> {
        Err(Halt::Host)
    }

    /// Calls one of the host's functions on numbers; `None` if its error is put off.
    fn evaluate(&mut self, _function: usize, _: &[i64], _: OnError) -> Result<Option<i64>> {
        Err(Halt::Host)
    }

    /// Tells of an optimization's best value so far, and the bound that none can beat.
    fn report_bounds(&mut self, _best: Option<i64>, _bound: i64) {}

    /// The unassigned variable to try next.
    fn choose_variable(&mut self, _position: Position) -> Result<usize> {
        Err(Halt::Host)
    }

    /// Each of the variable's values once, in the order to try them.
    fn order_values(&mut self, _position: Position, _var: usize) -> Result<Vec<usize>> {
        Err(Halt::Host)
    }
}

/// A host that has no predicates and never interrupts.
pub struct Patient;

impl Host for Patient {}

/// Units of work between polls. A unit is a few nanoseconds: one value or word looked at.
const POLL_EVERY: u64 = 1 << 14;
/// Units of work between checks that memory is left.
const CHECK_MEMORY_EVERY: u64 = 1 << 18;
/// A check takes two system calls, and little memory can be filled in this time.
const CHECK_MEMORY_AFTER: Duration = Duration::from_millis(4);
const PREDICATE_COST: usize = 64;

pub struct Work<'a> {
    pub host: &'a mut dyn Host,
    on_error: OnError,
    /// Whether predicates' errors are never raised, as in a problem with its guards left out.
    pub forgives_errors: bool,
    spent: u64,
    next_poll: u64,
    next_memory_check: u64,
    last_memory_check: Option<Instant>,
    limit: u64,
    pub progress: f64,
}

impl<'a> Work<'a> {
    pub fn new(host: &'a mut dyn Host) -> Self {
        let on_error = OnError::Allow;
        let is_large = host.extra_headroom() > memory::SMALL_BYTES;
        Self {
            host,
            on_error,
            forgives_errors: false,
            spent: 0,
            next_poll: POLL_EVERY,
            next_memory_check: if is_large { 0 } else { CHECK_MEMORY_EVERY },
            last_memory_check: None,
            limit: u64::MAX,
            progress: 0.0,
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    #[inline(always)]
    pub fn spend(&mut self, units: usize) -> Result<()> {
        self.spent += units as u64;
        if self.spent < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    pub fn poll(&mut self) -> Result<()> {
        self.next_poll = self.limit.min(self.spent + POLL_EVERY);
        self.host.poll(self.progress)?;
        if self.spent >= self.next_memory_check {
            self.next_memory_check = self.spent + CHECK_MEMORY_EVERY;
            if self.last_memory_check.is_none_or(|last| last.elapsed() >= CHECK_MEMORY_AFTER) {
                memory::check_headroom(self.host.extra_headroom())?;
                self.last_memory_check = Some(Instant::now());
            }
        }
        if self.spent < self.limit { Ok(()) } else { Err(Halt::Budget) }
    }

    /// Runs `job`, giving `None` if it needs more than `units` of work.
    pub fn within<T>(
        &mut self,
        units: u64,
        job: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let outer = self.limit;
        self.limit = outer.min(self.spent.saturating_add(units));
        self.next_poll = self.next_poll.min(self.limit);
        let outcome = job(self);
        self.limit = outer;
        match outcome {
            Err(Halt::Budget) if self.spent < outer => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Runs `job` with predicates' errors not put off.
    pub fn raising<T>(&mut self, on_error: OnError, job: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.on_error, on_error);
        let outcome = job(self);
        self.on_error = outer;
        outcome
    }

    pub fn evaluate(&mut self, function: usize, inputs: &[i64]) -> Result<Option<i64>> {
        self.spend(PREDICATE_COST)?;
        self.host.evaluate(function, inputs, self.on_error)
    }

    pub fn test(&mut self, predicate: usize, tuple: &[usize]) -> Result<bool> {
        self.spend(PREDICATE_COST)?;
        self.host.test(predicate, tuple, self.on_error)
    }
}
