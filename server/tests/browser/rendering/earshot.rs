//! The name label of a player who cannot hear the local player is dimmed.

use super::test_map::{TestMap, build_tile_layer};

/// The highest red value in the name label of the other player, who stands on a black map.
const LABEL_BRIGHTNESS: &str = "(({ drawn: [, other], pixelsPerMetre }) => other && Math.max(...world.getContext('2d')
    .getImageData(other.pageX - 30, other.pageY - 1.5 * pixelsPerMetre - 18, 60, 14).data.filter((_, index) => index % 4 == 0)
))(throng.state())";

#[tokio::test]
async fn a_label_is_dimmed_while_a_meeting_separates_the_players() {
    let meeting = r#"<objectgroup><object x="0" y="0" width="96" height="192">
        <properties><property name="meeting" value="Office"/></properties></object></objectgroup>"#;
    let layers = build_tile_layer("", [16, 12], |column, row| (column + row == 0).into()) + meeting;
    let session =
        TestMap { size_tiles: [16, 12], spawn_tile: [12, 6], attributes: "", layers }.join_map("").await;
    let _grace = session.browser.join_world(&session.server.url(), "Grace").await;
    session.walk_to([7.0, 6.0]).await;
    session.ada.wait_for_expression(LABEL_BRIGHTNESS, |&red: &u8| red > 200).await;
    session.walk_to([5.0, 6.0]).await;
    session.ada.wait_for_expression(LABEL_BRIGHTNESS, |red: &u8| (90..140).contains(red)).await;
}
