//! The message encoding: MessagePack arrays with positional fields and one-byte tags.
//!
//! The protocol is append-only. A decoder skips unknown tags and extra trailing fields, and gives a missing
//! appended field its default value. In `record!` and `tagged!`, the appended fields follow a semicolon.

use serde::Serialize;
use serde::de::{DeserializeOwned, Error, IgnoredAny, SeqAccess};

use super::deserializer::{Deserializer, ValueError};

/// Why a frame could not be decoded.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    /// The bytes are not MessagePack, do not match the message type, or hold a value that is out of range.
    #[error(transparent)]
    Invalid(#[from] ValueError),
    /// The frame continues after the message.
    #[error("{byte_count} bytes follow the end of the message")]
    TrailingBytes {
        /// The number of extra bytes.
        byte_count: usize,
    },
}

/// Encodes `message` into a new buffer.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_into(&mut bytes, message);
    bytes
}

/// Appends the encoding of `message` to `bytes`.
pub fn encode_into(bytes: &mut Vec<u8>, message: &impl Serialize) {
    rmp_serde::encode::write(bytes, message)
        .expect("sequence lengths are known, and writing to a Vec cannot fail");
}

/// Decodes a frame that holds exactly one message.
pub fn decode<T: DeserializeOwned>(mut frame: &[u8]) -> Result<T, DecodeError> {
    let message = decode_next(&mut frame)?;
    if frame.is_empty() { Ok(message) } else { Err(DecodeError::TrailingBytes { byte_count: frame.len() }) }
}

/// Decodes a frame of concatenated messages, yielding each with its size in bytes. Stops after an error.
pub fn decode_each<T: DeserializeOwned>(
    mut frame: &[u8],
) -> impl Iterator<Item = Result<(T, usize), DecodeError>> {
    std::iter::from_fn(move || {
        let remaining_bytes = frame.len();
        (remaining_bytes > 0).then(|| {
            let message = decode_next(&mut frame).inspect_err(|_| frame = &[])?;
            Ok((message, remaining_bytes - frame.len()))
        })
    })
}

/// Decodes one message, and advances `bytes` past it.
fn decode_next<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, DecodeError> {
    Ok(T::deserialize(&mut Deserializer::new(bytes))?)
}

pub(super) fn read_required<'de, T: DeserializeOwned, A: SeqAccess<'de>>(
    fields: &mut A,
    name: &'static str,
) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| Error::missing_field(name))
}

pub(super) fn skip_remaining<'de, A: SeqAccess<'de>>(mut fields: A) -> Result<(), A::Error> {
    while fields.next_element::<IgnoredAny>()?.is_some() {}
    Ok(())
}

/// Implements `Deserialize` for a type that `$read` builds from the leading elements of the array `$fields`.
macro_rules! deserialize_from_array {
    ($name:ident, |$fields:ident| $read:expr) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct ArrayVisitor;

                impl<'de> serde::de::Visitor<'de> for ArrayVisitor {
                    type Value = $name;

                    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                        f.write_str("an array of fields")
                    }

                    fn visit_seq<A: serde::de::SeqAccess<'de>>(
                        self,
                        mut $fields: A,
                    ) -> Result<$name, A::Error> {
                        let value = $read;
                        $crate::protocol::codec::skip_remaining($fields)?;
                        Ok(value)
                    }
                }

                deserializer.deserialize_any(ArrayVisitor)
            }
        }
    };
}
pub(super) use deserialize_from_array;

/// Declares a struct that is encoded as `[field, field, …]`.
macro_rules! record {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $( $(#[$field_meta:meta])* pub $field:ident: $type:ty ),*
            $(; $( $(#[$appended_meta:meta])* pub $appended:ident: $appended_type:ty ),* )? $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
        pub struct $name {
            $( $(#[$field_meta])* pub $field: $type, )*
            $($( $(#[$appended_meta])* pub $appended: $appended_type, )*)?
        }

        $crate::protocol::codec::deserialize_from_array!($name, |fields| $name {
            $( $field: $crate::protocol::codec::read_required(&mut fields, stringify!($field))?, )*
            $($( $appended: fields.next_element()?.unwrap_or_default(), )*)?
        });
    };
}
pub(super) use record;

/// Declares an enum that is encoded as `[tag, field, field, …]`.
///
/// Serde's derive encodes a variant as a map keyed by its name, which would make every `Move` 20% larger.
macro_rules! tagged {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $(
                $(#[$variant_meta:meta])*
                $tag:literal => $variant:ident {
                    $( $(#[$field_meta:meta])* $field:ident: $type:ty ),*
                    $(; $( $(#[$appended_meta:meta])* $appended:ident: $appended_type:ty ),* )?
                },
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum $name {
            $(
                $(#[$variant_meta])*
                $variant {
                    $( $(#[$field_meta])* $field: $type, )*
                    $($( $(#[$appended_meta])* $appended: $appended_type, )*)?
                },
            )*
            /// A message from a later protocol revision. Its fields were skipped.
            Unknown {
                /// The unrecognized tag.
                tag: u32,
            },
        }

        impl $name {
            fn get_tag(&self) -> u32 {
                match self {
                    $( Self::$variant { .. } => $tag, )*
                    Self::Unknown { tag } => *tag,
                }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self {
                    $(
                        Self::$variant { $($field,)* $($($appended,)*)? } => {
                            (self.get_tag(), $($field,)* $($($appended,)*)?).serialize(serializer)
                        }
                    )*
                    Self::Unknown { tag } => (tag,).serialize(serializer),
                }
            }
        }

        $crate::protocol::codec::deserialize_from_array!($name, |fields| {
            match $crate::protocol::codec::read_required(&mut fields, "tag")? {
                $( $tag => $name::$variant {
                    $( $field: $crate::protocol::codec::read_required(&mut fields, stringify!($field))?, )*
                    $($( $appended: fields.next_element()?.unwrap_or_default(), )*)?
                }, )*
                tag => $name::Unknown { tag },
            }
        });
    };
}
pub(super) use tagged;
