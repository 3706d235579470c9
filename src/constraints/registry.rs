//! Makes one type of all the registered rules. Propagators are generic over the store that they
//! prune, so this is an enum and not a trait object.

macro_rules! register {
    ($($file:ident::$rule:ident $(= $kind:literal)?,)*) => {
        $(pub use $file::$rule;)*

        #[derive(Clone)]
        pub enum AnyRule {
            $($rule(std::sync::Arc<$rule>),)*
        }

        $(impl From<$rule> for AnyRule {
            fn from(rule: $rule) -> Self {
                Self::$rule(rule.into())
            }
        })*

        impl AnyRule {
            pub const KINDS: &[&str] = &[$($($kind,)?)*];

            /// `None` for an unknown kind, or for arguments that do not fit it.
            pub fn of_kind(
                kind: &str,
                arguments: Lists,
                scope: Scope,
                work: &mut Work,
            ) -> Result<Option<Self>> {
                Ok(match kind {
                    $($($kind => match Arguments::from_lists(arguments) {
                        Some(typed) => Some(<$rule as Kind>::new(typed, scope, work)?.into()),
                        None => None,
                    },)?)*
                    _ => None,
                })
            }

            #[cfg(test)]
            pub fn sample(
                kind: &str,
                scope: Scope,
                random: &mut crate::base::random::Random,
            ) -> Option<Lists> {
                match kind {
                    $($($kind => {
                        <$rule as Kind>::sample(scope, random).map(Arguments::into_lists)
                    })?)*
                    _ => None,
                }
            }
        }

        $crate::constraints::registry::forward! {
            [$($rule)*]
            check(scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool>;
            decompose(scope: Scope, steps: &Decomposition) -> Option<Operand>;
            has_propagators() -> bool;
            post_propagators(engine: &mut impl Engine) -> Posted;
            strength() -> Strength;
            #[inline(always)] // So that it gets the search's vector instructions.
            propagate(context: &mut Context<impl Store>) -> Propagated;
            enforce(context: &mut Context<impl Store>) -> Propagated;
            prune_last(position: usize, context: &mut Context<impl Store>) -> Propagated;
            prune_unsupported(context: &mut Context<impl Store>) -> Propagated;
            finds_own_supports() -> bool;
            penalty(scope: Scope, tuple: &[Value], work: &mut Work) -> Result<u64>;
            is_entailed(context: &Context<impl Store>) -> Option<bool>;
            negation(scope: Scope) -> Option<AnyRule>;
            result_values(inputs: Scope) -> Option<Values>;
            result(scope: Scope, inputs: &[Value], work: &mut Work) -> Result<Option<i64>>;
            guard() -> Option<(usize, Member)>;
            calls_host() -> bool;
            #[inline(always)]
            offsets() -> Option<&[i64]>;
            as_sum() -> Option<&Linear>;
            as_table(scope: Scope, work: &mut Work) -> Result<Option<Table>>;
            is_plain_difference(scope: Scope) -> bool;
        }
    };
}

/// Gives `AnyRule` each method of `Rule`.
macro_rules! forward {
    (@call $this:ident [$($rule:ident)*] $method:ident $arguments:tt) => {
        match $this {
            $(AnyRule::$rule(rule) => rule.$method $arguments,)*
        }
    };
    ($rules:tt $($(#[$hint:meta])? $method:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {
        impl AnyRule {
            $($(#[$hint])?
            pub fn $method(&self, $($name: $type),*) -> $result {
                $crate::constraints::registry::forward!(@call self $rules $method ($($name),*))
            })*
        }
    };
}

pub(super) use {forward, register};
