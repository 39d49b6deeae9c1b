//! Clients that send at their maximum allowed rate must not cause other clients to be disconnected.

use futures_util::future::join_all;
use throng_share::Point;
use throng_share::protocol::{MAX_CHAT_CHARS, Notice, Notification, Request, decode_each, encode};

use crate::http_client::get_metric;
use crate::player::{OPEN_GROUND, TestPlayer, build_guest_credential};
use crate::raw_socket::RawSocket;
use crate::support::{TestServer, wait_until};

/// Sends eight whispers of the maximum size. Returns the rejections in their acknowledgements.
pub async fn send_whisper_burst(sender: &mut RawSocket, recipient_name: &str) -> Vec<Notice> {
    for sequence in 0..8 {
        let text = "📣".repeat(MAX_CHAT_CHARS);
        sender
            .send_message(encode(&Request::Whisper {
                to: recipient_name.into(),
                text,
                sequence,
                character: None,
            }))
            .await;
    }
    let mut acks = Vec::new();
    while acks.len() < 8 {
        for decoded in decode_each(&sender.receive_frame().await.unwrap()) {
            if let (Notification::ChatAck { rejection, .. }, _) = decoded.unwrap() {
                acks.push(rejection);
            }
        }
    }
    acks.into_iter().flatten().collect()
}

#[tokio::test]
async fn excess_whispers_are_rejected_and_all_accepted_ones_are_delivered() {
    let server = TestServer::start(OPEN_GROUND).await;
    let mut recipient = RawSocket::join_as_guest(&server, "Recipient", &[]).await.unwrap();
    let senders = join_all((0..250).map(|_| RawSocket::join_as_guest(&server, "Sender", &[]))).await;
    let mut senders: Vec<_> = senders.into_iter().map(Result::unwrap).collect();
    let rejections =
        join_all(senders.iter_mut().map(|sender| send_whisper_burst(sender, "Recipient"))).await.concat();
    assert!(!rejections.is_empty() && rejections.iter().all(|&notice| notice == Notice::RecipientBusy));

    let mut received_count = 0;
    while received_count < 250 * 8 - rejections.len() {
        let frame = recipient.receive_frame().await.unwrap();
        let is_whisper = |decoded: &_| matches!(decoded, Ok((Notification::Whisper { .. }, _)));
        received_count += decode_each(&frame).filter(is_whisper).count();
    }
    assert!(received_count >= 50);
    assert_eq!(get_metric(&server, r#"disconnects_total{reason="slow_reader"}"#).await, 0.0);
}

#[tokio::test]
async fn client_that_stops_reading_is_disconnected_without_affecting_another() {
    let server = TestServer::start(&["--open-ground", "10"]).await;
    let mut ada = TestPlayer::join(&server, build_guest_credential("Ada")).await;
    let _stalled = RawSocket::join_as_guest(&server, "Stalled", &[]).await.unwrap();
    let send_chat_burst = async || {
        let mut speaker = RawSocket::join_as_guest(&server, "Speaker", &[]).await.unwrap();
        for sequence in 0..8 {
            speaker
                .send_message(encode(&Request::Say {
                    text: "📣".repeat(MAX_CHAT_CHARS),
                    sequence,
                    origin: None,
                }))
                .await;
        }
        // An empty frame is malformed, so the close confirms that the server has read the preceding frames.
        speaker.send_message(Vec::new()).await;
        speaker.wait_for_close().await;
    };
    join_all((0..80).map(|_| send_chat_burst())).await;
    wait_until("the stalled client is disconnected", async || {
        ada.move_to(Point::new(if ada.position().x < 500 { 900 } else { 100 }, 500)).await;
        get_metric(&server, r#"disconnects_total{reason="slow_reader"}"#).await == 1.0
    })
    .await;
    assert!(ada.was_never_disconnected());
    wait_until("its outbox is freed", async || {
        get_metric(&server, r#"queue_depth{queue="outboxes"}"#).await < 10_000.0
    })
    .await;
}
