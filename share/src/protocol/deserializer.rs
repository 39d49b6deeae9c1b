//! Deserializes MessagePack from a byte slice.
//!
//! `rmp_serde` instantiates its whole parser for each type that it decodes, which adds 10 KB to the web client's
//! compressed download, and 27 KB behind `erased-serde`. Here the parser is [`read_token`], which is not generic, and
//! only the dispatch to a visitor is.

use std::fmt::Display;

use rmp::Marker;
use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor};

/// The nesting limit. It exceeds the depth of every message, and prevents a stack overflow.
const MAX_DEPTH: usize = 12;

/// Why a MessagePack value could not be deserialized.
#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    /// The input ends within the value.
    #[error("the message is truncated")]
    Truncated,
    /// The input has the byte that MessagePack reserves.
    #[error("byte 0xc1 is not a MessagePack marker")]
    ReservedMarker,
    /// Arrays or maps are nested too deeply.
    #[error("the nesting depth exceeds {MAX_DEPTH}")]
    TooDeep,
    /// The value does not match its type, or is out of range.
    #[error("{0}")]
    Mismatch(Box<str>),
}

/// The `Display` of `Unexpected` is avoided, because it adds float formatting to the web client.
impl de::Error for ValueError {
    fn custom<T: Display>(message: T) -> ValueError {
        ValueError::Mismatch(message.to_string().into())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> ValueError {
        ValueError::custom(format_args!("invalid type, expected {expected}"))
    }

    fn invalid_value(unexpected: Unexpected, expected: &dyn Expected) -> ValueError {
        let value: &dyn Display = match &unexpected {
            Unexpected::Unsigned(value) => value,
            Unexpected::Signed(value) => value,
            _ => return ValueError::custom(format_args!("invalid value, expected {expected}")),
        };
        ValueError::custom(format_args!("invalid value {value}, expected {expected}"))
    }
}

type Result<T> = std::result::Result<T, ValueError>;

/// A scalar, or the header of an array or a map.
enum ValueToken<'de> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Text(&'de str),
    /// Binary data, or a string that is not UTF-8.
    Bytes(&'de [u8]),
    Array {
        element_count: u32,
    },
    Map {
        entry_count: u32,
    },
    /// A float or an extension value. No message has either, so it can only be skipped.
    Unsupported,
}

fn read_bytes<'de>(input: &mut &'de [u8], byte_count: u64) -> Result<&'de [u8]> {
    let byte_count = usize::try_from(byte_count).unwrap_or(usize::MAX);
    input.split_off(..byte_count).ok_or(ValueError::Truncated)
}

/// Reads a big-endian integer of up to 8 bytes.
fn read_unsigned(input: &mut &[u8], byte_count: u64) -> Result<u64> {
    Ok(read_bytes(input, byte_count)?.iter().fold(0, |value, &byte| value << 8 | u64::from(byte)))
}

fn read_token<'de>(input: &mut &'de [u8]) -> Result<ValueToken<'de>> {
    use Marker::*;
    let marker = Marker::from_u8(*input.split_off_first().ok_or(ValueError::Truncated)?);
    // The value of an integer, or else a length.
    let argument = match marker {
        FixPos(value) | FixStr(value) | FixArray(value) | FixMap(value) => value.into(),
        U8 | I8 | Str8 | Bin8 | Ext8 => read_unsigned(input, 1)?,
        U16 | I16 | Str16 | Bin16 | Ext16 | Array16 | Map16 => read_unsigned(input, 2)?,
        U32 | I32 | F32 | Str32 | Bin32 | Ext32 | Array32 | Map32 => read_unsigned(input, 4)?,
        U64 | I64 | F64 => read_unsigned(input, 8)?,
        FixExt1 => 1,
        FixExt2 => 2,
        FixExt4 => 4,
        FixExt8 => 8,
        FixExt16 => 16,
        FixNeg(_) | Null | True | False | Reserved => 0,
    };
    Ok(match marker {
        Null => ValueToken::Nil,
        True | False => ValueToken::Bool(marker == True),
        FixPos(_) | U8 | U16 | U32 | U64 => ValueToken::Unsigned(argument),
        FixNeg(value) => ValueToken::Signed(value.into()),
        I8 => ValueToken::Signed((argument as i8).into()),
        I16 => ValueToken::Signed((argument as i16).into()),
        I32 => ValueToken::Signed((argument as i32).into()),
        I64 => ValueToken::Signed(argument as i64),
        FixStr(_) | Str8 | Str16 | Str32 => {
            let bytes = read_bytes(input, argument)?;
            str::from_utf8(bytes).map_or(ValueToken::Bytes(bytes), ValueToken::Text)
        }
        Bin8 | Bin16 | Bin32 => ValueToken::Bytes(read_bytes(input, argument)?),
        FixArray(_) | Array16 | Array32 => ValueToken::Array { element_count: argument as u32 },
        FixMap(_) | Map16 | Map32 => ValueToken::Map { entry_count: argument as u32 },
        F32 | F64 => ValueToken::Unsupported,
        FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16 | Ext8 | Ext16 | Ext32 => {
            // The type byte precedes the data.
            read_bytes(input, argument + 1)?;
            ValueToken::Unsupported
        }
        Reserved => return Err(ValueError::ReservedMarker),
    })
}

/// Reads the values of one array or map, or the one value at the top level.
pub(super) struct Deserializer<'a, 'de> {
    /// Advanced past each value that is read.
    input: &'a mut &'de [u8],
    /// The elements or entries that have not been read.
    remaining_count: u32,
    depth: usize,
}

impl<'a, 'de> Deserializer<'a, 'de> {
    pub fn new(input: &'a mut &'de [u8]) -> Deserializer<'a, 'de> {
        Deserializer { input, remaining_count: 0, depth: 0 }
    }

    fn enter_container(&mut self, remaining_count: u32) -> Result<Deserializer<'_, 'de>> {
        let depth = Some(self.depth + 1).filter(|&depth| depth <= MAX_DEPTH).ok_or(ValueError::TooDeep)?;
        Ok(Deserializer { input: self.input, remaining_count, depth })
    }

    fn check_exhausted(&self) -> Result<()> {
        match self.remaining_count {
            0 => Ok(()),
            count => Err(de::Error::custom(format_args!("{count} more elements than expected"))),
        }
    }

    /// Consumes the next token and returns true if it satisfies `is_expected`.
    fn skip_token_if(&mut self, is_expected: fn(ValueToken) -> bool) -> bool {
        let mut rest = *self.input;
        let is_match = read_token(&mut rest).is_ok_and(is_expected);
        if is_match {
            *self.input = rest;
        }
        is_match
    }
}

impl<'de> de::Deserializer<'de> for &mut Deserializer<'_, 'de> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match read_token(self.input)? {
            ValueToken::Nil => visitor.visit_unit(),
            ValueToken::Bool(value) => visitor.visit_bool(value),
            ValueToken::Unsigned(value) => visitor.visit_u64(value),
            ValueToken::Signed(value) => visitor.visit_i64(value),
            ValueToken::Text(text) => visitor.visit_borrowed_str(text),
            ValueToken::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            ValueToken::Array { element_count } => {
                let mut elements = self.enter_container(element_count)?;
                let value = visitor.visit_seq(&mut elements)?;
                elements.check_exhausted().map(|()| value)
            }
            ValueToken::Map { entry_count } => {
                let mut entries = self.enter_container(entry_count)?;
                let value = visitor.visit_map(&mut entries)?;
                entries.check_exhausted().map(|()| value)
            }
            ValueToken::Unsupported => Err(de::Error::invalid_type(Unexpected::Other(""), &visitor)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let is_nil = self.skip_token_if(|token| matches!(token, ValueToken::Nil));
        if is_nil { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let is_skipped =
            self.skip_token_if(|token| !matches!(token, ValueToken::Array { .. } | ValueToken::Map { .. }));
        if is_skipped { visitor.visit_unit() } else { self.deserialize_any(visitor) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    /// A unit variant is its name, and any other is a map from its name to its fields.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        let has_fields = self.skip_token_if(|token| matches!(token, ValueToken::Map { entry_count: 1 }));
        visitor.visit_enum(Variant { deserializer: self.enter_container(0)?, has_fields })
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier
    }
}

impl<'de> de::SeqAccess<'de> for Deserializer<'_, 'de> {
    type Error = ValueError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(remaining_count) = self.remaining_count.checked_sub(1) else { return Ok(None) };
        self.remaining_count = remaining_count;
        seed.deserialize(self).map(Some)
    }

    /// Each element has at least one byte, which bounds the allocation for a false length.
    fn size_hint(&self) -> Option<usize> {
        Some(self.input.len().min(self.remaining_count as usize))
    }
}

impl<'de> de::MapAccess<'de> for Deserializer<'_, 'de> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }
}

/// A variant of an enum with a derived `Deserialize`.
struct Variant<'a, 'de> {
    deserializer: Deserializer<'a, 'de>,
    /// Whether a value follows the name.
    has_fields: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    fn get_fields(&mut self) -> Result<&mut Deserializer<'a, 'de>> {
        if self.has_fields {
            Ok(&mut self.deserializer)
        } else {
            Err(de::Error::custom("a variant lacks its fields"))
        }
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = ValueError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(&mut self.deserializer)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = ValueError;

    /// Skips the fields of a variant that is unknown, and is read as `#[serde(other)]`.
    fn unit_variant(mut self) -> Result<()> {
        if self.has_fields {
            <de::IgnoredAny as de::Deserialize>::deserialize(&mut self.deserializer)?;
        }
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.get_fields()?)
    }

    fn tuple_variant<V: Visitor<'de>>(mut self, _: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_any(self.get_fields()?, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.tuple_variant(0, visitor)
    }
}
