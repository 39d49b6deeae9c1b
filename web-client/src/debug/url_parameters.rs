//! Parses the query parameters `latency`, `jitter` and `tabs`.

use std::fmt;

use crate::net::LinkConditions;
use crate::platform::PageUrl;

const MAX_DELAY_MS: u32 = 10_000;
pub const MAX_PANE_COUNT: usize = 4;

#[derive(Debug)]
pub enum UrlParameterError {
    InvalidDelay { name: &'static str, value: String },
    InvalidPaneCount,
}

impl fmt::Display for UrlParameterError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            UrlParameterError::InvalidDelay { name, value } => write!(
                f,
                "The link's ?{name}= must be a whole number of milliseconds, up to {MAX_DELAY_MS}, \
                 or with ?tabs= a list of them. It has \"{value}\"."
            ),
            UrlParameterError::InvalidPaneCount => write!(f, "The link's ?tabs= must be 2, 3 or 4."),
        }
    }
}

/// A missing parameter means 0 ms.
pub fn parse_link_conditions(page_url: &PageUrl) -> Result<LinkConditions, UrlParameterError> {
    let parse_parameter =
        |name| page_url.get_parameter(name).map_or(Ok(0), |value| parse_delay_ms(name, &value));
    Ok(LinkConditions {
        latency_ms: parse_parameter("latency")?,
        jitter_ms: parse_parameter("jitter")?,
        is_stalled: false,
    })
}

/// Parses one `value` of the parameter `name`.
pub fn parse_delay_ms(name: &'static str, value: &str) -> Result<u32, UrlParameterError> {
    let delay_ms = value.trim().parse().ok().filter(|delay_ms| *delay_ms <= MAX_DELAY_MS);
    delay_ms.ok_or_else(|| UrlParameterError::InvalidDelay { name, value: value.into() })
}

/// Parses the `value` of the parameter `tabs`.
pub fn parse_pane_count(value: &str) -> Result<usize, UrlParameterError> {
    match value.trim().parse::<u32>().map(|count| count as usize) {
        Ok(count @ 2..=MAX_PANE_COUNT) => Ok(count),
        _ => Err(UrlParameterError::InvalidPaneCount),
    }
}
