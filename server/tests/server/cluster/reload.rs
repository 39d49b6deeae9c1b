//! Reloads in a cluster whose nodes have their own copies of the map files.

use futures_util::future::join_all;
use rustix::process::Signal;
use throng_share::replica::ReplicaEvent;

use crate::player::{TestPlayer, build_guest_credential};
use crate::support::{
    MapFiles, NatsServer, PostgresServer, TestCluster, TestServer, WALL_LAYER, build_portal_layer,
    run_throng, wait_until,
};

#[tokio::test]
async fn a_reload_changes_all_nodes_or_none_and_decides_which_files_a_new_node_needs() {
    let (nats, postgres) = tokio::join!(NatsServer::start_with_tls(false), PostgresServer::start());
    let [nats_url, database_url] = [nats.url(), postgres.url()];
    let cluster_flags = ["--nats", &nats_url, "--database", &database_url];
    let start_node = async |role, files: &MapFiles| {
        TestServer::start(&[&cluster_flags[..], &["--role", role, &files.to_flag()]].concat()).await
    };
    let [gateway_files, world_files, old_files] = [""; 3].map(MapFiles::create);
    let (gateway, mut world_node) =
        tokio::join!(start_node("gateway", &gateway_files), start_node("world", &world_files));
    let mut player = TestPlayer::join(&gateway, build_guest_credential("Ada")).await;
    let write_new_maps = |files: &MapFiles| {
        files.write_map("lobby.tmx", &build_portal_layer("cave.tmx"));
        files.write_map("cave.tmx", WALL_LAYER);
    };
    let names_world_node = |error: &str| {
        error.contains("world node") && error.contains(&format!(":{})", world_node.address().port()))
    };

    write_new_maps(&gateway_files);
    let error = gateway.run_admin(&["reload"]).await.unwrap_err();
    assert!(error.contains("different map files") && names_world_node(&error), "{error}");
    world_files.write_map("lobby.tmx", &build_portal_layer("cave.tmx"));
    let error = gateway.run_admin(&["reload"]).await.unwrap_err();
    assert!(error.contains("cave.tmx") && names_world_node(&error), "{error}");

    write_new_maps(&world_files);
    let output = gateway.run_admin(&["reload"]).await.unwrap();
    assert!(output.ends_with("Changed: lobby. Added: cave."), "{output}");
    player.enter_portal("cave").await;

    let old_flags = ["serve", "--listen", "127.0.0.1:0", "--role", "world", &old_files.to_flag()];
    let error = run_throng(&[&old_flags[..], &cluster_flags].concat()).await.unwrap_err();
    assert!(error.contains("but this one has the maps"), "{error}");
    let _standby = start_node("world", &world_files).await;
    player.events.clear();
    world_node.stop().await;
    player.run_until(|player| player.events.contains(&ReplicaEvent::MapJoined)).await;
    assert!(player.map_name() == "cave" && player.sees_wall() && player.was_never_disconnected());

    for files in [&gateway_files, &world_files] {
        files.write_map("lobby.tmx", "");
    }
    assert!(gateway.run_admin(&["reload"]).await.unwrap().ends_with("Removed: cave."));
    player.run_until(|player| player.map_name() == "lobby").await;
    wait_until("the cave has no owner", async || postgres.query("SELECT map FROM owners").await == "lobby")
        .await;
}

#[tokio::test]
async fn a_node_is_refused_if_only_a_spawn_a_zone_or_a_portal_differs() {
    let build_layers = |[spawn_x, zone_x, portal_x]: [u32; 3]| {
        format!(
            r##"<objectgroup>
            <object class="spawn" x="{spawn_x}" y="3" width="1" height="1"/>
            <object x="{zone_x}" y="5" width="1" height="1">
                <properties><property name="silent" type="bool" value="true"/></properties></object>
            <object x="{portal_x}" y="7" width="1" height="1">
                <properties><property name="portal" value="#start"/></properties></object>
            </objectgroup>"##
        )
    };
    let (nats, postgres) = tokio::join!(NatsServer::start_with_tls(false), PostgresServer::start());
    let files = MapFiles::create(&build_layers([1, 1, 1]));
    let flags = ["--role", "world", "--nats", &nats.url(), "--database", &postgres.url(), &files.to_flag()];
    let mut node = TestServer::start(&flags).await;
    // The cluster tables of a release without reloads.
    node.stop().await;
    postgres.query("DROP TABLE node_maps").await;
    node.restart().await;

    for columns in [[2, 1, 1], [1, 2, 1], [1, 1, 2]] {
        files.write_map("lobby.tmx", &build_layers(columns));
        let error = run_throng(&[&["serve", "--listen", "127.0.0.1:0"], &flags[..]].concat()).await;
        assert!(error.unwrap_err().contains("but this one has the maps"), "{columns:?}");
    }
}

#[tokio::test]
async fn watch_reloads_every_node_and_a_node_that_was_paused_rejoins_with_the_new_maps() {
    let files = MapFiles::create("");
    let mut cluster = TestCluster::start(&[&files.to_flag(), "--watch"]).await;
    let mut players = Vec::new();
    for gateway in &cluster.gateways {
        players.push(TestPlayer::join(gateway, build_guest_credential("Ada")).await);
    }
    let [paused_node, other_node] = &mut cluster.world_nodes;
    paused_node.process.send_signal(Signal::STOP);
    files.write_map("lobby.tmx", WALL_LAYER);
    join_all(players.iter_mut().map(|player| player.run_until(TestPlayer::sees_wall))).await;
    other_node.process.wait_for_line("Changed: lobby.").await;

    paused_node.process.send_signal(Signal::CONT);
    paused_node.process.wait_for_line("Changed: lobby.").await;
    paused_node.process.wait_for_line("joined the cluster").await;
    assert!(players.iter().all(TestPlayer::was_never_disconnected));
}
