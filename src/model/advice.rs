//! How a model's author would search it. That binds no search, and changes no answer.

use crate::domain::Var;

/// Some variables, which are all given values before those of the next stage.
#[derive(Clone)]
pub struct Stage {
    pub vars: Vec<Var>,
    pub pick: Pick,
    pub first_try: FirstTry,
}

/// Which open variable is next. Of equals, it is the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    First,
    FewestValues,
    MostValues,
    LeastValue,
    GreatestValue,
}

/// Which of its values are tried first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstTry {
    Least,
    Greatest,
    LowerHalf,
    UpperHalf,
}
