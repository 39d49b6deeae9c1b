//! The events that the input listeners emit.

use throng_share::replica::Input;

/// Each `page_position` is in CSS pixels, relative to the viewport.
pub enum ControlEvent {
    /// The direction of the held movement keys has changed.
    Steer(HeldDirection),
    Zoom {
        factor: f64,
    },
    /// A mouse button or a pen went down on the world, or a finger tapped it.
    WorldPressed {
        page_position: [f64; 2],
        is_primary_button: bool,
        is_shift_held: bool,
    },
    MinimapPressed {
        page_position: [f64; 2],
    },
    FocusChat,
    /// The key of the zone prompt at `index` was pressed.
    ActivatePrompt {
        index: usize,
    },
    /// Escape was pressed outside a field or a dialog.
    ClosePanel,
    ToggleDebugOverlay,
    /// The page is being unloaded or moved to the back/forward cache.
    PageHidden,
    /// The page has been restored from the back/forward cache.
    PageRestored,
    NetworkOnline,
    /// The fragment of the page URL has changed.
    FragmentChanged,
}

/// The combined direction of the held movement keys. Each component is -1, 0 or 1.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct HeldDirection {
    pub x: i8,
    pub y: i8,
}

impl HeldDirection {
    pub fn is_zero(self) -> bool {
        self == HeldDirection::default()
    }

    /// A zero direction yields [`Input::STOP`].
    pub fn to_input(self) -> Input {
        Input::Steer(self.x, self.y)
    }
}
