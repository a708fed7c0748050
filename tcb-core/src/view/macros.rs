//! Declares row structs and enums without `unsafe` in the user's code.

/// Declares a struct that tables load into, and implements [`Row`](crate::Row) for it.
///
/// A member is `name: Type = tag`, then maybe `as "Label"` for messages, then maybe `[required]` or
/// `[default = value]`. Its type is a [`Member`](crate::Member). The struct is `Copy` and `#[repr(C)]`, and has one
/// lifetime if it holds strings or arrays.
///
/// A member of several columns is [`Leaves`](crate::Leaves): another such struct, a [`Slice`](crate::Slice) of them,
/// or a [`Map`](crate::Map). With no tag it keeps the struct's own tags, and with `= [7, 8]` each leaf gets another.
///
/// ```
/// use tcb_core::{Key, Optional, Row, Slice, Str};
///
/// tcb_core::table! {
///     #[derive(Debug)]
///     pub struct Damage {
///         pub least: f32 = 5,
///         pub most: f32 = 6,
///     }
/// }
///
/// tcb_core::table! {
///     #[derive(Debug)]
///     pub struct Item<'a> as "Items" {
///         pub id: i32 = 1 [required],
///         pub name: Str<'a> = 2 as "Name",
///         pub price: Optional<i32> = 3,
///         pub tags: Slice<'a, Str<'a>> = 4,
///         pub damage: Damage,
///     }
///     keys = [Key::unique(&[1]), Key::many(&[2])];
/// }
///
/// assert_eq!(Item::SCHEMA.fields.len(), 6);
/// ```
///
/// A default must suit its member. It is an integer, a float, a bool, a string, a `Uuid`, a `Date` or a `Duration`:
///
/// ```compile_fail,E0080
/// tcb_core::table! { struct Item { level: tcb_core::U8 = 1 [default = 256] } }
/// let schema = <Item as tcb_core::Row>::SCHEMA;
/// ```
///
/// A string cannot claim to outlive its arena:
///
/// ```compile_fail
/// tcb_core::table! { struct Item { name: tcb_core::Str<'static> = 1 } }
/// ```
///
/// Nor can an attribute change the members, or align the struct to more than an arena is:
///
/// ```compile_fail,E0308
/// tcb_core::table! { #[cfg(any())] struct Item { id: i64 = 1 } }
/// #[derive(Clone, Copy)]
/// struct Item { id: &'static u64 }
/// ```
///
/// ```compile_fail,E0080
/// tcb_core::table! { #[repr(align(32))] struct Item { id: i64 = 1 } }
/// let schema = <Item as tcb_core::Row>::SCHEMA;
/// ```
#[macro_export]
macro_rules! table {
    ($(#[$meta:meta])* $vis:vis struct $name:ident $(as $label:literal)? { $($body:tt)* } $($keys:tt)*) => {
        $crate::table!(@declare 'arena [] $(#[$meta])* $vis $name [$($label)?] { $($body)* } $($keys)*);
    };
    ($(#[$meta:meta])* $vis:vis struct $name:ident<$a:lifetime> $(as $label:literal)? { $($body:tt)* } $($keys:tt)*) => {
        $crate::table!(@declare $a [<$a>] $(#[$meta])* $vis $name [$($label)?] { $($body)* } $($keys)*);
    };
    (@declare $a:lifetime [$($generics:tt)*] $(#[$meta:meta])* $vis:vis $name:ident [$($label:literal)?] {
        $(
            $(#[doc = $doc:expr])*
            $member_vis:vis $member:ident: $type:ty $(= $tag:tt $(as $member_label:literal)? $([$($flag:tt)*])?)?
        ),* $(,)?
    } $(keys = [$($key:expr),* $(,)?];)?) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        $vis struct $name $($generics)* {
            $($(#[doc = $doc])* $member_vis $member: $type,)*
        }

        // SAFETY: every member is listed with its own offset, and with the type that its `Member` vouches for.
        unsafe impl<$a> $crate::Row<$a> for $name $($generics)* {
            const GROUPS: &'static [$crate::Group] = &[$(
                $crate::table!(@group $a $member: $type $(= $tag [$($member_label)?] [$($($flag)*)?])?)
            ),*];
            const SCHEMA: $crate::Schema<'static> = {
                const __GROUPS: &[$crate::Group] = <$name as $crate::Row>::GROUPS;
                const __FIELDS: [$crate::Field; $crate::Group::count(__GROUPS)] = $crate::flatten(__GROUPS);
                const __KEYS: &[$crate::Key] = &[$($($key),*)?];
                // The caller's attributes could have put another struct in its place.
                let _: fn($($type),*) -> Self = |$($member),*| Self { $($member),* };
                let _: fn(Self) -> ($($type,)*) = |_row| ($(_row.$member,)*);
                ::core::assert!(::core::mem::align_of::<Self>() <= $crate::Arena::ALIGN, "a row is aligned to more than an arena");
                let name = [$($label,)? ::core::stringify!($name)][0];
                $crate::Schema::new(name, &__FIELDS, ::core::mem::size_of::<Self>()).with_keys(__KEYS)
            };
        }

        // SAFETY: as for `Row`.
        unsafe impl<$a> $crate::Leaves<$a> for $name $($generics)* {
            const GROUP: $crate::Group = $crate::Group::record(<Self as $crate::Row<$a>>::SCHEMA.fields);
        }
    };
    (@group $a:lifetime $member:ident: $type:ty $(= [$($tag:literal),* $(,)?] [$($label:literal)?] [$($flag:tt)*])?) => {{
        let name = [$($($label,)?)? ::core::stringify!($member)][0];
        let group = <$type as $crate::Leaves<$a>>::GROUP.placed(name, ::core::mem::offset_of!(Self, $member));
        $(let group = group.tagged(&[$($tag),*]);)?
        $crate::table!(@flag group $($($flag)*)?)
    }};
    (@group $a:lifetime $member:ident: $type:ty = $tag:literal [$($label:literal)?] [$($flag:tt)*]) => {{
        let name = [$($label,)? ::core::stringify!($member)][0];
        let of = <$type as $crate::Member<$a>>::TYPE;
        let mut field = $crate::Field::new($tag, name, of, ::core::mem::offset_of!(Self, $member));
        field.distinct = <$type as $crate::Member<$a>>::DISTINCT;
        $crate::Group::field($crate::table!(@flag field $($flag)*))
    }};
    (@flag $field:ident) => { $field };
    (@flag $field:ident required) => { $field.required() };
    (@flag $field:ident default = $value:expr) => { $field.with_default($crate::Literal(const { &$value }).constant()) };
}

/// Declares an open enum: an `i32` with named values, where any other value is valid too.
///
/// It is read from a varint column. With a type after its name, as in `struct Rarity: u8`, it has that width and is
/// also read from an i32 column. The types are `i8`, `u8`, `i16`, `u16` and `i32`.
///
/// ```
/// tcb_core::open_enum! {
///     pub struct Rarity {
///         COMMON = 0,
///         EPIC = 2 as "Epic!",
///     }
/// }
///
/// assert_eq!((Rarity::COMMON.label(), Rarity(2).label(), Rarity(7).label()), (Some("COMMON"), Some("Epic!"), None));
/// assert_eq!(format!("{:?} {:?}", Rarity(0), Rarity(7)), "COMMON Rarity(7)");
/// ```
#[macro_export]
macro_rules! open_enum {
    ($(#[doc = $doc:expr])* $vis:vis struct $name:ident $(: $width:ident)? { $($body:tt)* }) => {
        $crate::open_enum!(@width [$($width)?] $(#[doc = $doc])* $vis $name { $($body)* });
    };
    (@width [] $($rest:tt)*) => { $crate::open_enum!(@declare i32 Enum $($rest)*); };
    (@width [i8] $($rest:tt)*) => { $crate::open_enum!(@declare i8 I8 $($rest)*); };
    (@width [u8] $($rest:tt)*) => { $crate::open_enum!(@declare u8 U8 $($rest)*); };
    (@width [i16] $($rest:tt)*) => { $crate::open_enum!(@declare i16 I16 $($rest)*); };
    (@width [u16] $($rest:tt)*) => { $crate::open_enum!(@declare u16 U16 $($rest)*); };
    (@width [i32] $($rest:tt)*) => { $crate::open_enum!(@declare i32 I32 $($rest)*); };
    (@declare $integer:ident $value_type:ident $(#[doc = $doc:expr])* $vis:vis $name:ident {
        $($(#[$meta:meta])* $constant:ident = $value:literal $(as $label:literal)?),* $(,)?
    }) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(transparent)]
        $vis struct $name(pub ::core::primitive::$integer);

        impl $name {
            $($(#[$meta])* pub const $constant: Self = Self($value);)*

            /// The value's name, if it has one.
            pub const fn label(self) -> ::core::option::Option<&'static ::core::primitive::str> {
                $(if self.0 == $value {
                    return ::core::option::Option::Some([$($label,)? ::core::stringify!($constant)][0]);
                })*
                ::core::option::Option::None
            }
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self.label() {
                    ::core::option::Option::Some(label) => out.write_str(label),
                    _ => out.debug_tuple(::core::stringify!($name)).field(&self.0).finish(),
                }
            }
        }

        impl ::core::convert::From<$name> for $crate::KeyPart<'_> {
            fn from(value: $name) -> Self {
                Self::Int(value.0.into())
            }
        }

        // SAFETY: it is the integer that it names, and any value is valid.
        unsafe impl $crate::Scalar<'_> for $name {
            const VALUE: $crate::ValueType = {
                let value = $crate::ValueType::$value_type;
                let is_integer = value.is_integer() && !::core::matches!(value, $crate::ValueType::Bool);
                ::core::assert!(is_integer && value.size() == ::core::mem::size_of::<Self>());
                value
            };
        }
    };
}
