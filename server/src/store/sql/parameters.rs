//! Statement parameters.

use std::sync::Arc;

use rusqlite::types::Value;

/// The values of `$1`, `$2` and so on.
pub type SqlParams = Vec<Value>;

/// Builds [`SqlParams`] from expressions that implement [`ToSqlValue`].
macro_rules! params {
    ($($value:expr),* $(,)?) => { vec![$($crate::store::sql::ToSqlValue::to_sql_value(&$value)),*] };
}
pub(crate) use params;

/// A type that can be a statement parameter.
pub trait ToSqlValue {
    /// Copies `self` into one of SQLite's value types, which the PostgreSQL connection converts further.
    fn to_sql_value(&self) -> Value;
}

macro_rules! impl_to_sql_value {
    ($($source_type:ty),* => |$source:ident| $value:expr) => {
        $(impl ToSqlValue for $source_type {
            fn to_sql_value(&self) -> Value {
                let $source = self;
                $value
            }
        })*
    };
}
impl_to_sql_value!(i64 => |number| Value::Integer(*number));
impl_to_sql_value!(bool, u8, i32, u32 => |number| Value::Integer(i64::from(*number)));
impl_to_sql_value!(str, String, Arc<str> => |text| Value::Text(text.to_string()));
impl_to_sql_value!([u8; 32] => |bytes| Value::Blob(bytes.to_vec()));

impl<T: ToSqlValue + ?Sized> ToSqlValue for &T {
    fn to_sql_value(&self) -> Value {
        T::to_sql_value(self)
    }
}

impl<T: ToSqlValue> ToSqlValue for Option<T> {
    fn to_sql_value(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_sql_value)
    }
}
