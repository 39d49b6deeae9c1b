//! The parameters in the fragment of the page URL: an access token and an arrival place, joined by `&`.

use throng_share::link::LinkFragment;

#[derive(Default)]
pub struct FragmentParameters {
    /// `#code=…` or `#jwt=…`.
    pub access_token: Option<String>,
    /// The percent-decoded value of `at`.
    pub place: Option<String>,
}

impl FragmentParameters {
    /// `fragment` is empty or starts with `#`.
    pub fn parse(fragment: &str) -> FragmentParameters {
        let parsed = LinkFragment::parse(fragment.get(1..).unwrap_or_default());
        FragmentParameters {
            access_token: parsed.access_parameter.map(|parameter| format!("#{parameter}")),
            place: parsed.encoded_place.map(decode_part),
        }
    }
}

/// Returns `access_fragment`, which is empty or starts with `#`, with an `at` parameter for `place`.
pub fn append_place(access_fragment: &str, place: Option<&str>) -> String {
    let Some(place) = place else { return access_fragment.into() };
    let separator = if access_fragment.is_empty() { "#" } else { "&" };
    format!("{access_fragment}{separator}at={}", String::from(js_sys::encode_uri_component(place)))
}

/// Returns `text` unchanged if it has a malformed escape.
fn decode_part(text: &str) -> String {
    js_sys::decode_uri_component(text).map_or_else(|_| text.into(), String::from)
}
