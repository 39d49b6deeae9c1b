//! The SQLite and PostgreSQL migrations are separate files, which must define the same schema.

use rusqlite::Connection;

use crate::support::{PostgresServer, TestServer};

/// One row for each column: table, name, type and nullability. SQLite's rowid alias is never null.
const SQLITE_COLUMNS: &str = "
    SELECT tables.name || '.' || columns.name || ' ' || columns.type
        || iif(columns.\"notnull\" OR columns.pk, ' NOT NULL', '') AS description
    FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%' ORDER BY tables.name, columns.cid";
/// The same with SQLite's type names. The table `throng` replaces SQLite's `PRAGMA user_version`.
const POSTGRES_COLUMNS: &str = "
    SELECT table_name || '.' || column_name || ' '
        || CASE WHEN data_type = 'bigint' THEN 'INTEGER' WHEN data_type = 'bytea' THEN 'BLOB'
            WHEN data_type = 'text' AND collation_name = 'C' THEN 'TEXT' ELSE data_type END
        || CASE is_nullable WHEN 'NO' THEN ' NOT NULL' ELSE '' END
    FROM information_schema.columns WHERE table_schema = 'public' AND table_name != 'throng'
    ORDER BY table_name, ordinal_position";
/// The indexes from `CREATE INDEX`. Each dialect generates its own names for those of constraints.
const SQLITE_INDEXES: &str = "
    SELECT tbl_name || '.' || name AS description FROM sqlite_schema
    WHERE type = 'index' AND sql IS NOT NULL ORDER BY tbl_name, name";
const POSTGRES_INDEXES: &str = "
    SELECT tablename || '.' || indexname FROM pg_indexes
    WHERE schemaname = 'public' AND indexname NOT IN (SELECT conname FROM pg_constraint)
    ORDER BY tablename, indexname";

fn query_descriptions(sqlite: &Connection, sql: &str) -> Vec<String> {
    let mut statement = sqlite.prepare(sql).unwrap();
    statement.query_map([], |row| row.get("description")).unwrap().map(Result::unwrap).collect()
}

#[tokio::test]
async fn both_dialects_have_the_same_tables_columns_and_indexes() {
    let (postgres, sqlite_server) = tokio::join!(PostgresServer::start(), TestServer::start(&[]));
    let _postgres_server = TestServer::start(&["--database", &postgres.url()]).await;
    let sqlite = sqlite_server.open_sqlite();
    for (sqlite_query, postgres_query, known_row) in [
        (SQLITE_COLUMNS, POSTGRES_COLUMNS, "tokens.sha256 BLOB NOT NULL"),
        (SQLITE_INDEXES, POSTGRES_INDEXES, "characters.characters_by_skeleton"),
    ] {
        let expected = query_descriptions(&sqlite, sqlite_query);
        assert!(expected.iter().any(|row| row == known_row), "no {known_row:?} in {expected:#?}");
        assert_eq!(postgres.query(postgres_query).await.lines().collect::<Vec<_>>(), expected);
    }
}
