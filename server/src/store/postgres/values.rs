//! Converts between SQLite's five value types, which queries use, and PostgreSQL's types.

use std::error::Error;

use bytes::BytesMut;
use rusqlite::types::Value;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

type ConversionResult<T> = Result<T, Box<dyn Error + Sync + Send>>;

#[derive(Debug, thiserror::Error)]
#[error("a column of type {sql_type} needs a cast")]
struct UnsupportedColumnType {
    sql_type: Type,
}

#[derive(Debug)]
pub struct PostgresValue(pub Value);

impl ToSql for PostgresValue {
    fn to_sql(&self, sql_type: &Type, output: &mut BytesMut) -> ConversionResult<IsNull> {
        match (&self.0, sql_type) {
            (Value::Null, _) => Ok(IsNull::Yes),
            (&Value::Integer(number), &Type::BOOL) => (number != 0).to_sql(sql_type, output),
            (&Value::Integer(number), &Type::INT4) => i32::try_from(number)?.to_sql(sql_type, output),
            (Value::Integer(number), _) => number.to_sql_checked(sql_type, output),
            (Value::Real(number), _) => number.to_sql_checked(sql_type, output),
            (Value::Text(text), _) => text.to_sql_checked(sql_type, output),
            (Value::Blob(bytes), _) => bytes.to_sql_checked(sql_type, output),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl FromSql<'_> for PostgresValue {
    fn from_sql(sql_type: &Type, raw: &[u8]) -> ConversionResult<PostgresValue> {
        Ok(PostgresValue(match *sql_type {
            Type::BOOL => bool::from_sql(sql_type, raw)?.into(),
            Type::INT4 => i32::from_sql(sql_type, raw)?.into(),
            Type::INT8 => i64::from_sql(sql_type, raw)?.into(),
            Type::FLOAT8 => f64::from_sql(sql_type, raw)?.into(),
            Type::TEXT => String::from_sql(sql_type, raw)?.into(),
            Type::BYTEA => raw.to_vec().into(),
            _ => return Err(UnsupportedColumnType { sql_type: sql_type.clone() }.into()),
        }))
    }

    fn from_sql_null(_: &Type) -> ConversionResult<PostgresValue> {
        Ok(PostgresValue(Value::Null))
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}
