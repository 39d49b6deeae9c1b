//! Access control by invitation code and by JWT.

use jsonwebtoken::{Algorithm, EncodingKey, Header, get_current_timestamp};
use serde_json::{Value, json};
use throng_server::agent::AccessPolicy;
use throng_server::config::Config;
use throng_share::protocol::{Credential, DisconnectReason, Token};

use crate::harness::{Simulation, create_guest_credential, create_password_credential};

const INVITE_CODE: &str = "open-sesame";
const JWT_SECRET: &str = "0123456789abcdef0123456789abcdef";
const DEVICE: (i64, &str) = (1, "203.0.113.7");

fn restart_with_config(sim: &mut Simulation, config: &Config) {
    sim.server.setup.settings.access_policy = AccessPolicy::from_config(config).unwrap();
    sim.server.restart_process();
    sim.advance(2000);
}

fn require_invite_code(sim: &mut Simulation) {
    restart_with_config(sim, &Config { invite_code: Some(Token(INVITE_CODE.into())), ..Config::default() });
}

fn require_jwt(sim: &mut Simulation) {
    let jwt_secret = Some(Token(JWT_SECRET.into()));
    let jwt_audience = Some("fair".into());
    restart_with_config(sim, &Config { jwt_secret, jwt_audience, ..Config::default() });
}

fn sign_jwt(algorithm: Algorithm, secret: &str, claim_overrides: &Value) -> String {
    let mut claims = json!({ "sub": "ada", "aud": "fair", "exp": get_current_timestamp() + 3600 });
    let fields = claims.as_object_mut().unwrap();
    fields.extend(claim_overrides.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    let key = EncodingKey::from_secret(secret.as_bytes()).unwrap();
    jsonwebtoken::encode(&Header::new(algorithm), &claims, &key).unwrap()
}

fn create_jwt(claim_overrides: &Value) -> String {
    sign_jwt(Algorithm::HS256, JWT_SECRET, claim_overrides)
}

fn attempt_rejected_login(
    sim: &mut Simulation,
    access_token: &str,
    credential: Credential,
) -> DisconnectReason {
    let tab = sim.open_client_at(DEVICE, access_token, credential);
    sim.wait_for_rejection(tab)
}

#[test]
fn invite_code_is_also_required_for_existing_tokens_and_passwords() {
    let mut sim = Simulation::with_open_map();
    let ada = sim.join_guest_at("Ada", 10.0, 10.0);
    sim.set_password(ada, "long enough");
    require_invite_code(&mut sim);
    assert_eq!(sim.wait_for_rejection(ada), DisconnectReason::InviteCodeRequired);
    for credential in [
        create_guest_credential("Bo"),
        sim.get_token_credential(ada),
        create_password_credential("Ada", "long enough"),
    ] {
        for access_token in ["", "open-sesam", "OPEN-SESAME"] {
            assert_eq!(
                attempt_rejected_login(&mut sim, access_token, credential.clone()),
                DisconnectReason::InviteCodeRequired
            );
        }
    }
    let reconnected = sim.open_client_at(DEVICE, INVITE_CODE, sim.get_token_credential(ada));
    sim.wait_until_online(reconnected);
    assert_eq!(sim[reconnected].get_location().1, [10.0, 10.0]);
}

#[test]
fn invite_code_attempts_are_rate_limited_per_address() {
    let mut sim = Simulation::with_open_map();
    require_invite_code(&mut sim);
    let guesses: Vec<_> =
        (0..210).map(|_| sim.open_client_at(DEVICE, "a-guess", create_guest_credential("Bo"))).collect();
    let rejections = guesses.into_iter().map(|tab| sim.wait_for_rejection(tab));
    assert_eq!(rejections.filter(|&reason| reason == DisconnectReason::InviteCodeRequired).count(), 200);
    assert_eq!(
        attempt_rejected_login(&mut sim, INVITE_CODE, create_guest_credential("Bo")),
        DisconnectReason::TooManyAttempts
    );
    let other_address = sim.open_client_at((2, "198.51.100.2"), INVITE_CODE, create_guest_credential("Ada"));
    sim.wait_until_online(other_address);
}

#[test]
fn jwt_requires_valid_times_audience_subject_key_and_algorithm() {
    let mut sim = Simulation::with_open_map();
    require_jwt(&mut sim);
    let now = get_current_timestamp();
    let valid_jwt = create_jwt(&json!({}));
    let claim_overrides = [
        json!({ "exp": now - 600 }),
        json!({ "exp": null }),
        json!({ "exp": "never" }),
        json!({ "nbf": now + 600 }),
        json!({ "aud": "other" }),
        json!({ "aud": null }),
        json!({ "aud": 7 }),
        json!({ "sub": null }),
        json!({ "sub": "" }),
    ];
    let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", valid_jwt.split('.').nth(1).unwrap());
    let forged = [
        sign_jwt(Algorithm::HS256, &"x".repeat(32), &json!({})),
        sign_jwt(Algorithm::HS384, JWT_SECRET, &json!({})),
    ];
    for access_token in claim_overrides.iter().map(create_jwt).chain(forged).chain([
        unsigned,
        String::new(),
        INVITE_CODE.into(),
    ]) {
        assert_eq!(
            attempt_rejected_login(&mut sim, &access_token, create_guest_credential("Ada")),
            DisconnectReason::InvalidJwt,
            "{access_token}"
        );
    }
    let ada = sim.open_client_at(DEVICE, &valid_jwt, create_guest_credential("Ada"));
    sim.wait_until_online(ada);
}

#[test]
fn jwt_subject_has_one_character_and_cannot_use_the_token_of_another() {
    let mut sim = Simulation::with_open_map();
    let earlier = sim.join_guest("Earlier");
    require_jwt(&mut sim);
    let access_token = create_jwt(&json!({ "name": "Ada Lovelace" }));
    let laptop = sim.open_client_at(DEVICE, &access_token, create_guest_credential("Impostor"));
    sim.wait_until_online(laptop);
    let phone = sim.open_client_at((2, "198.51.100.2"), &access_token, create_guest_credential("Other"));
    assert_eq!(sim.wait_for_rejection(laptop), DisconnectReason::Replaced);
    sim.wait_until_online(phone);
    assert_eq!(&*sim[phone].own_entity().name, "Ada Lovelace");

    for token in [sim.get_token_credential(phone), sim.get_token_credential(earlier)] {
        assert_eq!(attempt_rejected_login(&mut sim, "", token.clone()), DisconnectReason::InvalidJwt);
        assert_eq!(
            attempt_rejected_login(&mut sim, &create_jwt(&json!({ "sub": "bo" })), token),
            DisconnectReason::UnknownToken
        );
    }
}

#[test]
fn invalid_name_claim_is_truncated_or_ignored() {
    let mut sim = Simulation::with_open_map();
    require_jwt(&mut sim);
    let cases = [
        (json!("é".repeat(300)), "é".repeat(40)),
        (json!(""), "Typed 1".into()),
        (json!("\u{200B}"), "Typed 2".into()),
        (json!(["Ada"]), "Typed 3".into()),
    ];
    for (index, (name, expected)) in cases.into_iter().enumerate() {
        let token = create_jwt(&json!({ "sub": index.to_string(), "name": name }));
        let tab = sim.open_client_at(DEVICE, &token, create_guest_credential(&format!("Typed {index}")));
        sim.wait_until_online(tab);
        assert_eq!(*sim[tab].own_entity().name, expected);
    }
}

#[test]
fn jwt_rejection_names_the_invalid_claim() {
    let mut sim = Simulation::with_open_map();
    require_jwt(&mut sim);
    for (claim_overrides, expected) in [
        (json!({ "sub": 42 }), "sub claim is a number, and must be a string"),
        (json!({ "sub": null }), "sub claim is missing"),
        (json!({ "exp": null }), "exp claim is missing"),
        (json!({ "exp": "never" }), "exp claim is missing or has the wrong type"),
    ] {
        let tab = sim.open_client_at(DEVICE, &create_jwt(&claim_overrides), create_guest_credential("Ada"));
        sim.wait_for_rejection(tab);
        let status = format!("{:?}", sim[tab].replica.status());
        assert!(status.contains(expected), "{status}");
    }
}
