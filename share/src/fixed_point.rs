//! Displays an integer with a decimal point. Formatting a float would add 5 KB to the web client's download.

use std::fmt;

/// An integer count of hundredths or thousandths. `Display` writes every fractional digit.
#[derive(Clone, Copy, Debug)]
pub struct FixedPoint {
    scaled_value: i64,
    fraction_digit_count: u32,
}

impl FixedPoint {
    /// Displays centimetres as metres, for example.
    pub fn from_hundredths(scaled_value: i64) -> FixedPoint {
        FixedPoint { scaled_value, fraction_digit_count: 2 }
    }

    /// Displays milliseconds as seconds, for example.
    pub fn from_thousandths(scaled_value: i64) -> FixedPoint {
        FixedPoint { scaled_value, fraction_digit_count: 3 }
    }
}

impl fmt::Display for FixedPoint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.scaled_value < 0 { "-" } else { "" };
        let magnitude = self.scaled_value.unsigned_abs();
        let scale = 10_u64.pow(self.fraction_digit_count);
        let width = self.fraction_digit_count as usize;
        write!(f, "{sign}{}.{:0width$}", magnitude / scale, magnitude % scale)
    }
}

#[cfg(test)]
mod tests {
    use super::FixedPoint;

    #[test]
    fn output_equals_that_of_a_float() {
        for value in -1100..1100 {
            assert_eq!(
                FixedPoint::from_hundredths(value).to_string(),
                format!("{:.2}", value as f64 / 100.0)
            );
            assert_eq!(
                FixedPoint::from_thousandths(value).to_string(),
                format!("{:.3}", value as f64 / 1000.0)
            );
        }
    }
}
