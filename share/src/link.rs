//! The parameters in the fragment of a link to a world, such as `#code=sesame&at=stage`.

/// The parameters, as slices of the fragment.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LinkFragment<'a> {
    /// The whole parameter `code=…` or `jwt=…`.
    pub access_parameter: Option<&'a str>,
    /// The value of `at`, still percent-encoded. It is never empty.
    pub encoded_place: Option<&'a str>,
}

impl LinkFragment<'_> {
    /// Parses the text after `#`. In a link that was typed by hand, a place may contain an unescaped `&`, as in
    /// `at=Q&A`.
    pub fn parse(fragment: &str) -> LinkFragment<'_> {
        let mut parsed = LinkFragment::default();
        let mut remainder = fragment;
        while !remainder.is_empty() {
            let is_separator = |&index: &usize| {
                remainder[index + 1..].split('&').next().is_some_and(|parameter| parameter.contains('='))
            };
            let end = remainder.match_indices('&').map(|(index, _)| index).find(is_separator);
            let parameter = &remainder[..end.unwrap_or(remainder.len())];
            remainder = end.map_or("", |end| &remainder[end + 1..]);
            match parameter.split_once('=') {
                Some(("code" | "jwt", _)) => parsed.access_parameter = Some(parameter),
                Some(("at", place)) if !place.is_empty() => parsed.encoded_place = Some(place),
                _ => {}
            }
        }
        parsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_found_in_any_order() {
        for (fragment, access_parameter, encoded_place) in [
            ("", None, None),
            ("at=", None, None),
            ("jwt=a.b.c", Some("jwt=a.b.c"), None),
            ("code=sesame&at=inn%23bar", Some("code=sesame"), Some("inn%23bar")),
            ("at=Q&A&source=mail&code=sesame", Some("code=sesame"), Some("Q&A")),
        ] {
            assert_eq!(LinkFragment::parse(fragment), LinkFragment { access_parameter, encoded_place });
        }
    }
}
