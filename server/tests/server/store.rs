//! The behaviour of [`Store`], checked on both SQLite and PostgreSQL.
//!
//! The checks share one database, so each uses its own character names.

use std::sync::Arc;
use std::time::Instant;

use throng_server::config::Config;
use throng_server::store::{
    CharacterState, ClientIdentity, ConnectionId, Database, GuestCleanup, LockMode, MapPosition, NameKey,
    NewSanction, PasswordRequest, SanctionKind, Store, StoreRequest, StoreResponse, StoredCharacter,
};
use throng_server::world::CharacterId;
use throng_share::Point;
use throng_share::protocol::{DisconnectReason, Looks, Notice, Password, TabId, Token};

type LoadResult = Result<(StoredCharacter, Option<Token>), DisconnectReason>;

const CONNECTION_ID: ConnectionId = ConnectionId(0);
/// Makes Ada inactive for 29 days, and every other character for 31.
const BACKDATE_CHARACTERS: &str =
    "UPDATE characters SET seen_unix_s = seen_unix_s - 86400 * CASE name WHEN 'Ada' THEN 29 ELSE 31 END";

#[test]
fn the_store_suite_passes_on_sqlite() {
    let directory = tempfile::tempdir().unwrap();
    let database =
        Database::from_config(&Config { data: directory.path().into(), ..Config::default() }).unwrap();
    let mut store = database.open_store(LockMode::Exclusive).unwrap();
    run_store_suite(&mut store);
    let connection = rusqlite::Connection::open(directory.path().join("throng.sqlite")).unwrap();
    connection.execute_batch(BACKDATE_CHARACTERS).unwrap();
    check_cleanup_deletes_only_inactive_guests(&mut store);
}

#[cfg(feature = "cluster-tests")]
mod postgres {
    use super::*;
    use crate::support::{PostgresServer, wait_until};

    fn open_postgres_store(postgres: &PostgresServer) -> Store {
        let config = Config { database: Some(postgres.url().as_str().into()), ..Config::default() };
        Database::from_config(&config).unwrap().open_store(LockMode::Exclusive).unwrap()
    }

    #[tokio::test]
    async fn the_store_suite_passes() {
        let postgres = PostgresServer::start().await;
        let mut store = open_postgres_store(&postgres);
        run_store_suite(&mut store);
        postgres.query(BACKDATE_CHARACTERS).await;
        check_cleanup_deletes_only_inactive_guests(&mut store);
    }

    #[tokio::test]
    async fn a_login_reads_few_rows_regardless_of_the_table_size() {
        let postgres = PostgresServer::start().await;
        let mut store = open_postgres_store(&postgres);
        for batch_index in 0..20 {
            let requests = (0..50).map(|index| build_sign_up_request(&format!("Guest{batch_index}x{index}")));
            store.execute_batch(requests.collect());
        }
        store.close();
        let query_statistic = async |expression| {
            let select = format!("SELECT {expression} FROM pg_stat_user_tables WHERE relname = 'characters'");
            postgres.query(&select).await
        };
        wait_until("n_tup_ins is 1000", async || query_statistic("n_tup_ins").await == "1000").await;
        let read_row_count: u32 = query_statistic("seq_tup_read + idx_tup_fetch").await.parse().unwrap();
        assert!(read_row_count < 10_000, "1000 sign-ups read {read_row_count} rows");
    }
}

/// Leaves the characters that [`check_cleanup_deletes_only_inactive_guests`] expects.
fn run_store_suite(store: &mut Store) {
    check_mixed_batch_is_answered_in_order(store);
    check_older_save_never_overwrites_newer(store);
    check_password_reserves_name_and_signs_in(store);
    check_sanction_applies_to_each_target_until_expired_or_removed(store);
    check_subject_has_one_character_and_stays_banned_after_deletion(store);
    check_search_returns_exact_matches_before_prefix_matches(store);
    check_new_name_and_retained_positions_are_saved(store);
}

fn build_sign_up_request(name: &str) -> StoreRequest {
    StoreRequest::SignUp {
        connection_id: CONNECTION_ID,
        name: name.into(),
        avatar: Looks(7),
        identity: ClientIdentity::default(),
    }
}

fn build_load_request(token: &Token) -> StoreRequest {
    StoreRequest::Load {
        connection_id: CONNECTION_ID,
        token: token.clone(),
        identity: ClientIdentity::default(),
    }
}

fn build_sanction(kind: SanctionKind, duration_s: Option<i64>) -> NewSanction {
    NewSanction { kind, reason: "spam".into(), duration_s, address: None }
}

fn extract_load_result(response: StoreResponse) -> LoadResult {
    let StoreResponse::Loaded { result, .. } = response else { panic!("expected Loaded, got {response:?}") };
    result.map_err(|close| close.reason())
}

fn execute_login(store: &mut Store, request: StoreRequest) -> LoadResult {
    extract_load_result(store.execute_batch(vec![request]).remove(0))
}

fn sign_up(store: &mut Store, name: &str) -> (StoredCharacter, Token) {
    let (character, token) = execute_login(store, build_sign_up_request(name)).unwrap();
    (character, token.unwrap())
}

fn sign_up_as(store: &mut Store, identity: &ClientIdentity) -> Result<StoredCharacter, DisconnectReason> {
    let request = StoreRequest::SignUp {
        connection_id: CONNECTION_ID,
        name: "Visitor".into(),
        avatar: Looks(0),
        identity: identity.clone(),
    };
    execute_login(store, request).map(|(character, _)| character)
}

fn load_character(store: &mut Store, token: &Token) -> StoredCharacter {
    execute_login(store, build_load_request(token)).unwrap().0
}

fn save_state(store: &mut Store, id: CharacterId, state: CharacterState) {
    store.execute_batch(vec![StoreRequest::Save(Arc::new([(id, state)].into_iter().collect()))]);
}

fn check_mixed_batch_is_answered_in_order(store: &mut Store) {
    let (_, token) = sign_up(store, "O'Neil $1 ?");
    let responses = store.execute_batch(vec![
        build_sign_up_request("李雷"),
        build_load_request(&Token("forged".into())),
        build_load_request(&token),
        build_sign_up_request("Bo"),
    ]);
    let names: Vec<_> =
        responses.into_iter().map(|response| Ok(extract_load_result(response)?.0.name)).collect();
    let expected_names = [Ok("李雷"), Err(DisconnectReason::UnknownToken), Ok("O'Neil $1 ?"), Ok("Bo")];
    assert_eq!(names, expected_names.map(|name| name.map(String::from)));
}

fn check_older_save_never_overwrites_newer(store: &mut Store) {
    let (ada, token) = sign_up(store, "Ada");
    let mut expected_state = CharacterState::default();
    for (login, counter, is_newer) in [(2, 5, true), (2, 4, false), (1, 9, false), (2, 6, true), (3, 1, true)]
    {
        let state = CharacterState {
            login,
            counter,
            tab: TabId(u32::MAX),
            position: Some(MapPosition { map: "town".into(), point: Point::new(counter as i32, -1) }),
            data: Some(r#"{"a":"\u0000"}"#.into()),
            ..CharacterState::default()
        };
        save_state(store, ada.id, state.clone());
        if is_newer {
            expected_state = state;
        }
        assert_eq!(load_character(store, &token).state, expected_state, "login {login}, counter {counter}");
    }
}

fn check_password_reserves_name_and_signs_in(store: &mut Store) {
    for (name, expected_notice) in
        [("Zoë", Notice::PasswordSet), ("ZOË", Notice::NameReserved), ("Zoë 2", Notice::PasswordSet)]
    {
        let request = PasswordRequest::SetPassword {
            connection_id: CONNECTION_ID,
            character: sign_up(store, "Zoë").0.id,
            name: name.into(),
            current_password: Password(String::new()),
            password: Password("sesame".into()),
            retained_token: Token::default(),
        };
        match store.execute_password_request(request) {
            StoreResponse::AccountChanged { notice, .. } => {
                assert_eq!(notice, Some(expected_notice), "{name}")
            }
            response => panic!("expected AccountChanged, got {response:?}"),
        }
    }
    // The second name has a Cyrillic o.
    for name in ["zoë", "Z\u{43E}ë"] {
        let options = sign_up(store, name).0.name_options;
        assert_eq!(options.list_candidates(name).next(), Some(format!("{name} 3")));
    }

    let mut sign_in = |name: &str, password: &str| {
        let request = PasswordRequest::SignIn {
            connection_id: CONNECTION_ID,
            name: name.into(),
            password: Password(password.into()),
            identity: ClientIdentity::default(),
        };
        let token = match store.execute_password_request(request) {
            StoreResponse::SignedIn { result, .. } => result?,
            response => panic!("expected SignedIn, got {response:?}"),
        };
        let character = load_character(store, &token);
        Ok((character.name, character.has_password))
    };
    assert_eq!(sign_in("ZOË 2", "sesame"), Ok(("Zoë 2".into(), true)));
    assert_eq!(sign_in("Zoë", "barley"), Err(DisconnectReason::WrongPassword));
    assert_eq!(sign_in("Zo\0", "sesame"), Err(DisconnectReason::WrongPassword));
}

fn check_sanction_applies_to_each_target_until_expired_or_removed(store: &mut Store) {
    let address = [203, 0, 113, 7].into();
    let same_browser = ClientIdentity { browser: Some(1 << 52), ..ClientIdentity::default() };
    let same_address = ClientIdentity { address: Some(address), ..ClientIdentity::default() };
    let target_id = sign_up_as(store, &same_browser).unwrap().id;
    let other_id = sign_up_as(store, &same_browser).unwrap().id;
    let target = store.get_record(target_id).unwrap().unwrap();
    let collect_rejections =
        |store: &mut Store| [&same_browser, &same_address].map(|identity| sign_up_as(store, identity).err());
    let build_ban = |duration_s, address_duration_s| NewSanction {
        address: Some((address, address_duration_s)),
        ..build_sanction(SanctionKind::Ban, duration_s)
    };

    assert_eq!(store.add_sanction(&target, &build_ban(None, 60)).unwrap(), [target_id, other_id]);
    assert_eq!(collect_rejections(store), [Some(DisconnectReason::Banned); 2]);

    store.add_sanction(&target, &build_ban(Some(600), 0)).unwrap();
    store.purge_sanctions().unwrap();
    assert_eq!(collect_rejections(store), [Some(DisconnectReason::Banned), None]);
    assert!(store.get_record(target_id).unwrap().unwrap().is_banned);
    assert_eq!(store.list_sanctions(9).unwrap().len(), 1);

    store.add_sanction(&target, &build_ban(Some(0), 0)).unwrap();
    assert_eq!(collect_rejections(store), [None; 2]);
    assert_eq!(store.list_sanctions(9).unwrap().len(), 0);
    store.purge_sanctions().unwrap();
    assert!(
        !store.remove_sanction(target_id, SanctionKind::Ban).unwrap(),
        "purge_sanctions left expired rows"
    );

    store.add_sanction(&target, &build_sanction(SanctionKind::Mute, None)).unwrap();
    assert!(sign_up_as(store, &same_browser).unwrap().mute.is_some());
    assert!(store.remove_sanction(target_id, SanctionKind::Mute).unwrap());
    assert_eq!(sign_up_as(store, &same_browser).unwrap().mute, None);
}

fn check_subject_has_one_character_and_stays_banned_after_deletion(store: &mut Store) {
    let build_identity =
        |subject: &str| ClientIdentity { subject: Some(subject.into()), ..ClientIdentity::default() };
    let identity = build_identity("member-1");
    let id = sign_up_as(store, &identity).unwrap().id;
    assert_eq!(sign_up_as(store, &identity).unwrap().id, id);
    let record = store.get_record(id).unwrap().unwrap();
    store.add_sanction(&record, &build_sanction(SanctionKind::Ban, None)).unwrap();
    store.delete_character(id).unwrap();
    assert!(store.get_record(id).unwrap().is_none());
    assert_eq!(sign_up_as(store, &identity).err(), Some(DisconnectReason::Banned));
    assert_eq!(store.list_sanctions(9).unwrap()[0].name, "");
    sign_up_as(store, &build_identity("member-2")).unwrap();
}

fn check_search_returns_exact_matches_before_prefix_matches(store: &mut Store) {
    let ids = ["Quinn 李", "QUINN", "Quin", "Quinn", "Quio"].map(|name| sign_up(store, name).0.id);
    assert_eq!(store.find_characters(&NameKey::from_name("quinn"), 9).unwrap(), [ids[3], ids[1], ids[0]]);
    assert_eq!(store.find_characters(&NameKey::from_name("quinn"), 1).unwrap(), [ids[3]]);
    assert_eq!(store.find_characters(&NameKey::from_name("%"), 9).unwrap(), []);
}

fn check_new_name_and_retained_positions_are_saved(store: &mut Store) {
    let (fox, token) = sign_up(store, "Fox");
    let retained_positions = Some(r#"[["campus",1,2]]"#.into());
    let state = CharacterState { login: 1, retained_positions, ..CharacterState::default() };
    save_state(store, fox.id, CharacterState { new_name: Some("Fox 2".into()), ..state.clone() });
    let fox = load_character(store, &token);
    assert_eq!(fox.name, "Fox 2");
    assert_eq!(fox.state, state);
    assert_eq!(fox.name_options.list_candidates(&fox.name).nth(1).as_deref(), Some("Fox 3"));
}

/// Call it after [`run_store_suite`] and [`BACKDATE_CHARACTERS`].
fn check_cleanup_deletes_only_inactive_guests(store: &mut Store) {
    let list_names = |store: &mut Store| -> Vec<_> {
        let ids = store.find_characters(&NameKey::from_name(""), 99).unwrap();
        ids.into_iter().map(|id| store.get_record(id).unwrap().unwrap().name).collect()
    };
    assert!(list_names(store).contains(&"Bo".into()));
    let mut cleanup = GuestCleanup::new(30);
    // The first batch covers every character, and the second finds the end of the table.
    for _ in 0..2 {
        cleanup.run_batch(store);
    }
    assert_eq!(store.last_error(), None);
    assert!(cleanup.next_batch_at > Instant::now());
    // A recently active guest, a JWT subject and two accounts.
    assert_eq!(list_names(store), ["Ada", "Visitor", "Zoë", "Zoë 2"]);
}
