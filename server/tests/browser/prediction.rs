//! Client-side prediction: the player's avatar moves immediately, and corrections cause no visible jump.

use std::collections::HashMap;
use std::time::Duration;

use throng_share::protocol::{MAX_REWIND_MS, Notification, Request};

use crate::harness::{Browser, CapturedFrame, LatencyProxy, Tab, start_open_map_server};
use crate::support::ConsoleProcess;

const ROUND_TRIP_MS: u64 = 200;
/// An acknowledgement within this time shows that its command arrived within the rewind limit, with 30 ms of margin
/// for clock error.
const MAX_TIMELY_ACK_MS: f64 = (MAX_REWIND_MS as u64 + ROUND_TRIP_MS / 2 - 30) as f64;

/// Counts the commands that were acknowledged within [`MAX_TIMELY_ACK_MS`], and asserts that none was corrected.
///
/// Slower commands are ignored. If the test machine stalls, the round trip exceeds 200 ms and a correction is valid.
fn count_timely_acks(frames: &[CapturedFrame]) -> usize {
    let mut sent_ms = HashMap::new();
    let mut correction_count = 0;
    let mut timely_count = 0;
    for frame in frames {
        if let Some(Request::Move { command }) = frame.decode_request() {
            sent_ms.insert(command.sequence, frame.at_ms);
        }
        let round_trips_ms = frame.decode_notifications().filter_map(|notification| match notification {
            Notification::MoveAck { sequence, .. } => Some(frame.at_ms - sent_ms[&sequence]),
            _ => None,
        });
        let (timely, late): (Vec<_>, Vec<_>) =
            round_trips_ms.partition(|&rtt_ms| rtt_ms <= MAX_TIMELY_ACK_MS);
        assert!(
            frame.corrections <= correction_count + late.len() as u32,
            "corrected after only {timely:?} ms"
        );
        assert!(
            timely.iter().all(|&rtt_ms| rtt_ms >= ROUND_TRIP_MS as f64 - 1.0),
            "a round trip in {timely:?} ms is shorter than the proxy's {ROUND_TRIP_MS} ms"
        );
        correction_count = correction_count.max(frame.corrections);
        timely_count += timely.len();
    }
    timely_count
}

/// Waits until the client's clock has converged. A pong that a busy page handles late offsets the clock by half of
/// that delay, and the client corrects a small offset only by slewing.
async fn wait_for_clock_sync(tab: &Tab, round_trip_ms: u64) {
    // The time that the client takes to slew its clock by 1 ms.
    const SLEW_MS_PER_MS: f64 = 20.0;
    const MAX_SLEW_MS: f64 = 150.0;
    let get_delays_ms = |frames: &Vec<CapturedFrame>| -> Vec<f64> {
        let delay_ms = |frame: &CapturedFrame| {
            frame.decode_notifications().find_map(|notification| match notification {
                Notification::Pong { sent_ms, held_ms, .. } => {
                    Some(frame.at_ms - (sent_ms + held_ms + round_trip_ms as i64) as f64)
                }
                _ => None,
            })
        };
        frames.iter().filter_map(delay_ms).collect()
    };
    let frames = tab.wait_for_expression("capturedFrames", |frames| get_delays_ms(frames).len() >= 4).await;
    let error_ms = (get_delays_ms(&frames).into_iter().fold(0.0, f64::max) / 2.0).min(MAX_SLEW_MS);
    let converged_ms = frames.last().unwrap().at_ms + error_ms * SLEW_MS_PER_MS;
    tab.wait_until(&format!("performance.now() > {converged_ms}")).await;
}

#[tokio::test]
async fn at_200_ms_rtt_moves_start_in_the_click_frame_and_fifty_cause_no_correction() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let proxy = LatencyProxy::start(&server, Duration::from_millis(ROUND_TRIP_MS)).await;
    let ada = browser.new_tab().await;
    ada.capture_traffic().await;
    ada.join_world(&proxy.url(), "Ada").await;
    wait_for_clock_sync(&ada, ROUND_TRIP_MS).await;

    ada.run_script("window.afterClick = new Promise(done => onpointerdown = () => requestAnimationFrame(() => done(throng.state())))").await;
    ada.click_at([20.0, 200.0]).await;
    assert!(ada.eval::<bool>("(await afterClick).drawn[0].moving").await);

    let mut rng = fastrand::Rng::with_seed(1);
    let mut click_count = 0;
    while count_timely_acks(&ada.eval::<Vec<CapturedFrame>>("capturedFrames").await) < 50 {
        assert!(
            click_count < 400,
            "too few of {click_count} clicks were acknowledged within {MAX_TIMELY_ACK_MS} ms"
        );
        for _ in 0..10 {
            ada.click_at([rng.u32(200..550), rng.u32(100..400)].map(f64::from)).await;
            ada.wait_for_frame().await;
            click_count += 1;
        }
    }
}

/// Walks 4 m east, but corrupts the command's epoch and delays the command by 20 frames. Returns the predicted and
/// the rendered x coordinate of each frame.
///
/// The page's clock advances by exactly 16 ms a frame, and pings are dropped so that they cannot adjust it. So a
/// stall of the test machine can neither cause nor hide a jump.
const REJECTED_MOVE_SCRIPT: &str = "
    const { send } = WebSocket.prototype;
    const states = [];
    let now = performance.now();
    let sendDelayedMove;
    performance.now = () => now;
    WebSocket.prototype.send = function (bytes) {
        const isMove = bytes[1] == 2;
        const corrupted = bytes.with(3, bytes[3] ^ 1);
        if (isMove && sendDelayedMove) send.call(this, bytes);
        if (isMove) sendDelayedMove ??= () => send.call(this, corrupted);
    };
    const recordFrames = async count => {
        while (count--) { await new Promise(requestAnimationFrame); states.push(throng.state()); now += 16; }
    };
    await recordFrames(1);
    throng.moveTo(states[0].me.x + 4, states[0].me.y);
    await recordFrames(20);
    sendDelayedMove();
    while (!states.at(-1).corrections) await recordFrames(1);
    await recordFrames(40);
    delete performance.now;
    WebSocket.prototype.send = send;
    return states.map(state => [state.me.x, state.drawn[0].x]);";

#[tokio::test]
async fn rejected_move_converges_without_a_visible_jump() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let ada = browser.new_tab().await;
    ada.capture_traffic().await;
    ada.join_world(&server.url(), "Ada").await;
    // A pong that arrived during the walk could step the clock, and the avatar with it.
    wait_for_clock_sync(&ada, 0).await;
    let start = ada.wait_until_stationary().await;

    let samples: Vec<[f64; 2]> = serde_json::from_value(ada.run_script(REJECTED_MOVE_SCRIPT).await).unwrap();
    let get_max_step = |column: usize| {
        samples.windows(2).map(|pair| (pair[1][column] - pair[0][column]).abs()).fold(0.0, f64::max)
    };
    let max_predicted_step = get_max_step(0);
    let max_rendered_step = get_max_step(1);
    // A walking player moves 8 cm in one frame.
    assert!(
        max_predicted_step > 1.0 && max_rendered_step < 0.2,
        "expected a jump in the predicted position but not in the rendered one: {samples:?}"
    );
    assert!(ada.get_state().await.corrections > 0);

    // The client sends the move again, from the server's position.
    let end = ada.walk_and_confirm().await;
    assert!(end.x > start.x + 4.0);
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    assert!(linus.wait_for_line("enter Ada").await.ends_with(&format!("({:.2}, {:.2})", end.x, end.y)));
}
