//! The table that compares each client's position of the followed entity with the server's.

use throng_share::Point;
use throng_share::fixed_point::FixedPoint;

use super::entity_sample::EntitySample;
use crate::platform::dom;

/// `has_departed` is true if the followed NPC or object has left the view, so that no client searched for it.
pub fn render_comparison_table(samples: &[EntitySample], has_departed: bool) {
    dom::set_text("debug-rows", "");
    // The newest confirmed walk of any client is the best available estimate of the server's state.
    let confirmed_samples = samples.iter().filter(|sample| sample.confirmed.is_some());
    let reference = confirmed_samples.max_by_key(|sample| (sample.confirmed_start_ms, -sample.round_trip_ms));
    let format_position =
        |position: Option<Point>, fallback: &str| position.map_or(fallback.into(), |point| point.to_string());
    let server_position = reference.and_then(|sample| sample.confirmed);
    let server_map_name = reference.map(|sample| &*sample.target.map_name);
    let server_fallback = if has_departed { "left the view" } else { "in nobody's view" };
    let client_fallback = if has_departed { "" } else { "not in view" };
    let cells =
        ["Server", server_map_name.unwrap_or_default(), &format_position(server_position, server_fallback)];
    dom::append_row("debug-rows", "comparison-row-template", &cells);

    // Sorted by name, so that the row order does not depend on response order. The key is the rank as an `i64`,
    // which reuses the sort code of the other callers and keeps the download small.
    let mut sorted_samples: Vec<_> = samples.iter().collect();
    sorted_samples.sort_by_cached_key(|sample| {
        samples.iter().filter(|other| other.client_name < sample.client_name).count() as i64
    });
    for sample in sorted_samples {
        // Positions in different maps are not comparable.
        let map_name = &sample.target.map_name;
        let is_same_map = server_map_name.is_none_or(|server_map_name| server_map_name == map_name);
        let [predicted, rendered] =
            [sample.predicted, sample.rendered].map(|position| position.filter(|_| is_same_map));
        let fallback = if is_same_map { client_fallback } else { &format!("other map: {map_name}") };
        let errors_cm = [predicted, rendered].map(|position| Some(position?.distance_cm(server_position?)));
        let format_error = |error_cm: Option<i64>| {
            error_cm.map_or_default(|cm| format!("{} m", FixedPoint::from_hundredths(cm)))
        };
        let cells = [
            &*sample.client_name,
            &sample.link_text,
            &format_position(predicted, fallback),
            &format_error(errors_cm[0]),
            &format_position(rendered, ""),
            &format_error(errors_cm[1]),
            &sample.correction_count.to_string(),
            &sample.desync_count.to_string(),
        ];
        let row = dom::append_row("debug-rows", "comparison-row-template", &cells);
        for (property, error_cm) in ["--predicted-error", "--rendered-error"].into_iter().zip(errors_cm) {
            dom::set_style(&row, property, &error_cm.unwrap_or_default().to_string());
        }
    }
}
