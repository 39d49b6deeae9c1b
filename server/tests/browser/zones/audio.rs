//! `audio` zones: autoplay, the mute control, consent to a third party, and load failures.

use crate::harness::venue::{START_POSITION, Venue, format_object, walk_into_zones};
use crate::harness::{Tab, ThirdPartySite, encode_silent_wav};

const AUDIO_BUTTON: &str = "#zone-cards button";
const FOUNTAIN_BOUNDS: [u32; 4] = [4, 0, 3, 4];
const FOUNTAIN_POSITION: [f64; 2] = [5.5, 2.0];

async fn wait_until_playing(tab: &Tab) {
    tab.wait_until(
        "(audio => audio?.currentTime > 0 && !audio.paused)(window.audio = document.querySelector('audio'))",
    )
    .await;
    tab.wait_for_texts(AUDIO_BUTTON, &["Mute"]).await;
}

#[tokio::test]
async fn local_sound_plays_while_inside_and_the_mute_is_remembered() {
    let properties = [("audio", "sound.wav"), ("audioLoop", "true"), ("audioVolume", "0.25")];
    let venue = Venue::new(&[format_object("Fountain", FOUNTAIN_BOUNDS, &properties)]);
    venue.write_file("sound.wav", encode_silent_wav());
    let (_server, _browser, ada) = venue.start_with_ada().await;

    // The browser blocks autoplay, because the page has had no user gesture.
    walk_into_zones(&ada, FOUNTAIN_POSITION, &["Fountain"]).await;
    ada.wait_for_texts(AUDIO_BUTTON, &["Play"]).await;
    ada.click(AUDIO_BUTTON).await;
    wait_until_playing(&ada).await;
    assert_eq!(ada.eval::<(f64, bool)>("[audio.volume, audio.loop]").await, (0.25, true));

    walk_into_zones(&ada, START_POSITION, &[]).await;
    assert!(ada.eval::<bool>("audio.paused").await);
    walk_into_zones(&ada, FOUNTAIN_POSITION, &["Fountain"]).await;
    wait_until_playing(&ada).await;

    ada.click(AUDIO_BUTTON).await;
    assert!(ada.eval::<bool>("audio.paused").await);
    ada.reload().await;
    ada.wait_for_texts(AUDIO_BUTTON, &["Unmute"]).await;
    assert_eq!(ada.eval::<String>("document.querySelector('audio').src").await, "");
    ada.click(AUDIO_BUTTON).await;
    wait_until_playing(&ada).await;
}

#[tokio::test]
async fn third_party_sound_is_requested_only_after_consent_and_a_failed_load_is_reported() {
    let site = ThirdPartySite::start().await;
    let venue = Venue::new(&[
        format_object(
            "Radio",
            FOUNTAIN_BOUNDS,
            &[("audio", &site.format_url("/sound.wav")), ("audioLoop", "true")],
        ),
        format_object("Static", [4, 5, 3, 3], &[("audio", &site.format_url("/missing.wav"))]),
    ]);
    let (_server, _browser, ada) = venue.start_with_ada().await;
    // A user gesture permits autoplay, so only the missing consent can prevent the request.
    ada.click("#chat-text").await;
    walk_into_zones(&ada, FOUNTAIN_POSITION, &["Radio"]).await;
    ada.wait_for_texts("#zone-cards > *", &[&format!("Radio {} Play", site.host)]).await;
    ada.wait_for_chat_echo().await;
    assert_eq!(site.list_requests().len(), 0);
    ada.click(AUDIO_BUTTON).await;
    wait_until_playing(&ada).await;

    // The consent covers the host until the session ends.
    walk_into_zones(&ada, [5.5, 6.0], &["Static"]).await;
    ada.wait_for_texts("#zone-cards > *", &["Static The sound does not load. Retry"]).await;
    site.wait_for_request("/missing.wav").await;
    ada.click(AUDIO_BUTTON).await;
    site.wait_for_request("/missing.wav").await;

    ada.switch_character().await;
    ada.click("#join-saved button").await;
    ada.wait_for_texts("#zone-cards > *", &[&format!("Static {} Play", site.host)]).await;
}
