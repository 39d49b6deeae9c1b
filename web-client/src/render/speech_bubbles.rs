//! Speech bubbles. They are HTML elements, so the browser handles line wrapping and bidirectional text.

use std::collections::VecDeque;
use std::sync::Arc;

use throng_share::protocol::EntityId;
use throng_share::replica::LocalMs;
use web_sys::HtmlElement;

use super::camera::Camera;
use super::entity::RenderEntity;
use super::name_labels::LABEL_HEIGHT_PX;
use crate::platform::dom;

const MAX_BUBBLE_COUNT: usize = 16;
const BASE_DURATION_MS: i64 = 4000;
const DURATION_MS_PER_CHAR: i64 = 45;
const TAIL_HEIGHT_PX: f64 = 8.0;

#[derive(Default)]
pub struct SpeechBubbles {
    /// Newest first, at most one per speaker.
    bubbles: VecDeque<SpeechBubble>,
}

struct SpeechBubble {
    speaker_id: EntityId,
    text: Arc<str>,
    expires_at: LocalMs,
    /// Created on the first draw. At a high message rate, most bubbles are evicted before that.
    element: Option<HtmlElement>,
}

impl SpeechBubbles {
    pub fn add_bubble(&mut self, speaker_id: EntityId, text: &Arc<str>, now: LocalMs) {
        self.bubbles.retain(|bubble| bubble.speaker_id != speaker_id);
        self.bubbles.truncate(MAX_BUBBLE_COUNT - 1);
        let expires_at = now + BASE_DURATION_MS + DURATION_MS_PER_CHAR * text.chars().count() as i64;
        self.bubbles.push_front(SpeechBubble { speaker_id, text: text.clone(), expires_at, element: None });
    }

    pub fn remove_all(&mut self) {
        self.bubbles.clear();
    }

    /// Also removes each bubble that has expired or whose speaker is not in `entities`.
    pub(super) fn update_positions(&mut self, camera: &Camera, entities: &[RenderEntity], now: LocalMs) {
        self.bubbles.retain_mut(|bubble| {
            match entities.iter().find(|entity| entity.id == bubble.speaker_id) {
                Some(speaker) if now < bubble.expires_at => {
                    bubble.update_position(camera, speaker);
                    true
                }
                _ => false,
            }
        });
    }
}

impl SpeechBubble {
    fn update_position(&mut self, camera: &Camera, speaker: &RenderEntity) {
        let element = self.element.get_or_insert_with(|| {
            let element = dom::append_template("bubbles", "bubble-template");
            element.set_text_content(Some(&self.text));
            element
        });
        let [x, feet_y] = camera.world_to_page(speaker.pose.position);
        let y = feet_y - speaker.size_m[1] * camera.get_css_px_per_m() - LABEL_HEIGHT_PX - TAIL_HEIGHT_PX;
        dom::set_style(element, "transform", &format!("translate({}px, {}px)", x as i32, y as i32));
    }
}

impl Drop for SpeechBubble {
    fn drop(&mut self) {
        if let Some(element) = &self.element {
            element.remove();
        }
    }
}
