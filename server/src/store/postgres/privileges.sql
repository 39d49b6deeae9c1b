-- Returns the statements that revoke other roles' access to Throng's tables. No rows if there is none to revoke.
-- $1 holds the names of the tables that every database has, separated by commas.
WITH cluster_nodes AS (
    -- Without a cluster, tables with the names of the cluster's may belong to another application.
    SELECT attrelid AS oid FROM pg_attribute WHERE attrelid = to_regclass('nodes') AND attname = 'is_gateway'
), tables AS (
    SELECT to_regclass(quote_ident(name))::OID AS oid FROM unnest(string_to_array($1, ',')) AS name
    UNION SELECT oid FROM cluster_nodes
    UNION SELECT conrelid FROM pg_constraint JOIN cluster_nodes ON confrelid = cluster_nodes.oid
        WHERE conrelid IN (to_regclass('owners'), to_regclass('claims'), to_regclass('node_maps'))
), relations AS (
    -- The tables, and the sequences of their identity columns.
    SELECT oid, relkind, relowner, relacl, relrowsecurity FROM pg_class WHERE oid IN (
        SELECT oid FROM tables
        UNION SELECT objid FROM pg_depend JOIN tables ON refobjid = tables.oid
            WHERE classid = 'pg_class'::REGCLASS AND refclassid = 'pg_class'::REGCLASS AND deptype = 'i'
    ) AND relkind IN ('r', 'S')
)
SELECT format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', oid::REGCLASS) AS statement
    FROM relations WHERE relkind = 'r' AND NOT relrowsecurity
UNION
SELECT format(
    'REVOKE ALL ON %s %s FROM %s CASCADE',
    CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END,
    oid::REGCLASS,
    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::REGROLE::TEXT END
) FROM relations, aclexplode(relacl) WHERE grantee != relowner
