//! The bounding rectangle of a drawn object.

/// An axis-aligned rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The position of the centre.
    pub centre_px: [f32; 2],
    /// The width and the height.
    pub size_px: [f32; 2],
}

impl Bounds {
    /// Returns the lowest and the highest coordinate along `axis`.
    pub fn get_extent_px(&self, axis: usize) -> [f64; 2] {
        let centre_px = f64::from(self.centre_px[axis]);
        let half_size_px = f64::from(self.size_px[axis]) / 2.0;
        [centre_px - half_size_px, centre_px + half_size_px]
    }
}
