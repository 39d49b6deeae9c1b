//! Avatar images in HTML.

use throng_share::protocol::Looks;
use web_sys::HtmlElement;

use crate::platform::dom;

/// Selects the sprite sheet row for the `.avatar` element within `container`.
pub fn set_avatar(container: &HtmlElement, avatar: Looks) {
    dom::set_style(container, "--avatar-row", &avatar.0.to_string());
}
