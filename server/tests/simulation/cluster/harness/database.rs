//! One in-memory SQLite database in place of PostgreSQL. The real cluster SQL runs on it after a few textual
//! replacements. Transactions never interleave, so row locks and advisory locks are omitted, and are not tested.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use throng_server::cluster::NodeId;
use throng_server::store::sql::{Sql, SqlConnection, SqlError, SqlParams, SqlResult, SqlRow};
use throng_server::store::{MapPosition, SqliteConnection};
use throng_server::world::CharacterId;
use throng_share::Point;

use super::clock::VirtualClock;

const CLUSTER_TABLES: &str = include_str!("../../../../src/cluster/tables.sql");
/// PostgreSQL syntax, and its equivalent in SQLite. Times are milliseconds of virtual time.
const REPLACEMENTS: [(&str, &str); 6] = [
    ("BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "INTEGER PRIMARY KEY AUTOINCREMENT"),
    ("clock_timestamp() + $1::BIGINT * interval '1 millisecond'", "now() + $1"),
    (
        "(extract(epoch FROM clock_timestamp() - founded) * 1000000)::BIGINT AS time_us FROM throng",
        "now() * 1000 AS time_us",
    ),
    ("now()", "(SELECT now_ms FROM virtual_clock)"),
    (" FOR UPDATE SKIP LOCKED", ""),
    (" FOR KEY SHARE", ""),
];

/// A fault between one machine and the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DatabaseFault {
    #[error("the database is unreachable")]
    Unreachable,
    /// Each transaction commits, and then fails with this error.
    #[error("the acknowledgement of the commit was lost")]
    CommitAckLost,
}

/// One machine's access to the database. All its connections are clones, and share `fault`.
#[derive(Clone)]
pub struct SimDatabase {
    sqlite: Arc<Mutex<Box<dyn SqlConnection>>>,
    clock: Arc<VirtualClock>,
    fault: Arc<Mutex<Option<DatabaseFault>>>,
}

impl SimDatabase {
    pub fn new(clock: Arc<VirtualClock>) -> SimDatabase {
        let sqlite = SqliteConnection::open(":memory:".as_ref()).unwrap();
        sqlite.batch_execute("CREATE TABLE virtual_clock AS SELECT 0 AS now_ms").unwrap();
        sqlite.batch_execute(&translate_sql(CLUSTER_TABLES)).unwrap();
        SimDatabase { sqlite: Arc::new(Mutex::new(sqlite)), clock, fault: Arc::default() }
    }

    /// Returns access to the same data whose faults are independent of those of `self`.
    pub fn add_machine(&self) -> SimDatabase {
        SimDatabase { fault: Arc::default(), ..self.clone() }
    }

    pub fn open_connection(&self) -> Box<dyn SqlConnection> {
        Box::new(self.clone())
    }

    pub fn set_fault(&self, fault: Option<DatabaseFault>) {
        *self.fault.lock().unwrap() = fault;
    }

    /// The nodes whose leases have been neither revoked nor released.
    pub fn list_nodes(&self) -> BTreeSet<NodeId> {
        self.select_rows("SELECT id FROM nodes").iter().map(|row| NodeId(row.get("id").unwrap())).collect()
    }

    pub fn count_owners(&self) -> usize {
        self.select_rows("SELECT map FROM owners").len()
    }

    pub fn list_claims(&self) -> BTreeMap<CharacterId, NodeId> {
        let to_claim =
            |row: &SqlRow| (CharacterId(row.get("character").unwrap()), NodeId(row.get("node").unwrap()));
        self.select_rows("SELECT character, node FROM claims").iter().map(to_claim).collect()
    }

    /// Every character, with its saved position if it has one.
    pub fn list_characters(&self) -> BTreeMap<CharacterId, Option<MapPosition>> {
        let to_entry = |row: &SqlRow| {
            let position = row.get::<Option<String>>("map").unwrap().map(|map| MapPosition {
                map: map.into(),
                point: Point::new(row.get("x_cm").unwrap(), row.get("y_cm").unwrap()),
            });
            (CharacterId(row.get("id").unwrap()), position)
        };
        self.select_rows("SELECT id, map, x_cm, y_cm FROM characters").iter().map(to_entry).collect()
    }

    fn select_rows(&self, sql: &str) -> Vec<SqlRow> {
        self.sqlite.lock().unwrap().query(sql, Vec::new()).unwrap()
    }

    fn fail_on(&self, fault: DatabaseFault) -> SqlResult<()> {
        if *self.fault.lock().unwrap() == Some(fault) { Err(SqlError::aborted(fault)) } else { Ok(()) }
    }
}

impl Sql for SimDatabase {
    fn execute_many(&self, sql: &str, batch: Vec<SqlParams>) -> SqlResult<Vec<Vec<SqlRow>>> {
        self.fail_on(DatabaseFault::Unreachable)?;
        let sqlite = self.sqlite.lock().unwrap();
        let sql = translate_sql(sql);
        if sql.contains("virtual_clock") {
            sqlite.query("UPDATE virtual_clock SET now_ms = $1", vec![self.clock.now_ms().into()]).unwrap();
        }
        // The nodes would only log an error, which would hide a missing entry in `REPLACEMENTS`.
        Ok(sqlite.execute_many(&sql, batch).unwrap_or_else(|error| panic!("{error} in {sql}")))
    }

    fn batch_execute(&self, sql: &str) -> SqlResult<()> {
        self.fail_on(DatabaseFault::Unreachable)?;
        if !sql.starts_with("SELECT pg_advisory_xact_lock") {
            self.sqlite.lock().unwrap().batch_execute(sql)?;
        }
        if sql == "COMMIT" { self.fail_on(DatabaseFault::CommitAckLost) } else { Ok(()) }
    }
}

impl SqlConnection for SimDatabase {
    fn begin_transaction(&self) -> SqlResult<()> {
        self.batch_execute("BEGIN")
    }

    fn schema_version(&self) -> SqlResult<usize> {
        self.sqlite.lock().unwrap().schema_version()
    }

    fn set_schema_version(&self, version: usize) -> SqlResult<()> {
        self.sqlite.lock().unwrap().set_schema_version(version)
    }

    fn list_migrations(&self) -> &'static [&'static str] {
        self.sqlite.lock().unwrap().list_migrations()
    }
}

fn translate_sql(sql: &str) -> String {
    let mut translated = sql.to_owned();
    for (postgres, sqlite) in REPLACEMENTS {
        if translated.contains(postgres) {
            translated = translated.replace(postgres, sqlite);
        }
    }
    translated
}
