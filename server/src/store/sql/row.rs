//! A result row, whose columns are read by name.

use std::sync::Arc;

use rusqlite::types::{FromSql, Value};

use super::error::{SqlError, SqlResult};

/// The column names of a statement, shared by all its rows.
pub type ColumnNames = Arc<[Box<str>]>;

/// One row of a query result.
pub struct SqlRow {
    column_names: ColumnNames,
    values: Vec<Value>,
}

impl SqlRow {
    /// `values` has one element for each of `column_names`, in the same order.
    pub fn new(column_names: ColumnNames, values: Vec<Value>) -> SqlRow {
        debug_assert_eq!(column_names.len(), values.len());
        SqlRow { column_names, values }
    }

    /// Reads `column`. An expression needs an `AS` alias, because each dialect names it differently.
    pub fn get<T: FromSql>(&self, column: &str) -> SqlResult<T> {
        let Some(index) = self.column_names.iter().position(|name| **name == *column) else {
            return Err(SqlError::UnknownColumn {
                column: column.into(),
                available: self.column_names.to_vec(),
            });
        };
        T::column_result((&self.values[index]).into())
            .map_err(|cause| SqlError::InvalidValue { column: column.into(), cause: cause.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_row() -> SqlRow {
        SqlRow::new(["id".into(), "name".into()].into(), vec![Value::Integer(7), Value::Text("Ada".into())])
    }

    #[test]
    fn columns_are_read_by_name() {
        let row = build_row();
        assert_eq!(row.get::<String>("name").unwrap(), "Ada");
        assert_eq!(row.get::<Option<i64>>("id").unwrap(), Some(7));
    }

    #[test]
    fn an_unknown_column_or_a_wrong_type_is_an_error_that_names_the_column() {
        let row = build_row();
        let error = row.get::<i64>("nonce").unwrap_err();
        assert!(matches!(&error, SqlError::UnknownColumn { column, .. } if column == "nonce"), "{error}");
        let error = row.get::<i64>("name").unwrap_err();
        assert!(matches!(&error, SqlError::InvalidValue { column, .. } if column == "name"), "{error}");
    }
}
