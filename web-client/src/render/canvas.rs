//! A canvas element with its 2D context, and image decoding. Coordinates are in device pixels.

use std::cell::Cell;
use std::f64::consts::TAU;
use std::ops::Deref;

use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlCanvasElement, ImageBitmap};

use crate::platform::dom;
use crate::platform::js::create_object;

const DEFAULT_BACKGROUND_COLOUR: &str = "#1b1f2a";

thread_local! {
    static IS_CONTEXT_RESTORED: Cell<bool> = const { Cell::new(false) };
    /// Added to every canvas, because each can lose its context separately.
    static CONTEXT_RESTORED_LISTENER: JsValue =
        Closure::<dyn Fn()>::new(|| IS_CONTEXT_RESTORED.set(true)).into_js_value();
}

/// Returns whether the browser has restored a lost context since the last call. A restored canvas is blank.
pub fn take_context_restored() -> bool {
    IS_CONTEXT_RESTORED.take()
}

/// The bitmap is in main memory, so it survives a context loss.
pub async fn decode_image(file: &Blob) -> Result<ImageBitmap, JsValue> {
    Ok(JsFuture::from(dom::get_window().create_image_bitmap_with_blob(file)?).await?.unchecked_into())
}

/// Returns the CSS colour without its alpha.
pub fn format_colour([red, green, blue, _]: [u8; 4]) -> String {
    format!("rgb({red} {green} {blue})")
}

/// `[left, top, width, height]`, so that `rect[axis]` is the start and `rect[axis + 2]` the size along an axis.
pub type PixelRect = [f64; 4];

/// Dereferences to its 2D context.
pub struct Canvas {
    pub element: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
}

impl Canvas {
    /// The context has no alpha channel, so the compositor does not blend the canvas with the page.
    pub fn from_element_id(id: &str) -> Canvas {
        Canvas::new(dom::get_element(id).unchecked_into(), false)
    }

    pub fn new_offscreen(size: [f64; 2]) -> Canvas {
        let element = dom::get_document().create_element("canvas").unwrap_throw();
        let canvas = Canvas::new(element.unchecked_into(), true);
        canvas.set_size(size);
        canvas
    }

    fn new(element: HtmlCanvasElement, has_alpha: bool) -> Canvas {
        let _ = CONTEXT_RESTORED_LISTENER.with(|listener| {
            element.add_event_listener_with_callback("contextrestored", listener.unchecked_ref())
        });
        let options = create_object(&[("alpha", has_alpha.into())]);
        let context = element.get_context_with_context_options("2d", &options).unwrap_throw();
        let context = context.expect("getContext(\"2d\") returned null: the browser is out of canvas memory");
        Canvas { element, context: context.unchecked_into() }
    }

    /// Also clears the canvas and resets the context state.
    pub fn set_size(&self, [width, height]: [f64; 2]) {
        self.element.set_width(width.max(1.0) as u32);
        self.element.set_height(height.max(1.0) as u32);
    }

    pub async fn to_bitmap(&self) -> Result<ImageBitmap, JsValue> {
        let promise = dom::get_window().create_image_bitmap_with_html_canvas_element(&self.element)?;
        Ok(JsFuture::from(promise).await?.unchecked_into())
    }

    /// Fills the whole canvas with `colour`, or with [`DEFAULT_BACKGROUND_COLOUR`].
    pub fn fill_background(&self, colour: Option<&str>) {
        self.set_fill_style_str(colour.unwrap_or(DEFAULT_BACKGROUND_COLOUR));
        self.fill_rect(0.0, 0.0, self.element.width().into(), self.element.height().into());
    }

    /// Ignores the alpha of `colour`.
    pub fn set_fill_colour(&self, colour: [u8; 4]) {
        self.set_fill_style_str(&format_colour(colour));
    }

    /// Returns the width of `text` in the current font.
    pub fn measure_width(&self, text: &str) -> f64 {
        self.measure_text(text).map_or(0.0, |metrics| metrics.width())
    }

    // The methods below ignore errors. Only an empty source or a negative radius fails, and neither is visible.

    pub fn draw_canvas(&self, source: &Canvas, [x, y, width, height]: PixelRect) {
        let _ = self.draw_image_with_html_canvas_element_and_dw_and_dh(&source.element, x, y, width, height);
    }

    pub fn draw_image(&self, image: &ImageBitmap, [x, y]: [f64; 2]) {
        let _ = self.draw_image_with_image_bitmap(image, x, y);
    }

    /// `image` is an `ImageBitmap` or a canvas element.
    pub fn draw_image_region(&self, image: &JsValue, source_rect: PixelRect, dest_rect: PixelRect) {
        let [sx, sy, sw, sh] = source_rect;
        let [dx, dy, dw, dh] = dest_rect;
        let _ = self.draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
            image.unchecked_ref(),
            sx,
            sy,
            sw,
            sh,
            dx,
            dy,
            dw,
            dh,
        );
    }

    /// Adds an ellipse to the current path.
    pub fn add_ellipse(&self, [x, y]: [f64; 2], [radius_x, radius_y]: [f64; 2]) {
        let _ = self.ellipse(x, y, radius_x, radius_y, 0.0, 0.0, TAU);
    }
}

impl Deref for Canvas {
    type Target = CanvasRenderingContext2d;
    fn deref(&self) -> &CanvasRenderingContext2d {
        &self.context
    }
}
