//! What is constant about a constraint. A rule has it as a struct with named fields.
//!
//! Python passes a list of numbers for each field, in order. A single number is a list of one.

pub type Lists = Vec<Vec<i64>>;

pub trait Arguments: Sized {
    /// `None` if they do not fit the fields.
    fn from_lists(lists: Lists) -> Option<Self>;

    fn into_lists(self) -> Lists;
}

impl Arguments for () {
    fn from_lists(lists: Lists) -> Option<Self> {
        lists.is_empty().then_some(())
    }

    fn into_lists(self) -> Lists {
        Lists::new()
    }
}

/// Declares a struct of arguments.
macro_rules! arguments {
    ($(#[$doc:meta])* pub struct $name:ident {
        $($(#[$field_doc:meta])* $visibility:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$doc])*
        pub struct $name {
            $($(#[$field_doc])* $visibility $field: $type,)*
        }

        impl $crate::constraints::Arguments for $name {
            fn from_lists(lists: $crate::constraints::Lists) -> Option<Self> {
                let mut lists = lists.into_iter();
                $(let $field = $crate::constraints::arguments::Field::from_list(lists.next())?;)*
                lists.next().is_none().then_some(Self { $($field),* })
            }

            fn into_lists(self) -> $crate::constraints::Lists {
                let lists = [$($crate::constraints::arguments::Field::into_list(self.$field)),*];
                lists.into_iter().flatten().collect()
            }
        }
    };
}
pub(super) use arguments;

/// What one number can stand for.
pub trait Scalar: Sized {
    fn from_number(number: i64) -> Option<Self>;

    fn into_number(self) -> i64;
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Scalar for $type {
            fn from_number(number: i64) -> Option<Self> {
                number.try_into().ok()
            }

            fn into_number(self) -> i64 {
                self as i64
            }
        }
    )*};
}
integers!(i64, u32, usize);

impl Scalar for bool {
    fn from_number(number: i64) -> Option<Self> {
        matches!(number, 0 | 1).then_some(number == 1)
    }

    fn into_number(self) -> i64 {
        self.into()
    }
}

pub trait Field: Sized {
    fn from_list(list: Option<Vec<i64>>) -> Option<Self>;

    fn into_list(self) -> Option<Vec<i64>>;
}

impl<T: Scalar> Field for T {
    fn from_list(list: Option<Vec<i64>>) -> Option<Self> {
        let [number] = list?[..] else { return None };
        T::from_number(number)
    }

    fn into_list(self) -> Option<Vec<i64>> {
        Some(vec![self.into_number()])
    }
}

impl<T: Scalar> Field for Vec<T> {
    fn from_list(list: Option<Vec<i64>>) -> Option<Self> {
        list?.into_iter().map(T::from_number).collect()
    }

    fn into_list(self) -> Option<Vec<i64>> {
        Some(self.into_iter().map(T::into_number).collect())
    }
}

/// The last field may be left out.
impl<T: Field> Field for Option<T> {
    fn from_list(list: Option<Vec<i64>>) -> Option<Self> {
        if list.is_some() { T::from_list(list).map(Some) } else { Some(None) }
    }

    fn into_list(self) -> Option<Vec<i64>> {
        self?.into_list()
    }
}
