//! A database whose provider grants other roles access to every new table.

use crate::player::{TestPlayer, build_guest_credential, build_token_credential};
use crate::support::{NatsServer, PASSWORD, PostgresServer, TestServer};

/// Lists the tables and sequences on which `anon` has any privilege, and the tables without row security.
const EXPOSED_RELATIONS: &str = "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND CASE relkind
    WHEN 'r' THEN NOT relrowsecurity OR has_table_privilege('anon', oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER')
    WHEN 'S' THEN has_sequence_privilege('anon', oid, 'USAGE, SELECT, UPDATE') END ORDER BY relname";

#[tokio::test]
async fn other_roles_cannot_access_throngs_tables_and_keep_their_own() {
    let (postgres, nats) = tokio::join!(PostgresServer::start(), NatsServer::start_with_tls(false));
    postgres
        .query(&format!(
            "CREATE ROLE app LOGIN PASSWORD '{PASSWORD}'; CREATE ROLE anon LOGIN PASSWORD '{PASSWORD}'"
        ))
        .await;
    postgres.query("ALTER DATABASE postgres OWNER TO app; GRANT ALL ON SCHEMA public TO app").await;
    let owner_url = postgres.url().replace("throng:", "app:");
    let anon_url = postgres.url().replace("throng:", "anon:");
    let query_as_owner = async |sql: &str| postgres.query_at(&owner_url, sql).await.unwrap();
    let provider_setup = "ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO anon, PUBLIC;
        ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO anon;
        CREATE TABLE posts (id SERIAL); CREATE TABLE nodes (label TEXT); CREATE TABLE claims (label TEXT)";
    query_as_owner(provider_setup).await;

    // Tables that only share a name with the cluster's are not Throng's.
    let mut server = TestServer::start(&["--database", &owner_url]).await;
    let token = TestPlayer::join(&server, build_guest_credential("Adalovelace")).await.token;
    assert_eq!(postgres.query(EXPOSED_RELATIONS).await, "claims\nnodes\nposts\nposts_id_seq");
    let error = postgres.query_at(&anon_url, "SELECT password_hash FROM characters").await.unwrap_err();
    assert!(error.contains("permission denied"), "{error}");
    server.stop().await;

    query_as_owner("DROP TABLE nodes, claims").await;
    TestServer::start(&["--role", "world", "--nats", &nats.url(), "--database", &owner_url])
        .await
        .stop()
        .await;
    assert_eq!(postgres.query(EXPOSED_RELATIONS).await, "posts\nposts_id_seq");

    // Row security hides the rows from a later grant on the whole schema.
    query_as_owner("GRANT ALL ON ALL TABLES IN SCHEMA public TO anon WITH GRANT OPTION").await;
    assert_eq!(postgres.query_at(&anon_url, "SELECT count(*) FROM tokens").await.unwrap(), "0");

    // The state in which version 0.1.0 left a database, with a grant that the grantee has delegated.
    for table in postgres.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").await.lines() {
        query_as_owner(&format!("ALTER TABLE {table} DISABLE ROW LEVEL SECURITY")).await;
    }
    query_as_owner("GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO anon").await;
    postgres.query_at(&anon_url, "GRANT SELECT ON tokens TO PUBLIC").await.unwrap();
    server.restart().await;
    assert_eq!(postgres.query(EXPOSED_RELATIONS).await, "posts\nposts_id_seq");
    TestPlayer::join(&server, build_token_credential(&token)).await;
    assert!(postgres.dump_database(&owner_url).await.contains("Adalovelace"));

    query_as_owner("CREATE VIEW player_names AS SELECT name FROM characters").await;
    server.restart().await;
    assert_eq!(postgres.query_at(&anon_url, "TABLE player_names").await.unwrap(), "Adalovelace");
}
